// Package sift turns what rules report into findings. It finds their lines, leaves out what is suppressed, in the
// baseline or in the base revision, and groups the rest by cause.
package sift

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/coverage"
	"github.com/synclint/synclint/lint/internal/denial"
)

// Run is what some rules reported on one tree.
type Run struct {
	*Tree
	Rules    []Rule
	Reported []*Occurrence
	// Baseline may be nil.
	Baseline *Baseline
}

// Result is a Run, sifted.
type Result struct {
	Run
	// Findings is sorted by location.
	Findings []Finding
	// Unwanted holds what is reported and not suppressed, be it in the baseline or the base revision.
	Unwanted    []*Occurrence
	Hidden      Hidden
	Coverage    []coverage.Entry
	Assumptions []string
	// Unknowns holds the policies that could not be evaluated. Assumptions tells of each.
	Unknowns []denial.Unknown
}

// Hidden counts the findings that are left out of a Result.
type Hidden struct{ Suppressed, Baselined, Existing int }

// Sift returns what is neither suppressed, nor in the baseline, nor in the base revision. base may be nil.
func (r Run) Sift(base *Base) *Result {
	shown, suppressed, baselined := r.leaveOut()
	shown, existing := base.split(r.Fleet, shown)
	result := &Result{
		Run:         r,
		Findings:    r.group(shown),
		Unwanted:    slices.Concat(shown, baselined, existing),
		Hidden:      Hidden{len(partition(suppressed)), len(partition(baselined)), len(partition(existing))},
		Coverage:    coverage.Account(r.Fleet, r.Locator),
		Assumptions: slices.Concat(r.Fleet.Assumptions, base.caveats(r.Fleet, shown)),
	}
	result.redact()
	return result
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
	sight := newSight(r.Tree, r.Rules)
	suppressions := newSuppressions(sight)
	unsuppressed := func(occurrences []*Occurrence) []*Occurrence {
		kept, hidden := split(occurrences, suppressions.hides)
		suppressed = append(suppressed, hidden...)
		return kept
	}
	shown = unsuppressed(r.Reported)
	staleSuppressions := unsuppressed(suppressions.stale())
	shown, baselined = r.Baseline.split(append(shown, staleSuppressions...))
	staleEntries := unsuppressed(r.Baseline.stale(sight, slices.Concat(r.Reported, staleSuppressions)))
	return append(shown, staleEntries...), suppressed, baselined
}
