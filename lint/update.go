package lint

import (
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/update"
)

// RefusedUpdate is a change that the cluster refuses to make to the object of the base revision, although it would
// create the new one.
type RefusedUpdate struct {
	Object *Object
	// Field points at what is refused, and Changed at the edits that bring that about.
	Field   string
	Changed []string
	// Reason is immutable, frozen (the object is marked immutable), shrunk, leftover (the apply does not remove the
	// field), webhook or invalid.
	Reason string
	// Detail is the server's or the webhook's explanation.
	Detail string
	// Effect is AppError if server-side diff meets the refusal, and otherwise SyncFails.
	Effect Effect
	// HoldsData is set if the catalogue says that deleting the object would lose data.
	HoldsData bool
	// Doubts is as in a Report.
	Doubts []string
}

var updateReasons = map[update.Kind]string{
	update.Immutable: "immutable",
	update.Frozen:    "frozen",
	update.Shrunk:    "shrunk",
	update.Leftover:  "leftover",
	update.Guarded:   "webhook",
	update.Invalid:   "invalid",
}

// RefusedUpdates returns what is refused of the changes since the base revision. It is empty if there is no base.
func (r *Repository) RefusedUpdates() []RefusedUpdate {
	if r.pairing == nil {
		return nil
	}
	var all []RefusedUpdate
	for _, changed := range update.All(r.pairing, r.snapshot.Sites()) {
		effect := SyncFails
		if changed.FailsDiff {
			effect = AppError
		}
		for _, refusal := range changed.Refusals {
			all = append(all, RefusedUpdate{
				Object:    r.object(changed.Object),
				Field:     refusal.Field,
				Changed:   refusal.Changed,
				Reason:    updateReasons[refusal.Kind],
				Detail:    refusal.Detail,
				Effect:    effect,
				HoldsData: refusal.HoldsData,
				Doubts:    doubt.Clauses(refusal.Doubts),
			})
		}
	}
	return all
}
