package rules

import (
	"fmt"

	"github.com/synclint/synclint/lint"
)

var unknownField = &lint.Rule{
	ID:       "unknown-field",
	Summary:  "A field that the API server prunes or refuses, or a value of the wrong type.",
	Severity: lint.Error,
	Effect:   lint.OutOfSync,
	Doc:      page("unknown-field"),
	Run: func(pass *lint.Pass) error {
		type field struct {
			object  *lint.Object
			pointer string
		}
		shown := map[field][]string{}
		for _, d := range visibleDrift(pass, lint.PrunedField) {
			shown[field{d.Object, d.Field}] = d.Fields
		}
		strangers := map[field][]string{}
		for _, misfit := range pass.Misfits() {
			if parent, _ := splitPointer(misfit.Field); misfit.Kind == lint.UnknownField {
				strangers[field{misfit.Object, parent}] = append(strangers[field{misfit.Object, parent}], misfit.Field)
			}
		}
		for _, misfit := range pass.Misfits() {
			report := describeMisfit(misfit)
			if parent, _ := splitPointer(misfit.Field); parent != "" && misfit.Object.Application != nil && misfit.Kind == lint.UnknownField && len(strangers[field{misfit.Object, parent}]) > maxStrangersApart {
				describeForeignBlock(&report, misfit, strangers[field{misfit.Object, parent}])
			}
			if fields := shown[field{misfit.Object, misfit.Field}]; misfit.Effect == lint.OutOfSync && len(fields) > 0 {
				report.Fields = fields
			}
			if misfit.Effect == lint.NoEffect || misfit.Object.Application == nil {
				report.Severity = lint.Warning
			}
			if value, _ := misfit.Object.Get(misfit.Field); value == nil && misfit.Effect == lint.NoEffect {
				report.Severity = lint.Note
			}
			if report.Severity != lint.Note {
				doubt(&report, misfit.Doubt)
			}
			pass.Report(report)
		}
		return nil
	},
}

var misfitOutcomes = map[lint.Effect]string{
	lint.OutOfSync: "{apps} will stay OutOfSync: ", lint.SyncFails: "{apps} will fail to sync: ", lint.AppError: "{apps} will fail to compare: ",
}

func describeMisfit(misfit lint.Misfit) lint.Report {
	object := misfit.Object
	parent, key := splitPointer(misfit.Field)
	report := lint.Report{Object: object, Fields: []string{misfit.Field}, At: lint.Place{Field: misfit.Field}, Effect: misfit.Effect, Severity: lint.Error}
	report.Cause = string(misfit.Kind) + " " + keysOf(report.Fields)[0]
	var what string
	switch misfit.Kind {
	case lint.WrongType:
		what, report.Label, report.Remedy = fmt.Sprintf("%s of %s must be %s", dotted(misfit.Field), object, typeNames[misfit.Detail]), "wrong type", "correct the value"
		if value, _ := object.Get(misfit.Field); misfit.Detail == "string" && isScalar(value) {
			report.Remedy = "quote the value"
		}
	case lint.NullValue:
		what, report.Label, report.Remedy = fmt.Sprintf("server-side apply refuses the null at %s of %s", dotted(misfit.Field), object), "null", "delete "+key
		report.Edits = []lint.Edit{{Object: object, Field: misfit.Field, Action: lint.Delete}}
	case lint.RepeatedKey:
		what, report.Label, report.Remedy = fmt.Sprintf("%s of %s has two items with %s", dotted(parent), object, misfit.Detail), "repeated", "keep one of them"
	default:
		what, report.Label, report.Remedy = fmt.Sprintf("%s has %s, which its schema lacks", object, dotted(misfit.Field)), "unknown field", "move or delete "+key
		if misfit.Effect == lint.NoEffect || misfit.Effect == lint.OutOfSync {
			what += ", so it never reaches the cluster"
		}
		if _, taken := object.Get(parent + lint.Pointer(misfit.Detail)); misfit.Detail != "" && !taken {
			report.Remedy = fmt.Sprintf("did you mean %q?", misfit.Detail)
			report.Edits, report.Unsafe = []lint.Edit{{Object: object, Field: misfit.Field, Action: lint.Rename, Value: misfit.Detail}}, true
		} else if home := homeOf(object, misfit.Field); home != "" {
			report.Remedy = "move it to " + dotted(home)
		}
	}
	if !object.IsEditable() {
		report.Remedy += "; if it does not come from your values, use another version of the source"
	}
	if report.Message = misfitOutcomes[misfit.Effect] + what; object.Application == nil {
		report.Message = what
	}
	return report
}

// maxStrangersApart is how many unknown keys of one block are reported one by one.
const maxStrangersApart = 3

// describeForeignBlock makes the reports on a block's unknown keys alike, so that they become one finding.
func describeForeignBlock(report *lint.Report, misfit lint.Misfit, fields []string) {
	parent, _ := splitPointer(misfit.Field)
	report.At.Field, report.Cause, report.Label, report.Edits = parent, "foreign block "+keysOf([]string{parent})[0], "unknown fields", nil
	report.Message = fmt.Sprintf("%s%s of %s has %s, which its schema lacks", misfitOutcomes[misfit.Effect], dotted(parent), misfit.Object, few(keysOf(fields)))
	report.Remedy = "check what fills this block: it looks meant for another place or version"
}

var typeNames = map[string]string{
	"object": "a map", "array": "a list", "string": "a string", "integer": "a whole number", "number": "a number", "boolean": "true or false",
	"int-or-string": "a whole number or a string", "quantity": "a quantity such as 500m or 1Gi", "bytes": "base64",
}

func isScalar(value any) bool {
	switch value.(type) {
	case map[string]any, []any:
		return false
	}
	return true
}

// homeOf looks for a place near a misplaced field where its key belongs: further up, or in a sibling of an ancestor.
func homeOf(object *lint.Object, field string) string {
	parent, key := splitPointer(field)
	_, holder := splitPointer(parent)
	for above := parent; ; above, _ = splitPointer(above) {
		for _, via := range []string{"", lint.Pointer(holder), "/syncPolicy", "/automated", "/securityContext", "/template/spec", "/metadata"} {
			home := above + via + lint.Pointer(key)
			if _, named := object.Schema(home); named {
				return home
			}
		}
		if above == "" {
			return ""
		}
	}
}
