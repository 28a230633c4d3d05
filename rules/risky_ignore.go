package rules

import (
	"cmp"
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
	Doc:      page("risky-ignore"),
	Run:      checkRiskyIgnores,
}

func checkRiskyIgnores(pass *lint.Pass) error {
	for _, e := range ignoreEntries(pass) {
		if len(e.matches) == 0 && !e.mayMatchUnseen() {
			continue
		}
		var freezing *ignoredPath
		for _, path := range e.paths() {
			if report, isRisky := e.tooWide(path); isRisky {
				pass.Report(report)
			} else if freezing == nil && intoList.MatchString(path.pointer) {
				freezing = &path
			}
		}
		if freezing != nil {
			e.checkFrozen(pass, *freezing)
		}
	}
	return nil
}

var (
	intoList    = regexp.MustCompile(`^(/spec(?:/[A-Za-z]\w*)*)/\d+`)
	selectsName = regexp.MustCompile(`select\(\s*\.metadata\.name|^\s*\.metadata\.name\s*\|\s*select`)
	wholeBlocks = []string{
		"/spec", "/spec/template", "/spec/template/spec", "/spec/template/spec/containers",
		"/spec/versions", "/spec/source", "/spec/sources", "/webhooks",
	}
	wholeData = []string{"/data", "/rules"}
)

// ignoredPath is one of an entry's pointers or expressions.
type ignoredPath struct {
	// part points at it in the entry.
	part, pointer string
	// filtered is set if it hides only some of what is at pointer.
	filtered bool
}

func (e *ignoreEntry) paths() []ignoredPath {
	var paths []ignoredPath
	for i, pointer := range e.Pointers {
		part := fmt.Sprintf("/jsonPointers/%d", i)
		paths = append(paths, ignoredPath{part: part, pointer: pointer, filtered: pointer == ""})
	}
	for i, expression := range e.Expressions {
		pointer, rest := asPointer(expression)
		// Every item of a list is the list.
		list, endsInItem := strings.CutSuffix(pointer, "/0")
		isEachItem := endsInItem && rest == "" && !strings.HasSuffix(expression, "0]")
		if isEachItem && slices.Contains(wholeBlocks, list) {
			pointer = list
		}
		part := fmt.Sprintf("/jqPathExpressions/%d", i)
		paths = append(paths, ignoredPath{part: part, pointer: pointer, filtered: rest != "" || expression == ""})
	}
	return paths
}

// checkFrozen reports a path into a list of a custom resource, where syncs respect it.
func (e *ignoreEntry) checkFrozen(pass *lint.Pass, path ignoredPath) {
	var affected []*lint.Application
	if e.setting == nil && e.applications[0].HasSyncOption(respectOption) {
		affected = e.applications
	}
	for _, object := range e.matches {
		if owner := object.Application; owner.HasSyncOption(respectOption) && !slices.Contains(affected, owner) {
			affected = append(affected, owner)
		}
	}
	if len(affected) == 0 || !e.isCustom() {
		return
	}
	list := dotted(intoList.FindStringSubmatch(path.pointer)[1])
	problem := fmt.Sprintf("freezes %s: with %s, each sync of {apps} keeps the whole live list and drops your edits to it",
		list, respectOption)
	remedy := "spell out the defaults or use server-side diff, and delete the entry; or drop " + respectOption
	report := e.report(path.part, problem, remedy)
	report.Headline = "syncs of {apps} will drop edits to a list"
	report.Applications = affected
	pass.Report(report)
}

func (e *ignoreEntry) isTooWide(path ignoredPath) bool {
	_, isRisky := e.tooWide(path)
	return isRisky
}

func (e *ignoreEntry) tooWide(path ignoredPath) (lint.Report, bool) {
	const remedy = "name the object, and the fields that really differ; without the entry, synclint shows them"
	risky := func(format string, args ...any) lint.Report {
		report := e.report(path.part, fmt.Sprintf(format, args...), remedy)
		report.Headline = "an ignoreDifferences entry hides too much"
		return report
	}
	pointer := path.pointer
	isNamed := e.Name != ""
	subject := cmp.Or(e.Name, "every "+e.Kind)
	isPointer := strings.HasPrefix(path.part, "/jsonPointers")
	reliesOnSelect := isPointer && !isNamed && slices.ContainsFunc(e.Expressions, selectsName.MatchString)
	const hidesBlock = "hides all of %s of %s, so edits there will not start a sync"
	switch {
	case path.filtered:
	case pointer == "":
		return risky("hides all of %s, so no edit to it will start a sync", subject), true
	case reliesOnSelect && !needless.MatchString(pointer):
		return risky("hides %s of %s: the select in jqPathExpressions does not limit jsonPointers", pointer, subject), true
	case slices.Contains(wholeBlocks, pointer):
		report := risky(hidesBlock, dotted(pointer), subject)
		// One object by name is a choice, and few edit a vendor's webhooks.
		if isNamed && pointer != "/spec" || pointer == "/webhooks" {
			report.Severity = lint.Note
		}
		return report, true
	case slices.Contains(wholeData, pointer) && !isNamed && len(e.matches) > 1:
		return risky(hidesBlock, dotted(pointer), subject), true
	}
	return lint.Report{}, false
}
