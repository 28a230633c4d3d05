package sift

import (
	"slices"
	"sync"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/fleet"
)

// Base is the repository at the merge base. A nil Base has no findings.
type Base struct {
	// fleet is nil if failure says why it could not be rendered.
	fleet   *fleet.Fleet
	failure error
	// findings lints it, which a change without findings does not need.
	findings func() []*Occurrence
}

// NewBase returns a base that check lints, if need be.
func NewBase(f *fleet.Fleet, check func() (Run, error)) *Base {
	b := &Base{fleet: f}
	b.findings = sync.OnceValue(func() []*Occurrence {
		var run Run
		run, b.failure = check()
		shown, _, _ := run.leaveOut()
		return shown
	})
	return b
}

// BrokenBase returns a base that could not be rendered.
func BrokenBase(failure error) *Base {
	return &Base{failure: failure, findings: func() []*Occurrence { return nil }}
}

// split sets aside the occurrences that the base has too. A change introduces one that it repeats or makes more severe.
func (b *Base) split(head *fleet.Fleet, occurrences []*Occurrence) (added, existing []*Occurrence) {
	if b == nil || len(occurrences) == 0 {
		return occurrences, nil
	}
	// Of several with one identity, the new one is that whose text the base lacks.
	keys := []func(*Occurrence) Identity{wording(2), wording(1), wording(0), (*Occurrence).Identity}
	if b.fleet != nil {
		renamed := renamesBetween(b.fleet, head)
		keys = append(keys, renamed.acrossMoves, renamed.acrossRenames)
	}
	added, old := occurrences, b.findings()
	for _, key := range keys {
		added, old = PairOff(added, old, key)
	}
	isAdded := map[*Occurrence]bool{}
	for _, o := range added {
		isAdded[o] = !o.isSpared
	}
	return split(occurrences, func(o *Occurrence) bool { return !isAdded[o] })
}

// caveats says where findings may look new only because the base could not be checked.
func (b *Base) caveats(head *fleet.Fleet, shown []*Occurrence) []string {
	if b == nil {
		return nil
	}
	if b.failure != nil {
		const caveat = "The base revision could not be checked in full, so old findings may count as new: "
		return []string{caveat + b.failure.Error()}
	}
	affected := affectedBy(shown, head)
	var names []string
	if len(shown) > 0 {
		names = unseenOnlyIn(b.fleet, head)
	}
	for _, app := range b.fleet.Apps {
		if !app.IsSet && affected[app.Name()] && len(app.Gaps) > 0 {
			names = append(names, app.Name())
		}
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	return []string{phrase.Few(slices.Compact(names), maxNamed) +
		" could not be checked in full at the base revision, so old findings may count as new; " +
		"synclint fetch --since downloads what the base needs"}
}

// unseenOnlyIn returns the places that may hold Applications which only the head is known to have.
func unseenOnlyIn(base, head *fleet.Fleet) []string {
	inHead := map[string]bool{}
	for _, unseen := range head.Unseen {
		inHead[unseen.Path] = true
	}
	var paths []string
	for _, unseen := range base.Unseen {
		if !inHead[unseen.Path] {
			paths = append(paths, unseen.Path)
		}
	}
	return paths
}

// affectedBy names the Applications with findings, and their parents: a gap in one hides its children from the base.
func affectedBy(shown []*Occurrence, head *fleet.Fleet) map[string]bool {
	affected := map[string]bool{}
	for _, o := range shown {
		affected[o.Application] = true
	}
	for _, app := range slices.Backward(head.Apps) {
		if app.IsSet || !affected[app.Name()] {
			continue
		}
		for _, parent := range app.Parents {
			affected[parent.Name()] = true
		}
	}
	return affected
}
