package rules

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
)

// The symptoms that several rules share.
const (
	failsToSync       = "{apps} will fail to sync"
	failsOnNewCluster = "{apps} cannot sync on a new cluster"
)

// few lists up to four distinct words, and counts the rest.
func few(words []string) string { return phrase.Few(phrase.Distinct(words), 4) }

// someOf returns "a", "a and b" or "a, b and 3 more", in order, of names that may repeat.
func someOf(names []string) string {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) <= 2 {
		return phrase.And(names)
	}
	return phrase.First(names, 2)
}

// annotationsYAML returns the lines of a remedy that set annotations.
func annotationsYAML(lines ...string) string {
	return "\nmetadata:\n  annotations:\n    " + strings.Join(lines, "\n    ")
}

// nestedYAML returns the lines of a remedy that set a dotted path.
func nestedYAML(path, value string) string {
	var text strings.Builder
	for depth, key := range strings.Split(path, ".") {
		text.WriteString("\n" + strings.Repeat("  ", depth) + key + ":")
	}
	return text.String() + " " + value
}
