package argocd

import (
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/synclint/synclint/lint/internal/argocd/glob"
	"github.com/synclint/synclint/lint/internal/manifest"
)

type globKey struct{ pattern, separators string }

// compiledGlobs holds the patterns that were used last.
var compiledGlobs, _ = lru.New[globKey, glob.Pattern](1024) // Only a size below 1 is an error.

// Glob matches as most of Argo CD does: * crosses slashes, and a malformed pattern matches nothing. It has Argo CD's
// oddities, so synclint's own patterns go through the wildcard package.
func Glob(pattern, text string) bool { return matchGlob(globKey{pattern, ""}, text) }

// pathGlob is Glob with * stopping at a slash.
func pathGlob(pattern, text string) bool { return matchGlob(globKey{pattern, "/"}, text) }

func matchGlob(key globKey, text string) bool {
	if !strings.ContainsAny(key.pattern, `*?[{\`) {
		return key.pattern == text
	}
	pattern, ok := compiledGlobs.Get(key)
	if !ok {
		pattern = glob.Compile(key.pattern, key.separators)
		compiledGlobs.Add(key, pattern)
	}
	return pattern.Match(text)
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
