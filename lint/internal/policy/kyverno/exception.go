package kyverno

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/dialect"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
	"github.com/synclint/synclint/lint/internal/policy/match"
)

// exception is a PolicyException of either group.
type exception struct {
	object     policy.Object
	spec       manifest.Map
	match      filters
	conditions func() (*celPrograms, error)
}

func newException(object policy.Object) *exception {
	spec := manifest.MapAt(object.Body, "spec")
	return &exception{object: object, spec: spec, match: readFilters(spec["match"]), conditions: compileOnce(spec)}
}

// appliesToRule matches a trial.
func (x *exception) appliesToRule(s *scope) match.Result {
	policyName := strings.TrimPrefix(s.namespace+"/"+s.key.Name, "/")
	namesRule := slices.ContainsFunc(manifest.Maps(x.spec, "exceptions"), func(entry manifest.Map) bool {
		return entry["policyName"] == policyName && s.budget.MatchesAny(manifest.Strings(entry, "ruleNames"), s.fullName())
	})
	if !namesRule {
		return match.Result{}
	}
	result := s.set.settings.honours(x.object.Body)
	if isUnsure(x.object, "/spec") {
		return result.And(maybe(missingDefinition))
	}
	result = result.And(x.match.join(func(f filter) match.Result {
		f.operations = nil // Kyverno does not look at them here.
		return f.matches(s.request, false, &s.budget)
	}))
	if !result.Possible {
		return result
	}
	met, err := s.conditions(x.spec["conditions"])
	if missing, isUnknown := value.MissingIn(err); isUnknown {
		return result.And(maybe(missing))
	}
	return result.And(met.Result).And(certainly(err == nil))
}

// isExcepted matches a trial that an exception lifts altogether.
func (t *trial) isExcepted(s *scope) match.Result {
	checksPods := manifest.Get(t.body, "validate", "podSecurity") != nil
	var result match.Result
	for _, x := range t.set.exceptions {
		if !checksPods || manifest.IsZero(x.spec["podSecurity"]) {
			result = result.Or(x.appliesToRule(s))
		}
	}
	return result
}

// exceptionsTo matches a request that is excepted from a CEL policy, and returns what narrower exceptions allow it.
func (e *evaluation) exceptionsTo(p *celPolicy) (excepted match.Result, allowed dialect.Allowances) {
	for _, x := range e.set.exceptions {
		namesPolicy := slices.ContainsFunc(manifest.Maps(x.spec, "policyRefs"), func(entry manifest.Map) bool {
			return entry["name"] == p.key.Name && entry["kind"] == p.key.Kind
		})
		if !namesPolicy {
			continue
		}
		applies := e.set.settings.honours(x.object.Body)
		if isUnsure(x.object, "/spec") {
			applies = applies.And(maybe(missingDefinition))
		} else if applies.Possible {
			applies = applies.And(e.meetsWebhookConditions(x.conditions))
		}
		images, values := manifest.Strings(x.spec, "images"), manifest.Strings(x.spec, "allowedValues")
		if applies.IsCertain() && len(images)+len(values) > 0 {
			allowed.Images = append(allowed.Images, images...)
			allowed.Values = append(allowed.Values, values...)
			continue
		}
		excepted = excepted.Or(applies)
	}
	return excepted, allowed
}
