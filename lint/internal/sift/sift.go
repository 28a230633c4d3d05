// Package sift turns what rules report into findings. It finds their lines, leaves out what is suppressed, in the
// baseline or in the base revision, and groups the rest by cause.
package sift

import (
	"slices"
	"time"

	"github.com/synclint/synclint/lint/internal/coverage"
	"github.com/synclint/synclint/lint/internal/denial"
	"github.com/synclint/synclint/lint/internal/impact"
	"github.com/synclint/synclint/lint/internal/narrow"
)

// Run is what some rules reported on one tree.
type Run struct {
	*Tree
	Rules    []Rule
	Reported []*Occurrence
	// Baseline may be nil.
	Baseline *Baseline
	// Now says which ignore entries have expired.
	Now time.Time
	// Selection is nil unless the run is narrowed.
	Selection *narrow.Selection
	// Impact is that of the change since the base revision. It is nil without one.
	Impact func() *impact.Impact
}

// Result is a Run, sifted.
type Result struct {
	Run
	// Findings is sorted by location. It and Hidden have only what is selected.
	Findings []Finding
	// Unwanted holds what is reported and not suppressed, be it in the baseline, in the base revision or not selected.
	Unwanted    []*Occurrence
	Hidden      Hidden
	Coverage    []coverage.Entry
	Assumptions []string
	// IsBaseIncomplete is set if Assumptions has a caveat about the base revision.
	IsBaseIncomplete bool
	// Unknowns holds the policies that could not be evaluated. Assumptions tells of each.
	Unknowns []denial.Unknown
}

// Hidden counts the findings that are left out of a Result.
type Hidden struct{ Suppressed, Baselined, Existing int }

// Sift returns what is neither suppressed, nor in the baseline, nor in the base revision. base may be nil.
func (r Run) Sift(base *Base) *Result {
	shown, suppressed, baselined := r.leaveOut()
	shown, existing := base.split(r.Fleet, shown)
	unwanted := slices.Concat(shown, baselined, existing)
	shown, _ = r.selected(shown)
	caveats := base.caveats(r.Fleet, shown)
	result := &Result{
		Run:              r,
		Findings:         r.group(shown),
		Unwanted:         unwanted,
		Hidden:           Hidden{r.count(suppressed), r.count(baselined), r.count(existing)},
		Coverage:         coverage.Account(r.Fleet, r.Locator),
		Assumptions:      slices.Concat(r.Fleet.Assumptions, caveats),
		IsBaseIncomplete: len(caveats) > 0,
	}
	result.traceToChanges()
	result.redact()
	return result
}

// count returns how many findings the selected occurrences would make.
func (r Run) count(occurrences []*Occurrence) int {
	inside, _ := r.selected(occurrences)
	return len(partition(inside))
}

// Note adds the policies that could not be evaluated.
func (r *Result) Note(unknowns []denial.Unknown) {
	r.Unknowns = unknowns
	for _, unknown := range unknowns {
		r.Assumptions = append(r.Assumptions, unknown.String())
	}
}

// leaveOut sets aside what is suppressed or in the baseline, and adds the suppressions and entries that match nothing.
func (r Run) leaveOut() (shown, suppressed, baselined []*Occurrence) {
	sight := newSight(r)
	suppressions := newSuppressions(sight)
	unsuppressed := func(occurrences []*Occurrence) []*Occurrence {
		kept, hidden := split(occurrences, suppressions.hides)
		suppressed = append(suppressed, hidden...)
		return kept
	}
	shown = unsuppressed(r.Reported)
	staleSuppressions := unsuppressed(suppressions.stale())
	shown, baselined = r.Baseline.split(r.Config, append(shown, staleSuppressions...))
	staleEntries := unsuppressed(r.Baseline.stale(sight, slices.Concat(r.Reported, staleSuppressions)))
	return append(shown, staleEntries...), suppressed, baselined
}
