package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

// namesShown is how many Applications a report names before it counts the rest.
const namesShown = 5

// nameList returns printable text such as "a, b and 7 more".
func nameList(names []string, limit int) string { return Printable(phrase.First(names, limit)) }

// firstFew returns up to limit items, and counts the rest. One item takes no more room than its count, and is kept.
func firstFew[T any](items []T, limit int) (shown []T, rest int) {
	if len(items)-1 <= limit {
		return items, 0
	}
	return items[:limit], len(items) - limit
}

// position returns printable path:line:column, without the parts that are not known.
func position(at lint.Location) string {
	switch {
	case at.Line < 1:
		return Printable(at.Path)
	case at.Column < 1:
		return Printable(fmt.Sprintf("%s:%d", at.Path, at.Line))
	}
	return Printable(fmt.Sprintf("%s:%d:%d", at.Path, at.Line, at.Column))
}

// relatedLine returns a related place and what it is, printable.
func relatedLine(related lint.Related) string {
	if related.Message == "" {
		return position(related.Location)
	}
	return position(related.Location) + ": " + Printable(related.Message)
}

// remedy returns the finding's printable advice, with the command that follows it if there is one, and its lines of YAML.
func remedy(f *lint.Finding) (advice string, yaml []string) {
	lines := printableLines(f.Remedy)
	advice, yaml = lines[0], lines[1:]
	var command string
	switch f.Fix {
	case lint.SafeFix:
		command = "synclint --fix"
	case lint.UnsafeFix:
		command = "synclint --fix=unsafe"
	default:
		return advice, yaml
	}
	// A colon that introduces the YAML stays at the end.
	advice, colon := strings.CutSuffix(advice, ":")
	if advice == "" {
		advice = "run " + command
	} else {
		advice += " (" + command + " does it)"
	}
	if colon {
		advice += ":"
	}
	return advice, yaml
}

// fixTitle introduces a remedy that is shown for several things.
func fixTitle(remediesDiffer bool) string {
	if remediesDiffer {
		return "fix for the first"
	}
	return "fix"
}

// details returns the printable lines that follow a finding's message in the formats that have only plain text.
func details(f *lint.Finding) []string {
	var lines []string
	if f.Label != "" {
		lines = append(lines, "Here: "+Printable(f.Label))
	}
	if len(f.Applications) > 1 {
		lines = append(lines, "Applications: "+nameList(f.Applications, namesShown))
	}
	if advice, yaml := remedy(f); advice != "" || len(yaml) > 0 {
		lines = append(append(lines, "Fix: "+advice), yaml...)
	}
	return lines
}

// bySeverity returns the findings with the most severe first, and otherwise in their order.
func bySeverity(findings []lint.Finding) []lint.Finding {
	sorted := slices.Clone(findings)
	slices.SortStableFunc(sorted, func(a, b lint.Finding) int { return compareSeverity(a.Severity, b.Severity) })
	return sorted
}

// compareSeverity puts the more severe first.
func compareSeverity(a, b lint.Severity) int {
	switch {
	case !b.AtLeast(a):
		return -1
	case !a.AtLeast(b):
		return 1
	}
	return 0
}
