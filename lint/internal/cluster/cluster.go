// Package cluster predicts what a cluster makes of an object: what the API server refuses, prunes and adds, and what
// Argo CD and the catalogue's mutators change afterwards.
package cluster

import (
	"slices"
	"sync"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Clusters is what a fleet shows of the clusters that it deploys to. It is safe for concurrent use.
type Clusters struct {
	fleet    *fleet.Fleet
	config   *config.Config
	products []catalogue.Product
	mutators []mutator.Mutator
	hazards  []mutator.Hazard

	sightings func() map[string][]sighting
	triggers  func() map[triggerKey][]*fleet.Object
	openShift func() map[string]bool
	bases     sync.Map // basisKey to *Basis
	byKind    sync.Map // manifest.GroupKind to []*mutator.Mutator
}

// New returns the clusters of a fleet.
func New(found *fleet.Fleet, settings *config.Config) *Clusters {
	builtIn := mutator.BuiltIn()
	c := &Clusters{
		fleet: found, config: settings, products: slices.Concat(settings.Catalogue.Products, catalogue.Products()),
		mutators: overlay(builtIn.Mutators, settings.Catalogue.Mutators, func(m mutator.Mutator) string { return m.ID }),
		hazards:  overlay(builtIn.Hazards, settings.Catalogue.Hazards, func(h mutator.Hazard) string { return h.ID }),
	}
	c.sightings, c.triggers, c.openShift = sync.OnceValue(c.findVersions), sync.OnceValue(c.findTriggers), sync.OnceValue(c.findOpenShift)
	return c
}

// overlay adds the user's entries to the built-in ones. One with the same id replaces the built-in one.
func overlay[T any](builtIn, own []T, id func(T) string) []T {
	kept := slices.DeleteFunc(slices.Clone(builtIn), func(entry T) bool {
		return slices.ContainsFunc(own, func(other T) bool { return id(other) == id(entry) })
	})
	return append(kept, own...)
}

// ChangeKind is a way in which the cluster's object comes to differ from the manifest.
type ChangeKind int

// The kinds of change.
const (
	// Dropped is a zero value that is not stored, and Pruned a field that the schema lacks.
	Dropped ChangeKind = iota
	Pruned
	// Defaulted is a field that the manifest lacks, and Respelt a quantity in its canonical form.
	Defaulted
	Respelt
	// Mutated is any other work of a mutator, and Unstable what an earlier render left there.
	Mutated
	Unstable
)

// Change is one field that differs between the manifest and the cluster, and why.
type Change struct {
	Kind  ChangeKind
	Field string
	Stage mutator.Stage
	// Mutator made the change, because of Trigger. Either may be nil.
	Mutator *mutator.Mutator
	Trigger *fleet.Object
	// Doubt says what the change depends on that the repository does not show.
	Doubt string
	// Atomic is set for a default inside something that server-side apply replaces whole.
	Atomic bool
	// ByArgoCD is set for Argo CD's rewriting of an Application, and OnSync if that waits for the Application's next sync.
	ByArgoCD, OnSync bool
}

// FaultKind is a way in which an object does not fit its schema.
type FaultKind int

// The kinds of fault.
const (
	UnknownField FaultKind = iota
	// MiscasedField is unknown to the API server, but not to Argo CD's decoder.
	MiscasedField
	WrongType
	// NullValue is refused only by server-side apply, as is a RepeatedKey in a built-in kind.
	NullValue
	RepeatedKey
)

// Fault is a field that does not fit the schema.
type Fault struct {
	Kind  FaultKind
	Field string
	// Detail is the field that was probably meant, the type that is wanted, or the key that is repeated.
	Detail string
}

// Prediction is an object as a cluster with one schema holds it.
type Prediction struct {
	Candidate
	// Stored is what the API server alone makes of the manifest, Admitted what a dry run returns, and Live what the
	// cluster holds in the end.
	Stored, Admitted, Live manifest.Map
	Changes                []Change
	Faults                 []Fault
}
