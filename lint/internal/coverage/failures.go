package coverage

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
)

// Failure is a reason why something does not render, and what could make it work after all.
type Failure struct {
	fleet.Fault
	Unless doubt.Doubt
}

// Failures returns every reason why something in a fleet does not render. change is nil without a base revision.
//
// What rendered in the base under the same guesses about its root is broken by the change, whether or not those
// guesses are right. Only a failure that other values might prevent stays in doubt.
func Failures(head *fleet.Fleet, change *fleet.Pairing) []Failure {
	var failures []Failure
	for _, fault := range head.AllFaults() {
		failure := Failure{fault, fault.Unless()}
		if failure.Unless.IsAboutRoot() && isBrokenByChange(fault, change) {
			failure.Unless = doubt.None
		}
		failures = append(failures, failure)
	}
	for _, fault := range head.Excused {
		if isBrokenByChange(fault, change) {
			failures = append(failures, Failure{Fault: fault.Anchored()})
		}
	}
	return failures
}

func isBrokenByChange(fault fleet.Fault, change *fleet.Pairing) bool {
	switch {
	case change == nil || fault.DependsOnValues():
		return false
	case len(fault.Apps) == 0:
		return slices.Contains(change.Base.SoundRoots, fault.Root)
	}
	// The text of a file is broken for whichever Application reads it, also for one that is new.
	before := change.Before(fault.Apps[0])
	return before != nil && !before.HasGaps() || before == nil && fault.Cause.Kind == cause.UnreadableFile
}
