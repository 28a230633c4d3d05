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

// section is one part of an impact, in printable text that every format lays out in its own way.
type section struct {
	title  string
	colour style
	blocks []block
}

// block is one change, with all that it reaches.
type block struct {
	// subjects has a line for each set of Applications in which it reaches the same objects.
	subjects []string
	notes    []string
	diff     []string
}

// shownChange is a change with its diff, which is both compared and printed.
type shownChange struct {
	*lint.Change
	diff []string
}

// sectionKind says which changes a section takes, of those that the earlier ones leave.
type sectionKind struct {
	title  string
	colour style
	takes  func(*lint.Change) bool
	// isWhole is set if nothing of it may be left out for brevity.
	isWhole bool
}

func hasFate(fate lint.Fate) func(*lint.Change) bool {
	return func(c *lint.Change) bool { return c.Action == fate }
}

var sectionKinds = []sectionKind{
	{title: "Destroys data", colour: red, takes: func(c *lint.Change) bool { return c.Destroys != "" }, isWhole: true},
	{title: "Deleted", colour: red, takes: hasFate(lint.Deleted)},
	{title: "Deleted and made again", colour: red, takes: hasFate(lint.Recreated)},
	{title: "Orphaned", colour: yellow, takes: hasFate(lint.Orphaned)},
	{title: "Waiting for a prune", colour: yellow, takes: hasFate(lint.Kept)},
	{title: "Updated", colour: cyan, takes: hasFate(lint.Updated)},
	{title: "Created", colour: green, takes: hasFate(lint.Created)},
}

// How much of a block is shown, unless everything is asked for.
const (
	impactSubjects  = 10
	impactObjects   = 6
	impactDiffLines = 40
)

type outliner struct{ isWhole bool }

// outline returns the sections that have something to say, the gravest first.
func outline(impact *lint.Impact, isWhole bool) []section {
	taken := make([][]shownChange, len(sectionKinds))
	for i := range impact.Changes {
		change := &impact.Changes[i]
		if at := slices.IndexFunc(sectionKinds, func(kind sectionKind) bool { return kind.takes(change) }); at >= 0 {
			taken[at] = append(taken[at], shownChange{change, fieldDiffs(change.Fields)})
		}
	}
	var sections []section
	for i, kind := range sectionKinds {
		next := section{title: kind.title, colour: kind.colour}
		// A cause comes before what follows from it.
		slices.SortStableFunc(taken[i], func(a, b shownChange) int { return cmp.Compare(len(a.Chain), len(b.Chain)) })
		for _, group := range gather.By(taken[i], sameChange) {
			next.blocks = append(next.blocks, outliner{isWhole || kind.isWhole}.block(group))
		}
		sections = append(sections, next)
	}
	o := outliner{isWhole}
	// What is unknown may hide a deletion, so it comes before the harmless.
	sections = slices.Insert(sections, len(sections)-2, o.unknowns(impact.Unknown))
	sections = append(sections, o.syncs(impact.Applications))
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.blocks) == 0 })
}

// sameChange is equal for the changes that are shown as one.
func sameChange(c shownChange) string {
	switch c.Action {
	case lint.Created:
		return c.Doubt
	case lint.Updated:
		return fmt.Sprint(c.Resource.Kind, c.Restarts, c.Doubt, c.diff)
	}
	return fmt.Sprint(c.Action, c.Location, len(c.Chain), c.Destroys, c.Accepted, c.Doubt)
}

func (o outliner) block(group []shownChange) block {
	first := group[0]
	b := block{subjects: o.subjects(group), diff: o.cut(first.diff, impactDiffLines, "more line")}
	note := func(applies bool, text string) {
		if applies {
			b.notes = append(b.notes, Printable(text))
		}
	}
	why := "why: "
	if len(group) > 1 {
		why = "why, for the first: "
	}
	note(first.Destroys != "", "destroys "+first.Destroys)
	note(first.Accepted, "accepted as intended")
	note(first.Restarts, "restarts its pods")
	note(first.Action == lint.Updated, "from "+position(first.Location))
	note(first.Action != lint.Updated && first.Action != lint.Created, why+first.Cause)
	note(first.Doubt != "", first.Doubt)
	return b
}

func (o outliner) subjects(group []shownChange) []string {
	type reach struct{ application, objects string }
	var reaches []reach
	for _, own := range gather.By(group, func(c shownChange) lint.Target { return c.Target }) {
		var labels []string
		for _, c := range own {
			labels = append(labels, c.Resource.String())
		}
		reaches = append(reaches, reach{targetName(own[0].Target), o.list(labels, impactObjects)})
	}
	var lines []string
	for _, alike := range gather.By(reaches, func(r reach) string { return r.objects }) {
		var names []string
		for _, r := range alike {
			names = append(names, r.application)
		}
		lines = append(lines, alike[0].objects+" in "+o.list(names, namesShown))
	}
	return o.cut(lines, impactSubjects, "more Application")
}

func targetName(target lint.Target) string {
	if target.Environment == "" {
		return target.Application
	}
	return target.Application + " (" + target.Environment + ")"
}

func (o outliner) list(names []string, limit int) string {
	if o.isWhole {
		limit = len(names)
	}
	return nameList(names, limit)
}

func (o outliner) cut(lines []string, limit int, noun string) []string {
	shown, rest := firstFew(lines, limit)
	if o.isWhole || rest == 0 {
		return lines
	}
	return append(slices.Clip(shown), "and "+phrase.Count(rest, noun))
}

func (o outliner) unknowns(unknowns []lint.Unknown) section {
	s := section{title: "Unknown", colour: yellow}
	for _, group := range gather.By(unknowns, func(u lint.Unknown) string { return u.Reason }) {
		var names []string
		for _, unknown := range group {
			names = append(names, targetName(unknown.Target))
		}
		b := block{subjects: []string{o.list(names, namesShown)}, notes: []string{Printable(group[0].Reason)}}
		if remedy := group[0].Remedy; remedy != "" {
			b.notes = append(b.notes, "fix: "+Printable(strings.Join(strings.Fields(remedy), " ")))
		}
		s.blocks = append(s.blocks, b)
	}
	return s
}

func (o outliner) syncs(syncs []lint.Sync) section {
	s := section{title: "Syncs", colour: bold}
	for _, group := range gather.By(syncs, func(sync lint.Sync) bool { return sync.Automatic }) {
		var names, hooks []string
		for _, sync := range group {
			names = append(names, targetName(sync.Target))
			for _, hook := range sync.Hooks {
				hooks = append(hooks, hook.String())
			}
		}
		how := "by hand: "
		if group[0].Automatic {
			how = "automatic: "
		}
		b := block{subjects: []string{how + o.list(phrase.Distinct(names), markdownNames)}}
		if len(hooks) > 0 {
			b.notes = []string{"hooks that run: " + o.list(phrase.Distinct(hooks), impactObjects)}
		}
		s.blocks = append(s.blocks, b)
	}
	return s
}

// totals sums an impact up in one line.
func totals(impact *lint.Impact) string {
	counts := map[lint.Fate]int{}
	losses := 0
	for _, change := range impact.Changes {
		counts[change.Action]++
		if change.Destroys != "" {
			losses++
		}
	}
	var parts []string
	add := func(count int, what string) {
		if count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", what))
		}
	}
	add(counts[lint.Deleted], "to delete")
	add(counts[lint.Recreated], "to recreate")
	add(losses, "with loss of data")
	add(counts[lint.Orphaned], "orphaned")
	add(counts[lint.Kept], "waiting for a prune")
	add(counts[lint.Updated], "to update")
	add(counts[lint.Created], "to create")
	line := cmp.Or(strings.Join(parts, ", "), "No changes")
	if count := len(impact.Unknown); count > 0 {
		line = cmp.Or(strings.Join(parts, ", "), "No known changes") + "; " + phrase.Count(count, "Application") + " unknown"
	}
	if impact.Unchecked > 0 {
		line += fmt.Sprintf("; %d more not checked in full, which the merge seems to leave alone", impact.Unchecked)
	}
	if impact.Narrowed != nil {
		line += "; " + impact.Narrowed.Summary()
	}
	return line
}
