package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

var riskyIgnore = &lint.Rule{
	ID:       "risky-ignore",
	Summary:  "An ignoreDifferences entry that hides far more than was meant, or freezes a list.",
	Severity: lint.Warning,
	Effect:   lint.NoEffect,
	Doc: doc(`
## Symptom

A change is merged, the Application stays Synced, and the cluster never gets it.

## Cause

Automated sync starts only on a difference, so what is ignored is not deployed. The pointers and expressions of an entry act
alone: a jq ´select´ does not limit the ´jsonPointers´ beside it.

With ´RespectIgnoreDifferences=true´, a path into a list of a custom resource makes each sync copy the whole live list, so no
edit to that list applies.

## Bad

´´´yaml
ignoreDifferences:
  - group: apiextensions.k8s.io
    kind: CustomResourceDefinition
    jqPathExpressions: ['select(.metadata.name | test("constraints"))']
    jsonPointers: [/spec]     # Hides the spec of every CRD.
´´´

## Good

´´´yaml
ignoreDifferences:
  - group: apiextensions.k8s.io
    kind: CustomResourceDefinition
    name: widgets.example.com
    jsonPointers: [/spec/preserveUnknownFields]
´´´

## Fix

Delete the entry and run synclint: it names the fields that really differ. For defaults in a list, spell them out or use
server-side diff.

## Versions

All.
`),
	Run: func(pass *lint.Pass) error {
		for _, e := range ignoreEntries(pass) {
			if len(e.matches) == 0 && (e.complete || strings.ContainsAny(e.Name, "*?")) {
				continue
			}
			paths := map[string]string{}
			for i, pointer := range e.Pointers {
				paths[fmt.Sprintf("/jsonPointers/%d", i)] = pointer
			}
			for i, expression := range e.Expressions {
				paths[fmt.Sprintf("/jqPathExpressions/%d", i)] = strings.NewReplacer(".", "/", "[]?", "/0", "[]", "/0", "[", "/", "]", "").Replace(expression)
			}
			frozen := ""
			for part, pointer := range paths {
				if report, isRisky := e.tooWide(part, pointer); isRisky {
					pass.Report(report)
				} else if intoList.MatchString(pointer) && !needless.MatchString(pointer) && (frozen == "" || part < frozen) {
					frozen = part
				}
			}
			if frozen != "" && e.setting == nil && e.applications[0].HasSyncOption(respectOption) && e.isCustom() {
				list := dotted(intoList.FindStringSubmatch(paths[frozen])[1])
				pass.Report(e.report(frozen, "freezes "+list+": with "+respectOption+", each sync keeps the whole live list and drops your edits to it",
					"spell out the defaults or use server-side diff, and delete the entry; or drop "+respectOption))
			}
		}
		return nil
	},
}

var (
	intoList    = regexp.MustCompile(`^(/spec(?:/[A-Za-z]\w*)*)/\d+`)
	selectsName = regexp.MustCompile(`select\(\s*\.metadata\.name|^\s*\.metadata\.name\s*\|\s*select`)
	wholeBlocks = []string{"/spec", "/spec/template", "/spec/template/spec", "/spec/template/spec/containers", "/spec/versions", "/spec/source", "/spec/sources", "/webhooks"}
	wholeData   = []string{"/data", "/rules"}
)

func (e *ignoreEntry) tooWide(part, pointer string) (lint.Report, bool) {
	const remedy = "name the object, and the fields that really differ; without the entry, synclint shows them"
	isNamed := e.Name != ""
	switch {
	case !isNamed && strings.HasPrefix(part, "/jsonPointers") && slices.ContainsFunc(e.Expressions, selectsName.MatchString) && !needless.MatchString(pointer):
		return e.report(part, fmt.Sprintf("hides %s of every %s: the select in jqPathExpressions does not limit jsonPointers", pointer, e.Kind), remedy), true
	case slices.Contains(wholeBlocks, pointer):
		subject := "every " + e.Kind
		if isNamed {
			subject = e.Name
		}
		report := e.report(part, fmt.Sprintf("hides all of %s of %s, so edits there will not start a sync", dotted(pointer), subject), remedy)
		// One object by name is a choice, and few edit a vendor's webhooks.
		if isNamed && pointer != "/spec" || pointer == "/webhooks" {
			report.Severity = lint.Note
		}
		return report, true
	case slices.Contains(wholeData, pointer) && !isNamed && len(e.matches) > 1:
		return e.report(part, fmt.Sprintf("hides all of %s of every %s, so edits there will not start a sync", dotted(pointer), e.Kind), remedy), true
	}
	return lint.Report{}, false
}
