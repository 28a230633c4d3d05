package kyverno

import (
	"cmp"
	"errors"
	"strings"
	"sync"

	"github.com/google/cel-go/common/types"
	registration "k8s.io/api/admissionregistration/v1"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/expression"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/dialect"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
	"github.com/synclint/synclint/lint/internal/policy/match"
)

// celPrograms holds the expressions of a rule, a policy or an exception.
type celPrograms struct {
	scope       *expression.Scope
	conditions  []*expression.Program
	validations []celValidation
	mutations   []celMutation
}

type celValidation struct {
	program *expression.Program
	// computed is nil without a messageExpression.
	computed *expression.Program
	message  string
}

type celMutation struct {
	program   *expression.Program
	patchType registration.PatchType
}

// compileOnce compiles the matchConditions, variables, validations and mutations of a spec when they are first needed.
func compileOnce(spec manifest.Map) func() (*celPrograms, error) {
	return sync.OnceValues(func() (*celPrograms, error) {
		var failures []error
		compile := func(written manifest.Map, keys ...string) *expression.Program {
			program, err := dialect.Compile(manifest.String(written, keys...))
			failures = append(failures, err)
			return program
		}
		variables := map[string]*expression.Program{}
		for _, written := range manifest.Maps(spec, "variables") {
			variables[manifest.String(written, "name")] = compile(written, "expression")
		}
		p := &celPrograms{scope: expression.ScopeOf(variables)}
		for _, written := range manifest.Maps(spec, "matchConditions") {
			p.conditions = append(p.conditions, compile(written, "expression"))
		}
		for _, written := range manifest.Maps(spec, "validations") {
			validation := celValidation{program: compile(written, "expression"), message: manifest.String(written, "message")}
			if !manifest.IsZero(written["messageExpression"]) {
				validation.computed = compile(written, "messageExpression")
			}
			p.validations = append(p.validations, validation)
		}
		for _, written := range manifest.Maps(spec, "mutations") {
			if written["patchType"] == string(registration.PatchTypeJSONPatch) {
				p.mutations = append(p.mutations, celMutation{compile(written, "jsonPatch", "expression"), registration.PatchTypeJSONPatch})
				continue
			}
			program := compile(written, "applyConfiguration", "expression")
			p.mutations = append(p.mutations, celMutation{program, registration.PatchTypeApplyConfiguration})
		}
		if errors.Join(failures...) != nil {
			// Check has the finding for it.
			return nil, value.Lacking(policy.MissingDefinition, "")
		}
		return p, nil
	})
}

// meetsConditions returns the first error in the match conditions, unless one of them is false.
func (p *celPrograms) meetsConditions(run *expression.Evaluation) (match.Result, error) {
	met := certainly(true)
	var first error
	for _, condition := range p.conditions {
		result := run.Run(condition)
		if result.Value == types.False {
			return match.Result{}, nil
		}
		met = met.And(maybe(result.Missing...))
		first = cmp.Or(first, result.Err)
	}
	return met, first
}

// meetsWebhookConditions takes an error for false, as Kyverno does for the conditions that are not a policy's own.
func (e *evaluation) meetsWebhookConditions(compiled func() (*celPrograms, error)) match.Result {
	p, err := compiled()
	if err != nil {
		return maybe(outcomeOf(err).missing...)
	}
	met, err := p.meetsConditions(dialect.Start(p.scope, expression.Input{Request: e.request}, e.cluster, "", dialect.Allowances{}))
	return met.And(certainly(err == nil))
}

// validate stops at the first expression that does not hold. The outcome's source is its index, as a pointer.
func (p *celPrograms) validate(run *expression.Evaluation, message string) outcome {
	met, err := p.meetsConditions(run)
	if !met.Possible {
		return outcome{}
	}
	if err != nil {
		return outcomeOf(err).given(met.Missing)
	}
	all := outcome{status: passed}
	for i := 0; i < len(p.validations) && all.status < failed; i++ {
		validation := p.validations[i]
		result := run.Run(validation.program)
		one := outcome{field: result.Field, source: manifest.Index("", i)}
		switch {
		case len(result.Missing) > 0:
			one = unsure(result.Missing...)
		case errors.Is(result.Err, expression.ErrOutOfBudget):
			one = outcomeOf(value.ErrSpent)
		case result.Err != nil:
			one.status = errored
			one.message = result.Err.Error()
		case result.Value != types.True:
			one.status = failed
			one.message = cmp.Or(validation.computeMessage(run), validation.message, message, "failed expression: "+validation.program.Text)
		}
		all = all.and(one)
	}
	return all.given(met.Missing)
}

func (v celValidation) computeMessage(run *expression.Evaluation) string {
	if v.computed == nil {
		return ""
	}
	text, _ := run.Run(v.computed).Value.(types.String)
	return strings.TrimSpace(string(text))
}

// validateExpressions runs a rule's validate.cel, once for each parameter.
func (t *trial) validateExpressions(written manifest.Map) outcome {
	p, err := t.programs()
	if err != nil {
		return outcomeOf(err)
	}
	var all outcome
	for _, param := range t.params(written) {
		run := dialect.Start(p.scope, expression.Input{Request: t.request, Params: param.object}, t.cluster, "", dialect.Allowances{})
		if all = all.and(p.validate(run, manifest.String(t.body, "validate", "message")).given(param.missing)); all.status >= failed {
			break
		}
	}
	if all.source != "" {
		all.source = "/cel/expressions" + all.source
	}
	return all
}

// param is a parameter object, or nil for a rule that takes none.
type param struct {
	object *policy.Object
	// missing is not empty if the rule may not get it.
	missing []policy.Missing
}

func (t *trial) params(written manifest.Map) []param {
	reference := manifest.MapAt(written, "paramRef")
	if written["paramKind"] == nil || reference == nil {
		return []param{{}}
	}
	kind := manifest.Object(manifest.MapAt(written, "paramKind")).GroupKind()
	namespace := ""
	if t.cluster.Namespaced(kind) {
		namespace = cmp.Or(manifest.String(reference, "namespace"), t.request.Body.Namespace())
	}
	name := manifest.String(reference, "name")
	var params []param
	for _, object := range t.cluster.Objects(kind, namespace) {
		selected := match.Labels(decodeSelector(reference["selector"]), object)
		if selected.Possible && (name == "" || name == object.Body.Name()) {
			params = append(params, param{new(object.Defaulted(t.cluster.Stored).WithAssignedMetadata()), selected.Missing})
			t.read = append(t.read, policy.Source{Key: policy.KeyOf(object.Body)})
		}
	}
	if len(params) > 0 {
		return params
	}
	// The cluster may have one that the repository lacks.
	place := strings.TrimPrefix(namespace+"/"+cmp.Or(name, "*"), "/")
	missing := policy.Missing{Kind: policy.MissingParameter, Name: kind.Kind + " " + place}
	return []param{{&policy.Object{Unknown: map[string]policy.Missing{"": missing}}, []policy.Missing{missing}}}
}
