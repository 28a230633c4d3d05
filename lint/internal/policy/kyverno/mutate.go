package kyverno

import (
	"errors"
	"fmt"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/patch"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// Mutation is a request after the mutating rules and policies.
type Mutation struct {
	// Verdict's unknowns are the policies that may have changed the object in ways that Changes does not show.
	policy.Verdict
	Object  policy.Object
	Changes []policy.Change
}

// Mutate runs the mutating rules, the mutating policies, and then the rules that add digests to images.
func (s *Set) Mutate(request policy.Request, cluster Cluster) Mutation {
	m := Mutation{Object: request.Object}
	e := s.begin(request, cluster)
	if e == nil {
		return m
	}
	for _, rules := range e.selected.rules {
		e = e.mutateRules(rules, &m)
	}
	for _, p := range e.selected.cel {
		if p.mutates() {
			e = e.mutateCEL(p, &m)
		}
	}
	for _, r := range slices.Concat(e.selected.rules...) {
		if r.verifiesImages() {
			e = e.addDigests(r, &m)
		}
	}
	if len(m.Changes) > 0 {
		// The server prunes and defaults the object once, when Kyverno has answered.
		m.Object = e.request.Defaulted(cluster.Default)
		m.Changes[len(m.Changes)-1].After = m.Object.Body
	}
	return m
}

// mutateRules runs those of one policy. After an error, none of its changes count.
func (e *evaluation) mutateRules(rules []*rule, m *Mutation) *evaluation {
	before, earlier := e, len(m.Changes)
	for _, r := range rules {
		if !r.mutates() {
			continue
		}
		t, result := e.try(r, (*trial).mutate)
		if result.status == passed {
			e, result = e.accept(r.definition, t.request.Object, t.sources("/mutate"), m)
		}
		if result.status >= undecided {
			e.record(&m.Verdict, r.definition, result, policy.Denial{Rule: r.name, Sources: t.sources("/mutate")})
		}
		if result.status == errored {
			m.Changes = m.Changes[:earlier]
			return before
		}
		if result.status != skipped && r.isLastIfApplied() {
			break
		}
	}
	return e
}

// accept goes on with an object that a policy has changed, if it is certain to have done so.
func (e *evaluation) accept(d *definition, changed policy.Object, sources []policy.Source, m *Mutation) (*evaluation, outcome) {
	if len(e.seen.Missing) > 0 {
		return e, unsure()
	}
	m.Met = append(m.Met, d.ref())
	m.Changes = append(m.Changes, policy.Change{Policy: d.ref(), Before: e.request.Body, After: changed.Body, Sources: sources})
	return e.with(changed), outcome{status: passed}
}

func isSame(a, b manifest.Object) bool {
	return addressOf(a) == addressOf(b) || manifest.Equal(manifest.Map(a), manifest.Map(b))
}

// mutate passes if it has changed the trial's object.
func (t *trial) mutate(s *scope) outcome {
	before := t.request.Body
	mutation := manifest.MapAt(t.body, "mutate")
	after, err := s.patch(mutation, t.request.Object)
	if err != nil {
		return outcomeOf(err)
	}
	if isSame(before, after.Body) {
		return outcome{}
	}
	t.evaluation = t.with(after)
	return outcome{status: passed}
}

// patch applies a rule's mutate, or an entry of a foreach within it. Variables see the object as the last whole loop
// has left it.
func (s *scope) patch(mutation manifest.Map, object policy.Object) (policy.Object, error) {
	loops := manifest.Maps(mutation, "foreach")
	if len(loops) == 0 {
		patched, err := s.patchOnce(mutation, object)
		if err != nil || addressOf(patched) == addressOf(object.Body) {
			return object, err
		}
		return object.Changed(patched), s.budget.Read(manifest.Map(patched))
	}
	if s.depth > 0 && s.template != asWritten {
		return object, value.Unsupported("autogen of a nested foreach")
	}
	for _, loop := range loops {
		var err error
		if object, err = s.patchEach(loop, object); err != nil {
			return object, err
		}
		if s.depth == 0 && addressOf(object.Body) != addressOf(s.request.Body) {
			s.evaluation = s.with(object)
		}
	}
	return object, nil
}

func (s *scope) patchOnce(mutation manifest.Map, object policy.Object) (manifest.Object, error) {
	if mutation["patchStrategicMerge"] == nil {
		text, err := s.substituteText(manifest.String(mutation, "patchesJson6902"))
		if err != nil {
			return nil, err
		}
		return patch.JSON(object, text, &s.budget)
	}
	replaced, err := s.substitutePatch(mutation["patchStrategicMerge"])
	if err != nil {
		return nil, err
	}
	overlay, isMap := replaced.(manifest.Map)
	if !isMap {
		return nil, errors.New("patchStrategicMerge is not a map")
	}
	masked := s.masked()
	if addressOf(object.Body) != addressOf(s.request.Body) {
		masked = value.Mask(object)
	}
	resolved, err := patch.Resolve(overlay, masked, &s.budget)
	if err == nil {
		// A value that the patch only passes over, or adds where one is already, need not be known.
		err = s.budget.Known(resolved)
	}
	if err != nil || len(resolved) == 0 {
		return object.Body, err
	}
	return patch.Merge(object.Body, resolved, &s.budget), nil
}

func (s *scope) patchEach(loop manifest.Map, object policy.Object) (policy.Object, error) {
	elements, err := s.elements(loop)
	if err != nil {
		return object, fmt.Errorf("failed to evaluate list %s: %w", manifest.String(loop, "list"), err)
	}
	// A merge moves an item to the front, so going backwards keeps the order.
	order := slices.All(elements)
	if loop["order"] == "Descending" || loop["order"] == nil && loop["patchStrategicMerge"] != nil {
		order = slices.Backward(elements)
	}
	for i, element := range order {
		if element == nil {
			continue
		}
		inner := s.withElement(element, i).withContext(loop["context"])
		met, err := inner.conditions(loop["preconditions"])
		if err != nil {
			return object, err
		}
		if !met.Possible {
			continue
		}
		patched, err := inner.patch(loop, object)
		if !met.IsCertain() && (err != nil || !isSame(object.Body, patched.Body)) {
			return object, value.Unknown{Missing: met.Missing[0]}
		}
		if err != nil {
			return object, err
		}
		object = patched
	}
	return object, nil
}
