package pattern

import "strings"

// Anchor is what the brackets around a key mean.
type Anchor string

// The anchors, by what stands before the key.
const (
	None      Anchor = ""
	Condition Anchor = "("
	Global    Anchor = "<("
	Equality  Anchor = "=("
	Negation  Anchor = "X("
	Existence Anchor = "^("
	Addition  Anchor = "+("
)

// ParseKey splits a key of a pattern or a patch.
func ParseKey(key string) (Anchor, string) {
	inner, isClosed := strings.CutSuffix(strings.TrimSpace(key), ")")
	if !isClosed {
		return None, key
	}
	for _, anchor := range []Anchor{Condition, Global, Equality, Negation, Existence, Addition} {
		if name, opens := strings.CutPrefix(inner, string(anchor)); opens && name != "" {
			return anchor, name
		}
	}
	return None, key
}
