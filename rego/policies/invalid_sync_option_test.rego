package synclint.invalid_sync_option_test

import data.synclint.invalid_sync_option

sync_field := ["metadata", "annotations", "argocd.argoproj.io/sync-options"]

compare_field := ["metadata", "annotations", "argocd.argoproj.io/compare-options"]

list_field := ["spec", "syncPolicy", "syncOptions"]

first_item := ["spec", "syncPolicy", "syncOptions", 0]

results(options, annotations) := found if {
	given := {
		"kind": "Application", "parents": [], "children": [], "argocd_version": [3, 5], "server_side_diff": false,
		"manifest": {"id": 0, "group": "argoproj.io", "kind": "Application", "name": "web", "body": {"spec": {"syncPolicy": {"syncOptions": options}}}},
		"objects": [{"id": 1, "group": "", "kind": "ConfigMap", "name": "settings", "body": {"metadata": {"annotations": annotations}}}],
	}
	found := [result | some result in invalid_sync_option.report] with input.application as given
}

test_spelling_is_corrected_safely[written] if {
	some written, meant in {
		"createNamespace=true": "CreateNamespace=true",
		"CreateNamespaces=true": "CreateNamespace=true",
		"CreateNamespace=True": "CreateNamespace=true",
		"CreateNamespace": "CreateNamespace=true",
		"CreateNamespace = true": "CreateNamespace=true",
		" CreateNamespace=true": "CreateNamespace=true",
		"CreateNamespace=true,": "CreateNamespace=true",
		"CreateNamespace:true": "CreateNamespace=true",
		"CreateNamespace=\"true\"": "CreateNamespace=true",
		"SkipDryRun=true": "SkipDryRunOnMissingResource=true",
		"SkipDryRunOnMissingResource=tru": "SkipDryRunOnMissingResource=true",
		"Prune=fals": "Prune=false",
		"PrunePropagationPolicy=Background": "PrunePropagationPolicy=background",
	}
	[result] := results([written], {})
	result.edits == [{"action": "set", "field": first_item, "value": meant}]
	not result.unsafe
}

test_no_guess_at_what_is_not_near[written] if {
	some written in ["ServerSide=true", "ApplyOnly=true", "Timeout=60", "Prune=maybe", "PrunePropagationPolicy", ""]
	[result] := results([written], {})
	not result.edits
}

test_turning_on_replace_is_unsafe if results(["replace=true"], {})[0].unsafe

test_one_item_of_an_annotation_is_corrected if {
	[result] := results([], {sync_field[2]: "Prune=false, validate=false"})
	result.edits == [{"action": "set", "field": sync_field, "value": "Prune=false,Validate=false"}]
}

test_an_item_is_split if {
	results(["CreateNamespace=true,PruneLast=true"], {})[0].edits == [
		{"action": "set", "field": first_item, "value": "CreateNamespace=true"},
		{"action": "append", "field": list_field, "value": "PruneLast=true"},
	]
}

test_server_side_diff_moves_to_the_annotation if {
	[result] := results(["ServerSideDiff=true"], {})
	result.unsafe
	result.edits == [{"action": "delete", "field": first_item}, {"action": "set", "field": compare_field, "value": "ServerSideDiff=true"}]
}

test_a_move_keeps_what_is_there if {
	[result] := results([], {sync_field[2]: "Prune=false", compare_field[2]: "IgnoreExtraneous,Delete=false"})
	result.edits == [
		{"action": "set", "field": compare_field, "value": "IgnoreExtraneous"},
		{"action": "set", "field": sync_field, "value": "Prune=false,Delete=false"},
	]
}

test_nothing_moves_to_another_object if results([], {sync_field[2]: "CreateNamespace=true"})[0].edits == []

test_every_option_is_quiet_where_it_is_read if {
	every option, places in invalid_sync_option.read_from {
		results([option | places.spec], {sync_field[2]: concat("", [option | places.sync])}) == []
	}
}

test_no_default_is_more_than_a_note if {
	every option, _ in invalid_sync_option.defaults {
		{object.get(result, "severity", "") | some result in results([option], {})} - {"note"} == set()
	}
}
