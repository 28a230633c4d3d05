package plan

import (
	"sync"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/fleet"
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
	applied memo.Table[*fleet.App, map[*fleet.Object]moment]
}

// New returns the plan of a fleet, given the catalogue's products.
func New(f *fleet.Fleet, sites *site.Sites, known []catalogue.Product) *Plan {
	return &Plan{fleet: f, sites: sites, products: sync.OnceValue(func() *products { return indexProducts(known) })}
}

// Source is the part of an object, or of an Application's manifest, that brings something.
type Source struct {
	Object *fleet.Object
	Field  string
}
