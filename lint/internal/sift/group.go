package sift

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/locate"
	"github.com/synclint/synclint/lint/internal/parallel"
)

// Finding is the occurrences that have one cause. The first of them speaks for the rest.
type Finding struct {
	*Occurrence
	Occurrences []*Occurrence

	// These hide the first occurrence's: they are written for the whole group, and without secrets.
	Message, Label, Remedy string
	Fields                 []string
	Related                []Related
	// Detail is Message without the symptom, and Headline what stands above it. Both are empty without a headline.
	Headline, Detail string
	// Topic is a digest of the report's, which may quote anything.
	Topic string
	// FirstInstall is set only if clustersRunning would make a difference.
	FirstInstall bool

	Fingerprint  string
	Applications []string
	Environments []string
	Location     locate.Location
	Snippet      string
	// Change is the changed line that brings the finding, if that is not its own.
	Change        locate.Location
	ChangeSnippet string
}

// Related is another place that has a part in a finding.
type Related struct {
	locate.Location
	Message string
}

const (
	// An Application's objects that one line makes are named one by one up to this many, and summed up beyond.
	maxObjectsApart = 3
	// maxRelated bounds a finding's related places.
	maxRelated = 20
)

// partition puts together the occurrences that have one cause. The parts come in no fixed order.
func partition(occurrences []*Occurrence) [][]*Occurrence {
	// Rules may report in any order.
	slices.SortStableFunc(occurrences, func(a, b *Occurrence) int {
		return cmp.Or(
			strings.Compare(a.Application, b.Application),
			strings.Compare(a.Resource.Name, b.Resource.Name),
			strings.Compare(a.Resource.Namespace, b.Resource.Namespace),
			slices.Compare(a.Fields, b.Fields),
			strings.Compare(a.lead()+a.Message, b.lead()+b.Message),
		)
	})
	type key struct {
		rule, path          string
		line, column        int
		severity            Severity
		effect, kind, cause string
		shown               locate.Location
	}
	groups := map[key][]*Occurrence{}
	for _, o := range occurrences {
		k := key{o.Rule, o.spot.Path, o.spot.Line, o.spot.Column, o.Severity, o.Effect, o.Resource.Kind, o.Cause, o.shown.Beginning()}
		groups[k] = append(groups[k], o)
	}
	var parts [][]*Occurrence
	for _, group := range groups {
		parts = append(parts, byObject(group)...)
	}
	return parts
}

// byObject splits a group so that each part has one object of each Application, unless that makes many parts.
func byObject(group []*Occurrence) [][]*Occurrence {
	var parts [][]*Occurrence
	number := 0
	for i, o := range group {
		if i == 0 || o.Application != group[i-1].Application {
			number = 0
		} else if o.Resource.Name != group[i-1].Resource.Name {
			number++
		}
		if number == maxObjectsApart {
			return [][]*Occurrence{group}
		}
		if number == len(parts) {
			parts = append(parts, nil)
		}
		parts[number] = append(parts[number], o)
	}
	return parts
}

// group makes one finding of the occurrences that have one cause.
func (t *Tree) group(occurrences []*Occurrence) []Finding {
	findings, occurrences := t.blamed(occurrences)
	parts := partition(occurrences)
	own := make([]Finding, len(parts))
	parallel.Indexed(len(parts), func(i int) { own[i] = t.finding(parts[i]) })
	findings = append(findings, own...)
	slices.SortFunc(findings, compareFindings)
	seen := map[string]int{}
	for i, finding := range findings {
		seen[finding.Fingerprint]++
		if number := seen[finding.Fingerprint]; number > 1 {
			findings[i].Fingerprint += fmt.Sprintf("-%d", number)
		}
	}
	return findings
}

func compareFindings(a, b Finding) int {
	return cmp.Or(
		strings.Compare(a.Location.Path, b.Location.Path),
		cmp.Compare(a.Location.Line, b.Location.Line),
		cmp.Compare(a.Location.Column, b.Location.Column),
		cmp.Compare(b.Severity.rank(), a.Severity.rank()),
		strings.Compare(a.Rule, b.Rule),
		strings.Compare(a.Fingerprint, b.Fingerprint),
		strings.Compare(a.Message, b.Message),
		strings.Compare(a.Effect, b.Effect),
	)
}

func (t *Tree) finding(group []*Occurrence) Finding {
	first := group[0]
	f := Finding{Occurrence: first, Occurrences: group, Label: first.Label, Remedy: first.Remedy}
	f.Location, f.Snippet = t.Locator.Excerpt(first.shown)
	f.Topic = digest(first.Topic)
	f.Headline = cmp.Or(first.Symptom, first.Headline)
	f.FirstInstall = first.FirstInstall && first.Severity != Note && t.Config.Rules[first.Rule] == ""
	if first.value != nil {
		t.relate(&f, Place{Object: first.At.Object, Field: first.At.Field, Message: "the value is used here"})
	}
	for _, o := range group {
		if o.Application != "" {
			f.Applications = append(f.Applications, o.Application)
		}
		if o.Environment != "" {
			f.Environments = append(f.Environments, o.Environment)
		}
		if o.Resource.Name == first.Resource.Name {
			f.Fields = append(f.Fields, o.Fields...)
		}
		for _, place := range o.Related {
			t.relate(&f, place)
		}
	}
	f.Applications = slices.Compact(f.Applications)
	f.Environments = slices.Compact(slices.Sorted(slices.Values(f.Environments)))
	f.Fields = phrase.Distinct(f.Fields)
	f.write()
	f.Fingerprint = first.fingerprint()
	return f
}

func (t *Tree) relate(f *Finding, place Place) {
	if len(f.Related) == maxRelated {
		return
	}
	location, _ := t.Locator.Excerpt(t.Spot(place))
	related := Related{location, place.Message}
	if location != f.Location && location.Path != "" && !slices.Contains(f.Related, related) {
		f.Related = append(f.Related, related)
	}
}

// fingerprint is released: code scanning follows a finding by it from one commit to the next.
func (o *Occurrence) fingerprint() string {
	return digest(o.Rule, o.spot.Path, o.Resource.Group, o.Resource.Kind, o.Resource.Name, o.Cause)
}

func digest(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:8])
}

// Reports returns the reports that the finding's occurrences come from, each once.
func (f *Finding) Reports() []*Report {
	var reports []*Report
	seen := map[*Report]bool{}
	for _, o := range f.Occurrences {
		if !seen[o.Report] {
			seen[o.Report] = true
			reports = append(reports, o.Report)
		}
	}
	return reports
}
