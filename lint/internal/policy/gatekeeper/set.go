// Package gatekeeper runs Gatekeeper's constraints, with their templates in Rego or CEL.
package gatekeeper

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/memo"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/expression"
	"github.com/synclint/synclint/lint/internal/policy/foreign"
	"github.com/synclint/synclint/lint/internal/policy/gatekeeper/regoeval"
)

const constraintGroup = "constraints.gatekeeper.sh"

var (
	templateKind  = manifest.GroupKind{Group: "templates.gatekeeper.sh", Kind: "ConstraintTemplate"}
	configKind    = manifest.GroupKind{Group: "config.gatekeeper.sh", Kind: "Config"}
	syncSetKind   = manifest.GroupKind{Group: "syncset.gatekeeper.sh", Kind: "SyncSet"}
	expansionKind = manifest.GroupKind{Group: "expansion.gatekeeper.sh", Kind: "ExpansionTemplate"}

	// Webhooks is the kind that says which requests reach Gatekeeper.
	Webhooks = manifest.GroupKind{Group: "admissionregistration.k8s.io", Kind: "ValidatingWebhookConfiguration"}
)

// IsPolicy reports whether a kind is a template or a constraint.
func IsPolicy(kind manifest.GroupKind) bool {
	return kind == templateKind || IsConstraint(kind)
}

// IsConstraint reports whether a template defines a kind.
func IsConstraint(kind manifest.GroupKind) bool { return kind.Group == constraintGroup }

// IsKind reports whether a kind is one of Gatekeeper's that a Set is made of.
func IsKind(kind manifest.GroupKind) bool {
	return IsPolicy(kind) || kind == configKind || kind == syncSetKind || kind == expansionKind
}

// Cluster is what constraints need of a cluster.
type Cluster interface {
	Inventory(kinds []manifest.GroupKind) *Inventory
	Mutators() []foreign.Mutator
}

// Inventory is the objects that Gatekeeper replicates for its templates.
type Inventory = regoeval.Inventory

// NewInventory takes objects with their defaults.
func NewInventory(objects []policy.Object) *Inventory {
	var stored []policy.Object
	for _, object := range objects {
		stored = append(stored, expression.Hidden(object.WithAssignedMetadata()))
	}
	return regoeval.NewInventory(stored)
}

// Set is the constraints of one cluster. It is safe for concurrent use.
type Set struct {
	compiler    *Compiler
	constraints []*constraint
	expansions  []expansion
	settings    settings
}

// Compiler compiles a template once, however many clusters have it. The zero value is ready for use.
type Compiler struct {
	bySpec memo.Table[string, *code]
}

// Sweep forgets the templates that no recent Set has.
func (c *Compiler) Sweep() { c.bySpec.Sweep() }

// NewSet joins constraints to their templates. It takes objects for which IsKind holds, and Webhooks.
func (c *Compiler) NewSet(objects []policy.Object) *Set {
	set := &Set{compiler: c, settings: readSettings(objects)}
	templates := map[string]*template{}
	for _, object := range objects {
		switch object.Body.GroupKind() {
		case templateKind:
			templates[definedKind(object)] = c.newTemplate(object)
		case expansionKind:
			set.expansions = append(set.expansions, expansion{object})
		}
	}
	for _, object := range objects {
		if IsConstraint(object.Body.GroupKind()) {
			set.constraints = append(set.constraints, newConstraint(object, templates[object.Body.Kind()]))
		}
	}
	return set
}

// Covers reports whether Validate may have anything to say of a kind.
func (s *Set) Covers(kind manifest.GroupKind) bool {
	return kind == templateKind ||
		slices.ContainsFunc(s.constraints, func(c *constraint) bool { return c.match.covers(kind) }) ||
		slices.ContainsFunc(s.expansions, func(e expansion) bool { return e.covers(kind) })
}
