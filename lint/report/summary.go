package report

import (
	"fmt"
	"slices"
	"strings"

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
	for _, f := range result.Findings {
		switch f.Severity {
		case lint.Error:
			s.Errors++
		case lint.Warning:
			s.Warnings++
		case lint.Note:
			s.Notes++
		}
	}
	return s
}

// verdict counts the findings, shown and hidden, in one line.
func verdict(result *lint.Result, notesShown bool) string {
	s := summarize(result)
	var shown, hidden []string
	add := func(list *[]string, n int, text string) {
		if n > 0 {
			*list = append(*list, text)
		}
	}
	add(&shown, s.Errors, phrase.Count(s.Errors, "error"))
	add(&shown, s.Warnings, phrase.Count(s.Warnings, "warning"))
	if notesShown {
		add(&shown, s.Notes, phrase.Count(s.Notes, "note"))
	} else {
		add(&hidden, s.Notes, phrase.Count(s.Notes, "note")+" (see --notes)")
	}
	add(&hidden, result.Hidden.Suppressed, fmt.Sprintf("%d suppressed", result.Hidden.Suppressed))
	add(&hidden, result.Hidden.Baselined, fmt.Sprintf("%d in the baseline", result.Hidden.Baselined))
	add(&hidden, result.Hidden.Existing, fmt.Sprintf("%d already in the base revision", result.Hidden.Existing))

	line := strings.Join(shown, ", ")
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
