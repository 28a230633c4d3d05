package admissionpolicy

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	limits "k8s.io/apiserver/pkg/apis/cel"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/expression"
	"github.com/synclint/synclint/lint/internal/policy/match"
)

// Covers reports whether any policy has a rule for a resource. It asks for the resource only if there is a policy.
func (s *Set) Covers(group string, resource func() string) bool {
	covers := func(d *definition) bool { return match.MayCover(d.MatchConstraints.ResourceRules, group, resource()) }
	return slices.ContainsFunc(s.validating, covers) || slices.ContainsFunc(s.mutating, covers)
}

// Validate runs the validating policies.
func (s *Set) Validate(request policy.Request, server Server) policy.Verdict {
	var verdict policy.Verdict
	for _, i := range invocations(s.validating, request, server, &verdict) {
		if i.needsConversion() {
			verdict.AddUnknown(i.ref(), i.missing...)
		} else if i.meetsConditions(request, &verdict) {
			verdict.Met = append(verdict.Met, i.ref())
			i.validate(request, &verdict)
		}
	}
	return verdict
}

// needsConversion reports whether the expressions are written for another version of the object.
func (i invocation) needsConversion() bool {
	return slices.ContainsFunc(i.missing, func(missing policy.Missing) bool { return missing.Kind == policy.MissingConversion })
}

func (i invocation) validate(request policy.Request, verdict *policy.Verdict) {
	input := expression.Input{Request: request, Params: i.param}
	evaluation := i.scope.Start(input, expression.Budget)
	for index, validation := range i.validations {
		source := manifest.Index("/spec/validations", index) + "/expression"
		result := evaluation.Run(validation)
		switch {
		case len(result.Missing) > 0:
			verdict.AddUnknown(i.ref(), result.Missing...)
		case errors.Is(result.Err, expression.ErrOutOfBudget):
			i.fail(verdict, source, result.Err)
			return
		case result.Err != nil:
			i.fail(verdict, source, result.Err, result.Field)
		case result.Value != types.True:
			i.deny(verdict, source, policy.Denial{Message: i.message(evaluation, index), Fields: []string{result.Field}})
		}
	}
	evaluation = i.scope.Start(input, expression.Budget)
	for index, annotation := range i.annotations {
		if result := evaluation.Run(annotation); result.Err != nil {
			i.enforced().fail(verdict, manifest.Index("/spec/auditAnnotations", index)+"/valueExpression", result.Err, result.Field)
		}
	}
}

// message returns the first that is usable of a validation's message expression, message and expression.
func (i invocation) message(evaluation *expression.Evaluation, index int) string {
	computed := ""
	if program := i.messages[index]; program != nil {
		text, _ := evaluation.Run(program).Value.(types.String)
		computed = strings.TrimSpace(string(text))
	}
	if len(computed) > limits.MaxEvaluatedMessageExpressionSizeBytes || strings.Contains(computed, "\n") {
		computed = ""
	}
	failed := "failed expression: " + strings.Join(strings.Fields(i.validations[index].Text), " ")
	return cmp.Or(computed, strings.TrimSpace(i.Validations[index].Message), failed)
}
