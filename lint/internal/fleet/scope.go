package fleet

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

// Definition is a kind that a CRD or XRD defines.
type Definition struct {
	schema.Definition
	// Object is the CRD or XRD. It is nil for one that the configuration lists.
	Object *Object
}

// Definitions returns every definition of a kind, on any cluster.
func (f *Fleet) Definitions(kind manifest.GroupKind) []Definition { return f.definitions[kind] }

// All returns Apps, and Unreached if there is one.
func (f *Fleet) All() []*App {
	if f.Unreached == nil {
		return f.Apps
	}
	return append(slices.Clip(f.Apps), f.Unreached)
}

// Key identifies an object on one cluster.
type Key struct {
	manifest.GroupKind
	Namespace, Name string
}

// Key returns the object's identity on its cluster.
func (o *Object) Key() Key { return Key{o.Body.GroupKind(), o.Namespace, o.Body.Name()} }

// IsApplied reports whether a sync ever applies the object.
func (o *Object) IsApplied() bool { return len(o.Timing.Phases) > 0 && !o.Excluded && !o.Superseded }

// IsCompared reports whether the object counts towards its Application's sync status.
func (o *Object) IsCompared() bool { return o.IsApplied() && !o.Timing.Hook }

func (f *Fleet) resolveScopes() {
	f.definitions = map[manifest.GroupKind][]Definition{}
	define := func(body manifest.Object, object *Object) {
		for _, definition := range schema.Definitions(body) {
			kind := manifest.GroupKind{Group: definition.Group, Kind: definition.Kind}
			f.definitions[kind] = append(f.definitions[kind], Definition{definition, object})
		}
	}
	for _, crd := range f.CRDs {
		define(crd, nil)
	}
	for _, app := range f.All() {
		for _, object := range app.Objects {
			define(object.Body, object)
		}
	}
	parallel.Each(f.All(), func(app *App) {
		if app.Manifest.Owner == nil {
			f.Place(app.Manifest, app.Namespace)
		}
		latest, excluded := make(map[Key]*Object, len(app.Objects)), map[manifest.GroupKind]bool{}
		for _, object := range app.Objects {
			if f.Place(object, app.Destination().Namespace); app.IsSet || app == f.Unreached {
				continue
			}
			key := object.Key()
			if _, known := excluded[key.GroupKind]; !known {
				excluded[key.GroupKind] = app.Installation.Settings.Excludes(key.GroupKind, app.Cluster.Server)
			}
			object.Excluded = excluded[key.GroupKind]
			if earlier := latest[key]; earlier != nil && key.Name != "" {
				earlier.Superseded = true
			}
			latest[key] = object
		}
		checkNamespaces(app)
	})
}

// Place gives an object its scope and namespace.
func (f *Fleet) Place(object *Object, defaultNamespace string) {
	object.Namespaced, object.ScopeKnown = f.scope(object.Body.GroupKind())
	if object.Namespaced {
		object.Namespace = cmp.Or(object.Body.Namespace(), defaultNamespace)
	}
}

func (f *Fleet) scope(kind manifest.GroupKind) (namespaced, known bool) {
	if definitions := f.definitions[kind]; len(definitions) > 0 {
		return definitions[0].Namespaced, true
	}
	if builtin.IsGroup(kind.Group) {
		return builtin.Namespaced(kind.Kind), true
	}
	if kind.Group == "constraints.gatekeeper.sh" {
		return false, true
	}
	facts, known := catalogue.Kind(kind)
	return facts.Namespaced || !known, known
}
