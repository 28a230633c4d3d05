package kyverno

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/jmes"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/pattern"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// Validate runs the validating rules and policies.
func (s *Set) Validate(request policy.Request, cluster Cluster) policy.Verdict {
	var verdict policy.Verdict
	e := s.begin(request, cluster)
	if e == nil {
		return verdict
	}
	for _, ref := range e.selected.refused {
		verdict.AddUnknown(ref, missingDefinition)
	}
	for _, rules := range e.selected.rules {
		e.validateRules(rules, &verdict)
	}
	for _, p := range e.selected.cel {
		if !p.mutates() {
			e.validateCEL(p, &verdict)
		}
	}
	return verdict
}

// validateRules runs those of one policy.
func (e *evaluation) validateRules(rules []*rule, verdict *policy.Verdict) {
	// earlier holds what is missing to tell that no earlier rule has ended the policy.
	var earlier []policy.Missing
	for _, r := range rules {
		if !r.validates() {
			e.verifyImages(r, verdict)
			continue
		}
		t, result := e.try(r, (*trial).validate)
		if result.status == passed {
			verdict.Met = append(verdict.Met, r.ref())
		}
		if result.status >= undecided {
			validation := manifest.MapAt(r.body, "validate")
			mode, missing := t.mode(validation)
			forgives := mode == policy.Enforce && validation["allowExistingViolations"] != false && validation["cel"] == nil
			if forgives && result.status == failed && e.request.Old != nil {
				result = e.unlessExisting(r, result)
			}
			denial := policy.Denial{Rule: r.name, Mode: mode, Sources: t.sources("/validate" + result.source)}
			e.record(verdict, r.definition, result.given(earlier), denial)
			if result.status >= failed {
				verdict.AddUnknown(r.ref(), missing...)
			}
		}
		if !r.isLastIfApplied() {
			continue
		}
		if result.status == passed || result.status == failed {
			return
		}
		earlier = append(earlier, result.missing...)
	}
}

// unlessExisting lets an update through if the stored object fails the same rule.
func (e *evaluation) unlessExisting(r *rule, failure outcome) outcome {
	stored := e.with(*e.request.Old)
	stored.request.Old = nil
	_, before := stored.try(r, (*trial).validate)
	if before.status == failed {
		return outcome{}
	}
	return failure.given(before.missing)
}

// check is a rule's validate, or an entry of a foreach within it.
type check struct {
	written manifest.Map
	// patterns holds the pattern or the alternatives, and is nil if they have variables.
	patterns []*pattern.Pattern
	loops    []*check
}

func readCheck(written manifest.Map) *check {
	c := &check{written: written}
	if patterns := patternsOf(written); isConstant(patterns) {
		c.patterns = compilePatterns(patterns)
	}
	for _, loop := range manifest.Maps(written, "foreach") {
		c.loops = append(c.loops, readCheck(loop))
	}
	return c
}

func patternsOf(written manifest.Map) []any {
	if written["pattern"] != nil {
		return []any{written["pattern"]}
	}
	return manifest.List(written, "anyPattern")
}

func compilePatterns(written []any) []*pattern.Pattern {
	var patterns []*pattern.Pattern
	for _, one := range written {
		patterns = append(patterns, pattern.Compile(one))
	}
	return patterns
}

func (t *trial) validate(s *scope) outcome {
	c := t.validation()
	switch {
	case c.written["manifests"] != nil:
		return outcomeOf(value.Unsupported("validate.manifests"))
	case !manifest.IsZero(c.written["assert"]):
		return outcomeOf(value.Unsupported("validate.assert"))
	case c.written["podSecurity"] != nil:
		return t.validatePodSecurity(s, manifest.MapAt(c.written, "podSecurity"))
	case c.written["cel"] != nil:
		return t.validateExpressions(manifest.MapAt(c.written, "cel"))
	}
	return s.check(c, t.masked())
}

// check matches patterns against a subject, which is the object or an element.
func (s *scope) check(c *check, subject manifest.Map) outcome {
	switch {
	case c.written["deny"] != nil:
		return s.deny(manifest.Get(c.written, "deny", "conditions"))
	case len(patternsOf(c.written)) > 0:
		return s.matchPatterns(c, subject)
	}
	var result outcome
	for _, loop := range c.loops {
		if result = result.and(s.checkEach(loop, subject)); result.status == failed {
			break
		}
	}
	return result
}

// and joins the outcomes of two parts of a rule.
func (o outcome) and(next outcome) outcome {
	switch {
	case o.status == undecided && next.status != failed:
		return unsure(slices.Concat(o.missing, next.missing)...)
	case next.status > o.status || next.status == failed:
		return next
	}
	return o
}

func (s *scope) checkEach(loop *check, subject manifest.Map) outcome {
	elements, err := s.elements(loop.written)
	if _, isLacking := errors.AsType[jmes.NotFoundError](err); isLacking {
		return outcome{}
	}
	if err != nil {
		return outcomeOf(err)
	}
	var result outcome
	for i := 0; i < len(elements) && result.status < failed && s.budget.Spend(1); i++ {
		if elements[i] != nil {
			result = result.and(s.withElement(elements[i], i).checkElement(loop, elements[i], subject))
		}
	}
	return result
}

func (s *scope) checkElement(loop *check, element any, subject manifest.Map) outcome {
	s = s.withContext(loop.written["context"])
	met, err := s.conditions(loop.written["preconditions"])
	if missing, isUnknown := value.MissingIn(err); isUnknown {
		met.Result = maybe(missing)
	} else if err != nil {
		return outcome{} // Kyverno passes over the element.
	}
	if !met.Possible {
		return outcome{}
	}
	if entries, isMap := element.(manifest.Map); isMap && len(entries) > 0 && loop.written["elementScope"] != false {
		subject = entries
	}
	result := s.check(loop, subject).given(met.Missing)
	if result.status >= failed && result.field == "" {
		places := placesIn(s.masked())
		field, _ := places.of(element)
		result.field = cmp.Or(field, places.culprit(s.searcher.Reads, element))
	}
	return result
}

func (s *scope) deny(conditions any) outcome {
	denies, err := s.conditions(conditions)
	switch {
	case err != nil:
		return outcomeOf(err)
	case !denies.Possible:
		return outcome{status: passed}
	case !denies.IsCertain():
		return unsure(denies.Missing...)
	}
	messages := []string{manifest.String(s.body, "validate", "message")}
	for _, met := range denies.met {
		messages = append(messages, met.message)
	}
	message := strings.Join(slices.DeleteFunc(messages, func(text string) bool { return text == "" }), "; ")
	return outcome{status: failed, field: denies.culprit(s.masked()), message: cmp.Or(s.message(message), "its deny conditions hold")}
}

// matchPatterns passes if any pattern does, and fails if none does and one fails.
func (s *scope) matchPatterns(c *check, subject manifest.Map) outcome {
	patterns := c.patterns
	if patterns == nil {
		var replaced []any
		for _, written := range patternsOf(c.written) {
			one, err := s.substitute(written)
			if err != nil {
				return outcomeOf(err)
			}
			replaced = append(replaced, one)
		}
		patterns = compilePatterns(replaced)
	}
	var failure pattern.Result
	var missing []policy.Missing
	mayFail := false
	for _, p := range patterns {
		result := p.Match(subject, &s.budget)
		mayFail = mayFail || result.Status&pattern.Fail != 0
		switch result.Status {
		case pattern.Pass:
			return outcome{status: passed}
		case pattern.Fail:
			// Of several alternatives, blame one that objects to something written.
			if failure.Status == 0 || !manifest.Has(subject, failure.Field) && manifest.Has(subject, result.Field) {
				failure = result
			}
		case pattern.Skip:
		default:
			missing = append(missing, result.Missing)
		}
	}
	switch {
	case !mayFail:
		return outcome{}
	case len(missing) > 0:
		return unsure(missing...)
	}
	message := s.message(manifest.String(s.body, "validate", "message"))
	result := outcome{status: failed, message: cmp.Or(message, "it does not match the pattern")}
	if place, isPart := placesIn(s.masked()).of(subject); isPart {
		result.field = place + failure.Field
	}
	if failure.IsError && c.written["pattern"] != nil {
		result.status = errored
	}
	return result
}
