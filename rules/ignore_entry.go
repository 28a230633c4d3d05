package rules

import (
	"fmt"
	"slices"
	"strconv"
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
	objects *objectIndex
	matches []*lint.Object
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
		var objects []*lint.Object
		for _, application := range applications {
			objects = append(append(objects, application.Objects...), presumed[application]...)
			isKnown := application.Coverage() == lint.FullCoverage && !application.IsStandIn() && !application.IsSet
			common.complete = common.complete && isKnown
		}
		common.objects = newObjectIndex(objects)
		for _, ignore := range ignores {
			e := common
			e.Ignore = ignore
			for _, object := range e.objects.candidates(ignore) {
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
	// The template of a set that generates nothing here can still be checked for what needs no object.
	for _, set := range pass.ApplicationSets() {
		if len(set.Objects) == 0 {
			add(slices.DeleteFunc(set.Ignores(), isTemplated), []*lint.Application{set}, nil)
		}
	}
	for _, setting := range pass.Settings() {
		// What is wrong with such a setting is invalid-setting's to say.
		if faultOf(setting) == nil || setting.Key == legacyCustomizations {
			add(setting.Ignores, setting.Applications, &setting)
		}
	}
	return entries
}

func isTemplated(ignore lint.Ignore) bool {
	selector := []string{ignore.Group, ignore.Kind, ignore.Name, ignore.Namespace}
	texts := slices.Concat(selector, ignore.Pointers, ignore.Expressions)
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, "{{") })
}

func (e *ignoreEntry) selector() string {
	parts := []string{e.Group, e.Kind, e.Namespace, e.Name}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/")
}

// fitElsewhere returns the entries that match nothing here, but come from a template that gives them to an Application
// where they do.
func fitElsewhere(entries []*ignoreEntry) map[*ignoreEntry]bool {
	matched, unmatched := map[string]bool{}, map[string]bool{}
	for _, e := range entries {
		if len(e.matches) > 0 {
			matched[e.selector()] = true
		} else {
			unmatched[e.selector()] = true
		}
	}
	type origin struct {
		selector string
		at       lint.Location
	}
	origins := map[*ignoreEntry]origin{}
	fitting := map[origin]bool{}
	for _, e := range entries {
		if matched[e.selector()] && unmatched[e.selector()] && e.At.Object != nil {
			origins[e] = origin{e.selector(), e.At.Object.Location(e.At.Field)}
			fitting[origins[e]] = fitting[origins[e]] || len(e.matches) > 0
		}
	}
	fits := map[*ignoreEntry]bool{}
	for e, from := range origins {
		fits[e] = fitting[from]
	}
	return fits
}

// mayMatchUnseen reports whether the entry may apply to an object that could not be rendered.
func (e *ignoreEntry) mayMatchUnseen() bool {
	if e.complete || strings.ContainsAny(e.Name+e.Namespace, "*?") {
		return false
	}
	_, isWrong := e.meantGroup()
	return !isWrong
}

// drifts reports whether an object has a difference that nothing hides.
func (e *ignoreEntry) drifts(object *lint.Object) bool {
	return slices.ContainsFunc(e.drift[object], func(d lint.Drift) bool { return !d.Ignored })
}

const needlessEntry = "an ignoreDifferences entry is needless"

// report describes a part of the entry. problem ends a sentence that starts with the entry.
func (e *ignoreEntry) report(part, problem, remedy string) lint.Report {
	report := lint.Report{Object: e.At.Object, Fields: []string{e.At.Field + part}, At: e.At, Remedy: remedy}
	report.At.Field += part
	// The Cause names the text and not its place, so that a baseline survives a new entry above.
	report.Cause = e.selector() + " " + strings.TrimPrefix(part, "/")
	if list, index := splitPointer(part); isIndex(index) {
		texts := map[string][]string{"/jsonPointers": e.Pointers, "/jqPathExpressions": e.Expressions}[list]
		i, _ := strconv.Atoi(index) // It is all digits.
		report.Cause = e.selector() + " " + texts[i]
	}
	// Entries that are mended alike have the same fault.
	report.Topic = remedy
	report.Headline = "an ignoreDifferences entry does not work as written"
	if e.setting != nil {
		report.Message = "the setting " + e.setting.Key + " " + problem
		return report
	}
	report.Applications = e.applications
	report.Message = fmt.Sprintf("in {apps}, the ignoreDifferences entry for %s %s", e.Kind, problem)
	return report
}

// offerEdit lets the fixer change a part of the entry. That changes what a sync does.
func (e *ignoreEntry) offerEdit(report *lint.Report, part string, action lint.Action, value any) {
	report.Unsafe = true
	report.Edits = []lint.Edit{{Object: e.At.Object, Field: e.At.Field + part, Action: action, Value: value}}
}

// isCustom reports whether the entry is about custom resources alone.
func (e *ignoreEntry) isCustom() bool {
	if len(e.matches) == 0 {
		return !e.complete && e.setting == nil && strings.Contains(e.Group, ".") && !lint.IsBuiltIn(e.Group)
	}
	return slices.ContainsFunc(e.matches, func(object *lint.Object) bool { return !lint.IsBuiltIn(object.Group) })
}
