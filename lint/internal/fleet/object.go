package fleet

import (
	"iter"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// Object is a Kubernetes object, or another document, and where it came from.
type Object struct {
	output.Object
	// Owner is the Application that rendered it or the ApplicationSet that generated it. It is nil for a root.
	Owner *App
	// Render is nil for a document that was read straight from a file, and for a generated Application.
	Render *Render
	// IsValues is set if Body is the values of a chart that is not at hand.
	IsValues bool
	// Presumption is set for an object of a chart that is not at hand. Body then has only what the catalogue knows.
	Presumption *Presumption
	Timing      argocd.Timing

	// Namespace is the one that it ends up in, and "" for a cluster-scoped kind.
	Namespace  string
	Namespaced bool
	// ScopeKnown is false for a kind that neither the repository nor the catalogue defines. Argo CD and synclint then
	// take it to be namespaced.
	ScopeKnown bool
	// Excluded is set for a kind that Argo CD's settings keep it from applying.
	Excluded bool
	// Superseded is set if a later object of the same name in its Application replaces it.
	Superseded bool
}

// Presumption is why a chart that is not at hand is taken to render an object.
type Presumption struct {
	Chart string
	// Hazard gave the object. It is nil for a CRD of which only the size is known, in Bytes.
	Hazard *mutator.Hazard
	Bytes  int
}

// Key identifies an object on one cluster.
type Key struct {
	manifest.GroupKind
	Namespace, Name string
}

// Key returns the object's identity on its cluster.
func (o *Object) Key() Key { return Key{o.GroupKind(), o.Namespace, o.Name()} }

// Resource is Key, with generateName for an object that has no name.
func (o *Object) Resource() Key {
	key := o.Key()
	if key.Name == "" {
		key.Name = manifest.String(o.Body, "metadata", "generateName")
	}
	return key
}

// Label returns Kind/name.
func (k Key) Label() string { return k.Kind + "/" + k.Name }

// IsApplied reports whether a sync ever applies the object.
func (o *Object) IsApplied() bool { return len(o.Timing.Phases) > 0 && !o.Excluded && !o.Superseded }

// IsSynced reports whether a sync that succeeds applies the object. A hook for failure or deletion is not.
func (o *Object) IsSynced() bool {
	return o.IsApplied() && slices.Contains([]argocd.Phase{argocd.PreSync, argocd.Sync, argocd.PostSync}, o.Timing.Phases[0])
}

// IsCompared reports whether the object counts towards its Application's sync status.
func (o *Object) IsCompared() bool { return o.IsApplied() && !o.Timing.Hook }

// Index is an object's place in its Application: Objects count from 0, and Presumed go on from there. It holds for as
// long as the Application's Digest does.
type Index int

// ManifestIndex stands for the Application's own manifest.
const ManifestIndex Index = -1

// ObjectID names an object in a fleet.
type ObjectID struct {
	App   AppID
	Index Index
}

// At returns one of the Application's objects.
func (a *App) At(index Index) *Object {
	switch i := int(index); {
	case index == ManifestIndex:
		return a.Manifest
	case i < len(a.Objects):
		return a.Objects[i]
	default:
		return a.Presumed[i-len(a.Objects)]
	}
}

// Indexed yields Objects and then Presumed.
func (a *App) Indexed() iter.Seq2[Index, *Object] {
	return func(yield func(Index, *Object) bool) {
		for index := range Index(len(a.Objects) + len(a.Presumed)) {
			if !yield(index, a.At(index)) {
				return
			}
		}
	}
}
