package rules

import (
	"fmt"
	"strings"

	"github.com/synclint/synclint/lint"
)

// maxObjectsTried bounds the objects that one expression is tried on, beyond those that drift.
const maxObjectsTried = 5

// checkExpressions checks each of an entry's jqPathExpressions.
func (e *ignoreEntry) checkExpressions() {
	for i, expression := range e.Expressions {
		part := fmt.Sprintf("/jqPathExpressions/%d", i)
		if err := lint.CheckJQ(expression); err != nil {
			e.reportUncompiled(part, expression, err)
			continue
		}
		pointer, rest := asPointer(expression)
		if needless.MatchString(pointer) && !strings.Contains(rest, ",") {
			e.noteNeedless(part, pointer)
			continue
		}
		if key, isStringData := strings.CutPrefix(expression, ".stringData"); isStringData && e.Kind == "Secret" {
			e.pass.Report(e.report(part, "cannot match: "+stringDataIsGone, "write .data"+key))
			continue
		}
		if !e.reportSkipped(part, expression) && rest == "" {
			e.checkSchema(part, pointer)
		}
	}
}

func (e *ignoreEntry) reportUncompiled(part, expression string, err error) {
	problem := fmt.Sprintf("has an expression that does not compile, which fails every comparison: %v", err)
	report := e.report(part, problem, "correct the expression")
	report.Severity, report.Effect = lint.Error, lint.AppError
	report.Applications = e.applications
	if e.setting != nil {
		report.Doubts = doubtsAboutSetting(*e.setting)
	} else if e.applications[0].IsSet {
		report.Doubts = []string{"once it generates an Application"}
	}
	if strings.HasPrefix(expression, "/") {
		report.Remedy = "move it to jsonPointers"
	}
	e.pass.Report(report)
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
	switch failureOf(err) {
	case jqStopped:
		return err.Error(), "simplify it"
	case jqNotAPath:
		return "it gives a value, not a path", `write a path, such as .spec.items[] | select(.name == "a")`
	case jqIteratesNull:
		// Where there is nothing to ignore, failing for lack of it does no harm.
		lenient := strings.ReplaceAll(strings.ReplaceAll(expression, "[]?", "[]"), "[]", "[]?")
		if drifts && selectsSome(lenient, object) {
			return "it iterates over a list that is missing somewhere", "write " + lenient
		}
	case jqOtherShape:
		return "it does not fit the object's shape", "try it with jq on the output of synclint render"
	}
	return "", ""
}

// selectsSome reports whether an expression reaches a part of the object, be it only the parent of what it names.
func selectsSome(expression string, object *lint.Object) bool {
	lastList := expression[:strings.LastIndex(expression, "[]?")+len("[]?")]
	fields, _ := object.Select(lastList) // A failure selects nothing.
	return len(fields) > 0
}
