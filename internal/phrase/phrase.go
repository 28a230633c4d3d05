// Package phrase writes lists and counts in English.
package phrase

import (
	"fmt"
	"strings"
)

// AppsMark stands in a rule's text for the names of the Applications.
const AppsMark = "{apps}"

// And returns "", "a", "a and b" or "a, b and c".
func And(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

// Few is And for at most limit items, of which the last may be a count: with a limit of 3, "a, b and c" or
// "a, b and 38 more".
func Few(words []string, limit int) string {
	if len(words) <= limit {
		return And(words)
	}
	return First(words, limit-1)
}

// First lists the first n words with commas, and counts any others: with n at 2, "a, b" or "a, b and 1 more".
func First(words []string, n int) string {
	if len(words) <= n {
		return strings.Join(words, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(words[:n], ", "), len(words)-n)
}

// Distinct returns the words, or other items, in their order and without repeats.
func Distinct[T comparable](words []T) []T {
	var distinct []T
	seen := map[T]bool{}
	for _, word := range words {
		if !seen[word] {
			seen[word] = true
			distinct = append(distinct, word)
		}
	}
	return distinct
}

// Count returns "1 file" or "2 files", for a noun whose plural ends in s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// SingleQuoted returns text as a YAML string in single quotes, which suits a jq expression.
func SingleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
