package rules

import (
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
			continue
		}
		report := e.report(part, fmt.Sprintf("cannot match %s: %s", pointer, why), "correct or delete the pointer")
		if strings.HasPrefix(corrected, "/") {
			report.Remedy = "write " + corrected
			report.Edits, report.Unsafe = []lint.Edit{{Object: e.At.Object, Field: e.At.Field + part, Action: lint.Set, Value: corrected}}, true
		} else if corrected != "" {
			report.Remedy = "use a jq path in its place:\njqPathExpressions:\n  - " + singleQuoted(corrected)
		}
		if e.At.Object == nil {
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
	allows := func(object *lint.Object) bool {
		allowed, _ := object.Schema(pointer)
		return allowed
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
	case len(e.matches) > 0 && (e.complete || !strings.Contains(e.Kind, "*")) && !slices.ContainsFunc(e.matches, allows):
		return "the schema of " + e.matches[0].Kind + " has no such field", ""
	}
	return "", ""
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
			if strings.HasPrefix(expression, "/") {
				report.Remedy = "move it to jsonPointers"
			}
			e.pass.Report(report)
			continue
		}
		if pointer := strings.ReplaceAll(expression, ".", "/"); needless.MatchString(pointer) {
			e.noteNeedless(part, pointer)
			continue
		}
		if e.Kind == "Secret" && strings.HasPrefix(expression, ".stringData") {
			e.pass.Report(e.report(part, "cannot match: stringData has become data by the time of the diff", "write .data"+strings.TrimPrefix(expression, ".stringData")))
			continue
		}
		for n, object := range e.matches {
			drifts := slices.ContainsFunc(e.drift[object], func(d lint.Drift) bool { return !d.Ignored })
			if n >= maxObjectsTried && !drifts {
				continue
			}
			if why, remedy := expressionFault(expression, object, drifts); why != "" {
				e.pass.Report(e.report(part, fmt.Sprintf("has an expression that is skipped for %s: %s", object, why), remedy))
				break
			}
		}
	}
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
