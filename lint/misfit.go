package lint

import (
	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/site"
)

// MisfitKind is a way in which a field does not fit its kind's schema.
type MisfitKind string

// The kinds of misfit.
const (
	UnknownField MisfitKind = "unknown-field"
	WrongType    MisfitKind = "wrong-type"
	// NullValue and RepeatedKey are listed only where they are refused.
	NullValue   MisfitKind = "null-value"
	RepeatedKey MisfitKind = "repeated-key"
)

// Misfit is a field that does not fit its kind's schema.
type Misfit struct {
	Kind   MisfitKind
	Object *Object
	Field  string
	// Detail is the key that was probably meant, the type that is wanted, or the list key that is repeated.
	Detail string
	// Effect is what comes of it. Where that is OutOfSync, there is a Drift for the field too.
	Effect Effect
	// Doubt names the schema, if the repository does not show that the cluster has that one.
	Doubt string
}

// Misfits returns the fields that the API server will prune or refuse, in roots too.
func (r *Repository) Misfits() []Misfit { return r.misfits() }

var misfitKinds = map[admit.ViolationKind]MisfitKind{
	admit.UnknownField:  UnknownField,
	admit.MiscasedField: UnknownField,
	admit.WrongType:     WrongType,
	admit.NullValue:     NullValue,
	admit.RepeatedKey:   RepeatedKey,
}

func (r *Repository) listMisfits() (all []Misfit) {
	for i, app := range r.snapshot.Fleet.All() {
		for _, found := range r.snapshot.Verdicts().All[i].Violations {
			all = append(all, Misfit{
				Kind:   misfitKinds[found.Kind],
				Object: r.object(app.At(found.Object)),
				Field:  found.Field,
				Detail: found.Detail,
				Effect: Effect(found.Effect),
				Doubt:  found.Doubt.String(),
			})
		}
	}
	return all
}

// Schema says what the object's schema makes of a field: whether it allows one there, and whether it names it. An
// unknown schema allows all and names none.
func (o *Object) Schema(pointer string) (allows, names bool) {
	snapshot := o.repository.snapshot
	app := snapshot.Fleet.AppOf(o.object)
	if app == nil {
		return true, false
	}
	return snapshot.Sites().Destination(app).Schemas(o.Body).Field(pointer)
}

// Unserved says why the cluster does not serve the object's apiVersion and kind, and what to write instead. It is empty
// if the cluster does, or may. Doubt says what the answer depends on that the repository does not show.
func (o *Object) Unserved() (why, instead, doubt string) {
	unserved := o.unserved()
	return unserved.String(), unserved.Instead, unserved.Doubt.String()
}

// MeantKind returns the known kind that an unserved object's group or kind is a misspelling of. It is "" otherwise.
func (o *Object) MeantKind() string { return o.unserved().Meant.Kind }

func (o *Object) unserved() site.Unserved {
	sites := o.repository.snapshot.Sites()
	unserved, isSettled := sites.Unserved(o.Body)
	if !isSettled && o.Application != nil {
		return sites.Destination(o.Application.app).Unserved(o.Body)
	}
	return unserved
}

// AnnotationsExceed reports whether the object's annotations have more bytes than limit under client-side apply, which
// stores the whole manifest in one, and if so how many. For a presumed object it goes by the catalogue's figure.
func (o *Object) AnnotationsExceed(limit int) (size int, exceeds bool) {
	if !o.object.MayHaveAnnotationBytes(limit) {
		return 0, false
	}
	if size = o.object.AnnotationBytes(); size > limit {
		return size, true
	}
	return 0, false
}
