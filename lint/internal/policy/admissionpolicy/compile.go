package admissionpolicy

import (
	"errors"

	"github.com/synclint/synclint/lint/internal/policy/expression"
)

// programs holds the compiled expressions of a policy, in the order of its spec.
type programs struct {
	scope                                          *expression.Scope
	conditions, validations, annotations, patchers []*expression.Program
	// messages has nil for a validation without a message expression.
	messages []*expression.Program
}

func (s policySpec) compile() (*programs, error) {
	scope, err := expression.NewScope(s.ParamKind != nil)
	if err != nil {
		return nil, err
	}
	defer scope.Seal()
	var errs []error
	compile := func(role expression.Role, text string) *expression.Program {
		program, err := scope.Compile(role, text)
		errs = append(errs, err)
		return program
	}
	p := &programs{scope: scope, messages: make([]*expression.Program, len(s.Validations))}
	// Match conditions come first, because they cannot use variables.
	for _, condition := range s.MatchConditions {
		p.conditions = append(p.conditions, compile(expression.Condition, condition.Expression))
	}
	for _, variable := range s.Variables {
		errs = append(errs, scope.Define(variable.Name, variable.Expression))
	}
	for i, validation := range s.Validations {
		p.validations = append(p.validations, compile(expression.Condition, validation.Expression))
		if validation.MessageExpression != "" {
			p.messages[i] = compile(expression.Message, validation.MessageExpression)
		}
	}
	for _, annotation := range s.AuditAnnotations {
		p.annotations = append(p.annotations, compile(expression.Annotation, annotation.ValueExpression))
	}
	for _, mutation := range s.Mutations {
		p.patchers = append(p.patchers, compile(patchOf(mutation)))
	}
	return p, errors.Join(errs...)
}
