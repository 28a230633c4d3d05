package jmes

import (
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// maxProgram bounds the size of a regular expression, once its counted repeats are written out.
const maxProgram = 10_000

// expression is a regular expression. Matching takes at most its size times the length of the text.
type expression struct {
	*regexp.Regexp
	size int
}

// regexp compiles an expression, and pays for going through a text with it.
func (s *Searcher) regexp(pattern, text string) (*expression, error) {
	compiled, isCached := s.Cache.regexps.Get(pattern)
	if !isCached {
		var err error
		if compiled, err = compileRegexp(pattern); err != nil {
			return nil, err
		}
		s.Cache.regexps.Add(pattern, compiled)
	}
	// The price is the same with the cache and without, or a verdict would depend on what ran before.
	if !s.Budget.Spend(compiled.size) || !s.Budget.SpendText(compiled.size*len(text)) {
		return nil, value.ErrSpent
	}
	return compiled, nil
}

func compileRegexp(pattern string) (*expression, error) {
	if len(pattern) > maxProgram {
		return nil, value.ErrSpent
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	size := sizeOf(tree)
	if size > maxProgram {
		return nil, value.ErrSpent
	}
	compiled, err := regexp.Compile(pattern)
	return &expression{compiled, size}, err
}

func sizeOf(tree *syntax.Regexp) int {
	size := 1 + len(tree.Rune)/2
	for _, sub := range tree.Sub {
		size += sizeOf(sub)
	}
	if tree.Op == syntax.OpRepeat {
		size *= max(1, tree.Min, tree.Max)
	}
	return min(size, maxProgram+1)
}

func regexMatch(s *Searcher, a arguments) (any, error) {
	compiled, err := s.regexp(a.text(0), a.text(1))
	return err == nil && compiled.MatchString(a.text(1)), err
}

func regexReplace(literal bool) func(*Searcher, arguments) (any, error) {
	return func(s *Searcher, a arguments) (any, error) {
		text, replacement := a.text(1), a.text(2)
		compiled, err := s.regexp(a.text(0), text)
		if err != nil {
			return nil, err
		}
		// There may be a match at every byte, and the search for each may read the rest of the text.
		matches := len(text) + 1
		written := matches*len(replacement) + strings.Count(replacement, "$")*len(text)
		if !s.Budget.SpendText(written) || !s.Budget.SpendText(matches*len(text)/2) {
			return nil, value.ErrSpent
		}
		if literal {
			return compiled.ReplaceAllLiteralString(text, replacement), nil
		}
		return compiled.ReplaceAllString(text, replacement), nil
	}
}
