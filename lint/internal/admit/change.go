package admit

import (
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
)

// ChangeKind is a way in which the cluster's object comes to differ from the manifest.
type ChangeKind int

// The kinds of change.
const (
	// Dropped is a zero value that is not stored.
	Dropped ChangeKind = iota
	// Pruned is a field that the schema lacks.
	Pruned
	// Defaulted is a field that the manifest lacks.
	Defaulted
	// Respelt is a quantity in its canonical form.
	Respelt
	// Mutated is any other work of a mutator.
	Mutated
	// Unstable is what an earlier render left there.
	Unstable
)

// Change is one field that differs between the manifest and the cluster, and why.
type Change struct {
	Kind  ChangeKind
	Field string
	Stage mutator.Stage
	// Mutator made the change, unless it is nil. Trigger set it off, unless it is zero.
	Mutator *mutator.Mutator
	Trigger fleet.ObjectID
	Doubt   doubt.Doubt
	// Atomic is set for a default inside something that server-side apply replaces whole.
	Atomic bool
	// ByArgoCD is set for Argo CD's rewriting of an Application, and OnSync if that waits for its next sync.
	ByArgoCD, OnSync bool
}

// ViolationKind is a way in which an object does not fit its schema.
type ViolationKind int

// The kinds of violation.
const (
	UnknownField ViolationKind = iota
	// MiscasedField is unknown to the API server, but not to Argo CD's decoder.
	MiscasedField
	WrongType
	// NullValue is refused only by server-side apply, as is a RepeatedKey in a built-in kind.
	NullValue
	RepeatedKey
)

// Violation is a field that does not fit the schema.
type Violation struct {
	Kind  ViolationKind
	Field string
	// Detail is the field that was probably meant, the type that is wanted, or the key that is repeated.
	Detail string
}
