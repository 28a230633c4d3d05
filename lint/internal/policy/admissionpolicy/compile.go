package admissionpolicy

import (
	"fmt"
	"strings"

	"github.com/synclint/synclint/lint/internal/policy/expression"
)

// programs holds the compiled expressions of a policy, in the order of its spec.
type programs struct {
	scope                                          *expression.Scope
	conditions, validations, annotations, patchers []*expression.Program
	// messages has nil for a validation without a message expression.
	messages []*expression.Program
}

// CompileError is an expression that does not compile. The API server refuses a policy that has one.
type CompileError struct {
	// Field points into the policy.
	Field string
	Err   error
}

func (e *CompileError) Error() string { return e.Field + ": " + e.Err.Error() }

func (s policySpec) compile() (*programs, error) {
	scope, err := expression.NewScope(s.ParamKind != nil)
	if err != nil {
		return nil, err
	}
	defer scope.Seal()
	var first error
	note := func(err error, field string, index int) {
		if err != nil && first == nil {
			first = &CompileError{Field: fmt.Sprintf(field, index), Err: err}
		}
	}
	compile := func(role expression.Role, text, field string, index int) *expression.Program {
		program, err := scope.Compile(role, text)
		note(err, field, index)
		return program
	}
	p := &programs{scope: scope}
	// Match conditions come first, because they cannot use variables.
	for i, condition := range s.MatchConditions {
		p.conditions = append(p.conditions, compile(expression.Condition, condition.Expression, "/spec/matchConditions/%d/expression", i))
	}
	for i, variable := range s.Variables {
		note(scope.Define(variable.Name, variable.Expression), "/spec/variables/%d/expression", i)
	}
	for i, validation := range s.Validations {
		p.validations = append(p.validations, compile(expression.Condition, validation.Expression, "/spec/validations/%d/expression", i))
		p.messages = append(p.messages, nil)
		if strings.TrimSpace(validation.MessageExpression) != "" {
			p.messages[i] = compile(expression.Message, validation.MessageExpression, "/spec/validations/%d/messageExpression", i)
		}
	}
	for i, annotation := range s.AuditAnnotations {
		program := compile(expression.Annotation, annotation.ValueExpression, "/spec/auditAnnotations/%d/valueExpression", i)
		p.annotations = append(p.annotations, program)
	}
	for i, mutation := range s.Mutations {
		role, text := patchOf(mutation)
		p.patchers = append(p.patchers, compile(role, text, "/spec/mutations/%d", i))
	}
	if first != nil {
		return nil, first
	}
	return p, nil
}
