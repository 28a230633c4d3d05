package rules

import (
	"fmt"
	"slices"
	"strings"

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

// meantGroup returns the group that the entry's kind is in, if the entry gives another.
func (e *ignoreEntry) meantGroup() (string, bool) {
	if strings.ContainsAny(e.Group, "*?[{") {
		return "", false
	}
	sameKind := e.ofKind()
	if slices.ContainsFunc(sameKind, func(object *lint.Object) bool { return object.Group == e.Group }) {
		return "", false
	}
	// Many products have a kind of the same name, in a group with a dot.
	isPlausible := strings.Contains(e.Group, ".") && !strings.Contains(e.Group, "/") && !lint.IsBuiltIn(e.Group)
	seesAll := e.complete && e.setting == nil
	if len(sameKind) > 0 && (!isPlausible || seesAll) {
		return sameKind[0].Group, true
	}
	if group, isBuiltIn := lint.BuiltInGroup(e.Kind); isBuiltIn && !isPlausible {
		return group, group != e.Group && e.Kind != "Event"
	}
	group, _, versioned := strings.Cut(e.Group, "/")
	return group, versioned
}

// ofKind returns the objects of the entry's kind, in any group.
func (e *ignoreEntry) ofKind() []*lint.Object {
	return slices.DeleteFunc(slices.Clone(e.objects), func(object *lint.Object) bool { return object.Kind != e.Kind })
}

func (e *ignoreEntry) reportNamespace() bool {
	if e.Namespace == "" {
		return false
	}
	for _, object := range e.ofKind() {
		switch {
		case e.Name != "" && e.Name != object.Name:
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
	if e.setting != nil || isBuiltIn || len(e.ofKind()) > 0 {
		return false
	}
	var kinds []string
	for _, object := range e.objects {
		kinds = append(kinds, object.Kind)
	}
	hint := lint.DidYouMean(e.Kind, kinds)
	differsInCase := slices.ContainsFunc(kinds, func(kind string) bool { return strings.EqualFold(kind, e.Kind) })
	if hint == "" || !e.complete && !differsInCase {
		return false
	}
	e.pass.Report(e.unmatched("kind", "there is no "+e.Kind+hint, "correct the kind"))
	return true
}

func (e *ignoreEntry) reportName() bool {
	var names []string
	for _, object := range e.ofKind() {
		names = append(names, object.Name)
	}
	hint := lint.DidYouMean(e.Name, names)
	if hint == "" || slices.Contains(names, e.Name) {
		return false
	}
	e.pass.Report(e.unmatched("name", fmt.Sprintf("no %s is named %s%s", e.Kind, e.Name, hint), "correct the name"))
	return true
}
