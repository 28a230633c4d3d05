package rules

import (
	"fmt"
	"maps"
	"slices"

	"github.com/synclint/synclint/lint"
)

var defaultValueField = &lint.Rule{
	ID:       "default-value-field",
	Summary:  "A declared zero value that Argo CD or the API server drops.",
	Severity: lint.Error,
	Effect:   lint.OutOfSync,
	Doc:      page("default-value-field"),
	Run:      checkDroppedZeros,
}

func checkDroppedZeros(pass *lint.Pass) error {
	dropped := visibleDrift(pass, lint.DroppedZero)
	paths := map[*lint.Object][]string{}
	for _, d := range dropped {
		paths[d.Object] = append(paths[d.Object], d.Paths...)
	}
	for _, d := range dropped {
		report := droppedZero(d)
		if stranger := unknownWithin(pass, d); stranger != "" {
			describeMisplaced(&report, d, stranger)
		}
		if !d.Object.IsEditable() {
			report.Label = "brings in " + d.Object.String()
			// All that a vendor's object drops becomes one finding, so each remedy covers it all.
			d.Paths = slices.Compact(slices.Sorted(slices.Values(paths[d.Object])))
			adviseIgnoring(&report, d.Remedy, d)
		}
		pass.Report(report)
	}
	return nil
}

func droppedZero(d lint.Drift) lint.Report {
	leaf := firstLeaf(d.Object, d.Field)
	value, _ := d.Object.Get(leaf)
	_, key := splitPointer(leaf)
	_, block := splitPointer(d.Field)

	what := fmt.Sprintf("%s has %s: %s, and %s", d.Object, key, lint.InlineYAML(value), d.Why)
	remedy := "delete " + block
	edit := lint.Edit{Object: d.Object, Field: d.Field, Action: lint.Delete}
	if kept, isReplaced := d.Values[d.Field]; isReplaced {
		what = fmt.Sprintf("%s has an empty %s, which becomes %s", d.Object, key, lint.InlineYAML(kept))
		remedy = fmt.Sprintf("write %s: %s", key, lint.InlineYAML(kept))
		edit.Action, edit.Value = lint.Set, kept
	} else if leaf != d.Field {
		remedy = "delete the " + block + " block"
	}

	report := driftReport(d, what)
	report.At.Field = leaf
	report.Topic = d.Source + " " + d.Object.Kind
	report.Label = "this is not kept"
	report.Remedy = remedy
	report.Edits = []lint.Edit{edit}
	if d.Object.IsEditable() && d.Source != "" {
		report.Cause = d.Source + " " + key
	}
	return report
}

// unknownWithin returns a field of a dropped block that the schema lacks, or "".
func unknownWithin(pass *lint.Pass, d lint.Drift) string {
	for _, misfit := range pass.Misfits() {
		if misfit.Object == d.Object && misfit.Kind == lint.UnknownField && within(misfit.Field, d.Field) {
			return misfit.Field
		}
	}
	return ""
}

// describeMisplaced is for a block that is empty only because its content is misplaced. Deleting it would lose what
// its author meant.
func describeMisplaced(report *lint.Report, d lint.Drift, stranger string) {
	_, block := splitPointer(d.Field)
	_, key := splitPointer(stranger)
	what := fmt.Sprintf("%s of %s is empty without %s, which its schema lacks, and %s", block, d.Object, key, d.Why)
	report.Message = driftReport(d, what).Message
	report.At.Field = stranger
	report.Remedy = fmt.Sprintf("correct %s, or delete the %s block", key, block)
	report.Edits = nil
}

// firstLeaf descends into a block of zero values.
func firstLeaf(object *lint.Object, field string) string {
	for {
		value, _ := object.Get(field)
		block, _ := value.(map[string]any)
		if len(block) == 0 {
			return field
		}
		field += lint.Pointer(slices.Min(slices.Collect(maps.Keys(block))))
	}
}
