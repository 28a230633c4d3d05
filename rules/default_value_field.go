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
	Run: func(pass *lint.Pass) error {
		dropped, paths := visibleDrift(pass, lint.DroppedZero), map[*lint.Object][]string{}
		for _, d := range dropped {
			paths[d.Object] = append(paths[d.Object], d.Paths...)
		}
		for _, d := range dropped {
			leaf := firstLeaf(d.Object, d.Field)
			value, _ := d.Object.Get(leaf)
			_, key := splitPointer(leaf)
			_, block := splitPointer(d.Field)
			report := driftReport(d, fmt.Sprintf("%s has %s: %s, and %s", d.Object, key, lint.InlineYAML(value), d.Why))
			report.At.Field, report.Label, report.Remedy = leaf, "this is not kept", "delete "+block
			if leaf != d.Field {
				report.Remedy = "delete the " + block + " block"
			}
			report.Edits = []lint.Edit{{Object: d.Object, Field: d.Field, Action: lint.Delete}}
			if kept, replaced := d.Values[d.Field]; replaced {
				report.Message = driftReport(d, fmt.Sprintf("%s has an empty %s, which becomes %s", d.Object, key, lint.InlineYAML(kept))).Message
				report.Remedy = fmt.Sprintf("write %s: %s", key, lint.InlineYAML(kept))
				report.Edits[0].Action, report.Edits[0].Value = lint.Set, kept
			}
			if !d.Object.IsEditable() {
				report.Label = "brings in " + d.Object.String()
				// All that a vendor's object drops becomes one finding, so each remedy covers it all.
				d.Paths = slices.Compact(slices.Sorted(slices.Values(paths[d.Object])))
				adviseIgnoring(&report, d, d.Remedy)
			} else if d.Source != "" {
				report.Cause = d.Source + " " + key
			}
			pass.Report(report)
		}
		return nil
	},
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
