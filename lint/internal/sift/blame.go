package sift

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/locate"
)

// Blame is an edit that brings about problems elsewhere. lint.Blame says what its fields mean.
type Blame struct {
	At                               Place
	Headline, Message, Label, Remedy string
	Consequence                      string
}

const (
	// objectsMark stands in a Blame's message for the objects that have a problem.
	objectsMark = "{objects}"
	// maxObjectsNamed is how many of them the message names. Each is a related place.
	maxObjectsNamed = 8
)

// blamed makes one finding of the occurrences that blame one line, and returns those that blame none.
func (t *Tree) blamed(occurrences []*Occurrence) (findings []Finding, rest []*Occurrence) {
	type key struct {
		rule string
		at   locate.Location
	}
	groups := map[key][]*Occurrence{}
	for _, part := range partition(slices.DeleteFunc(slices.Clone(occurrences), (*Occurrence).isBlameless)) {
		for _, o := range part {
			k := key{o.Rule, t.Spot(o.Blame.At).Beginning()}
			groups[k] = append(groups[k], o)
		}
	}
	for _, group := range groups {
		findings = append(findings, t.blamedFinding(group))
	}
	rest, _ = split(occurrences, func(o *Occurrence) bool { return !o.isBlameless() })
	return findings, rest
}

func (o *Occurrence) isBlameless() bool { return o.Blame == nil }

// blamedFinding is as severe as the worst of its occurrences, which speaks for the rest.
func (t *Tree) blamedFinding(group []*Occurrence) Finding {
	slices.SortFunc(group, func(a, b *Occurrence) int {
		return cmp.Or(
			cmp.Compare(b.Severity.rank(), a.Severity.rank()),
			strings.Compare(a.Application, b.Application),
			strings.Compare(a.Resource.Label(), b.Resource.Label()),
			strings.Compare(a.Resource.Namespace, b.Resource.Namespace),
			strings.Compare(a.Message, b.Message),
		)
	})
	first := group[0]
	f := t.finding(group[:1])
	f.Occurrences = group
	f.Location, f.Snippet = t.Locator.Excerpt(t.Spot(first.Blame.At))
	f.Label = first.Blame.Label
	f.Remedy = first.Blame.Remedy
	f.Related = nil

	var objects []string
	for _, o := range group {
		objects = append(objects, o.Resource.Label())
		f.Applications = append(f.Applications, o.Application)
		if o.Environment != "" {
			f.Environments = append(f.Environments, o.Environment)
		}
		location, _ := t.Locator.Excerpt(o.shown)
		f.Related = append(f.Related, Related{location, o.Blame.Consequence})
	}
	f.Applications = slices.Compact(slices.Sorted(slices.Values(f.Applications)))
	f.Environments = slices.Compact(slices.Sorted(slices.Values(f.Environments)))
	f.Related = phrase.Distinct(f.Related)

	f.Message = strings.NewReplacer(
		objectsMark, phrase.Few(phrase.Distinct(objects), maxObjectsNamed),
		phrase.AppsMark, phrase.Few(f.Applications, maxNamed),
	).Replace(first.Blame.Message)
	f.Headline = first.Blame.Headline
	f.Detail = f.Message
	f.Topic = "" // It sums up all that its line brings.
	return f
}
