package rules

import (
	"fmt"
	"slices"

	"github.com/synclint/synclint/lint"
)

var ineffectiveIgnore = &lint.Rule{
	ID:       "ineffective-ignore",
	Summary:  "An ignoreDifferences entry that cannot match, does not parse, or that a sync undoes.",
	Severity: lint.Warning,
	Effect:   lint.NoEffect,
	Doc:      page("ineffective-ignore"),
	Run:      checkIgnores,
}

func checkIgnores(pass *lint.Pass) error {
	drift := map[*lint.Object][]lint.Drift{}
	told := map[*lint.Application]bool{}
	for _, d := range pass.Drift() {
		drift[d.Object] = append(drift[d.Object], d)
		application := d.Object.Application
		isOverwritten := d.Ignored && d.Respect && !application.HasSyncOption(respectOption)
		if isOverwritten && !told[application] {
			told[application] = true
			pass.Report(unrespected(d))
		}
	}
	entries := ignoreEntries(pass)
	fitsElsewhere := fitElsewhere(entries)
	for _, e := range entries {
		e.pass = pass
		e.drift = drift
		e.checkFields()
		e.checkSelector(fitsElsewhere[e])
		e.checkPointers()
		e.checkExpressions()
	}
	return nil
}

func unrespected(d lint.Drift) lint.Report {
	application := d.Object.Application
	report := lint.Report{
		Object: d.Object, Fields: d.Fields, Cause: "respect",
		At:       lint.Place{Object: application.Manifest, Field: "/spec/syncPolicy"},
		Headline: "syncs of {apps} will overwrite an ignored field",
		Message: fmt.Sprintf("each sync of {apps} will still overwrite %s of %s, which ignoreDifferences only hides",
			few(keysOf(d.Fields)), d.Object),
		Remedy: "add to the spec:\nsyncPolicy:\n  syncOptions:\n    - " + respectOption,
		Edits:  []lint.Edit{addSyncOption(application, respectOption)}, Unsafe: true,
	}
	ignores := application.Ignores()
	if i := slices.IndexFunc(ignores, func(ignore lint.Ignore) bool { return ignore.Matches(d.Object) }); i >= 0 {
		report.At = ignores[i].At
	}
	return report
}

// checkFields checks that the entry names some field in a way that Argo CD reads.
func (e *ignoreEntry) checkFields() {
	isOwnKey := e.setting != nil && e.setting.Key != legacyCustomizations
	switch {
	case len(e.Managers) > 0:
	case isOwnKey && e.Group == "" && listsManagers(e.setting):
		const problem = "has managedFieldsManagers, which Argo CD reads only under a key that ends in group_Kind or all"
		e.pass.Report(e.report("", problem, "end the key in ._"+e.Kind))
	case len(e.Pointers)+len(e.Expressions) == 0:
		e.pass.Report(e.report("", "names no field", "add jsonPointers, jqPathExpressions or managedFieldsManagers"))
	}
}

func listsManagers(setting *lint.Setting) bool {
	value, _ := setting.Parsed() // invalid-setting reports what does not parse.
	entries, _ := value.(map[string]any)
	managers, _ := entries["managedFieldsManagers"].([]any)
	return len(managers) > 0
}
