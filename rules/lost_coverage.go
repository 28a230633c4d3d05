package rules

import (
	"slices"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

var lostCoverage = &lint.Rule{
	ID:       "lost-coverage",
	Summary:  "A change after which synclint can check less of an Application than before.",
	Severity: lint.Warning,
	Effect:   lint.NoEffect,
	Doc:      page("lost-coverage"),
	Run: func(pass *lint.Pass) error {
		if pass.Base() == nil {
			return nil
		}
		// A failure to render has a finding of its own.
		broken, hasBrokenRoot := map[*lint.Application]bool{}, false
		for _, failure := range pass.Failures() {
			hasBrokenRoot = hasBrokenRoot || len(failure.Applications) == 0
			for _, application := range failure.Applications {
				broken[application] = true
			}
		}
		for _, application := range everyApplication(pass.Repository) {
			if before := application.AtBase(); before != nil && !broken[application] {
				reportLoss(pass, before, application)
			}
		}
		if !hasBrokenRoot {
			reportLostRoots(pass)
		}
		return nil
	},
}

func everyApplication(repository *lint.Repository) []*lint.Application {
	return slices.Concat(repository.Applications(), repository.ApplicationSets())
}

func reportLoss(pass *lint.Pass, before, after *lint.Application) {
	report := lint.Report{
		Object: after.Manifest, Applications: []*lint.Application{after}, Label: "no longer checked in full",
		At: lint.Place{Field: after.ChangedField()},
	}
	if gap, isLoss := newGap(before, after); isLoss {
		report.Symptom = "{apps} can no longer be checked in full"
		report.Message = gap.Reason
		report.Cause, report.Remedy = gap.Kind, gap.Remedy
		pass.Report(report)
	} else if after.IsStandIn() && !before.IsStandIn() {
		report.Headline = "{apps} can no longer be checked in full"
		report.Message = "{apps} is now checked only with made-up input, so nothing about it can be an error"
		report.Cause, report.Remedy = "stand-in", "run synclint init, which shows what the configuration lacks"
		pass.Report(report)
	}
}

// newGap returns a gap that leaves more unseen than before. Bumping a chart that was not at hand either brings a new
// gap, but loses nothing.
func newGap(before, after *lint.Application) (lint.Gap, bool) {
	old, gaps := before.Gaps(), after.Gaps()
	wentDark := before.Coverage() == lint.PartialCoverage && after.Coverage() == lint.NoCoverage
	if before.Coverage() == lint.NoCoverage || len(gaps) <= len(old) && !wentDark {
		return lint.Gap{}, false
	}
	i := slices.IndexFunc(gaps, func(gap lint.Gap) bool { return !slices.Contains(old, gap) })
	if i < 0 {
		return lint.Gap{}, false
	}
	return gaps[i], true
}

// reportLostRoots reports a file or chart that gave Applications at the base, and cannot be read any more.
func reportLostRoots(pass *lint.Pass) {
	remains := map[*lint.Application]bool{}
	for _, application := range everyApplication(pass.Repository) {
		remains[application.AtBase()] = true
	}
	lostByRoot := map[string][]string{}
	for _, before := range everyApplication(pass.Base()) {
		if !remains[before] {
			lostByRoot[before.RootFile()] = append(lostByRoot[before.RootFile()], before.Name)
		}
	}
	for _, checked := range pass.Coverage() {
		names := phrase.Distinct(lostByRoot[checked.Name])
		if len(names) == 0 || len(checked.Gaps) == 0 {
			continue
		}
		gap := checked.Gaps[0]
		pass.Report(lint.Report{
			At: lint.Place{Path: checked.Location.Path, Line: checked.Location.Line}, Cause: gap.Kind, Remedy: gap.Remedy,
			Symptom: phrase.Few(names, 3) + " can no longer be checked", Message: gap.Reason, Topic: checked.Name,
		})
	}
}
