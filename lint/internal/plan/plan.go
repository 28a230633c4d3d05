package plan

import (
	"sync"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/fleet"
)

// Plan answers questions about the order in a fleet. It is safe for concurrent use.
type Plan struct {
	fleet *fleet.Fleet
	// Each of these is computed when it is first needed.
	products          func() *products
	lineage           func() map[*fleet.App][]link
	stock             func() *stock
	progressiveByFlag func() bool
	// applied holds, by Application, when each object is first applied.
	applied sync.Map
}

// New returns the plan of a fleet. own holds the products that the configuration adds to the catalogue.
func New(f *fleet.Fleet, own []catalogue.Product) *Plan {
	return &Plan{
		fleet:             f,
		products:          sync.OnceValue(func() *products { return indexProducts(own) }),
		lineage:           sync.OnceValue(func() map[*fleet.App][]link { return lineages(f) }),
		stock:             sync.OnceValue(func() *stock { return takeStock(f) }),
		progressiveByFlag: sync.OnceValue(func() bool { return findProgressiveFlag(f) }),
	}
}

// Source is the part of an object, or of an Application's manifest, that brings something.
type Source struct {
	Object *fleet.Object
	Field  string
}

func hasGaps(app *fleet.App) bool { return len(app.Gaps)+len(app.Faults) > 0 }
