// Package policy holds what the admission engines share: the request that they judge, and their verdict on it.
//
// The engines are the packages below this one. They see objects and nothing of the repository.
package policy

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Verdict is an engine's answer. The zero value means that the request is allowed.
type Verdict struct {
	Denials  []Denial
	Unknowns []Unknown
	// Met holds the policies that apply to the request, some of them more than once.
	Met []Ref
}

// Add appends another verdict.
func (v *Verdict) Add(other Verdict) {
	v.Denials = append(v.Denials, other.Denials...)
	v.Met = append(v.Met, other.Met...)
	for _, unknown := range other.Unknowns {
		v.AddUnknown(unknown.Policy, unknown.Missing)
	}
}

// AddUnknown records that a policy could not be evaluated, once for each thing that is missing.
func (v *Verdict) AddUnknown(policy Ref, missing ...Missing) {
	for _, one := range missing {
		unknown := Unknown{Policy: policy, Missing: one}
		if !slices.Contains(v.Unknowns, unknown) {
			v.Unknowns = append(v.Unknowns, unknown)
		}
	}
}

// Refuses reports whether the API server turns the request down.
func (v Verdict) Refuses() bool {
	return slices.ContainsFunc(v.Denials, func(denial Denial) bool { return denial.Mode == Enforce })
}

// Ref names a policy.
type Ref struct{ Kind, Name string }

func (r Ref) String() string { return r.Kind + "/" + r.Name }

// Mode is what follows when a request violates a policy.
type Mode int

// The modes, strictest first. Only Enforce refuses the request.
const (
	Enforce Mode = iota
	Warn
	Audit
)

// Conduct is what a policy does to requests. The zero value is nothing.
type Conduct struct {
	// Modes holds those in which it validates, strictest first.
	Modes   []Mode
	Mutates bool
}

// Add notes that a part of the policy validates in a mode.
func (c *Conduct) Add(mode Mode) {
	if i, isNoted := slices.BinarySearch(c.Modes, mode); !isNoted {
		c.Modes = slices.Insert(c.Modes, i, mode)
	}
}

// Denial is a violation of a policy.
type Denial struct {
	Policy Ref
	// Rule names the part of the policy that is violated.
	Rule string
	// Message is what the API server says.
	Message string
	// Fields point into the request's object, at what is wrong or lacking. There are none if that cannot be told.
	Fields []string
	Mode   Mode
	Kind   DenialKind
	// Sources holds the objects without which there is no denial. The first states the rule.
	Sources []Source
}

// DenialKind is the way in which a policy leads to a denial.
type DenialKind int

// The kinds of denial.
const (
	// Violated is a rule that the object breaks.
	Violated DenialKind = iota
	// Failed is an error in the policy, of which its failure policy makes a denial.
	Failed
	// Invalidated is a change by the policy, after which the server's own validation refuses the object.
	Invalidated
	// Exhausted is a quota without room for the object.
	Exhausted
	// Broken is a fault in the object, which is the policy itself. In mode Enforce its engine refuses to store it.
	Broken
)

// Source is a field of an object on the cluster.
type Source struct {
	Key
	Field string
}

// Key identifies an object on a cluster.
type Key struct {
	manifest.GroupKind
	Namespace, Name string
}

// KeyOf returns the key of an object whose namespace is filled in.
func KeyOf(object manifest.Object) Key {
	return Key{GroupKind: object.GroupKind(), Namespace: object.Namespace(), Name: object.Name()}
}

// Change is what one policy did to an object.
type Change struct {
	Policy        Ref
	Before, After manifest.Object
	Sources       []Source
}

// Unknown is a policy that may deny or change a request, and could not be evaluated.
type Unknown struct {
	Policy  Ref
	Missing Missing
}

// Missing is something that the repository does not show.
type Missing struct {
	Kind MissingKind
	// Name says which one, for the kinds that tell of it.
	Name string
}

// MissingKind is a kind of thing that the repository does not show.
type MissingKind int

// The kinds.
const (
	// MissingAuthorizer is the cluster's RBAC, and MissingUser the identity of who makes the request.
	MissingAuthorizer MissingKind = iota + 1
	MissingUser
	// MissingNamespace is the labels and annotations of the namespace Name.
	MissingNamespace
	// MissingParameter is the parameter object Name.
	MissingParameter
	// MissingValue is a placeholder or a random value.
	MissingValue
	// MissingSecret is a value of a Secret. Policies are never shown one, so no message can quote it.
	MissingSecret
	// MissingAssigned is the field Name, which the cluster fills in.
	MissingAssigned
	// MissingConversion is the object as the API version Name.
	MissingConversion
	// MissingSchema is the schema of the kind Name.
	MissingSchema
	// MissingDefinition is the policy itself, which is malformed or holds placeholders.
	MissingDefinition
	// MissingCall is the answer of Name, which the policy calls.
	MissingCall
	// MissingRegistry is what an image's registry holds: its digest, signatures or configuration.
	MissingRegistry
	// MissingClock is the time of the request.
	MissingClock
	// MissingOrder is which key the engine takes, of several that fit the wildcard Name.
	MissingOrder
	// MissingSetting is the setting Name of the engine's installation.
	MissingSetting
	// MissingFeature is the feature Name of the engine, which synclint lacks.
	MissingFeature
	// MissingInventory is what the cluster holds beside the objects in the repository.
	MissingInventory
	// MissingBudget is more work than synclint does for one rule.
	MissingBudget
)
