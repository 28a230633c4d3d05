package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
)

// gapPhrases ends a count of gaps, by their kind.
var gapPhrases = map[string]struct{ one, many string }{
	"chart":      {"chart is not cached", "charts are not cached"},
	"repository": {"source is not at hand", "sources are not at hand"},
	"plugin":     {"plugin was not run", "plugins were not run"},
	"generator":  {"generator lacks its input", "generators lack their input"},
	"variable":   {"value is not known", "values are not known"},
	"limit":      {"input is over a limit", "inputs are over a limit"},
	"error":      {"source does not render", "sources do not render"},
}

// CoverageSummary returns a line such as "57 Applications: 41 checked, 4 in part, 12 not (9 charts are not cached)". It
// goes on to say how the run was narrowed, if it was.
func (r *Result) CoverageSummary() string {
	if r.Narrowed != nil {
		return r.coverageCounts() + "; " + r.Narrowed.Summary()
	}
	return r.coverageCounts()
}

// IsComplete reports whether Applications were found, and each selected one was checked in full.
func (r *Result) IsComplete() bool {
	hasGap := func(application Checked) bool { return application.Coverage != FullCoverage }
	return r.foundApplications() && !slices.ContainsFunc(r.Applications, hasGap)
}

// foundApplications is also true if a filter selects only what the change deletes.
func (r *Result) foundApplications() bool {
	return len(r.Applications) > 0 || r.Narrowed != nil && r.Narrowed.LeftOut > 0
}

func (r *Result) coverageCounts() string {
	if !r.foundApplications() {
		return "No Applications found: nothing was checked"
	}
	degrees := map[Coverage]int{}
	for _, application := range r.Applications {
		degrees[application.Coverage]++
	}
	summary := fmt.Sprintf("%s: %d checked", phrase.Count(len(r.Applications), "Application"), degrees[FullCoverage])
	if degrees[PartialCoverage] > 0 {
		summary += fmt.Sprintf(", %d in part", degrees[PartialCoverage])
	}
	if degrees[NoCoverage] > 0 {
		summary += fmt.Sprintf(", %d not", degrees[NoCoverage])
	}
	if counts := r.gapCounts(); len(counts) > 0 {
		summary += " (" + strings.Join(counts, ", ") + ")"
	}
	return summary
}

// gapCounts counts the distinct gaps of each kind, the commonest first.
func (r *Result) gapCounts() []string {
	counts := map[string]int{}
	seen := map[Gap]bool{}
	for _, application := range r.Applications {
		for _, gap := range application.Gaps {
			key := Gap{Kind: gap.Kind, Reason: gap.Reason}
			// Only its remedy says which generator, or which root's value, a gap is about.
			if gap.Kind == "generator" || gap.Kind == "variable" {
				key.Remedy = gap.Remedy
			}
			if !seen[key] {
				seen[key] = true
				counts[gap.Kind]++
			}
		}
	}
	kinds := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), strings.Compare(a, b))
	})
	return convert(kinds, func(kind string) string {
		if counts[kind] == 1 {
			return "1 " + gapPhrases[kind].one
		}
		return fmt.Sprintf("%d %s", counts[kind], gapPhrases[kind].many)
	})
}
