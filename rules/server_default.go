package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

var serverDefault = &lint.Rule{
	ID:       "server-default",
	Summary:  "A default that the server adds inside an atomic list, under server-side apply.",
	Severity: lint.Error,
	Effect:   lint.OutOfSync,
	Doc:      page("server-default"),
	Run: func(pass *lint.Pass) error {
		for _, d := range visibleDrift(pass, lint.AddedDefault) {
			what := fmt.Sprintf("%s leaves out %s, which the server adds and the diff for server-side apply then sees", d.Object, few(keysOf(d.Fields)))
			if _, declared := d.Object.Get(d.Field); declared {
				what = fmt.Sprintf("%s has null for %s, which the server replaces by a default", d.Object, few(keysOf(d.Fields)))
			}
			report := driftReport(d, what)
			report.Cause, report.Label = strings.TrimSpace("defaults "+d.Source), "defaults are added here"
			annotation, edit := serverSideDiff(d.Object.Application)
			report.Remedy, report.Edits, report.Unsafe = "turn on server-side diff for "+d.Object.Application.Name+":\n"+annotation, []lint.Edit{edit}, true
			if d.Unlikely {
				report.Severity, report.Cause, report.Edits = lint.Note, "defaults of some versions", nil
				report.Remedy = "name the version under operators in .synclint.yaml; or " + report.Remedy
			} else if d.Object.IsEditable() && len(d.Values) > 0 {
				spellOut(&report, d)
			}
			pass.Report(report)
		}
		return nil
	},
}

// maxSpelledBlocks keeps a remedy readable.
const maxSpelledBlocks = 4

func spellOut(report *lint.Report, d lint.Drift) {
	report.Edits, report.Unsafe = nil, false
	blocks := map[string][]string{}
	for _, field := range slices.Sorted(maps.Keys(d.Values)) {
		parent, key := splitPointer(field)
		blocks[parent] = append(blocks[parent], key+": "+lint.InlineYAML(d.Values[field]))
		report.Edits = append(report.Edits, lint.Edit{Object: d.Object, Field: field, Action: lint.Set, Value: d.Values[field]})
	}
	places, texts := map[string][]string{}, []string{}
	for _, parent := range slices.Sorted(maps.Keys(blocks)) {
		text := strings.Join(blocks[parent], "\n")
		if places[text] = append(places[text], dotted(parent)); len(places[text]) == 1 {
			texts = append(texts, text)
		}
	}
	report.Remedy = "spell out the defaults, or turn on server-side diff:"
	for _, text := range texts[:min(len(texts), maxSpelledBlocks)] {
		report.Remedy += "\n# in " + few(places[text]) + "\n" + text
	}
	if len(texts) > maxSpelledBlocks {
		report.Remedy += "\n# and more, which synclint diff shows"
	}
}
