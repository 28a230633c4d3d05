# METADATA
# title: A hook, wave or delete policy that is misspelt, misplaced or inert.
# description: |
#   ## Symptom
#
#   A hook never runs, or is never deleted, or a resource is applied in wave 0, while the Application is Synced and no
#   message says why. Or every sync fails on a resource that has only a `generateName`.
#
#   ## Cause
#
#   - `argocd.argoproj.io/hook` takes `PreSync`, `Sync`, `PostSync`, `SyncFail`, `Skip`, `PreDelete` and `PostDelete`, in
#     that case. A hook with no such value is never applied. Helm's test and rollback hooks are never applied either,
#     which is as meant, and not reported.
#   - `argocd.argoproj.io/hook-delete-policy` takes `HookSucceeded`, `HookFailed` and `BeforeHookCreation`, and is read
#     only on a hook.
#   - `argocd.argoproj.io/sync-wave` must be an integer, with no spaces around it. Anything else counts as no wave.
#   - All three are read from the object's own annotations, and not from its labels or its pod template.
#   - There is no `argocd.argoproj.io/hook-weight`: waves order hooks too.
#   - An Application with nothing but hooks is always Synced, so an automated sync never starts and they never run.
#   - Argo CD makes a name from `generateName` only for a hook. For anything else the sync fails, which is an error.
#
#   ## Bad
#
#   ```yaml
#   metadata:
#     generateName: migrate-
#     annotations:
#       argocd.argoproj.io/hook: presync
#       argocd.argoproj.io/hook-weight: "1"
#   ```
#
#   ## Good
#
#   ```yaml
#   metadata:
#     generateName: migrate-
#     annotations:
#       argocd.argoproj.io/hook: PreSync
#       argocd.argoproj.io/sync-wave: "1"
#   ```
#
#   ## Fix
#
#   Correct, move or delete the annotation. Correcting the spelling is a safe fix. Moving an annotation, or putting a
#   different one in its place, is unsafe.
#
#   ## Versions
#
#   All. `PostDelete` needs 2.10, and `PreDelete` 3.3.
# custom:
#   id: invalid-hook
#   severity: warning
#   effect: none
package synclint.invalid_hook

import data.synclint.lib

helm_hook_key := "helm.sh/hook"

# For each annotation that holds a list: its values, and what people write for them from the other tool's habit.
lists := {
	lib.hook_key: {
		"noun": "hook",
		"values": {"PreSync", "Sync", "PostSync", "SyncFail", "Skip", "PreDelete", "PostDelete"},
		"foreign": {"pre-install": "PreSync", "pre-upgrade": "PreSync", "post-install": "PostSync", "post-upgrade": "PostSync"},
	},
	lib.policy_key: {
		"noun": "delete policy",
		"values": {"HookSucceeded", "HookFailed", "BeforeHookCreation"},
		"foreign": {"Succeeded": "HookSucceeded", "HookSuccess": "HookSucceeded", "Failed": "HookFailed", "HookFailure": "HookFailed"},
	},
	helm_hook_key: {
		"noun": "Helm hook",
		"values": {
			"pre-install", "post-install", "pre-upgrade", "post-upgrade", "pre-delete", "post-delete",
			"pre-rollback", "post-rollback", "test", "test-success", "test-failure", "crd-install",
		},
		"foreign": {"PreSync": "pre-install,pre-upgrade", "PostSync": "post-install,post-upgrade"},
	},
	"helm.sh/hook-delete-policy": {
		"noun": "Helm delete policy",
		"values": {"hook-succeeded", "hook-failed", "before-hook-creation"},
		"foreign": {},
	},
}

hook_since := {"PostDelete": [2, 10], "PreDelete": [3, 3]}

# Annotations that do not exist, and the one that does their job.
invented := {
	"argocd.argoproj.io/hook-weight": lib.wave_key,
	"argocd.argoproj.io/sync-weight": lib.wave_key,
	"argocd.argoproj.io/sync-order": lib.wave_key,
	"argocd.argoproj.io/hook-wave": lib.wave_key,
	"argocd.argoproj.io/wave": lib.wave_key,
	"argocd.argoproj.io/sync-hook": lib.hook_key,
	"argocd.argoproj.io/sync-phase": lib.hook_key,
	"argocd.argoproj.io/hook-type": lib.hook_key,
	"argocd.argoproj.io/hook-delete": lib.policy_key,
	"argocd.argoproj.io/hook-policy": lib.policy_key,
	"argocd.argoproj.io/delete-policy": lib.policy_key,
}

own_keys := {lib.hook_key, lib.wave_key, lib.policy_key}

report contains result if {
	input.application.automated
	input.application.coverage == "full"
	applied := [resource | some resource in input.application.objects; resource.applied]
	count(applied) > 0
	every resource in applied {
		resource.hook
	}

	result := {
		"object": input.application.manifest.id,
		"field": ["spec", "syncPolicy", "automated"],
		"cause": "only hooks",
		"label": "never starts a sync",
		"headline": "the hooks of {apps} run only in a sync by hand",
		"message": "{apps} renders only hooks, so it is always Synced and never runs them by itself",
		"remedy": "add an ordinary object that changes whenever they should run, such as a ConfigMap with their version",
	}
}

report contains result if {
	some mark in lib.marks
	some problem in problems(mark)
	not lib.is_placeholder(mark.value)
	headline := $"{mark.key} does not work as written"
	result := object.union({"object": mark.object.id, "field": lib.field(mark), "headline": headline}, problem)
}

report contains result if {
	some subject in input.application.objects
	subject.body.metadata.generateName
	object.get(subject.body.metadata, "name", "") in {"", null}
	subject.applied
	not subject.hook
	result := object.union(naming_remedy, {
		"object": subject.id,
		"field": ["metadata", "generateName"],
		"severity": "error",
		"effect": "sync-fails",
		"headline": "{apps} will fail to sync",
		"message": $"a sync of \{apps} will fail: {lib.name(subject)} has no name, and Argo CD generates one only for a hook",
		"label": "this works only on a hook",
	})
}

naming_remedy := {"remedy": "give it a name"} if {
	lib.needs_its_jobs
} else := {
	"remedy": $"give it a name or, to create it anew in every sync, make it a hook\nmetadata:\n  annotations:\n    {lib.hook_key}: Sync",
	"edits": [lib.set(["metadata", "annotations", lib.hook_key], "Sync")],
	"unsafe": true,
}

# Kustomize's commonAnnotations reach the pod template too, but then the object has them as well.
report contains result if {
	some subject in input.application.objects
	some key, value in subject.body.spec.template.metadata.annotations
	key in {lib.hook_key, lib.wave_key}
	subject.group in {"apps", "batch"}
	is_string(value)
	not subject.body.metadata.annotations[key]
	field := ["spec", "template", "metadata", "annotations", key]
	result := {
		"object": subject.id,
		"field": field,
		"headline": $"Argo CD ignores {key}",
		"message": $"Argo CD ignores {key} on {lib.name(subject)}, because it is on the pod template",
		"label": "this annotates only the pods",
		"remedy": $"move it to the {subject.kind}'s own metadata.annotations",
		"edits": [lib.delete(field), lib.set(["metadata", "annotations", key], value)],
		"unsafe": true,
	}
}

problems(mark) := wave_problems(mark) if {
	mark.key == lib.wave_key
	mark.block == "annotations"
} else := list_problems(mark) if {
	lists[mark.key]
	mark.block == "annotations"
} else := [invented_key(mark)] if {
	invented[mark.key]
	mark.block == "annotations"
} else := [dependency(mark)] if {
	mark.key in {"argocd.argoproj.io/depends-on", "argocd.argoproj.io/dependencies"}
} else := [lib.key_problem(mark, own_keys)]

wave_problems(mark) := [] if {
	regex.match(`^[+-]?\d{1,18}$`, mark.value)
} else := [{
	"severity": "note",
	"message": $"the wave of {lib.name(mark.object)} is empty, which is the same as none",
	"remedy": "delete it",
	"edits": [lib.delete(lib.field(mark))],
}] if {
	mark.value == ""
} else := [{
	"message": $"{not_an_integer(mark)}; did you mean \"{meant}\"?",
	"label": "not an integer",
	"remedy": $"write \"{meant}\"",
	"edits": [lib.set(lib.field(mark), meant)],
}] if {
	meant := regex.find_all_string_submatch_n(`^[\s"']*([+-]?\d{1,18})(?:\.0*)?[\s"']*$`, mark.value, 1)[0][1]
} else := [{"message": not_an_integer(mark), "label": "not an integer", "remedy": "write a whole number, in quotes"}]

not_an_integer(mark) := $"{lib.name(mark.object)} is in wave {mark.object.wave}, because \"{mark.value}\" is no integer"

# A value of helm.sh/hook does not matter on an object that has a hook annotation of Argo CD's own.
list_problems(mark) := [] if {
	mark.key == helm_hook_key
	lib.annotation(mark.object, lib.hook_key) != ""
} else := [{
	"message": $"Argo CD ignores the delete policy of {lib.name(mark.object)}, because that is no hook",
	"label": "this is read only on a hook",
	"remedy": $"add {lib.hook_key}, or delete the policy",
}] if {
	mark.key == lib.policy_key
	not mark.object.hook
	not is_meant_as_hook(mark.object)
} else := [{
	"message": $"{lib.name(mark.object)} is never applied, because it is a hook without a phase",
	"label": "even an empty value makes it a hook",
	"remedy": "name a phase, or delete the annotation",
}] if {
	mark.key in {lib.hook_key, helm_hook_key}
	lib.items(mark.value) == []
	not mark.object.applied
} else := [object.union({"cause": item}, item_problem(mark, item)) | some item in lib.items(mark.value)]

# The hook annotation is there but misplaced or misspelt, which has a finding of its own.
is_meant_as_hook(subject) if {
	some block in ["annotations", "labels"]
	some key, _ in subject.body.metadata[block]
	lib.hook_key in array.concat([key, object.get(invented, key, "")], [meant | meant := lib.meant_key(key)])
}

is_meant_as_hook(subject) if subject.body.spec.template.metadata.annotations[lib.hook_key]

item_problem(mark, item) := {
	"message": $"Argo CD {lib.version(input.application.argocd_version)} does not know the hook {item}{outcome(mark)}",
	"label": $"this needs Argo CD {lib.version(hook_since[item])}",
	"remedy": $"upgrade Argo CD to {lib.version(hook_since[item])}, or delete the hook",
} if {
	mark.key == lib.hook_key
	input.application.argocd_version < hook_since[item]
} else := object.union({"label": $"no such {list.noun}"}, correction(mark, item, message)) if {
	list := lists[mark.key]
	not item in list.values
	message := $"\"{item}\" on {lib.name(mark.object)} is no {list.noun}{outcome(mark)}"
}

outcome(mark) := ", so the object is never applied" if {
	mark.key in {lib.hook_key, helm_hook_key}
	not mark.object.applied
} else := ""

correction(mark, item, message) := {
	"message": $"{message}; did you mean \"{meant}\"?",
	"remedy": $"write {meant}",
	"edits": [lib.replace_item(lib.field(mark), mark.value, item, [meant])],
} if {
	meant := meant_item(item, lists[mark.key])
} else := {"message": message, "remedy": $"write one of {concat(", ", lists[mark.key].values)}"}

meant_item(item, list) := meant if {
	meant := list.foreign[item]
} else := meant if {
	meant := synclint.closest(item, list.values)
} else := concat(",", words) if {
	words := regex.split(`[\s;|]+`, item)
	every word in words {
		word in list.values
	}
}

invented_key(mark) := object.union(lib.renaming(mark, invented[mark.key]), {
	"message": $"Argo CD ignores {mark.key} on {lib.name(mark.object)}; did you mean \"{invented[mark.key]}\"?",
	"label": "no such annotation",
	"unsafe": true,
})

dependency(mark) := {
	"message": $"Argo CD ignores {mark.key} on {lib.name(mark.object)}: it has no dependencies, only waves",
	"label": "no such annotation",
	"remedy": $"delete it, and order the objects with {lib.wave_key}",
}
