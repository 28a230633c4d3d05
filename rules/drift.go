package rules

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

// visibleDrift returns the drift of one kind that nothing ignores.
func visibleDrift(pass *lint.Pass, kind lint.DriftKind) []lint.Drift {
	return slices.DeleteFunc(slices.Clone(pass.Drift()), func(d lint.Drift) bool { return d.Kind != kind || d.Ignored })
}

// driftReport fills in what all reports of drift share. what ends the sentence "... will stay OutOfSync:".
func driftReport(d lint.Drift, what string) lint.Report {
	application := d.Object.Application
	symptom := "will stay OutOfSync"
	switch {
	case d.Passing:
		symptom = "will keep turning OutOfSync"
	case application.SelfHeals():
		symptom += " and re-sync in a loop"
	}
	report := lint.Report{
		Severity: lint.Error, Effect: lint.OutOfSync, Doubts: d.Doubts,
		Object: d.Object, Fields: d.Fields, At: lint.Place{Field: d.Field}, Cause: d.Source,
		Symptom: "{apps} " + symptom, Message: what,
	}
	// Nobody can mend a vendor's fields one by one.
	if !d.Object.IsEditable() {
		report.Cause = cmp.Or(d.Source, string(d.Kind))
	}
	if d.Trigger != nil {
		trigger := lint.Place{Object: d.Trigger, Field: "/kind", Message: d.Trigger.String() + " sets it off"}
		report.Related = append(report.Related, trigger)
	}
	for _, ignore := range application.Ignores() {
		if ignore.Kind == d.Object.Kind && (ignore.Name == "" || ignore.Matches(d.Object)) {
			ignore.At.Message = "this entry does not cover it"
			report.Related = append(report.Related, ignore.At)
		}
	}
	return report
}

// adviseIgnoring gives a report, as its remedy after any better advice, the narrowest ignoreDifferences entries for
// some drift of one Application.
func adviseIgnoring(report *lint.Report, better string, d lint.Drift, others ...lint.Drift) {
	application := d.Object.Application
	advice := "add to the spec of " + application.Name + ":\nignoreDifferences:"
	if better != "" {
		advice = better + "; or " + advice
	}
	report.Unsafe = true
	report.Edits = []lint.Edit{addIgnore(d)}
	respect := ""
	if d.Respect && !application.HasSyncOption(respectOption) {
		respect = "\nsyncPolicy:\n  syncOptions:\n    - " + respectOption
		report.Edits = append(report.Edits, addSyncOption(application, respectOption))
	}
	entries := ignoreYAML(d, true)
	for _, other := range others {
		entries += ignoreYAML(other, true)
		report.Edits = append(report.Edits, addIgnore(other))
	}
	report.Remedy = advice + entries + respect
	if len(others) == 0 {
		report.RemedyForMany = advice + ignoreYAML(d, false) + respect
	}
}

// ignoreYAML returns the lines of the entry that hides some drift, in its object by name or in all of that kind.
func ignoreYAML(d lint.Drift, byName bool) string {
	text := "\n  - kind: " + d.Object.Kind
	if d.Object.Group != "" {
		text += "\n    group: " + d.Object.Group
	}
	if byName {
		text += "\n    name: " + lint.InlineYAML(d.Object.Name)
	}
	text += "\n    jqPathExpressions:"
	for _, path := range d.Paths {
		text += "\n      - " + phrase.SingleQuoted(path)
	}
	return text
}

// addIgnore returns the edit that hides some drift.
func addIgnore(d lint.Drift) lint.Edit {
	var paths []any
	for _, path := range d.Paths {
		paths = append(paths, path)
	}
	entry := map[string]any{"kind": d.Object.Kind, "name": d.Object.Name, "jqPathExpressions": paths}
	if d.Object.Group != "" {
		entry["group"] = d.Object.Group
	}
	manifest := d.Object.Application.Manifest
	return lint.Edit{Object: manifest, Field: "/spec/ignoreDifferences", Action: lint.Append, Value: entry}
}
