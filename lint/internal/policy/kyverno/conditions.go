package kyverno

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/condition"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/jmes"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
	"github.com/synclint/synclint/lint/internal/policy/match"
)

// conjunction is whether some conditions hold.
type conjunction struct {
	match.Result
	// met holds those that were found to hold.
	met []metCondition
}

type metCondition struct {
	message string
	reads   []jmes.Read
	witness any
}

// conditions evaluates a list of conditions, or lists under "any" and "all". An error in one that Kyverno may not reach
// leaves the result unknown.
func (s *scope) conditions(written any) (conjunction, error) {
	all, _ := written.([]any)
	result := conjunction{Result: certainly(true)}
	if lists, isMap := written.(manifest.Map); isMap {
		all = manifest.List(lists, "all")
		some := manifest.List(lists, "any")
		result.Result = certainly(some == nil)
		for i := 0; i < len(some) && !result.IsCertain(); i++ {
			one, err := s.condition(some[i], &result)
			if err != nil {
				return result.orError(err)
			}
			result.Result = result.Or(one)
		}
	}
	for i := 0; i < len(all) && result.Possible; i++ {
		one, err := s.condition(all[i], &result)
		if err != nil {
			return result.orError(err)
		}
		result.Result = result.And(one)
	}
	return result, nil
}

func (c conjunction) orError(err error) (conjunction, error) {
	if len(c.Missing) > 0 {
		return c, value.Unknown{Missing: c.Missing[0]}
	}
	return c, err
}

func (s *scope) condition(written any, into *conjunction) (match.Result, error) {
	entries, _ := written.(manifest.Map)
	start := len(s.searcher.Reads)
	key, keyErr := s.substitute(entries["key"])
	operand, operandErr := s.substitute(entries["value"])
	err := cmp.Or(keyErr, operandErr)
	var result condition.Result
	if err == nil {
		result, err = condition.Evaluate(manifest.String(entries, "operator"), key, operand, &s.budget)
	}
	if missing, isUnknown := value.MissingIn(err); isUnknown {
		return maybe(missing), nil
	}
	if result.Holds {
		into.met = append(into.met, metCondition{manifest.String(entries, "message"), s.searcher.Reads[start:], result.Witness})
	}
	return certainly(result.Holds), err
}

// culprit returns the field of an object that the last condition to read any has objected to, or "".
func (c conjunction) culprit(object manifest.Map) string {
	places := placesIn(object)
	for _, met := range slices.Backward(c.met) {
		if field := places.culprit(met.reads, met.witness); field != "" {
			return field
		}
	}
	return ""
}
