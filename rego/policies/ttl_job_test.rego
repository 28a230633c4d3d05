package synclint.ttl_job_test

import data.synclint.ttl_job

results(job, application) := found if {
	plain := {
		"id": 1, "group": "batch", "kind": "Job", "name": "migrate", "hook": false, "applied": true,
		"body": {"metadata": {"name": "migrate"}, "spec": {"ttlSecondsAfterFinished": 5}},
	}
	given := object.union({"argocd_version": [3, 5], "self_heal": false, "objects": [object.union(plain, job)]}, application)
	found := [result | some result in ttl_job.report] with input.application as given
}

test_fix_makes_a_hook if {
	[result] := results({}, {})
	result.unsafe
	result.edits == [{"action": "set", "field": ["metadata", "annotations", "argocd.argoproj.io/hook"], "value": "Sync"}]
}

test_fix_makes_no_hook_that_could_hang if {
	[result] := results({}, {"argocd_version": [2, 14]})
	result.edits == [{"action": "delete", "field": ["spec", "ttlSecondsAfterFinished"]}]
}

test_only_self_heal_loops if {
	contains(results({}, {"self_heal": true})[0].message, "loop")
	not contains(results({}, {})[0].message, "loop")
}

test_quiet[name] if {
	some name, job in {
		"hook": {"hook": true},
		"not applied": {"applied": false},
		"other group": {"group": "batch.volcano.sh"},
		"null": {"body": {"spec": {"ttlSecondsAfterFinished": null}}},
	}
	results(job, {}) == []
}
