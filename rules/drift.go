package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

const (
	syncOptions    = "/spec/syncPolicy/syncOptions"
	respectOption  = "RespectIgnoreDifferences=true"
	compareOptions = "argocd.argoproj.io/compare-options"
)

// visibleDrift returns the drift of one kind that nothing ignores.
func visibleDrift(pass *lint.Pass, kind lint.DriftKind) []lint.Drift {
	return slices.DeleteFunc(slices.Clone(pass.Drift()), func(d lint.Drift) bool { return d.Kind != kind || d.Ignored })
}

// driftReport fills in what all reports of drift share. what ends the sentence "... will stay OutOfSync:".
func driftReport(d lint.Drift, what string) lint.Report {
	symptom := "will stay OutOfSync"
	switch heals := d.Object.Application.SelfHeals(); {
	case d.Passing:
		symptom = "will keep turning OutOfSync"
	case heals:
		symptom += " and re-sync in a loop"
	}
	report := lint.Report{
		Object: d.Object, Fields: d.Fields, At: lint.Place{Field: d.Field}, Effect: lint.OutOfSync, Severity: lint.Error, Cause: d.Source,
		Message: fmt.Sprintf("{apps} %s: %s", symptom, what),
	}
	// Nobody can mend a vendor's fields one by one.
	if !d.Object.IsEditable() {
		report.Cause = cmp.Or(d.Source, string(d.Kind))
	}
	doubt(&report, d.Doubts...)
	if d.Trigger != nil {
		report.Related = append(report.Related, lint.Place{Object: d.Trigger, Field: "/kind", Message: d.Trigger.String() + " sets it off"})
	}
	for _, ignore := range d.Object.Application.Ignores() {
		if ignore.At.Message = "this entry does not cover it"; ignore.Kind == d.Object.Kind && (ignore.Name == "" || ignore.Matches(d.Object)) {
			report.Related = append(report.Related, ignore.At)
		}
	}
	return report
}

// doubt makes a report a warning that names what it depends on.
func doubt(report *lint.Report, doubts ...string) {
	if doubts = slices.DeleteFunc(slices.Clone(doubts), func(text string) bool { return text == "" }); len(doubts) > 0 {
		report.Severity = lint.Warning
		report.Message += " (" + strings.Join(doubts, "; ") + ")"
	}
}

// adviseIgnoring gives a report the narrowest ignoreDifferences entry as its remedy, after any better advice.
func adviseIgnoring(report *lint.Report, d lint.Drift, better string) {
	object, application := d.Object, d.Object.Application
	entry := map[string]any{"kind": object.Kind, "name": object.Name}
	lines := []string{"ignoreDifferences:", "  - kind: " + object.Kind}
	if object.Group != "" {
		entry["group"], lines = object.Group, append(lines, "    group: "+object.Group)
	}
	nameLine := len(lines)
	lines = append(lines, "    name: "+lint.InlineYAML(object.Name), "    jqPathExpressions:")
	var paths []any
	for _, path := range d.Paths {
		paths, lines = append(paths, path), append(lines, "      - "+singleQuoted(path))
	}
	entry["jqPathExpressions"] = paths
	report.Edits, report.Unsafe = []lint.Edit{{Object: application.Manifest, Field: "/spec/ignoreDifferences", Action: lint.Append, Value: entry}}, true
	if d.Respect && !application.HasSyncOption(respectOption) {
		lines = append(lines, "syncPolicy:", "  syncOptions:", "    - "+respectOption)
		report.Edits = append(report.Edits, lint.Edit{Object: application.Manifest, Field: syncOptions, Action: lint.Append, Value: respectOption})
	}
	advice := "add to the spec of " + application.Name + ":"
	if better != "" {
		advice = better + "; or " + advice
	}
	report.Remedy = advice + "\n" + strings.Join(lines, "\n")
	report.RemedyForMany = advice + "\n" + strings.Join(slices.Delete(lines, nameLine, nameLine+1), "\n")
}

// serverSideDiff returns the YAML and the edit that turn on server-side diff for an Application.
func serverSideDiff(application *lint.Application) (string, lint.Edit) {
	field := lint.Pointer("metadata", "annotations", compareOptions)
	value := strings.TrimPrefix(strings.ReplaceAll(application.Manifest.Text(field), "ServerSideDiff=false", "")+",ServerSideDiff=true", ",")
	return "metadata:\n  annotations:\n    " + compareOptions + ": " + value, lint.Edit{Object: application.Manifest, Field: field, Action: lint.Set, Value: value}
}
