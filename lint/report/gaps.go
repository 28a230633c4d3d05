package report

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/gather"
	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

// sharedGap is one gap with all the Applications that have it.
type sharedGap struct {
	// Gap is that of the first Application.
	lint.Gap
	applications []string
	// location is that of the first Application.
	location lint.Location
}

// gapGroup is the gaps that one remedy closes.
type gapGroup struct {
	remedy string
	gaps   []*sharedGap
	// remediesDiffer is set if remedy is only that of the first Application.
	remediesDiffer bool
}

// groupGaps returns the gaps of a Result, once each, with the remedy that closes the most first.
func groupGaps(result *lint.Result) []*gapGroup {
	var groups []*gapGroup
	byRemedy, seen := map[string]*gapGroup{}, map[lint.Gap]*sharedGap{}
	for _, application := range result.Applications {
		for _, gap := range application.Gaps {
			group := byRemedy[gap.Remedy]
			if group == nil {
				group = &gapGroup{remedy: gap.Remedy}
				byRemedy[gap.Remedy] = group
				groups = append(groups, group)
			}
			key := lint.Gap{Kind: gap.Kind, Reason: gap.Reason, Remedy: gap.Remedy}
			shared := seen[key]
			if shared == nil {
				shared = &sharedGap{Gap: gap, location: application.Location}
				seen[key] = shared
				group.gaps = append(group.gaps, shared)
			}
			if n := len(shared.applications); n == 0 || shared.applications[n-1] != application.Name {
				shared.applications = append(shared.applications, application.Name)
			}
		}
	}
	slices.SortStableFunc(groups, func(a, b *gapGroup) int { return len(b.gaps) - len(a.gaps) })
	return groups
}

// withoutReported drops the failures to render that an error or warning already explains.
func withoutReported(groups []*gapGroup) []*gapGroup {
	return slices.DeleteFunc(groups, func(group *gapGroup) bool {
		group.gaps = slices.DeleteFunc(group.gaps, func(gap *sharedGap) bool { return gap.Explained })
		return len(group.gaps) == 0
	})
}

// withReasonsMerged makes one group of those that have one and the same gap, with a remedy that names each one's own
// file or set. The groups that concern the most Applications come first.
func withReasonsMerged(groups []*gapGroup) []*gapGroup {
	type key struct {
		kind, reason string
		alone        *gapGroup
	}
	keyOf := func(group *gapGroup) key {
		if len(group.gaps) > 1 {
			return key{alone: group}
		}
		return key{kind: group.gaps[0].Kind, reason: group.gaps[0].Reason}
	}
	var merged []*gapGroup
	for _, alike := range gather.By(groups, keyOf) {
		if len(alike) == 1 {
			merged = append(merged, alike[0])
			continue
		}
		gap := *alike[0].gaps[0]
		gap.applications = applicationsOf(alike...)
		merged = append(merged, &gapGroup{remedy: alike[0].remedy, gaps: []*sharedGap{&gap}, remediesDiffer: true})
	}
	slices.SortStableFunc(merged, func(a, b *gapGroup) int { return len(applicationsOf(b)) - len(applicationsOf(a)) })
	return merged
}

func applicationsOf(groups ...*gapGroup) []string {
	var names []string
	for _, group := range groups {
		for _, gap := range group.gaps {
			names = append(names, gap.applications...)
		}
	}
	return phrase.Distinct(names)
}

// describe returns the printable reason, and up to limit of the Applications.
func (g *sharedGap) describe(limit int) string {
	// A file that could not be read stands in for its Applications, and is not named twice.
	isOnlyFile := len(g.applications) == 1 && g.applications[0] == g.location.Path
	if isOnlyFile && strings.HasPrefix(g.Reason, g.location.Path) {
		return Printable(g.Reason)
	}
	return Printable(g.Reason) + " (" + nameList(g.applications, limit) + ")"
}

// lines returns the gap and its remedy as printable text.
func (g *sharedGap) lines() []string {
	lines := []string{"Not checked: " + g.describe(namesShown)}
	if g.Remedy != "" {
		lines = append(lines, printableLines("Fix: "+g.Remedy)...)
	}
	return lines
}
