# What invalid-hook and invalid-sync-option share. The user's policies cannot see it.
package synclint.lib

hook_key := "argocd.argoproj.io/hook"

wave_key := "argocd.argoproj.io/sync-wave"

policy_key := "argocd.argoproj.io/hook-delete-policy"

sync_key := "argocd.argoproj.io/sync-options"

compare_key := "argocd.argoproj.io/compare-options"

# The objects whose metadata is checked in this input. An Application that another renders is among that one's objects,
# and any other answers for itself.
subjects := input.application.objects if {
	some parent in input.application.parents
	parent.kind == "Application"
} else := array.concat(input.application.objects, [input.application.manifest]) if {
	input.application.manifest
} else := input.application.objects

# Each annotation and label that may be meant for Argo CD. These two pass over all objects, so they must stay cheap.
marks := array.concat(annotations, labels)

annotations := [{"object": subject, "block": "annotations", "key": key, "value": value} |
	some subject in subjects
	some key, value in subject.body.metadata.annotations
	is_string(key)
	strings.any_prefix_match(key, ["argo", "Argo", "helm.sh/hook"])
	is_string(value)
]

labels := [{"object": subject, "block": "labels", "key": key, "value": value} |
	some subject in subjects
	subject.body.metadata.labels
	some key in steering_keys
	value := subject.body.metadata.labels[key]
	is_string(value)
]

field(mark) := ["metadata", mark.block, mark.key]

name(subject) := $"{subject.kind}/{subject.name}"

annotation(subject, key) := value if {
	value := subject.body.metadata.annotations[key]
	is_string(value)
} else := ""

# The items of a comma-separated annotation, as Argo CD reads them.
items(text) := [item | some part in split(text, ","); item := trim_space(part); item != ""]

# Text that a template or a tool outside Argo CD has yet to fill in.
is_placeholder(text) if regex.match(`\{\{|\$\{|\$\(|^\$|<.*>`, text)

version(pair) := $"{pair[0]}.{pair[1]}"

set(at, value) := {"action": "set", "field": at, "value": value}

delete(at) := {"action": "delete", "field": at}

# The edit that puts other items in the place of one in an annotation.
replace_item(at, text, old, new) := set(at, concat(",", kept)) if {
	kept := [item | some was in items(text); some item in object.get({old: new}, was, [was])]
	kept != []
} else := delete(at)

# What a misspelt key was meant to be. The prefixes of Argo Workflows, Rollouts and Image Updater do not match.
meant_key(key) := meant if {
	is_string(key)
	not key in steering_keys
	[prefix, word] := split(lower(key), "/")
	regex.match(`^argo(-?cd|proj)?(\.argo[a-z]*)?(\.[a-z]{2,3})?$`, prefix)
	meant := synclint.closest($"argocd.argoproj.io/{word}", [known | some known in steering_keys; is_near(word, known)])
}

is_near(word, key) if synclint.closest(word, [trim_prefix(key, "argocd.argoproj.io/")])

steering_keys := {hook_key, wave_key, policy_key, sync_key, compare_key}

# A key that is misspelt, where keys are those of one rule.
key_problem(mark, keys) := object.union(
	{
		"message": $"Argo CD ignores {mark.key} on {name(mark.object)}; did you mean \"{meant}\"?",
		"label": "no such annotation",
	},
	renaming(mark, meant),
) if {
	mark.block == "annotations"
	meant := meant_key(mark.key)
	meant in keys
}

# A key that stands among the labels.
key_problem(mark, keys) := object.union(
	{
		"label": "this belongs under annotations",
		"remedy": $"move {mark.key} from metadata.labels to metadata.annotations",
		"edits": array.concat([delete(field(mark))], [set(["metadata", "annotations", mark.key], mark.value) | annotation(mark.object, mark.key) == ""]),
		"unsafe": true,
	},
	as_label(mark),
) if {
	mark.block == "labels"
	mark.key in keys
	not is_placeholder(mark.value)
}

as_label(mark) := {
	"severity": "error",
	"effect": "sync-fails",
	"message": $"a sync of \{apps} will fail: {mark.key} is a label of {name(mark.object)}, and \"{mark.value}\" is no valid label value",
} if {
	not regex.match(`^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$`, mark.value)
	mark.object.applied
	mark.object.id != object.get(input.application, ["manifest", "id"], null)
	not mark.object.hook
} else := {
	"severity": "note",
	"message": $"the label {mark.key} of {name(mark.object)} only repeats its annotation",
} if {
	annotation(mark.object, mark.key) == mark.value
} else := {"message": $"Argo CD ignores {mark.key} on {name(mark.object)}, because it is a label and not an annotation"}

renaming(mark, meant) := {
	"remedy": $"rename it to {meant}",
	"edits": [{"action": "rename", "field": field(mark), "value": meant}],
} if {
	not meant in object.keys(mark.object.body.metadata.annotations)
} else := {"remedy": $"delete it, and keep {meant}", "edits": [delete(field(mark))], "unsafe": true}

# An automated Application of nothing but hooks never syncs, so its Jobs must not all become hooks.
needs_its_jobs if {
	input.application.automated
	input.application.coverage == "full"
	every resource in input.application.objects {
		is_transient(resource)
	}
}

is_transient(resource) if not resource.applied

is_transient(resource) if resource.hook

is_transient(resource) if is_number(resource.body.spec.ttlSecondsAfterFinished)

is_transient(resource) if object.get(resource.body.metadata, "name", "") in {"", null}
