package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

// ignoreEntry is an entry of ignoreDifferences, with what it could apply to.
type ignoreEntry struct {
	lint.Ignore
	// applications holds the one that has the entry, or all that its setting applies to.
	applications []*lint.Application
	setting      *lint.Setting
	// objects holds all that those compare, and matches those that the entry applies to.
	objects, matches []*lint.Object
	// complete is set if all of the objects are known.
	complete bool

	pass  *lint.Pass
	drift map[*lint.Object][]lint.Drift
}

// ignoreEntries returns the entries of every Application and of Argo CD's settings.
func ignoreEntries(pass *lint.Pass) []*ignoreEntry {
	var entries []*ignoreEntry
	presumed := map[*lint.Application][]*lint.Object{}
	for _, object := range pass.Presumed() {
		presumed[object.Application] = append(presumed[object.Application], object)
	}
	add := func(ignores []lint.Ignore, applications []*lint.Application, setting *lint.Setting) {
		if len(ignores) == 0 {
			return
		}
		common := ignoreEntry{applications: applications, setting: setting, complete: true}
		for _, application := range applications {
			common.objects = append(append(common.objects, application.Objects...), presumed[application]...)
			common.complete = common.complete && application.Coverage() == lint.FullCoverage && !application.IsStandIn()
		}
		for _, ignore := range ignores {
			e := common
			e.Ignore = ignore
			for _, object := range e.objects {
				if e.Matches(object) {
					e.matches = append(e.matches, object)
				}
			}
			entries = append(entries, &e)
		}
	}
	for _, application := range pass.Applications() {
		add(application.Ignores(), []*lint.Application{application}, nil)
	}
	for _, setting := range pass.Settings() {
		add(setting.Ignores, setting.Applications, &setting)
	}
	return entries
}

func (e *ignoreEntry) selector() string {
	return strings.Join(slices.DeleteFunc([]string{e.Group, e.Kind, e.Namespace, e.Name}, func(part string) bool { return part == "" }), "/")
}

// report describes a part of the entry. problem ends a sentence that starts with the entry.
func (e *ignoreEntry) report(part, problem, remedy string) lint.Report {
	report := lint.Report{Object: e.At.Object, Fields: []string{e.At.Field + part}, At: e.At, Remedy: remedy}
	report.At.Field += part
	// The Cause names the text and not its place, so that a baseline survives a new entry above.
	report.Cause = e.selector() + " " + strings.TrimPrefix(part, "/")
	if list, index := splitPointer(part); isIndex(index) {
		texts := map[string][]string{"/jsonPointers": e.Pointers, "/jqPathExpressions": e.Expressions}[list]
		for i, text := range texts {
			if fmt.Sprint(i) == index {
				report.Cause = e.selector() + " " + text
			}
		}
	}
	if e.setting != nil {
		report.Message = "the setting " + e.setting.Key + " " + problem
		return report
	}
	report.Applications = e.applications
	report.Message = fmt.Sprintf("in {apps}, the ignoreDifferences entry for %s %s", e.Kind, problem)
	return report
}

// isCustom reports whether the entry is about custom resources alone.
func (e *ignoreEntry) isCustom() bool {
	if len(e.matches) == 0 {
		return !e.complete && e.setting == nil && strings.Contains(e.Group, ".") && !lint.IsBuiltIn(e.Group)
	}
	return slices.ContainsFunc(e.matches, func(object *lint.Object) bool { return !lint.IsBuiltIn(object.Group) })
}
