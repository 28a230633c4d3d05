package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

// annotationBytes is the most of a message that the runner keeps.
const annotationBytes = 4096

// annotationRelated is how many related places an annotation lists.
const annotationRelated = 5

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// writeGitHub writes workflow commands. GitHub shows ten annotations of each level for a step and leaves the rest in
// the log, so the order matters.
func writeGitHub(out *bytes.Buffer, result *lint.Result, _ Options) error {
	findings := slices.Clone(result.Findings)
	// By level, and within a level what users will see in Argo CD before mere advice.
	slices.SortStableFunc(findings, func(a, b lint.Finding) int { return annotationRank(&a) - annotationRank(&b) })

	// First of its level, so that findings never crowd it out.
	annotateCoverage(out, result)
	for i := range findings {
		annotateFinding(out, &findings[i])
	}
	fmt.Fprintf(out, "%s\n%s\n", verdict(result, true), result.CoverageSummary())
	return nil
}

func annotationRank(f *lint.Finding) int {
	rank := 2 * slices.Index([]string{"error", "warning", "notice"}, annotationLevel(f.Severity))
	if f.Effect == lint.NoEffect {
		rank++
	}
	return rank
}

func annotationLevel(severity lint.Severity) string {
	switch severity {
	case lint.Error:
		return "error"
	case lint.Note:
		return "notice"
	}
	return "warning"
}

func annotateFinding(out *bytes.Buffer, f *lint.Finding) {
	var properties []string
	if at := f.Location; at.Path != "" {
		// The log shows an annotation's message without its place.
		fmt.Fprintf(out, "At %s\n", position(at))
		properties = append(properties, "file="+commandProperty.Replace(Printable(at.Path)))
		if at.Line > 0 {
			properties = append(properties, fmt.Sprintf("line=%d,endLine=%d", at.Line, at.Line))
		}
		if at.Line > 0 && at.Column > 0 {
			properties = append(properties, fmt.Sprintf("col=%d,endColumn=%d", at.Column, max(at.EndColumn, at.Column+1)))
		}
	}
	properties = append(properties, "title="+commandProperty.Replace(Printable(f.Rule)))
	lines := append([]string{Printable(f.Message)}, details(f)...)
	for _, related := range f.Related[:min(len(f.Related), annotationRelated)] {
		lines = append(lines, "See: "+relatedLine(related))
	}
	annotate(out, annotationLevel(f.Severity), properties, lines)
}

func annotateCoverage(out *bytes.Buffer, result *lint.Result) {
	lines := []string{result.CoverageSummary()}
	for _, group := range groupGaps(result) {
		lines = append(lines, group.gaps[0].lines()...)
		if rest := len(group.gaps) - 1; rest > 0 {
			lines = append(lines, "That closes "+phrase.Count(rest, "more gap")+" too.")
		}
	}
	title := []string{"title=synclint coverage"}
	if nothingChecked(result) {
		annotate(out, "warning", title, lines)
	} else if len(lines) > 1 {
		annotate(out, "notice", title, lines)
	}
}

func annotate(out *bytes.Buffer, level string, properties, lines []string) {
	message := shorten(strings.Join(lines, "\n"), annotationBytes)
	fmt.Fprintf(out, "::%s %s::%s\n", level, strings.Join(properties, ","), commandData.Replace(message))
}
