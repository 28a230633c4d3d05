// Package wildcard matches the patterns that Argo CD's glob library does not read: those of synclint's configuration
// and catalogue, and git's pathspecs.
package wildcard

import (
	"strings"

	"github.com/gobwas/glob"
	lru "github.com/hashicorp/golang-lru/v2"
)

// compiled holds the patterns that were used last. A malformed one is nil.
var compiled, _ = lru.New[string, *glob.Pattern](1024) // Only a size below 1 is an error.

// Match reports whether pattern matches all of text. A * crosses slashes, and a malformed pattern matches nothing.
func Match(pattern, text string) bool {
	if !strings.ContainsAny(pattern, `*?[{\`) {
		return pattern == text
	}
	matcher, ok := compiled.Get(pattern)
	if !ok {
		matcher, _ = glob.Compile(pattern) // A malformed pattern stays nil.
		compiled.Add(pattern, matcher)
	}
	return matcher != nil && matcher.Match(text)
}
