package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

var (
	badEscape = regexp.MustCompile(`~([^01]|$)`)
	// slashInKey matches a label or annotation whose prefix is not escaped.
	slashInKey = regexp.MustCompile(`^(.*/metadata/(?:annotations|labels)/)([^/]+/.+)$`)
	// needless matches the pointers of what only the cluster writes.
	needless = regexp.MustCompile(`^/(status(/.*)?|metadata/(generation|resourceVersion|uid|managedFields|creationTimestamp))$`)
)

// checkPointers checks each of an entry's jsonPointers.
func (e *ignoreEntry) checkPointers() {
	for i, pointer := range e.Pointers {
		part := fmt.Sprintf("/jsonPointers/%d", i)
		if needless.MatchString(pointer) {
			e.noteNeedless(part, pointer)
			continue
		}
		why, corrected := e.pointerFault(pointer)
		if why == "" {
			e.checkSchema(part, pointer)
			continue
		}
		report := e.report(part, fmt.Sprintf("cannot match %s: %s", pointer, why), "correct or delete the pointer")
		switch {
		case slices.Contains(e.Pointers, corrected):
			report.Remedy = "delete it, as the entry has " + corrected + " too"
			report.Edits, report.Unsafe = []lint.Edit{{Object: e.At.Object, Field: e.At.Field + part, Action: lint.Delete}}, true
		case strings.HasPrefix(corrected, "/"):
			report.Remedy = "write " + corrected
			report.Edits, report.Unsafe = []lint.Edit{{Object: e.At.Object, Field: e.At.Field + part, Action: lint.Set, Value: corrected}}, true
		case corrected != "":
			report.Remedy = "use a jq path in its place:\njqPathExpressions:\n  - " + singleQuoted(corrected)
		}
		if e.At.Object == nil || e.isTooWide(ignoredPath{part: part, pointer: corrected, filtered: corrected == ""}) {
			report.Edits = nil
		}
		e.pass.Report(report)
	}
}

// pointerFault says why a pointer cannot match, and gives the pointer or jq path that was meant, if that is plain.
func (e *ignoreEntry) pointerFault(pointer string) (why, corrected string) {
	has := func(object *lint.Object) bool {
		_, found := object.Get(pointer)
		return found
	}
	switch keys := strings.Split(pointer, "/"); {
	case e.Kind == "Secret" && within(pointer, "/stringData"):
		return "stringData has become data by the time of the diff", "/data" + strings.TrimPrefix(pointer, "/stringData")
	case strings.HasPrefix(pointer, "."):
		return "that is a jq path, not a JSON pointer", pointer
	case !strings.HasPrefix(pointer, "/"):
		return "a JSON pointer starts with a slash", "/" + pointer
	case slices.ContainsFunc(e.matches, has):
		return "", ""
	case slices.Contains(keys, "*") || slices.Contains(keys, "-") || strings.Contains(pointer, "[]") || strings.Contains(pointer, "[*]"):
		return "a JSON pointer has no wildcard", asJQ(pointer)
	case strings.Contains(pointer, "*"):
		return "a JSON pointer has no wildcard", ""
	case badEscape.MatchString(pointer):
		return "a slash in a key is written ~1", badEscape.ReplaceAllString(pointer, "~1$1")
	case slashInKey.MatchString(pointer):
		match := slashInKey.FindStringSubmatch(pointer)
		return "a slash in a key is written ~1", match[1] + strings.ReplaceAll(match[2], "/", "~1")
	}
	return "", ""
}

// checkSchema reports a path that none of the entry's objects has, or may have.
func (e *ignoreEntry) checkSchema(part, pointer string) {
	mayHave := func(object *lint.Object) bool {
		_, has := object.Get(pointer)
		allowed, _ := object.Schema(pointer)
		return has || allowed
	}
	if len(e.matches) == 0 || !e.complete && strings.Contains(e.Kind, "*") || slices.ContainsFunc(e.matches, mayHave) {
		return
	}
	report := e.report(part, fmt.Sprintf("cannot match %s: the schema of %s has no such field", dotted(pointer), e.matches[0].Kind), "correct or delete it")
	// It may be left from another version of the operator.
	if e.isCustom() && !slices.ContainsFunc(e.matches, e.drifts) {
		report.Severity = lint.Note
	}
	e.pass.Report(report)
}

// jqStep matches the first step of a jq path: a key, a quoted key, an index or every item.
var jqStep = regexp.MustCompile(`^(?:\.([A-Za-z_]\w*)|\.?\[?"([^"\\]*)"\]?|\.?\[(\d*)\])\??`)

// asPointer returns the pointer of the plain path that an expression starts with, and the rest of the expression. The
// index 0 stands for every item.
func asPointer(expression string) (pointer, rest string) {
	rest = strings.TrimSpace(expression)
	for step := jqStep.FindStringSubmatch(rest); step != nil; step = jqStep.FindStringSubmatch(rest) {
		pointer, rest = pointer+lint.Pointer(cmp.Or(step[1], step[2], step[3], "0")), rest[len(step[0]):]
	}
	if rest == "." {
		rest = ""
	}
	return pointer, rest
}

var plainKey = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func asJQ(pointer string) string {
	var path strings.Builder
	for _, key := range strings.Split(strings.NewReplacer("[*]", "/*", "[]", "/*").Replace(pointer), "/")[1:] {
		switch {
		case key == "*" || key == "-":
			path.WriteString("[]?")
		case isIndex(key):
			path.WriteString("[" + key + "]")
		case plainKey.MatchString(key):
			path.WriteString("." + key)
		default:
			fmt.Fprintf(&path, ".%q", unescaper.Replace(key))
		}
	}
	return path.String()
}

// noteNeedless reports an entry for a field that makes no diff, and points to what does.
func (e *ignoreEntry) noteNeedless(part, pointer string) {
	report := e.report(part, "is needless: "+dotted(pointer)+" makes no diff", "delete it")
	report.Severity = lint.Note
	for _, object := range e.matches {
		if _, declared := object.Get(pointer); declared && !object.Application.ArgoCD().AtLeast(3, 0) {
			return
		}
		for _, d := range e.drift[object] {
			if within(d.Field, "/status") {
				return
			}
			if !d.Ignored && len(report.Related) == 0 {
				report.Message += fmt.Sprintf("; what differs in %s is %s", object, few(keysOf(d.Fields)))
				report.Related = []lint.Place{{Object: object, Field: d.Field, Message: "the real cause"}}
			}
		}
	}
	e.pass.Report(report)
}

// maxObjectsTried bounds the objects that one expression is tried on, beyond those that drift.
const maxObjectsTried = 5

// checkExpressions checks each of an entry's jqPathExpressions.
func (e *ignoreEntry) checkExpressions() {
	for i, expression := range e.Expressions {
		part := fmt.Sprintf("/jqPathExpressions/%d", i)
		if err := lint.CheckJQ(expression); err != nil {
			report := e.report(part, fmt.Sprintf("has an expression that does not compile, which fails every comparison: %v", err), "correct the expression")
			report.Severity, report.Effect, report.Applications = lint.Error, lint.AppError, e.applications
			if e.setting != nil {
				doubtUnlessInstalled(&report, *e.setting)
			} else if e.applications[0].IsSet {
				doubt(&report, "once it generates an Application")
			}
			if strings.HasPrefix(expression, "/") {
				report.Remedy = "move it to jsonPointers"
			}
			e.pass.Report(report)
			continue
		}
		pointer, rest := asPointer(expression)
		if needless.MatchString(pointer) && !strings.Contains(rest, ",") {
			e.noteNeedless(part, pointer)
			continue
		}
		if e.Kind == "Secret" && strings.HasPrefix(expression, ".stringData") {
			e.pass.Report(e.report(part, "cannot match: stringData has become data by the time of the diff", "write .data"+strings.TrimPrefix(expression, ".stringData")))
			continue
		}
		if !e.reportSkipped(part, expression) && rest == "" {
			e.checkSchema(part, pointer)
		}
	}
}

// reportSkipped reports the first object that an expression fails on, if there is one.
func (e *ignoreEntry) reportSkipped(part, expression string) bool {
	for n, object := range e.matches {
		drifts := e.drifts(object)
		if n >= maxObjectsTried && !drifts {
			continue
		}
		if why, remedy := expressionFault(expression, object, drifts); why != "" {
			e.pass.Report(e.report(part, fmt.Sprintf("has an expression that is skipped for %s: %s", object, why), remedy))
			return true
		}
	}
	return false
}

// expressionFault never repeats jq's own message, which quotes the object.
func expressionFault(expression string, object *lint.Object, drifts bool) (why, remedy string) {
	_, err := object.Select(expression)
	switch {
	case err == nil:
	case strings.HasPrefix(err.Error(), "the expression was stopped"):
		return err.Error(), "simplify it"
	case strings.HasPrefix(err.Error(), "invalid path"):
		return "it gives a value, not a path", "write a path, such as .spec.items[] | select(.name == \"a\")"
	// Where there is nothing to ignore, failing for lack of it does no harm.
	case drifts && strings.HasPrefix(err.Error(), "cannot iterate over: null"):
		if lenient := strings.ReplaceAll(strings.ReplaceAll(expression, "[]?", "[]"), "[]", "[]?"); selectsSome(lenient, object) {
			return "it iterates over a list that is missing somewhere", "write " + lenient
		}
	case !strings.Contains(err.Error(), "null"):
		return "it does not fit the object's shape", "try it with jq on the output of synclint render"
	}
	return "", ""
}

// selectsSome reports whether an expression reaches a part of the object, be it only the parent of what it names.
func selectsSome(expression string, object *lint.Object) bool {
	fields, _ := object.Select(expression[:strings.LastIndex(expression, "[]?")+len("[]?")]) // A failure selects nothing.
	return len(fields) > 0
}
