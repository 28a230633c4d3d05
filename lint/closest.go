package lint

import "github.com/synclint/synclint/lint/internal/suggest"

// Closest returns the candidate that DidYouMean would name, or "".
func Closest(word string, candidates []string) string { return suggest.Closest(word, candidates) }
