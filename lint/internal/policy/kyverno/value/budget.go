package value

import (
	"strings"
	"unicode/utf8"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

const (
	// steps is what one rule may spend on one request. A step is about one JSON value, or bytesPerStep of text.
	steps        = 2_000_000
	bytesPerStep = 16
)

// ErrSpent ends an evaluation that has spent its budget. Kyverno has no such limit, so the outcome is unknown.
var ErrSpent = Lacking(policy.MissingBudget, "")

// Budget bounds time and memory by counting work, so that no verdict depends on the machine. The zero value is full.
// Once it is spent, whatever was computed with it is void.
type Budget struct{ spent int }

// Spend takes steps from the budget, and reports whether it had them.
func (b *Budget) Spend(n int) bool {
	b.spent += min(n, steps+1)
	return !b.IsSpent()
}

// SpendText is Spend for reading or writing so many bytes.
func (b *Budget) SpendText(bytes int) bool { return b.Spend(1 + bytes/bytesPerStep) }

// Exhaust spends all of the budget, for work that is refused outright.
func (b *Budget) Exhaust() { b.Spend(steps + 1) }

// IsSpent reports whether more was asked of the budget than it had.
func (b *Budget) IsSpent() bool { return b.spent > steps }

// Read pays for reading all of a value, which may share its parts many times over.
func (b *Budget) Read(v any) error {
	if !b.walk(v, 0, new(*Unknown)) {
		return ErrSpent
	}
	return nil
}

// Known is Read, and returns an Unknown within the value as an error.
func (b *Budget) Known(v any) error {
	var first *Unknown
	if !b.walk(v, 0, &first) {
		return ErrSpent
	}
	if first != nil {
		return *first
	}
	return nil
}

func (b *Budget) walk(v any, depth int, first **Unknown) bool {
	if depth > manifest.MaxDepth {
		b.Exhaust()
		return false
	}
	switch v := v.(type) {
	case Unknown:
		// Maps have no order, so the choice among several goes by value.
		if *first == nil || precedes(v.Missing, (*first).Missing) {
			*first = &v
		}
	case string:
		return b.SpendText(len(v))
	case []any:
		for _, item := range v {
			if !b.walk(item, depth+1, first) {
				return false
			}
		}
	case manifest.Map:
		for key, item := range v {
			if !b.SpendText(len(key)) || !b.walk(item, depth+1, first) {
				return false
			}
		}
	}
	return b.Spend(1)
}

func precedes(a, b policy.Missing) bool {
	return a.Kind < b.Kind || a.Kind == b.Kind && a.Name < b.Name
}

// HasWildcard reports whether a pattern can match other texts than itself.
func HasWildcard(pattern string) bool { return strings.ContainsAny(pattern, "*?") }

// Matches reports whether a text fits a pattern, in which * stands for any characters and ? for one.
func (b *Budget) Matches(pattern, text string) bool {
	if !b.SpendText(len(pattern) + len(text)) {
		return false
	}
	// After a mismatch, the latest star takes one more character.
	star, resume := -1, 0
	p, t := 0, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			p++
			star = p
			resume = t
		case p < len(pattern) && pattern[p] == '?':
			p++
			t += runeSize(text[t:])
		case p < len(pattern) && pattern[p] == text[t]:
			p++
			t++
		case star < 0 || !b.Spend((p-star)/bytesPerStep):
			return false
		default:
			resume += runeSize(text[resume:])
			p = star
			t = resume
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

// MatchesAny reports whether a text fits one of some patterns.
func (b *Budget) MatchesAny(patterns []string, text string) bool {
	for _, pattern := range patterns {
		if b.Matches(pattern, text) {
			return true
		}
	}
	return false
}

func runeSize(text string) int {
	_, size := utf8.DecodeRuneInString(text)
	return size
}
