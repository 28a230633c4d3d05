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
	Run:      checkMisfits,
}

func checkMisfits(pass *lint.Pass) error {
	type field struct {
		object  *lint.Object
		pointer string
	}
	blockOf := func(misfit lint.Misfit) field {
		parent, _ := splitPointer(misfit.Field)
		return field{misfit.Object, parent}
	}
	shown := map[field][]string{}
	for _, d := range visibleDrift(pass, lint.PrunedField) {
		shown[field{d.Object, d.Field}] = d.Fields
	}
	strangers := map[field][]string{}
	for _, misfit := range pass.Misfits() {
		if misfit.Kind == lint.UnknownField {
			strangers[blockOf(misfit)] = append(strangers[blockOf(misfit)], misfit.Field)
		}
	}
	for _, misfit := range pass.Misfits() {
		report := describeMisfit(misfit)
		block := blockOf(misfit)
		isForeign := block.pointer != "" && len(strangers[block]) > maxStrangersApart
		if isForeign && misfit.Kind == lint.UnknownField && misfit.Object.Application != nil {
			describeForeignBlock(&report, misfit, strangers[block])
		}
		if fields := shown[field{misfit.Object, misfit.Field}]; misfit.Effect == lint.OutOfSync && len(fields) > 0 {
			report.Fields = fields
		}
		report.Severity = severityOf(misfit)
		if report.Severity != lint.Note {
			report.Doubts = []string{misfit.Doubt}
		}
		pass.Report(report)
	}
	return nil
}

func severityOf(misfit lint.Misfit) lint.Severity {
	value, _ := misfit.Object.Get(misfit.Field)
	switch {
	case misfit.Effect == lint.NoEffect && value == nil:
		return lint.Note
	case misfit.Effect == lint.NoEffect, misfit.Object.Application == nil:
		return lint.Warning
	}
	return lint.Error
}

var misfitOutcomes = map[lint.Effect]string{
	lint.OutOfSync: "{apps} will stay OutOfSync",
	lint.SyncFails: failsToSync,
	lint.AppError:  "{apps} will fail to compare",
}

func describeMisfit(misfit lint.Misfit) lint.Report {
	object := misfit.Object
	parent, key := splitPointer(misfit.Field)
	report := lint.Report{
		Object: object, Fields: []string{misfit.Field}, At: lint.Place{Field: misfit.Field}, Effect: misfit.Effect,
	}
	report.Cause = string(misfit.Kind) + " " + keysOf(report.Fields)[0]
	report.Headline = "a field does not fit its schema"
	switch misfit.Kind {
	case lint.WrongType:
		report.Message = fmt.Sprintf("%s of %s must be %s", dotted(misfit.Field), object, typeNames[misfit.Detail])
		report.Label = "wrong type"
		report.Remedy = "correct the value"
		if value, _ := object.Get(misfit.Field); misfit.Detail == "string" && isScalar(value) {
			report.Remedy = "quote the value"
		}
	case lint.NullValue:
		report.Message = fmt.Sprintf("server-side apply refuses the null at %s of %s", dotted(misfit.Field), object)
		report.Label = "null"
		report.Remedy = "delete " + key
		report.Edits = []lint.Edit{{Object: object, Field: misfit.Field, Action: lint.Delete}}
	case lint.RepeatedKey:
		report.Message = fmt.Sprintf("%s of %s has two items with %s", dotted(parent), object, misfit.Detail)
		report.Label = "repeated"
		report.Remedy = "keep one of them"
	default:
		describeUnknownField(&report, misfit)
	}
	if !object.IsEditable() {
		report.Remedy += "; if it does not come from your values, use another version of the source"
	}
	if object.Application != nil {
		report.Symptom = misfitOutcomes[misfit.Effect]
	}
	return report
}

func describeUnknownField(report *lint.Report, misfit lint.Misfit) {
	object := misfit.Object
	parent, key := splitPointer(misfit.Field)
	report.Message = fmt.Sprintf("%s has %s, which its schema lacks", object, dotted(misfit.Field))
	if misfit.Effect == lint.NoEffect || misfit.Effect == lint.OutOfSync {
		report.Message += ", so it never reaches the cluster"
	}
	report.Label = "unknown field"
	report.At.Key = true
	report.Remedy = "move or delete " + key
	if meant := misfit.Detail; meant != "" && !has(object, parent+lint.Pointer(meant)) {
		report.Remedy = fmt.Sprintf("did you mean %q?", meant)
		report.Edits = []lint.Edit{{Object: object, Field: misfit.Field, Action: lint.Rename, Value: meant}}
		report.Unsafe = true
	} else if home := homeOf(object, misfit.Field); home != "" {
		report.Remedy = "move it to " + dotted(home)
	}
}

// maxStrangersApart is how many unknown keys of one block are reported one by one.
const maxStrangersApart = 3

// describeForeignBlock makes the reports on a block's unknown keys alike, so that they become one finding.
func describeForeignBlock(report *lint.Report, misfit lint.Misfit, fields []string) {
	parent, _ := splitPointer(misfit.Field)
	report.At.Field = parent
	report.Cause = "foreign block " + keysOf([]string{parent})[0]
	report.Label = "unknown fields"
	report.Edits = nil
	report.Message = fmt.Sprintf("%s of %s has %s, which its schema lacks",
		dotted(parent), misfit.Object, few(keysOf(fields)))
	report.Remedy = "check what fills this block: it looks meant for another place or version"
}

var typeNames = map[string]string{
	"object": "a map", "array": "a list", "string": "a string", "integer": "a whole number", "number": "a number",
	"boolean": "true or false", "int-or-string": "a whole number or a string",
	"quantity": "a quantity such as 500m or 1Gi", "bytes": "base64",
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
	detours := []string{
		"", lint.Pointer(holder), "/syncPolicy", "/automated", "/securityContext", "/template/spec", "/metadata",
	}
	for above := parent; ; above, _ = splitPointer(above) {
		for _, via := range detours {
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
