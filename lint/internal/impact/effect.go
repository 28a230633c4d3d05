package impact

import (
	"github.com/synclint/synclint/lint/internal/verdict"
)

// Effect returns what an object that waits for a prune does to its Application. One that is synced by hand is
// OutOfSync after any change, so there it has none.
func (c *Change) Effect() verdict.Effect {
	switch {
	case c.Action != Keep || c.Reason == SyncedByHand:
		return verdict.NoEffect
	case c.Reason == AwaitsConfirmation:
		return verdict.SyncHangs
	case countsAsOutOfSync(c.Before):
		return verdict.OutOfSync
	}
	return verdict.NoEffect
}

// EffectOn returns what comes of a need that the change leaves. What is still on the cluster has none for now.
func (c *Change) EffectOn(need Need) verdict.Effect {
	switch {
	case c.Action == Keep || c.Action == Orphan:
		return verdict.NoEffect
	case need.Kind == NeedsProject:
		return verdict.AppError
	case need.Kind == FinalizerNeedsProject:
		return verdict.SyncHangs
	case need.Kind == NeedsObject:
		return verdict.Unhealthy
	}
	return verdict.SyncFails
}
