// Package plan works out the order of a sync, within an Application and across a tree of them, and what depends on it.
// It always reasons about the first sync, on a cluster that has nothing from the repository yet.
package plan

import (
	"sync"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/memo"
	"github.com/synclint/synclint/lint/internal/site"
)

// Plan answers questions about the order in a fleet. It is safe for concurrent use.
type Plan struct {
	fleet *fleet.Fleet
	sites *site.Sites
	// products is indexed when it is first needed.
	products func() *products
	// applied holds, by Application, when each object is first applied.
	applied memo.Table[*fleet.App, map[*fleet.Object]syncWave]
}

// New returns the plan of a fleet, given the catalogue's products.
func New(f *fleet.Fleet, sites *site.Sites, known []catalogue.Product) *Plan {
	return &Plan{
		fleet:    f,
		sites:    sites,
		products: sync.OnceValue(func() *products { return indexProducts(known) }),
	}
}

// Source is the part of an object, or of an Application's manifest, that brings something.
type Source struct {
	Object *fleet.Object
	Field  string
}

// sourceOf returns the line of an Application that asks for a render.
func sourceOf(app *fleet.App, rendered *fleet.Render) Source {
	for _, key := range []string{"/chart", "/path"} {
		if manifest.Has(app.Object, rendered.Field+key) {
			return Source{app.Manifest, rendered.Field + key}
		}
	}
	return Source{app.Manifest, rendered.Field + "/repoURL"}
}
