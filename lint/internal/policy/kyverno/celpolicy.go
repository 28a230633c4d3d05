package kyverno

import (
	"slices"
	"strings"

	registration "k8s.io/api/admissionregistration/v1"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/admissionpolicy"
	"github.com/synclint/synclint/lint/internal/policy/expression"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/dialect"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
	"github.com/synclint/synclint/lint/internal/policy/match"
)

// celPolicy is a policy of the group policies.kyverno.io, as written or as autogen makes it.
type celPolicy struct {
	*definition
	template    template
	constraints registration.MatchResources
	programs    func() (*celPrograms, error)
}

func (d *definition) readCEL(t template) *celPolicy {
	p := &celPolicy{definition: d, template: t, constraints: decodeMatch(manifest.MapAt(d.spec, "matchConstraints"))}
	spec := d.spec
	if t != asWritten {
		// The kind has been chosen already. The operations and the namespace selector still count.
		rule := &p.constraints.ResourceRules[0]
		rule.Rule = registration.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{"*"}}
		spec = t.generateValidation(d.spec)
		if p.mutates() {
			spec = t.generateMutation(d.spec)
		}
	}
	if p.verifiesImages() {
		spec = manifest.Map{"matchConditions": spec["matchConditions"]}
	}
	p.programs = compileOnce(spec)
	return p
}

// celFor returns the policy, if its rules cover an object.
func (d *definition) celFor(object manifest.Object, resource string) []*celPolicy {
	p := d.cel[d.templateFor(object.GroupKind())]()
	changesOthers := !manifest.IsZero(d.spec["targetMatchConstraints"])
	isForOtherInput := manifest.String(d.spec, "evaluation", "mode") == "JSON"
	if changesOthers || isForOtherInput || p.mutates() && !p.admits() {
		return nil
	}
	if !match.MayCover(p.constraints.ResourceRules, object.GroupKind().Group, resource) {
		return nil
	}
	return []*celPolicy{p}
}

func (p *celPolicy) mutates() bool { return strings.HasSuffix(p.key.Kind, "MutatingPolicy") }

func (p *celPolicy) verifiesImages() bool {
	return strings.HasSuffix(p.key.Kind, "ImageValidatingPolicy")
}

// admits is false for a policy that only scans in the background.
func (p *celPolicy) admits() bool {
	return manifest.Get(p.spec, "evaluation", "admission", "enabled") != false
}

func (p *celPolicy) mode() policy.Mode {
	actions := manifest.Strings(p.spec, "validationActions")
	switch {
	case !p.admits():
		return policy.Audit
	case len(actions) == 0, slices.Contains(actions, string(registration.Deny)):
		return policy.Enforce
	case slices.Contains(actions, string(registration.Warn)):
		return policy.Warn
	}
	return policy.Audit
}

// invocation is a policy that a request may match.
type invocation struct {
	*celPrograms
	allowed dialect.Allowances
	// missing holds what is needed to tell that it does.
	missing []policy.Missing
}

// invoke returns nil, and the outcome, if there is nothing to run.
func (e *evaluation) invoke(p *celPolicy) (*invocation, outcome) {
	if p.namespace != "" && p.namespace != e.request.Body.Namespace() {
		return nil, outcome{}
	}
	applies := match.Resources(&p.constraints, e.request)
	if len(p.object.UnknownAt("/spec/matchConstraints")) > 0 || applies.Possible && isUnsure(p.object, "/spec") {
		return nil, unsure(missingDefinition)
	}
	if !applies.Possible {
		return nil, outcome{}
	}
	excepted, allowed := e.exceptionsTo(p)
	if applies = applies.And(not(excepted)); !applies.Possible {
		return nil, outcome{}
	}
	if slices.ContainsFunc(applies.Missing, func(missing policy.Missing) bool { return missing.Kind == policy.MissingConversion }) {
		return nil, unsure(applies.Missing...)
	}
	programs, err := p.programs()
	if err != nil {
		return nil, outcomeOf(err)
	}
	return &invocation{programs, allowed, applies.Missing}, outcome{}
}

func (i *invocation) start(e *evaluation, p *celPolicy) *expression.Evaluation {
	return dialect.Start(i.scope, expression.Input{Request: e.request}, e.cluster, p.namespace, i.allowed)
}

func (e *evaluation) validateCEL(p *celPolicy, verdict *policy.Verdict) {
	i, result := e.invoke(p)
	if i != nil {
		result = i.validate(i.start(e, p), "").given(i.missing)
	}
	if p.verifiesImages() && result.status == passed {
		result = unsure(missingRegistry)
	}
	if result.status == passed {
		verdict.Met = append(verdict.Met, p.ref())
	}
	if result.status < undecided {
		return
	}
	source := policy.Source{Key: p.key, Field: "/spec/matchConditions"}
	if result.source != "" {
		source.Field = "/spec/validations" + result.source
	}
	e.record(verdict, p.definition, result, policy.Denial{Mode: p.mode(), Sources: []policy.Source{source}})
}

func (e *evaluation) mutateCEL(p *celPolicy, m *Mutation) *evaluation {
	sources := []policy.Source{{Key: p.key, Field: "/spec/mutations"}}
	i, result := e.invoke(p)
	if i != nil {
		var changed policy.Object
		if changed, result = i.mutate(e, p); result.status == passed {
			e, result = e.accept(p.definition, changed, sources, m)
		}
	}
	if result.status == errored && p.template != asWritten {
		// What autogen rewrites in a MutatingPolicy differs from one version of Kyverno to the next.
		result = outcomeOf(value.Unsupported("autogen of this MutatingPolicy"))
	}
	if result.status >= undecided {
		e.record(&m.Verdict, p.definition, result, policy.Denial{Sources: sources})
	}
	return e
}

// mutate passes if it has changed the object.
func (i *invocation) mutate(e *evaluation, p *celPolicy) (policy.Object, outcome) {
	before := e.request.Object
	met, err := i.meetsConditions(i.start(e, p))
	missing := slices.Concat(i.missing, met.Missing)
	if !met.Possible {
		return before, outcome{}
	}
	if err != nil {
		return before, outcomeOf(err).given(missing)
	}
	for _, mutation := range i.mutations {
		patched, lacking, err := admissionpolicy.Patch(i.start(e, p), mutation.program, mutation.patchType, e.request, e.cluster)
		if len(lacking) > 0 {
			return before, unsure(lacking...)
		}
		if err != nil {
			return before, outcomeOf(err).given(missing)
		}
		e = e.with(e.request.Changed(patched))
	}
	switch {
	case isSame(before.Body, e.request.Body):
		return before, outcome{}
	case len(missing) > 0:
		return before, unsure(missing...)
	}
	return e.request.Object, outcome{status: passed}
}
