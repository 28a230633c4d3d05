package lint

import (
	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/verdict"
)

// DriftKind is a way in which an object comes to differ from its manifest.
type DriftKind string

// The kinds of drift.
const (
	// DroppedZero is a declared zero value that is not kept.
	DroppedZero DriftKind = "dropped-zero"
	// AddedDefault is a field that is added where the diff can see it.
	AddedDefault DriftKind = "added-default"
	// PrunedField is a field that the schema lacks.
	PrunedField DriftKind = "pruned-field"
	// Mutation is a declared field that something in the catalogue changes.
	Mutation DriftKind = "mutation"
	// UnstableValue differs from one render to the next.
	UnstableValue DriftKind = "unstable-value"
)

// Drift is one cause of difference between an object's manifest and what the cluster will hold.
type Drift struct {
	Kind   DriftKind
	Object *Object
	// Field is the field of the manifest that is to blame. Fields holds all that the diff shows because of it.
	Field  string
	Fields []string
	// Values holds what the cluster has at the fields that are the cause's own doing. It is empty for a Secret.
	Values map[string]any
	// Source is the id of the catalogue's entry, or "".
	Source string
	// Why says what happens. Remedy is the catalogue's advice, or "".
	Why, Remedy string
	// Doubts says what it depends on that the repository does not show.
	Doubts []string
	// Ignored is set for a Mutation, UnstableValue or PrunedField that ignoreDifferences hides.
	Ignored bool
	// Paths holds the narrowest jq paths that would hide it. Respect is set if a sync that undoes it does harm.
	Paths   []string
	Respect bool
	// Passing is set if a sync of the Application cures it until something else happens, so that self-heal does not loop.
	Passing bool
	// Unlikely is set if only some versions of an operator have it, and the manifest looks written for another.
	Unlikely bool
	// Trigger is the object that sets it off, or nil.
	Trigger *Object
}

// Drift returns every cause of drift, also in objects that are presumed from a chart that is not at hand.
func (r *Repository) Drift() []Drift { return r.drift() }

func (r *Repository) listDrift() (all []Drift) {
	for i, app := range r.snapshot.Fleet.All() {
		for _, found := range r.snapshot.Verdicts().All[i].Drift {
			all = append(all, r.newDrift(app.At(found.Object), found))
		}
	}
	return all
}

var driftKinds = map[admit.ChangeKind]DriftKind{
	admit.Dropped:   DroppedZero,
	admit.Pruned:    PrunedField,
	admit.Defaulted: AddedDefault,
	admit.Respelt:   Mutation,
	admit.Mutated:   Mutation,
	admit.Unstable:  UnstableValue,
}

func (r *Repository) newDrift(object *fleet.Object, found verdict.Drift) Drift {
	account := found.Account(object)
	d := Drift{
		Kind:     driftKinds[found.Kind],
		Object:   r.object(object),
		Field:    found.Field,
		Fields:   found.Fields,
		Values:   found.Values,
		Source:   account.Source,
		Why:      account.Why,
		Remedy:   account.Remedy,
		Doubts:   doubt.Clauses(found.Doubts),
		Ignored:  found.Ignored,
		Paths:    found.Paths,
		Respect:  found.IsHarmfulToUndo(),
		Passing:  found.IsIntermittent(),
		Unlikely: found.Unlikely,
	}
	if found.Trigger != (fleet.ObjectID{}) {
		d.Trigger = r.object(r.snapshot.Fleet.Object(found.Trigger))
	}
	return d
}

// Diff returns the two sides of the diff that Argo CD will show for the object, with Secret values masked. Both are nil
// if it will show none.
func (o *Object) Diff() (live, desired map[string]any) {
	if o.Application == nil || o.Application.IsSet {
		return nil, nil
	}
	shown := verdict.Diff(o.repository.snapshot.Sites(), o.object)
	return shown.Live, shown.Desired
}
