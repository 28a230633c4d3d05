package admit

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// chain is one request on its way through a cluster with one schema.
type chain struct {
	Request
	Outcome
	cluster Cluster
	builtIn bool
	// validation is shared by the chains of one request.
	validation *validation
	// object is what the next step sees. As in a Go struct, it still has the zero values that will not be stored.
	object manifest.Map
	// mutations holds what has changed the object since it was decoded, and shaping what the schema did to it.
	mutations, shaping []Change
	judgement          Judgement
	// dryRun is what policies make of an update. It is nil if they change nothing.
	dryRun manifest.Map
}

// run takes the steps in the API server's order. Unlike the server it goes on after a refusal, so that one run shows
// them all.
func (c *chain) run() {
	c.decode()
	c.mutate(mutator.Server, mutator.Webhook)
	c.applyPolicies()
	c.validate()
	c.Admitted = c.encode()
	c.Live = c.Admitted
	if c.dryRun != nil {
		c.Admitted = shape(c.dryRun, c.Schema, c.builtIn).object
	}
	if c.Lasts {
		c.reconcile()
	}
	c.Changes = slices.Concat(c.mutations, c.shaping)
	c.fillStatus()
}

// decode prunes and defaults the manifest.
func (c *chain) decode() {
	shaped := shape(c.Object, c.Schema, c.builtIn)
	c.Stored, c.shaping, c.Violations = shaped.object, shaped.changes, shaped.violations
	c.object = c.Object
	if slices.ContainsFunc(c.shaping, func(change Change) bool { return change.Kind == Pruned || change.Kind == Defaulted }) {
		c.object = decoded(c.Object, c.Schema, c.builtIn)
	}
}

// encode returns the object as it is stored.
func (c *chain) encode() manifest.Map {
	if len(c.mutations) == 0 {
		return c.Stored
	}
	return shape(c.object, c.Schema, c.builtIn).object
}

// earlierRender stands for the value that an unstable field had last time. It is valid base64.
const earlierRender = "anEarlierRender0"

// reconcile lets controllers write to the stored object.
func (c *chain) reconcile() {
	admitted := len(c.mutations)
	c.mutate(mutator.Controller)
	if c.Key.GroupKind == manifest.Application {
		c.rewriteApplication()
	}
	if len(c.mutations) > admitted {
		c.Live = c.encode()
	}
	for _, field := range c.Unstable {
		c.mutations = slices.Insert(c.mutations, 0, Change{Kind: Unstable, Field: field, Stage: mutator.Controller})
		if manifest.Has(c.Live, field) {
			c.Live = manifest.Set(c.Live, field, earlierRender)
		}
	}
}
