package synclint.invalid_hook_test

import data.synclint.invalid_hook

results(annotations) := found if {
	given := {"parents": [], "argocd_version": [3, 5], "objects": [{
		"id": 1, "group": "batch", "kind": "Job", "name": "migrate", "hook": true, "applied": true, "wave": 0,
		"body": {"metadata": {"name": "migrate", "annotations": annotations}},
	}]}
	found := [result | some result in invalid_hook.report] with input.application as given
}

test_values_are_corrected_safely[written] if {
	some [key, written, meant] in [
		["argocd.argoproj.io/hook", "presync", "PreSync"],
		["argocd.argoproj.io/hook", "Sync, post-sync", "Sync,PostSync"],
		["argocd.argoproj.io/hook", "PreSync PostSync", "PreSync,PostSync"],
		["argocd.argoproj.io/hook", "pre-install", "PreSync"],
		["argocd.argoproj.io/hook-delete-policy", "hook-succeeded", "HookSucceeded"],
		["argocd.argoproj.io/hook-delete-policy", "before-hook-creation", "BeforeHookCreation"],
		["helm.sh/hook-delete-policy", "HookFailed", "hook-failed"],
		["argocd.argoproj.io/sync-wave", " -1", "-1"],
		["argocd.argoproj.io/sync-wave", "2.0", "2"],
	]
	[result] := results({key: written})
	result.edits == [{"action": "set", "field": ["metadata", "annotations", key], "value": meant}]
	not result.unsafe
}

test_keys_are_renamed[written] if {
	some written in ["argocd.argoproj.io/syncwave", "argocd.argoproj.io/Sync-Wave", "argoproj.io/sync-wave", "argocd.argoproj.com/sync-waves"]
	[result] := results({written: "1"})
	result.edits == [{"action": "rename", "field": ["metadata", "annotations", written], "value": "argocd.argoproj.io/sync-wave"}]
}

test_no_rename_onto_a_key_that_is_there if {
	[result] := results({"argocd.argoproj.io/hook-weight": "1", "argocd.argoproj.io/sync-wave": "2"})
	result.edits[0].action == "delete"
}

test_a_fraction_is_not_rounded if {
	[result] := results({"argocd.argoproj.io/sync-wave": "1.5"})
	not result.edits
}

test_other_keys_are_quiet[key] if {
	some key in [
		"argocd.argoproj.io/instance", "argocd.argoproj.io/refresh", "argocd.argoproj.io/tracking-id",
		"argocd-image-updater.argoproj.io/hook", "argo-rollouts.argoproj.io/managed-by-rollouts", "helm.sh/hook-weight", "argo",
	]
	results({key: "1"}) == []
}

test_a_wave_that_is_no_string_is_left_to_render_error if results({"argocd.argoproj.io/sync-wave": 1}) == []
