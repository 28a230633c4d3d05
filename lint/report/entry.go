package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/gather"
	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

// entry is what a person reads as one thing: a cause, or the several causes that one changed line brings.
type entry []cause

// cause is the findings of one rule, severity and topic. The first speaks for the rest.
type cause []*lint.Finding

// fold returns the entries for some findings, the gravest first. With Options.All each finding has its own.
func fold(findings []lint.Finding, options Options) []entry {
	sorted := make([]*lint.Finding, len(findings))
	for i := range findings {
		sorted[i] = &findings[i]
	}
	slices.SortStableFunc(sorted, byGravity)
	var entries []entry
	if options.All {
		for _, f := range sorted {
			entries = append(entries, entry{{f}})
		}
		return entries
	}
	entries = changeEntries(sorted)
	isTaken := map[*lint.Finding]bool{}
	for _, e := range entries {
		for _, f := range e.findings() {
			isTaken[f] = true
		}
	}
	for _, c := range causesOf(slices.DeleteFunc(sorted, func(f *lint.Finding) bool { return isTaken[f] })) {
		entries = append(entries, entry{c})
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return byGravity(a.first(), b.first()) })
	return entries
}

// byGravity orders by severity, and then puts lost data first, and what Argo CD will show before mere advice.
func byGravity(a, b *lint.Finding) int {
	return cmp.Or(compareSeverity(a.Severity, b.Severity), cmp.Compare(effectRank(a), effectRank(b)))
}

func effectRank(f *lint.Finding) int {
	switch {
	case f.Effect == lint.DataLoss:
		return 0
	case f.Effect == lint.NoEffect, f.Gist.FirstInstall:
		return 2
	}
	return 1
}

func causesOf(findings []*lint.Finding) []cause {
	type key struct {
		rule, topic string
		severity    lint.Severity
		alone       *lint.Finding
	}
	keyOf := func(f *lint.Finding) key {
		if f.Gist.Topic == "" {
			return key{alone: f}
		}
		return key{rule: f.Rule, topic: f.Gist.Topic, severity: f.Severity}
	}
	var causes []cause
	for _, group := range gather.By(findings, keyOf) {
		causes = append(causes, group)
	}
	return causes
}

// changeEntries returns an entry for each changed line that brings several causes. A loss of data keeps its own.
func changeEntries(findings []*lint.Finding) []entry {
	lineOf := func(f *lint.Finding) lint.Location {
		at := cmp.Or(f.Gist.Change, f.Location)
		return lint.Location{Path: at.Path, Line: at.Line}
	}
	others := slices.DeleteFunc(slices.Clone(findings), func(f *lint.Finding) bool { return f.Effect == lint.DataLoss })
	var entries []entry
	for _, onLine := range gather.By(others, lineOf) {
		if e := entry(causesOf(onLine)); len(e) > 1 && e.traced() != nil {
			entries = append(entries, e)
		}
	}
	return entries
}

func (e entry) first() *lint.Finding { return e[0][0] }

func (e entry) findings() []*lint.Finding { return slices.Concat(e...) }

// traced returns the first finding that goes back to a change on another line, or nil.
func (e entry) traced() *lint.Finding {
	for _, f := range e.findings() {
		if f.Gist.Change.Path != "" {
			return f
		}
	}
	return nil
}

// changeHeadline is the headline of an entry with several causes.
func (e entry) changeHeadline() string {
	var totals summary
	for _, f := range e.findings() {
		totals.count(f)
	}
	return "one changed line brings " + phrase.And(totals.severities())
}

// applications returns those of the findings that the first one's headline is true of.
func (c cause) applications() []string {
	var names []string
	for _, f := range c {
		if f.Gist.Headline == c[0].Gist.Headline {
			names = append(names, f.Applications...)
		}
	}
	return phrase.Distinct(names)
}

// headlineNames is the most Applications that a headline names.
const headlineNames = 3

// headline returns printable text that names as many Applications as fit in room cells, and says how many that are.
func (c cause) headline(room int) (text string, named int) {
	template := cmp.Or(c[0].Gist.Headline, c[0].Message)
	if len(c) > 1 {
		template += " (" + phrase.Count(len(c), "place") + ")"
	}
	if !strings.Contains(c[0].Gist.Headline, phrase.AppsMark) {
		return Printable(template), 0
	}
	naming := func(names string) string { return Printable(strings.ReplaceAll(template, phrase.AppsMark, names)) }
	applications := c.applications()
	if len(applications) == 0 {
		return naming("the Applications"), 0
	}
	for n := min(len(applications), headlineNames); n > 0; n-- {
		text = naming(phrase.First(applications, n))
		if n == len(applications) {
			text = naming(phrase.And(applications))
		}
		if cells(text) <= room || len(applications) == 1 {
			return text, n
		}
	}
	return naming(phrase.Count(len(applications), "Application")), 0
}

// difference returns printable text that tells a finding from the first: its line, or else its object.
func (c cause) difference(f *lint.Finding) string {
	const maxBytes = 60
	line := strings.TrimSpace(f.Snippet)
	switch {
	case line != strings.TrimSpace(c[0].Snippet):
		return shorten(Printable(line), maxBytes)
	case f.Resource.Kind != "" && f.Resource != c[0].Resource:
		return Printable(f.Resource.String())
	}
	return nameList(f.Applications, 1)
}

// fixTitle says whether the first finding's remedy is that of all.
func (c cause) fixTitle() string {
	return fixTitle(slices.ContainsFunc(c, func(f *lint.Finding) bool { return f.Remedy != c[0].Remedy }))
}

// related returns the first finding's related places, without the changed line, which is shown on its own.
func (c cause) related() []lint.Related {
	isChange := func(r lint.Related) bool { return r.Path != "" && r.Location == c[0].Gist.Change }
	return slices.DeleteFunc(slices.Clone(c[0].Related), isChange)
}

// The fixed words of an entry.
const (
	changeLabel   = "changed here"
	seeAll        = "synclint --all shows each in full"
	runningAdvice = "for running clusters, clustersRunning: true in .synclint.yaml makes this a note"
)
