package source

import (
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// ignorePattern is a line of .gitignore. Trying each on each path is slow, so it first looks for its plain text.
type ignorePattern struct {
	gitignore.Pattern
	// plain is text that some segment of every matching path has.
	plain string
}

func parseIgnorePattern(line string, domain []string) gitignore.Pattern {
	pattern := ignorePattern{Pattern: gitignore.ParsePattern(line, domain)}
	beforeEscapes := line
	if i := strings.IndexAny(line, `[\`); i >= 0 {
		beforeEscapes = line[:i]
	}
	isSpecial := func(r rune) bool { return strings.ContainsRune("*?/! ", r) }
	for text := range strings.FieldsFuncSeq(beforeEscapes, isSpecial) {
		if len(text) > len(pattern.plain) {
			pattern.plain = text
		}
	}
	return pattern
}

func (p ignorePattern) Match(path []string, isDir bool) gitignore.MatchResult {
	if !slices.ContainsFunc(path, func(segment string) bool { return strings.Contains(segment, p.plain) }) {
		return gitignore.NoMatch
	}
	return p.Pattern.Match(path, isDir)
}
