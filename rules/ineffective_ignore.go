package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

var ineffectiveIgnore = &lint.Rule{
	ID:       "ineffective-ignore",
	Summary:  "An ignoreDifferences entry that cannot match, does not parse, or that a sync undoes.",
	Severity: lint.Warning,
	Effect:   lint.NoEffect,
	Doc:      page("ineffective-ignore"),
	Run: func(pass *lint.Pass) error {
		entries := ignoreEntries(pass)
		fitsElsewhere := fitElsewhere(entries)
		drift := map[*lint.Object][]lint.Drift{}
		told := map[*lint.Application]bool{}
		for _, d := range pass.Drift() {
			drift[d.Object] = append(drift[d.Object], d)
			if application := d.Object.Application; d.Ignored && d.Respect && !told[application] && !application.HasSyncOption(respectOption) {
				told[application] = true
				pass.Report(unrespected(d))
			}
		}
		for _, e := range entries {
			e.pass, e.drift = pass, drift
			e.checkFields()
			e.checkSelector(fitsElsewhere[e])
			e.checkPointers()
			e.checkExpressions()
		}
		return nil
	},
}

func unrespected(d lint.Drift) lint.Report {
	application := d.Object.Application
	report := lint.Report{
		Object: d.Object, Fields: d.Fields, At: lint.Place{Object: application.Manifest, Field: "/spec/syncPolicy"}, Cause: "respect",
		Message: fmt.Sprintf("each sync of {apps} will still overwrite %s of %s, which ignoreDifferences only hides", few(keysOf(d.Fields)), d.Object),
		Remedy:  "add to the spec:\nsyncPolicy:\n  syncOptions:\n    - " + respectOption, Unsafe: true,
		Edits: []lint.Edit{{Object: application.Manifest, Field: syncOptions, Action: lint.Append, Value: respectOption}},
	}
	ignores := application.Ignores()
	if i := slices.IndexFunc(ignores, func(ignore lint.Ignore) bool { return ignore.Matches(d.Object) }); i >= 0 {
		report.At = ignores[i].At
	}
	return report
}

// checkFields checks that the entry names some field in a way that Argo CD reads.
func (e *ignoreEntry) checkFields() {
	switch isOwnKey := e.setting != nil && e.setting.Key != legacyCustomizations; {
	case len(e.Managers) > 0:
	case isOwnKey && e.Group == "" && listsManagers(e.setting):
		e.pass.Report(e.report("", "has managedFieldsManagers, which Argo CD reads only under a key that ends in group_Kind or all", "end the key in ._"+e.Kind))
	case len(e.Pointers)+len(e.Expressions) == 0:
		e.pass.Report(e.report("", "names no field", "add jsonPointers, jqPathExpressions or managedFieldsManagers"))
	}
}

func listsManagers(setting *lint.Setting) bool {
	value, _ := setting.Parsed() // invalid-setting reports what does not parse.
	entries, _ := value.(map[string]any)
	managers, _ := entries["managedFieldsManagers"].([]any)
	return len(managers) > 0
}

// checkSelector checks the group, kind, name and namespace.
func (e *ignoreEntry) checkSelector(fitsElsewhere bool) {
	for _, exact := range [][2]string{{"name", e.Name}, {"namespace", e.Namespace}} {
		if strings.ContainsAny(exact[1], "*?") {
			remedy := "give the exact " + exact[0] + ", or leave it out to match all"
			e.pass.Report(e.report("/"+exact[0], fmt.Sprintf("matches nothing: %s is compared exactly, and %q is no glob", exact[0], exact[1]), remedy))
			return
		}
	}
	if len(e.matches) > 0 || fitsElsewhere {
		return
	}
	if group, ok := e.meantGroup(); ok {
		report := e.report("/group", fmt.Sprintf("matches nothing: %s is in the group %q, not %q", e.Kind, group, e.Group), "write group: "+lint.InlineYAML(group))
		if slices.ContainsFunc(e.paths(), e.isTooWide) {
			report.Remedy = "delete the entry; with the right group it would hide far too much"
		} else if e.setting == nil {
			report.Edits, report.Unsafe = []lint.Edit{{Object: e.At.Object, Field: e.At.Field + "/group", Action: lint.Set, Value: group}}, true
			if group == "" {
				report.Remedy, report.Edits[0].Action = "delete group", lint.Delete
			}
		}
		e.pass.Report(report)
		return
	}
	var kinds, names []string
	for _, object := range e.objects {
		if kinds = append(kinds, object.Kind); object.Kind == e.Kind {
			names = append(names, object.Name)
		}
		switch isMeant := object.Kind == e.Kind && e.Namespace != "" && (e.Name == "" || e.Name == object.Name); {
		case isMeant && object.Namespace == "":
			e.pass.Report(e.report("/namespace", fmt.Sprintf("matches nothing: %s has no namespace", object), "delete namespace"))
			return
		case isMeant && e.complete && object.Namespace != e.Namespace:
			e.pass.Report(e.report("/namespace", fmt.Sprintf("matches nothing: %s is in the namespace %s", object, object.Namespace), "correct or delete namespace"))
			return
		}
	}
	_, isBuiltIn := lint.BuiltInGroup(e.Kind)
	switch hint := lint.DidYouMean(e.Kind, kinds); {
	case e.Kind == "":
		e.pass.Report(e.report("", "matches nothing: it has no kind", `add kind ("*" matches all)`))
	case e.setting != nil:
	case len(names) == 0 && hint != "" && !isBuiltIn && (e.complete || slices.ContainsFunc(kinds, func(kind string) bool { return strings.EqualFold(kind, e.Kind) })):
		e.pass.Report(e.report("/kind", fmt.Sprintf("matches nothing: there is no %s%s", e.Kind, hint), "correct the kind"))
	case !e.complete:
	case !slices.Contains(names, e.Name) && lint.DidYouMean(e.Name, names) != "":
		e.pass.Report(e.report("/name", fmt.Sprintf("matches nothing: no %s is named %s%s", e.Kind, e.Name, lint.DidYouMean(e.Name, names)), "correct the name"))
	default:
		report := e.report("", "matches nothing that it renders", "delete the entry")
		report.Severity = lint.Note
		e.pass.Report(report)
	}
}

// meantGroup returns the group that the entry's kind is in, if the entry gives another.
func (e *ignoreEntry) meantGroup() (string, bool) {
	if strings.ContainsAny(e.Group, "*?[{") {
		return "", false
	}
	sameKind := slices.DeleteFunc(slices.Clone(e.objects), func(object *lint.Object) bool { return object.Kind != e.Kind })
	if slices.ContainsFunc(sameKind, func(object *lint.Object) bool { return object.Group == e.Group }) {
		return "", false
	}
	// Many products have a kind of the same name, in a group with a dot.
	isPlausible := strings.Contains(e.Group, ".") && !strings.Contains(e.Group, "/") && !lint.IsBuiltIn(e.Group)
	if len(sameKind) > 0 && (!isPlausible || e.complete && e.setting == nil) {
		return sameKind[0].Group, true
	}
	if group, isBuiltIn := lint.BuiltInGroup(e.Kind); isBuiltIn && !isPlausible {
		return group, group != e.Group && e.Kind != "Event"
	}
	group, _, versioned := strings.Cut(e.Group, "/")
	return group, versioned
}
