package lint

import (
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
	"github.com/synclint/synclint/lint/internal/suggest"
)

// DidYouMean returns `; did you mean "x"?` for the candidate nearest to word, or "" if none is near.
func DidYouMean(word string, candidates []string) string { return suggest.Hint(word, candidates) }

// InlineYAML writes a JSON value as one line of YAML, for a message or a remedy.
func InlineYAML(value any) string { return manifest.Inline(value) }

// Closest returns the candidate that DidYouMean would name, or "".
func Closest(word string, candidates []string) string { return suggest.Closest(word, candidates) }

// IsBuiltIn reports whether Kubernetes itself serves an API group.
func IsBuiltIn(group string) bool { return builtin.IsGroup(group) }

// BuiltInGroup returns the API group in which Kubernetes serves a kind of that name, and whether it does.
func BuiltInGroup(kind string) (string, bool) {
	apiVersion := builtin.StableVersion(kind)
	return manifest.GroupOf(apiVersion), apiVersion != ""
}
