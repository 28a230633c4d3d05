package lint

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/verdict"
)

// Refusal is something for which the API server's validation refuses an object, other than a Misfit.
type Refusal struct {
	Object *Object
	// Field is a JSON pointer. The object need not have the field.
	Field string
	// At is where its value is written: there, or in the Application if Argo CD fills the field in.
	At Place
	// Reason is required, invalid, unsupported, duplicate, not-found, forbidden, too-long, too-short, too-many, too-few
	// or wrong-type. It is empty if validation gives no answer for the object.
	Reason string
	// Value is the scalar at fault, or the field's key if OfKey is set. It is nil if there is none, or if it is secret.
	Value any
	OfKey bool
	// Allowed lists the values that the field can take, and Meant is the one that Value narrowly misses.
	Allowed []string
	Meant   string
	// Detail is the server's own explanation. It may be empty.
	Detail string
	// Doubts is as in a Report.
	Doubts []string
	// OfPatch is set if the manifest is evidently a patch of an existing object, and is refused only as a new one.
	OfPatch bool
}

// Refusals returns what the API server's validation will refuse, in hooks and roots too.
func (r *Repository) Refusals() []Refusal {
	var all []Refusal
	for i, app := range r.snapshot.Fleet.All() {
		judged := r.snapshot.Verdicts().All[i]
		for _, found := range judged.Refusals {
			object := r.object(app.At(found.Object))
			at := Place{Object: object, Field: found.Field, Key: found.OfKey}
			if found.ApplicationField != "" {
				at = Place{Object: r.object(app.Manifest), Field: found.ApplicationField}
			}
			all = append(all, Refusal{
				Object:  object,
				Field:   found.Field,
				At:      at,
				Reason:  string(found.Reason),
				Value:   found.Value,
				OfKey:   found.OfKey,
				Allowed: found.Allowed,
				Meant:   found.Meant,
				Detail:  found.Detail,
				Doubts:  doubt.Clauses(append(slices.Clip(found.Doubts), r.ratchetDoubts(app, found)...)),
				OfPatch: found.OfPatch,
			})
		}
		for _, open := range judged.Undecided {
			object := r.object(app.At(open.Object))
			all = append(all, Refusal{Object: object, At: Place{Object: object, Field: "/kind"}, Detail: open.Why})
		}
	}
	return all
}

// ratchetDoubts is for a custom resource that may be on the cluster with the refused value already. The base revision
// shows whether it is.
func (r *Repository) ratchetDoubts(app *fleet.App, refusal verdict.Refusal) []doubt.Doubt {
	isStored := false
	if r.pairing != nil && refusal.Ratchets {
		object := app.At(refusal.Object)
		before := r.pairing.Earlier(object)
		if before == nil || !manifest.EqualAt(before.Body, object.Body, refusal.Field) {
			return nil
		}
		isStored = true
	}
	switch {
	case refusal.Earlier.Exists():
		return []doubt.Doubt{refusal.Earlier}
	case isStored:
		return []doubt.Doubt{doubt.CreatedAgain.Doubt()}
	}
	return nil
}
