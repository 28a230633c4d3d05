package argocd

import (
	"slices"
	"strings"

	"github.com/gobwas/glob"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/synclint/synclint/lint/internal/manifest"
)

type globKey struct {
	pattern   string
	separated bool
}

// compiledGlobs holds the patterns that were used last. A malformed one is nil.
var compiledGlobs, _ = lru.New[globKey, *glob.Pattern](1024) // Only a size below 1 is an error.

// Glob matches as most of Argo CD does: * crosses slashes, and a malformed pattern matches nothing.
func Glob(pattern, text string) bool { return matchGlob(globKey{pattern, false}, text) }

// pathGlob is Glob with * stopping at a slash.
func pathGlob(pattern, text string) bool { return matchGlob(globKey{pattern, true}, text) }

func matchGlob(key globKey, text string) bool {
	if !strings.ContainsAny(key.pattern, `*?[{\`) {
		return key.pattern == text
	}
	pattern, ok := compiledGlobs.Get(key)
	if !ok {
		var separators []rune
		if key.separated {
			separators = []rune{'/'}
		}
		pattern, _ = glob.Compile(key.pattern, separators...) // A malformed pattern stays nil.
		compiledGlobs.Add(key, pattern)
	}
	return pattern != nil && pattern.Match(text)
}

// MatchesExpressions evaluates a label selector's matchExpressions.
func MatchesExpressions(expressions []manifest.Map, labels map[string]string) bool {
	for _, expression := range expressions {
		value, has := labels[manifest.String(expression, "key")]
		listed := has && slices.ContainsFunc(manifest.List(expression, "values"), func(v any) bool { return manifest.Text(v) == value })
		if !map[string]bool{"In": listed, "NotIn": !listed, "Exists": has, "DoesNotExist": !has}[manifest.String(expression, "operator")] {
			return false
		}
	}
	return true
}
