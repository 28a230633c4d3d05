package pattern

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// comparison is one term of a string pattern, such as ">=2Gi", "!*:latest" or "1-9".
type comparison struct {
	// operator is "" for equality. For a range it is "-" or "!-", and the range ends at upper.
	operator       string
	operand, upper string
}

const bound = `([-+]?\d+(?:\.\d+)?[A-Za-z]*)`

var rangeSyntax = regexp.MustCompile(`^` + bound + `(!?-)` + bound + `$`)

// IsRange reports whether a text is a range such as "1-9".
func IsRange(text string) bool { return parseComparison(text).operator == "-" }

// parseAlternatives splits a string pattern at | and then at &.
func parseAlternatives(text string) [][]comparison {
	var alternatives [][]comparison
	for alternative := range strings.SplitSeq(text, "|") {
		var terms []comparison
		for term := range strings.SplitSeq(alternative, "&") {
			terms = append(terms, parseComparison(strings.Trim(term, " ")))
		}
		alternatives = append(alternatives, terms)
	}
	return alternatives
}

func parseComparison(term string) comparison {
	for _, operator := range []string{">=", "<=", ">", "<", "!"} {
		if operand, starts := strings.CutPrefix(term, operator); starts && len(term) > 1 {
			return comparison{operator: operator, operand: strings.TrimSpace(operand)}
		}
	}
	if parts := rangeSyntax.FindStringSubmatch(term); parts != nil {
		return comparison{operator: parts[2], operand: parts[1], upper: parts[3]}
	}
	return comparison{operand: strings.TrimSpace(term)}
}

// holdsFor matches a known value against a scalar pattern.
func (p *Pattern) holdsFor(v any, budget *value.Budget) bool {
	switch written := p.written.(type) {
	case nil:
		_, isMap := v.(manifest.Map)
		_, isList := v.([]any)
		return !isMap && !isList && manifest.IsZero(v)
	case bool:
		return v == written
	case string:
		return v == written || slices.ContainsFunc(p.alternatives, func(terms []comparison) bool {
			return !slices.ContainsFunc(terms, func(term comparison) bool { return !term.holdsFor(v, budget) })
		})
	}
	wanted, _ := value.Number(p.written)
	if text, isText := v.(string); isText {
		number, err := strconv.ParseFloat(text, 64)
		return err == nil && number == wanted
	}
	number, isNumber := value.Number(v)
	return isNumber && number == wanted
}

func (c comparison) holdsFor(v any, budget *value.Budget) bool {
	if !budget.Spend(1) {
		return false
	}
	compare := func(operator, operand string) bool {
		return comparison{operator: operator, operand: operand}.holdsFor(v, budget)
	}
	switch c.operator {
	case "-":
		return compare(">=", c.operand) && compare("<=", c.upper)
	case "!-":
		return compare("<", c.operand) || compare(">", c.upper)
	}
	if order, isOrdered := orderOf(v, c.operand); isOrdered {
		return c.accepts(order)
	}
	text, isText := textOf(v)
	isEquality := c.operator == "" || c.operator == "!"
	return isText && isEquality && budget.Matches(c.operand, text) == (c.operator == "")
}

func (c comparison) accepts(order int) bool {
	switch c.operator {
	case "!":
		return order != 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	}
	return order == 0
}

// orderOf compares a value with an operand as durations, or else as quantities. An absent value counts as 0.
func orderOf(v any, operand string) (order int, isOrdered bool) {
	var text string
	switch v := v.(type) {
	case nil:
		text = "0"
	case string, int, float64:
		text = manifest.Text(v)
	}
	if wanted, isDuration := value.Duration(operand); isDuration {
		if duration, isDuration := value.Duration(text); isDuration {
			return cmp.Compare(duration, wanted), true
		}
	}
	wanted, isQuantity := value.Quantity(operand)
	if !isQuantity {
		return 0, false
	}
	quantity, isQuantity := value.Quantity(text)
	return quantity.Cmp(wanted), isQuantity
}

func textOf(v any) (string, bool) {
	switch v := v.(type) {
	case float64:
		return strconv.FormatFloat(v, 'E', -1, 64), true
	case string, int, bool:
		return manifest.Text(v), true
	}
	return "", false
}
