# METADATA
# title: A sync or compare option that is misspelt, misplaced or inert.
# description: |
#   ## Symptom
#
#   None at first: Argo CD passes over an option that it does not know, without a word. What the option was meant to
#   prevent then happens, such as a failed dry run, a pruned volume or lasting drift.
#
#   ## Cause
#
#   Options are exact, case-sensitive strings, and each is read in certain places only.
#
#   | Option | In `spec.syncPolicy.syncOptions` | In a resource's `sync-options` annotation |
#   |---|---|---|
#   | `Validate=false`, `Replace=true`, `PruneLast=true`, `ServerSideApply=true` | yes | yes |
#   | `SkipDryRunOnMissingResource=true` | from 3.1 | yes |
#   | `Prune=false`, `Delete=false` | from 3.4 | yes |
#   | `Prune=confirm`, `Delete=confirm` | from 3.4 | from 2.14 |
#   | `Force=true`, `ServerSideApply=false` | no | yes |
#   | `CreateNamespace=true`, `ApplyOutOfSyncOnly=true`, `RespectIgnoreDifferences=true`, `FailOnSharedResource=true`, `PrunePropagationPolicy` | yes | no |
#   | `ClientSideApplyMigration=false` | from 3.1 | no |
#
#   The annotation is split on commas. The items of `syncOptions` are neither split nor trimmed.
#
#   `ServerSideDiff` and `IncludeMutationWebhook=true` belong in the Application's `compare-options` annotation, and
#   `IgnoreExtraneous` in a resource's. `IncludeMutationWebhook=true` needs server-side diff.
#
#   An option that only states the default, such as `Validate=true`, is reported only on a resource, where it cannot
#   cancel the Application's option. An option among the labels is an error, as no label value may hold `=`.
#
#   ## Bad
#
#   ```yaml
#   spec:
#     syncPolicy:
#       syncOptions:
#         - createNamespace=true
#         - ServerSideDiff=true
#   ```
#
#   ## Good
#
#   ```yaml
#   metadata:
#     annotations:
#       argocd.argoproj.io/compare-options: ServerSideDiff=true
#   spec:
#     syncPolicy:
#       syncOptions:
#         - CreateNamespace=true
#   ```
#
#   ## Fix
#
#   Correct, move or delete the option. Correcting the spelling is a safe fix, unless it turns on `Replace` or `Force`.
#   Moving an option is unsafe.
#
#   ## Versions
#
#   As in the table. `ServerSideDiff=true` needs 2.10.
# custom:
#   id: invalid-sync-option
#   severity: warning
#   effect: none
package synclint.invalid_sync_option

import data.synclint.lib

# For each option, the places that read it and from which version. The places are an Application's syncOptions (spec),
# a resource's sync-options (sync), and the compare-options of an Application (diff) and of a resource (compare).
read_from := {
	"Validate=false": {"spec": [0, 0], "sync": [0, 0]},
	"Replace=true": {"spec": [0, 0], "sync": [0, 0]},
	"PruneLast=true": {"spec": [0, 0], "sync": [0, 0]},
	"ServerSideApply=true": {"spec": [0, 0], "sync": [0, 0]},
	"ServerSideApply=false": {"sync": [0, 0]},
	"SkipDryRunOnMissingResource=true": {"spec": [3, 1], "sync": [0, 0]},
	"Prune=false": {"spec": [3, 4], "sync": [0, 0]},
	"Delete=false": {"spec": [3, 4], "sync": [0, 0]},
	"Prune=confirm": {"spec": [3, 4], "sync": [2, 14]},
	"Delete=confirm": {"spec": [3, 4], "sync": [2, 14]},
	"Force=true": {"sync": [0, 0]},
	"CreateNamespace=true": {"spec": [0, 0]},
	"ApplyOutOfSyncOnly=true": {"spec": [0, 0]},
	"RespectIgnoreDifferences=true": {"spec": [0, 0]},
	"FailOnSharedResource=true": {"spec": [0, 0]},
	"PrunePropagationPolicy=foreground": {"spec": [0, 0]},
	"PrunePropagationPolicy=background": {"spec": [0, 0]},
	"PrunePropagationPolicy=orphan": {"spec": [0, 0]},
	"ClientSideApplyMigration=false": {"spec": [3, 1]},
	"ServerSideDiff=true": {"diff": [2, 10]},
	"ServerSideDiff=false": {"diff": [0, 0]},
	"IncludeMutationWebhook=true": {"diff": [0, 0]},
	"IgnoreExtraneous": {"diff": [0, 0], "compare": [0, 0]},
}

# For each option that states a default, its opposite.
defaults := {
	"Validate=true": "Validate=false",
	"Replace=false": "Replace=true",
	"PruneLast=false": "PruneLast=true",
	"ServerSideApply=false": "ServerSideApply=true",
	"SkipDryRunOnMissingResource=false": "SkipDryRunOnMissingResource=true",
	"Prune=true": "Prune=false",
	"Delete=true": "Delete=false",
	"Force=false": "Force=true",
	"CreateNamespace=false": "CreateNamespace=true",
	"ApplyOutOfSyncOnly=false": "ApplyOutOfSyncOnly=true",
	"RespectIgnoreDifferences=false": "RespectIgnoreDifferences=true",
	"FailOnSharedResource=false": "FailOnSharedResource=true",
	"ClientSideApplyMigration=true": "ClientSideApplyMigration=false",
	"IncludeMutationWebhook=false": "IncludeMutationWebhook=true",
}

known := object.keys(read_from) | object.keys(defaults)

manifest := input.application.manifest

# Where the manifest has an Application. A template is checked only if no Application comes of it.
top := [] if input.application.kind == "Application"

top := ["spec", "template"] if {
	input.application.kind == "ApplicationSet"
	input.application.children == []
}

spec_field := array.concat(top, ["spec", "syncPolicy", "syncOptions"])

diff_field := array.concat(top, ["metadata", "annotations", lib.compare_key])

spec_options := object.get(manifest.body, spec_field, [])

diff_options := text if {
	text := object.get(manifest.body, diff_field, "")
	is_string(text)
}

report contains result if {
	some index, item in spec_options
	not is_read(item, "spec")
	is_string(item)
	result := judge({"object": manifest, "place": "spec", "field": array.concat(spec_field, [index]), "item": item})
}

report contains result if {
	diff_options != ""
	some item in lib.items(diff_options)
	result := judge({"object": manifest, "place": "diff", "field": diff_field, "item": item})
}

report contains result if {
	top != []
	field := array.concat(top, ["metadata", "annotations", lib.sync_key])
	text := object.get(manifest.body, field, "")
	is_string(text)
	some item in lib.items(text)
	result := judge({"object": manifest, "place": "sync", "field": field, "item": item})
}

report contains result if {
	some mark in lib.marks
	some result in mark_results(mark)
}

mark_results(mark) := [result |
	some item in lib.items(mark.value)
	not is_read(item, place)
	result := judge({"object": mark.object, "place": place, "field": lib.field(mark), "item": item})
] if {
	mark.key in {lib.sync_key, lib.compare_key}
	mark.block == "annotations"
	place := place_of(mark)
	not lib.is_placeholder(mark.value)
} else := [object.union({"object": mark.object.id, "field": lib.field(mark), "headline": headline}, problem)] if {
	headline := $"{mark.key} does not work as written"
	problem := lib.key_problem(mark, {lib.sync_key, lib.compare_key})
}

# An Application's compare-options are checked in its own input.
place_of(mark) := "sync" if mark.key == lib.sync_key

else := "compare" if not is_application(mark.object)

is_application(subject) if [subject.group, subject.kind] == ["argoproj.io", "Application"]

is_read(item, place) if read_from[item][place] <= input.application.argocd_version

# A use is one item where it is written: its object, place, field and item.
judge(use) := object.union(about, problem(use)) if {
	not lib.is_placeholder(use.item)
	about := {"object": use.object.id, "field": use.field, "cause": use.item, "headline": $"Argo CD ignores \"{use.item}\""}
}

problem(use) := unmet_need(use) if is_read(use.item, use.place)

problem(use) := why_unread(use) if {
	not is_read(use.item, use.place)
	not defaults[use.item]
}

problem(use) := inert(use) if {
	not is_read(use.item, use.place)
	defaults[use.item]
}

why_unread(use) := too_new(use) if {
	read_from[use.item][use.place]
} else := misplaced(use) if {
	read_from[use.item]
} else := unsplit(use, parts) if {
	parts := regex.find_n(`[A-Za-z]+=[A-Za-z]+|IgnoreExtraneous`, use.item, -1)
	count(parts) > 1
} else := misspelt(use, meant) if {
	meant := meant_option(use.item)
} else := unknown(use)

ignores(use) := $"Argo CD ignores \"{use.item}\" on {lib.name(use.object)}"

unmet_need(use) := {
	"message": $"{ignores(use)} without server-side diff, which neither the Application nor a controller setting in sight turns on",
	"label": "this needs ServerSideDiff=true",
	"remedy": $"turn on server-side diff, or delete the option\n{lib.compare_key}: {concat(",", wanted)}",
	"edits": [lib.set(diff_field, concat(",", wanted))],
	"unsafe": true,
} if {
	use.item == "IncludeMutationWebhook=true"
	not diffs_server_side

	# A misplaced or misspelt ServerSideDiff=true is the cause, and has a finding of its own.
	not "ServerSideDiff=true" in spec_options
	not "ServerSideDiff=true" in {meant_option(item) | some item in lib.items(diff_options)}
	wanted := array.concat(["ServerSideDiff=true"], [item | some item in lib.items(diff_options); item != "ServerSideDiff=false"])
}

diffs_server_side if input.application.server_side_diff

diffs_server_side if {
	"ServerSideDiff=true" in lib.items(diff_options)
	not "ServerSideDiff=false" in lib.items(diff_options)
}

too_new(use) := {
	"message": $"{ignores(use)}: it is read here from {needed}, and this is {lib.version(input.application.argocd_version)}",
	"label": $"this needs Argo CD {needed}",
	"remedy": $"upgrade Argo CD to {needed}{alternative(use)}",
} if {
	needed := lib.version(read_from[use.item][use.place])
}

alternative(use) := $", or move it to the {lib.sync_key} annotation of each resource that needs it" if is_read(use.item, "sync")

else := ", or delete the option"

inert(use) := {
	"message": $"{ignores(use)}: it cannot cancel the Application's {defaults[use.item]}",
	"label": "the Application's option still applies",
	"remedy": $"delete it, and move {defaults[use.item]} from the Application to the resources that need it",
} if {
	use.place == "sync"
	use.object.id != manifest.id
	defaults[use.item] in spec_options
	is_read(defaults[use.item], "spec")

	# A resource's Prune or Delete does win over its Application's, whatever its value.
	not use.item in {"Prune=true", "Delete=true"}
}

inert(use) := {
	"severity": "note",
	"message": $"{ignores(use)}: spec.syncPolicy.automated.prune is what turns pruning on",
	"label": "this changes nothing",
	"remedy": "delete it",
	"edits": rewrite(use, []),
} if {
	[use.place, use.item] == ["spec", "Prune=true"]
	not object.get(manifest.body, array.concat(top, ["spec", "syncPolicy", "automated", "prune"]), false)
}

misplaced(use) := {
	"severity": "note",
	"message": $"{ignores(use)}, but it is in force from elsewhere",
	"label": "needless here",
	"remedy": "delete it",
	"edits": rewrite(use, []),
} if {
	is_in_force(use)
} else := {
	"message": $"{ignores(use)}: it is read only from {home.text}",
	"label": "this is not read here",
	"remedy": $"move it to {home.text}{paste(use, home)}",
	"edits": move(use, home),
	"unsafe": true,
} if {
	home := homes[home_of(use)]
}

is_in_force(use) if {
	use.item == "ServerSideDiff=true"
	about_this_application(use)
	diffs_server_side
}

is_in_force(use) if {
	about_this_application(use)
	use.item in spec_options
	is_read(use.item, "spec")
}

is_in_force(use) if {
	use.item in lib.items(lib.annotation(use.object, homes[home_of(use)].key))
	home_of(use) != "diff"
}

# An option on a child Application or a set is meant for that one, and not for its parent.
about_this_application(use) if use.object.id == manifest.id

about_this_application(use) if not [use.object.group, use.object.kind] in [["argoproj.io", "Application"], ["argoproj.io", "ApplicationSet"]]

homes := {
	"spec": {"text": "an Application's spec.syncPolicy.syncOptions"},
	"sync": {"text": $"a resource's {lib.sync_key} annotation", "key": lib.sync_key},
	"diff": {"text": $"an Application's {lib.compare_key} annotation", "key": lib.compare_key},
	"compare": {"text": $"a resource's {lib.compare_key} annotation", "key": lib.compare_key},
}

# Of the places that read an option, the one nearest to where it is.
home_of(use) := [place | some place in nearest[use.place]; read_from[use.item][place]][0]

nearest := {
	"spec": ["compare", "diff", "sync"],
	"diff": ["spec", "sync"],
	"sync": ["compare", "spec", "diff"],
	"compare": ["sync", "spec", "diff"],
}

# The field that an option can move to without leaving its object.
target(use, home) := diff_field if {
	[use.place, home] == ["spec", homes.diff]
} else := spec_field if {
	[use.place, home] == ["diff", homes.spec]
} else := array.concat(array.slice(use.field, 0, count(use.field) - 1), [home.key]) if {
	[use.place, home] in [["sync", homes.compare], ["compare", homes.sync]]
} else := ["metadata", "annotations", home.key] if {
	[use.place, home] == ["sync", homes.diff]
	is_application(use.object)
} else := ["spec", "syncPolicy", "syncOptions"] if {
	[use.place, home] == ["sync", homes.spec]
	is_application(use.object)
}

addition(use, home) := {"action": "append", "field": target(use, home), "value": use.item} if {
	home == homes.spec
} else := lib.set(target(use, home), concat(",", array.concat(lib.items(text), [use.item]))) if {
	text := object.get(use.object.body, target(use, home), "")
	is_string(text)
}

move(use, home) := array.concat(rewrite(use, []), [addition(use, home)])

default move(_, _) := []

paste(use, home) := sprintf("\n%s: %s", [home.key, addition(use, home).value])

default paste(_, _) := ""

unsplit(use, parts) := {
	"message": $"{ignores(use)}, which it takes for one option",
	"label": "these are not split",
	"remedy": {true: "make each option an item of its own", false: "put commas between the options"}[use.place == "spec"],
	"edits": rewrite(use, parts),
	"unsafe": is_destructive(parts),
}

misspelt(use, meant) := {
	"severity": "note",
	"message": $"{ignores(use)}, and \"{meant}\" would change nothing either",
	"label": "no such option",
	"remedy": "delete it",
	"edits": rewrite(use, []),
} if {
	defaults[meant]
	not read_from[meant][use.place]
} else := {
	"message": $"{ignores(use)}; did you mean \"{meant}\"?",
	"label": "options are exact strings",
	"remedy": $"write {meant}",
	"edits": rewrite(use, [meant]),
	"unsafe": is_destructive([meant]),
}

default is_destructive(_) := false

is_destructive(options) if {
	some option in options
	option in {"Replace=true", "Force=true"}
}

unknown(use) := {
	"message": $"{ignores(use)}, which is no option",
	"label": "no such option",
	"remedy": $"delete it, or choose from {concat(", ", {option_name(option) | some option, places in read_from; places[use.place]})}",
}

option_name(option) := split(option, "=")[0]

# Name and value are matched apart, as opposites are spelt nearly alike.
meant_option(item) := "IgnoreExtraneous" if {
	synclint.closest(trim_suffix(trim_space(item), "=true"), ["IgnoreExtraneous"])
} else := $"{name}={value}" if {
	[_, written_name, written_value] := regex.find_all_string_submatch_n(`^[\s"'\[-]*([\w-]+)\s*(?:[=:]\s*["']?(\w*))?[\s"',;\]]*$`, item, 1)[0]
	name := meant_name(written_name)
	value := meant_value(written_value, {trim_prefix(option, $"{name}=") | some option in known; startswith(option, $"{name}=")})
}

names := {option_name(option) | some option in known}

meant_name(word) := name if {
	name := synclint.closest(word, names)
} else := begun[0] if {
	count(word) >= 8
	begun := [name | some name in names; startswith(lower(name), lower(word))]
	count(begun) == 1
}

meant_value(word, values) := "true" if {
	lower(word) in {"", "yes", "on", "1", "enabled"}
	"true" in values
} else := "false" if {
	lower(word) in {"no", "off", "0", "disabled"}
	"false" in values
} else := synclint.closest(word, values)

# The edits that put other options in the place of this one.
rewrite(use, options) := [lib.replace_item(use.field, object.get(use.object.body, use.field, ""), use.item, options)] if {
	use.place != "spec"
} else := [lib.delete(use.field)] if {
	options == []
} else := array.concat([lib.set(use.field, options[0])], [{"action": "append", "field": spec_field, "value": option} |
	some option in array.slice(options, 1, count(options))
])
