package report

import (
	"slices"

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

// describe returns the printable reason, and up to limit of the Applications.
func (g *sharedGap) describe(limit int) string {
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
