package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/gather"
	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

// summary is the totals of a Result.
type summary struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Notes    int `json:"notes"`
	// Coverage is Result.CoverageSummary.
	Coverage string `json:"coverage"`
}

func summarize(result *lint.Result) summary {
	s := summary{Coverage: result.CoverageSummary()}
	for i := range result.Findings {
		s.count(&result.Findings[i])
	}
	return s
}

func (s *summary) count(f *lint.Finding) {
	switch f.Severity {
	case lint.Error:
		s.Errors++
	case lint.Warning:
		s.Warnings++
	case lint.Note:
		s.Notes++
	}
}

// severities returns such as "2 errors" and "1 note".
func (s *summary) severities() (counts []string) {
	add := func(n int, noun string) {
		if n > 0 {
			counts = append(counts, phrase.Count(n, noun))
		}
	}
	add(s.Errors, "error")
	add(s.Warnings, "warning")
	add(s.Notes, "note")
	return counts
}

// ruleCount is how many findings a rule has of one severity.
type ruleCount struct {
	rule     string
	severity lint.Severity
	findings int
}

// countByRule returns the most severe first, and then the commonest.
func countByRule(findings []lint.Finding) []ruleCount {
	var counts []ruleCount
	keyOf := func(f lint.Finding) ruleCount { return ruleCount{rule: f.Rule, severity: f.Severity} }
	for _, group := range gather.By(findings, keyOf) {
		counts = append(counts, ruleCount{group[0].Rule, group[0].Severity, len(group)})
	}
	slices.SortFunc(counts, func(a, b ruleCount) int {
		return cmp.Or(compareSeverity(a.severity, b.severity), b.findings-a.findings, strings.Compare(a.rule, b.rule))
	})
	return counts
}

// verdict counts the findings, shown and hidden, in one line.
func verdict(result *lint.Result, notesShown bool) string {
	s := summarize(result)
	var hidden []string
	hide := func(n int, text string) {
		if n > 0 {
			hidden = append(hidden, text)
		}
	}
	if !notesShown {
		hide(s.Notes, phrase.Count(s.Notes, "note")+" (see --notes)")
		s.Notes = 0
	}
	hide(result.Hidden.Suppressed, fmt.Sprintf("%d suppressed", result.Hidden.Suppressed))
	hide(result.Hidden.Baselined, fmt.Sprintf("%d in the baseline", result.Hidden.Baselined))
	hide(result.Hidden.Existing, fmt.Sprintf("%d already in the base revision", result.Hidden.Existing))

	line := strings.Join(s.severities(), ", ")
	if line == "" {
		line = allClear(result)
	}
	if len(hidden) > 0 {
		line += "; hidden: " + strings.Join(hidden, ", ")
	}
	if unknown := unknownVerdicts(result); unknown > 0 {
		line += "; " + phrase.Count(unknown, "policy verdict") + " unknown"
	}
	return line
}

func unknownVerdicts(result *lint.Result) (count int) {
	for _, policy := range result.Unevaluated {
		count += policy.Objects
	}
	return count
}

// allClear says that there is nothing to show, and claims no more than was checked.
func allClear(result *lint.Result) string {
	if nothingChecked(result) {
		return "Nothing could be checked"
	}
	line := "No problems found"
	if result.Hidden.Baselined+result.Hidden.Existing > 0 {
		line = "No new problems found"
	}
	if slices.ContainsFunc(result.Applications, func(a lint.Checked) bool { return a.Coverage != lint.FullCoverage }) {
		line += " in what could be checked"
	}
	return line
}

func nothingChecked(result *lint.Result) bool {
	wasChecked := func(a lint.Checked) bool { return a.Coverage != lint.NoCoverage }
	return !result.IsComplete() && !slices.ContainsFunc(result.Applications, wasChecked)
}
