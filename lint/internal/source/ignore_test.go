package source

import (
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

func TestThePlainTextOfAPatternChangesNoMatch(t *testing.T) {
	lines := []string{"*.log", "!keep.log", "/build/", "**/out/*.o", "*.py[cod]", `\#notes`, "a?c", "*", "tmp ", "[Bb]in", "docs/**"}
	paths := []string{"x.log", "a/keep.log", "build/x", "a/out/b.o", "m.pyc", "#notes", "abc", "tmp", "Bin/x", "docs/a/b", "other"}
	for _, line := range lines {
		matched := false
		for _, name := range paths {
			segments := strings.Split(name, "/")
			want := gitignore.ParsePattern(line, nil).Match(segments, false)
			matched = matched || want != gitignore.NoMatch
			if got := parseIgnorePattern(line, nil).Match(segments, false); got != want {
				t.Errorf("%q on %s gives %v, want %v", line, name, got, want)
			}
		}
		if !matched {
			t.Errorf("%q matches no path, so it shows nothing", line)
		}
	}
}
