// Package admit predicts what a cluster makes of an object: what the API server refuses, prunes and adds, and what
// controllers change afterwards. Every change keeps its cause.
package admit

import (
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/site"
)

// Cluster is what admission needs to know of a cluster. A site.Reader is one.
type Cluster interface {
	Schemas(object manifest.Object) *site.Schemas
	Mutators(kind manifest.GroupKind) []*mutator.Mutator
	Triggers(entry *mutator.Mutator, object fleet.Key) []site.Trigger
	Programs(entry *mutator.Mutator) []any
	Version(product string) *semver.Version
	Title(product string) string
	Platform() string
	Server() *apiserver.Server
}

// Request is the creation of one object.
type Request struct {
	// Object is the manifest, and Key where it ends up.
	Object manifest.Object
	Key    fleet.Key
	// Unstable points at the fields that an earlier render gave other values.
	Unstable []string
	// Marks holds the label and annotation by which Argo CD tracks it, by their pointers.
	Marks map[string]string
	// MadeUp points at the fields whose values come from a stand-in's parameters.
	MadeUp []string
	// IsOutline is set if only a part of the object is known, so that it cannot be validated.
	IsOutline bool
	// Lasts is set for an object that stays and is compared, so that it matters what controllers do to it.
	Lasts bool
	// ArgoCD is the version of the Argo CD that rewrites Applications.
	ArgoCD argocd.Version
	// ComparesStatus is set if Argo CD's settings leave the kind's status in the diff.
	ComparesStatus bool

	// Policies is nil if there are none to meet. Otherwise Source is the object that is applied.
	Policies *Policies
	Source   *fleet.Object
	// Allowed may be nil.
	Allowed Allowed
	// Old, if set, makes it an update of that object for the policies.
	Old *policy.Object
	// SelfHeals is set if drift brings on another sync, and IncludesMutations if server-side diff shows all of its dry run.
	SelfHeals, IncludesMutations bool
}

// Result is what a cluster makes of a Request.
type Result struct {
	Schemas *site.Schemas
	// Outcomes has one entry for each schema that the kind may have, oldest first. Neighbours that come to the same
	// are merged. It is never empty.
	Outcomes []Outcome
	// Judgement has the violations that there are under every schema.
	Judgement Judgement
	// Verdict has what validation refuses under every one of those schemas.
	apiserver.Verdict
}

// Outcome is an object as a cluster with one schema holds it.
type Outcome struct {
	site.Candidate
	// Stored is what the schema alone makes of the manifest.
	Stored manifest.Map
	// Admitted is what a dry run returns, and Live what the cluster holds in the end.
	Admitted, Live manifest.Map
	// Changes holds those of mutators before those of the schema, which may only follow from them.
	Changes    []Change
	Violations []Violation
	// HasStatus is set if the status is predicted too.
	HasStatus bool
}

// Admit runs a request through the chain, once for each schema that its kind may have.
func Admit(cluster Cluster, request Request) Result {
	result := Result{Schemas: cluster.Schemas(request.Object)}
	var validated validation
	// The newest schema is the likeliest to allow the object, which saves validating it under the others.
	for _, candidate := range slices.Backward(result.Schemas.Candidates) {
		c := &chain{Request: request, cluster: cluster, builtIn: result.Schemas.BuiltIn, validation: &validated}
		c.Candidate = candidate
		c.run()
		if len(result.Outcomes) == 0 {
			result.Judgement = c.judgement
		} else {
			result.Judgement = result.Judgement.commonWith(c.judgement)
		}
		if len(result.Outcomes) > 0 && c.isLike(&result.Outcomes[0]) {
			c.To = result.Outcomes[0].To
			result.Outcomes[0] = c.Outcome
		} else {
			result.Outcomes = slices.Insert(result.Outcomes, 0, c.Outcome)
		}
	}
	result.Verdict = validated.Verdict
	return result
}

func (o *Outcome) isLike(other *Outcome) bool {
	return slices.Equal(o.Changes, other.Changes) &&
		slices.Equal(o.Violations, other.Violations) &&
		manifest.Equal(o.Live, other.Live)
}

// Violations returns what fits none of the schemas that the kind may have.
func (r Result) Violations() []Violation {
	last := len(r.Outcomes) - 1
	common := r.Outcomes[last].Violations
	for _, older := range r.Outcomes[:last] {
		common = slices.DeleteFunc(slices.Clone(common), func(v Violation) bool {
			return !slices.ContainsFunc(older.Violations, func(other Violation) bool { return manifest.Overlap(other.Field, v.Field) })
		})
	}
	return common
}

// Plausible leaves out the outcomes under a schema that lacks a field which another has: that schema is not the one
// that the author had in mind.
func (r Result) Plausible() []Outcome {
	common := len(r.Violations())
	fitsWorse := func(o Outcome) bool { return len(o.Violations) > common }
	if !slices.ContainsFunc(r.Outcomes, func(o Outcome) bool { return len(o.Violations) == common }) {
		return r.Outcomes
	}
	return slices.DeleteFunc(slices.Clone(r.Outcomes), fitsWorse)
}
