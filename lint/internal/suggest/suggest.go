// Package suggest finds what a misspelt word was meant to be.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the candidate nearest to word, or "" if none is near. Of equally near ones it returns the first.
func Closest(word string, candidates []string) string {
	best, least := "", max(2, len(word)/4)+1
	if len(word) <= 4 {
		least = 2
	}
	for _, candidate := range candidates {
		// The distance is at least this, and costly to work out for a word of any length.
		if max(len(word)-len(candidate), len(candidate)-len(word)) >= least {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate)); distance < least {
			best, least = candidate, distance
		}
	}
	return best
}

// Hint returns `; did you mean "x"?`, or "" if no candidate is near.
func Hint(word string, candidates []string) string {
	if closest := Closest(word, candidates); closest != "" {
		return `; did you mean "` + closest + `"?`
	}
	return ""
}
