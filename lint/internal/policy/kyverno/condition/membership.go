package condition

import (
	"encoding/json"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/pattern"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// membership asks whether any or all of a key's items are in a set, or not in it.
type membership struct {
	in, all bool
	// isOld is set for In and NotIn, which know no ranges, and no wildcards for a list key.
	isOld bool
}

// set reports whether it holds a text.
type set func(text string) bool

func (m membership) evaluate(key, operand any, budget *value.Budget) Result {
	switch key := key.(type) {
	case nil, manifest.Map:
		return Result{}
	case []any:
		return m.ofList(key, operand, budget)
	}
	text := spelled(key)
	if glob, isText := operand.(string); isText && budget.Matches(glob, text) {
		return Result{Holds: m.in}
	}
	_, isList := operand.([]any)
	has := m.setOf(operand, isList, budget)
	return Result{Holds: has != nil && has(text) == m.in}
}

func (m membership) ofList(items []any, operand any, budget *value.Budget) Result {
	text, isText := operand.(string)
	if isText && len(items) == 1 && spelled(items[0]) == text {
		return Result{Holds: m.in || m.isOld, Witness: items[0]}
	}
	switch operand.(type) {
	case int, float64, bool:
		if !m.all && !m.isOld {
			operand = []any{operand}
		}
	}
	has := m.setOf(operand, !m.isOld, budget)
	if has == nil {
		return Result{}
	}
	for _, item := range items {
		fits := has(spelled(item)) == m.in
		if fits != m.all {
			return Result{Holds: fits, Witness: item}
		}
	}
	return Result{Holds: m.all}
}

// setOf reads a list, a range, a JSON list in a string, or a string alone. It returns nil for anything else.
func (m membership) setOf(operand any, withWildcards bool, budget *value.Budget) set {
	var members []string
	switch operand := operand.(type) {
	case []any:
		for _, member := range operand {
			members = append(members, spelled(member))
		}
	case string:
		switch {
		case !m.isOld && pattern.IsRange(operand):
			bounds := pattern.Compile(operand)
			return func(text string) bool { return bounds.Match(text, budget).Status == pattern.Pass }
		case !m.isOld && !json.Valid([]byte(operand)):
			members = []string{operand}
		case json.Unmarshal([]byte(operand), &members) != nil:
			return nil
		}
	default:
		return nil
	}
	return func(text string) bool {
		return budget.Spend(len(members)) && slices.ContainsFunc(members, func(member string) bool {
			// A wildcard counts on either side.
			return member == text || withWildcards && (budget.Matches(member, text) || budget.Matches(text, member))
		})
	}
}
