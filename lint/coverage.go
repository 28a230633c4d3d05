package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// Gaps returns what could not be seen of the Application, failures to render included.
func (a *Application) Gaps() []Gap {
	gaps := []Gap{}
	for _, gap := range a.app.Gaps {
		gaps = append(gaps, Gap{Kind: string(gap.Kind), Reason: gap.Reason, Remedy: gap.Remedy})
	}
	for _, fault := range a.app.Faults {
		remedy, _, _ := strings.Cut(cmp.Or(fault.Remedy, "correct the source"), "\n")
		gaps = appendMissing(gaps, Gap{Kind: string(output.ErrorGap), Reason: fault.Message, Remedy: remedy})
	}
	return gaps
}

// Coverage accounts for every Application, and for the sets and roots that may stand for more.
func (r *Repository) Coverage() []Checked {
	listed := slices.DeleteFunc(slices.Concat(r.applications, r.sets), func(a *Application) bool {
		return a.IsUnreached() || a.IsSet && a.Coverage() == FullCoverage
	})
	checked := make([]Checked, len(listed))
	parallel.Indexed(len(listed), func(i int) {
		a := listed[i]
		checked[i] = Checked{Name: a.Name, Kind: a.Manifest.Kind, Coverage: a.Coverage(), Gaps: a.Gaps()}
		checked[i].Location = startOf(r.locator.Start(a.Manifest.object))
	})
	for _, unread := range r.fleet.Unread {
		gap := Gap{Kind: string(unread.Gap.Kind), Reason: unread.Gap.Reason, Remedy: unread.Gap.Remedy}
		if last := len(checked) - 1; last >= 0 && checked[last].Name == unread.Path {
			checked[last].Gaps = appendMissing(checked[last].Gaps, gap)
			continue
		}
		location := startOf(r.locator.Place(output.Place{Path: unread.Path, Line: 1}))
		checked = append(checked, Checked{Name: unread.Path, Kind: manifest.Application.Kind, Location: location, Coverage: NoCoverage, Gaps: []Gap{gap}})
	}
	slices.SortStableFunc(checked, func(a, b Checked) int { return strings.Compare(a.Name, b.Name) })
	return checked
}
