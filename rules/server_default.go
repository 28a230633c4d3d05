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
	Doc: doc(`
## Symptom

An Application with ´ServerSideApply=true´ is Healthy but OutOfSync for ever, typically on an HTTPRoute, Gateway,
ExternalSecret, Kyverno policy, ServiceMonitor or StatefulSet. The diff shows fields on the live side that Git never had.

## Cause

With that option Argo CD predicts the apply itself, without the CRD's defaults. It replaces each atomic list by Git's copy,
so the defaults that the API server put inside the items look like a difference. Defaults outside lists, or in a list that is
keyed by name, do not. The default client-side diff and server-side diff are not affected.

The status has no part in this: ignoring ´/status´ changes nothing.

It is a warning where the repository does not show ´argocd-cmd-params-cm´, which may turn on server-side diff.

## Bad

´´´yaml
kind: HTTPRoute
spec:
  parentRefs:
    - name: public
´´´

## Good

´´´yaml
kind: HTTPRoute
spec:
  parentRefs:
    - group: gateway.networking.k8s.io
      kind: Gateway
      name: public
´´´

## Fix

Spell out the defaults; ´--fix´ does it. Or turn on server-side diff: for one Application with the annotation
´argocd.argoproj.io/compare-options: ServerSideDiff=true´, for all with ´controller.diff.server.side: "true"´. Prefer both to
ignoring the fields, which with ´RespectIgnoreDifferences=true´ freezes the list.

## Versions

All. Which defaults there are depends on the operator's version: synclint uses the CRD that the repository renders, else the
catalogue's for the version that it shows, else every recent one. If the manifest spells out all the defaults of one of those,
what only others add is a note.
`),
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
