package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

var missingIgnoreDifferences = &lint.Rule{
	ID:       "missing-ignore-differences",
	Summary:  "A declared field that a known controller or webhook changes, and that nothing ignores.",
	Severity: lint.Error,
	Effect:   lint.OutOfSync,
	Doc:      page("missing-ignore-differences"),
	Run:      checkMutations,
}

func checkMutations(pass *lint.Pass) error {
	for _, d := range visibleDrift(pass, lint.Mutation) {
		report := driftReport(d, fmt.Sprintf("in %s, %s", d.Object, d.Why))
		report.Label = "the cluster changes " + few(keysOf(d.Fields))
		report.At.Key = true
		adviseIgnoring(&report, d.Remedy, d)
		doomed := fieldsToDelete(d)
		if len(doomed) > 0 {
			report.At.Field = doomed[0]
		}
		if len(doomed) > 0 && d.Object.IsEditable() {
			report.Edits = nil
			for _, field := range doomed {
				report.Edits = append(report.Edits, lint.Edit{Object: d.Object, Field: field, Action: lint.Delete})
			}
		}
		pass.Report(report)
	}
	return nil
}

// fieldsToDelete returns the fields that a catalogue entry's remedy of the form "delete KEY" means. Users' entries
// rely on that form too.
func fieldsToDelete(d lint.Drift) (fields []string) {
	words := strings.FieldsFunc(d.Remedy, func(r rune) bool { return strings.ContainsRune(" ,;", r) })
	if len(words) < 2 || words[0] != "delete" {
		return nil
	}
	for _, field := range d.Fields {
		end := strings.LastIndex(field+"/", "/"+words[1]+"/")
		if end < 0 {
			continue
		}
		field = field[:end] + "/" + words[1]
		if has(d.Object, field) && !slices.Contains(fields, field) {
			fields = append(fields, field)
		}
	}
	return fields
}
