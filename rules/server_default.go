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
	Run:      checkDefaults,
}

func checkDefaults(pass *lint.Pass) error {
	for _, d := range visibleDrift(pass, lint.AddedDefault) {
		what := "%s leaves out %s, which the server adds and the diff for server-side apply then sees"
		if has(d.Object, d.Field) {
			what = "%s has null for %s, which the server replaces by a default"
		}
		report := driftReport(d, fmt.Sprintf(what, d.Object, few(keysOf(d.Fields))))
		report.Cause = strings.TrimSpace("defaults " + d.Source)
		report.Topic = report.Cause + " " + d.Object.Kind
		report.Label = "defaults are added here"
		annotation, edit := serverSideDiff(d.Object.Application)
		report.Remedy = "turn on server-side diff for " + d.Object.Application.Name + ":" + annotation
		switch {
		case d.Unlikely:
			report.Severity = lint.Note
			report.Cause = "defaults of some versions"
			report.Remedy = "name the version under operators in .synclint.yaml; or " + report.Remedy
		case d.Object.IsEditable() && len(d.Values) > 0:
			spellOut(&report, d)
		default:
			report.Edits = []lint.Edit{edit}
			report.Unsafe = true
		}
		pass.Report(report)
	}
	return nil
}

// maxSpelledBlocks keeps a remedy readable.
const maxSpelledBlocks = 4

func spellOut(report *lint.Report, d lint.Drift) {
	blocks := map[string][]string{}
	for _, field := range slices.Sorted(maps.Keys(d.Values)) {
		parent, key := splitPointer(field)
		blocks[parent] = append(blocks[parent], key+": "+lint.InlineYAML(d.Values[field]))
		edit := lint.Edit{Object: d.Object, Field: field, Action: lint.Set, Value: d.Values[field]}
		report.Edits = append(report.Edits, edit)
	}
	places := map[string][]string{}
	var texts []string
	for _, parent := range slices.Sorted(maps.Keys(blocks)) {
		text := strings.Join(blocks[parent], "\n")
		places[text] = append(places[text], dotted(parent))
		if len(places[text]) == 1 {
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
