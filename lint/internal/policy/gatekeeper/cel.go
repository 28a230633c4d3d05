package gatekeeper

import (
	"cmp"
	"errors"
	"strings"

	"github.com/google/cel-go/common/types"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/expression"
	"github.com/synclint/synclint/lint/internal/policy/gatekeeper/regoeval"
)

// celProgram is a template for the engine K8sNativeValidation.
type celProgram struct {
	scope        *expression.Scope
	conditions   []*expression.Program
	validations  []validation
	ignoresError bool
}

type validation struct {
	test *expression.Program
	// wording is nil without a messageExpression.
	wording *expression.Program
	message string
}

func compileCEL(source manifest.Map) (*celProgram, error) {
	scope, err := expression.NewScope(true)
	if err != nil {
		return nil, err
	}
	defer scope.Seal()
	errs := []error{
		scope.Define("anyObject", "object"),
		scope.Define("params", "has(params.spec) && has(params.spec.parameters) ? params.spec.parameters : null"),
	}
	compile := func(role expression.Role, text string) *expression.Program {
		program, err := scope.Compile(role, text)
		errs = append(errs, err)
		return program
	}
	for _, variable := range manifest.Maps(source, "variables") {
		errs = append(errs, scope.Define(manifest.String(variable, "name"), manifest.String(variable, "expression")))
	}
	p := &celProgram{scope: scope, ignoresError: manifest.String(source, "failurePolicy") == "Ignore"}
	for _, condition := range manifest.Maps(source, "matchConditions") {
		p.conditions = append(p.conditions, compile(expression.Condition, manifest.String(condition, "expression")))
	}
	for _, written := range manifest.Maps(source, "validations") {
		v := validation{message: manifest.String(written, "message")}
		v.test = compile(expression.Condition, manifest.String(written, "expression"))
		if text := manifest.String(written, "messageExpression"); text != "" {
			v.wording = compile(expression.Message, text)
		}
		p.validations = append(p.validations, v)
	}
	return p, cmp.Or(errs...)
}

func (p *celProgram) run(request policy.Request, constraint policy.Object) regoeval.Result {
	evaluation := p.scope.Start(expression.Input{Request: request, Params: &constraint}, expression.Budget)
	var result regoeval.Result
	for _, condition := range p.conditions {
		outcome := evaluation.Run(condition)
		if outcome.Value == types.False {
			return regoeval.Result{}
		}
		p.noteTrouble(&result, outcome)
		if outcome.Err != nil && p.ignoresError {
			return regoeval.Result{}
		}
	}
	if len(result.Missing) > 0 {
		return regoeval.Result{Missing: result.Missing}
	}
	if result.Err != nil {
		return result
	}
	for _, v := range p.validations {
		outcome := evaluation.Run(v.test)
		p.noteTrouble(&result, outcome)
		if errors.Is(outcome.Err, expression.ErrOutOfBudget) {
			break
		}
		if outcome.Value != nil && outcome.Value != types.True {
			result.Violations = append(result.Violations, regoeval.Violation{Message: v.word(evaluation), Field: outcome.Field})
		}
	}
	return result
}

func (p *celProgram) noteTrouble(result *regoeval.Result, outcome expression.Result) {
	result.Missing = append(result.Missing, outcome.Missing...)
	if !p.ignoresError {
		result.Err = cmp.Or(result.Err, outcome.Err)
	}
}

func (v validation) word(evaluation *expression.Evaluation) string {
	var computed types.String
	if v.wording != nil {
		computed, _ = evaluation.Run(v.wording).Value.(types.String)
	}
	return cmp.Or(strings.TrimSpace(string(computed)), v.message, "failed expression: "+v.test.Text)
}
