package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/typo"
	"github.com/synclint/synclint/lint"
)

// checkSelector checks the group, kind, name and namespace.
func (e *ignoreEntry) checkSelector(fitsElsewhere bool) {
	if e.reportGlob("name", e.Name) || e.reportGlob("namespace", e.Namespace) {
		return
	}
	if len(e.matches) > 0 || fitsElsewhere {
		return
	}
	if e.reportGroup() || e.reportNamespace() || e.reportKind() {
		return
	}
	if e.setting != nil || !e.complete || e.reportName() {
		return
	}
	report := e.report("", "matches nothing that it renders", "delete the entry")
	report.Headline = needlessEntry
	report.Severity = lint.Note
	e.pass.Report(report)
}

// unmatched describes the key that keeps the entry from matching.
func (e *ignoreEntry) unmatched(key, why, remedy string) lint.Report {
	return e.report("/"+key, "matches nothing: "+why, remedy)
}

func (e *ignoreEntry) reportGlob(key, value string) bool {
	if !strings.ContainsAny(value, "*?") {
		return false
	}
	why := fmt.Sprintf("%s is compared exactly, and %q is no glob", key, value)
	e.pass.Report(e.unmatched(key, why, "give the exact "+key+", or leave it out to match all"))
	return true
}

func (e *ignoreEntry) reportGroup() bool {
	group, isWrong := e.meantGroup()
	if !isWrong {
		return false
	}
	why := fmt.Sprintf("%s is in the group %q, not %q", e.Kind, group, e.Group)
	report := e.unmatched("group", why, "write group: "+lint.InlineYAML(group))
	switch {
	case slices.ContainsFunc(e.paths(), e.isTooWide):
		report.Remedy = "delete the entry; with the right group it would hide far too much"
	case e.setting != nil:
	case group == "":
		report.Remedy = "delete group"
		e.offerEdit(&report, "/group", lint.Delete, nil)
	default:
		e.offerEdit(&report, "/group", lint.Set, group)
	}
	e.pass.Report(report)
	return true
}

// meantGroup returns the group that the entry's kind is in, if the entry gives one that has no such kind.
func (e *ignoreEntry) meantGroup() (string, bool) {
	rendered := e.objects.groups[e.Kind]
	if isGlob(e.Group) || slices.Contains(rendered, e.Group) {
		return "", false
	}
	builtIn, isBuiltIn := lint.BuiltInGroup(e.Kind)
	// Kubernetes serves Event in two groups.
	if isBuiltIn && (builtIn == e.Group || e.Kind == "Event") {
		return "", false
	}
	// Many products have a kind of the same name, in a group with a dot.
	if strings.Contains(e.Group, ".") && !strings.Contains(e.Group, "/") && !lint.IsBuiltIn(e.Group) {
		for _, group := range rendered {
			if typo.OfGroup(e.Group, group) {
				return group, true
			}
		}
		return "", false
	}
	group, _, hasVersion := strings.Cut(e.Group, "/")
	switch {
	case hasVersion && (strings.Contains(group, ".") && !lint.IsBuiltIn(group) || slices.Contains(rendered, group)):
		return group, true
	case len(rendered) > 0:
		return rendered[0], true
	case isBuiltIn:
		return builtIn, true
	}
	return group, hasVersion
}

// isOfOtherGroup reports whether the objects of the entry's kind are mere namesakes.
func (e *ignoreEntry) isOfOtherGroup() bool {
	return !isGlob(e.Group) && !slices.Contains(e.objects.groups[e.Kind], e.Group)
}

func (e *ignoreEntry) reportNamespace() bool {
	if e.Namespace == "" || e.isOfOtherGroup() {
		return false
	}
	for _, object := range e.objects.candidates(e.Ignore) {
		switch {
		case object.Kind != e.Kind:
		case object.Namespace == "":
			e.pass.Report(e.unmatched("namespace", object.String()+" has no namespace", "delete namespace"))
			return true
		case e.complete && object.Namespace != e.Namespace:
			why := fmt.Sprintf("%s is in the namespace %s", object, object.Namespace)
			e.pass.Report(e.unmatched("namespace", why, "correct or delete namespace"))
			return true
		}
	}
	return false
}

func (e *ignoreEntry) reportKind() bool {
	if e.Kind == "" {
		e.pass.Report(e.report("", "matches nothing: it has no kind", `add kind ("*" matches all)`))
		return true
	}
	_, isBuiltIn := lint.BuiltInGroup(e.Kind)
	if e.setting != nil || isBuiltIn || len(e.objects.byKind[e.Kind]) > 0 {
		return false
	}
	kinds := e.objects.kinds
	hint := lint.DidYouMean(e.Kind, kinds)
	differsInCase := slices.ContainsFunc(kinds, func(kind string) bool { return strings.EqualFold(kind, e.Kind) })
	if hint == "" || !e.complete && !differsInCase {
		return false
	}
	e.pass.Report(e.unmatched("kind", "there is no "+e.Kind+hint, "correct the kind"))
	return true
}

func (e *ignoreEntry) reportName() bool {
	names, exists := e.objects.namesAround(e.Kind, e.Name)
	hint := lint.DidYouMean(e.Name, names)
	if hint == "" || exists || e.isOfOtherGroup() {
		return false
	}
	e.pass.Report(e.unmatched("name", fmt.Sprintf("no %s is named %s%s", e.Kind, e.Name, hint), "correct the name"))
	return true
}
