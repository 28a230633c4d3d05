// Package admissionpolicy runs ValidatingAdmissionPolicies and MutatingAdmissionPolicies through their bindings.
package admissionpolicy

import (
	"cmp"
	"slices"
	"sync"

	registration "k8s.io/api/admissionregistration/v1"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/memo"
	"github.com/synclint/synclint/lint/internal/policy"
)

// The kinds that a Set is made of.
var (
	Validating        = manifest.GroupKind{Group: registration.GroupName, Kind: "ValidatingAdmissionPolicy"}
	ValidatingBinding = manifest.GroupKind{Group: registration.GroupName, Kind: "ValidatingAdmissionPolicyBinding"}
	Mutating          = manifest.GroupKind{Group: registration.GroupName, Kind: "MutatingAdmissionPolicy"}
	MutatingBinding   = manifest.GroupKind{Group: registration.GroupName, Kind: "MutatingAdmissionPolicyBinding"}

	// Kinds lists them all.
	Kinds = []manifest.GroupKind{Validating, ValidatingBinding, Mutating, MutatingBinding}
)

// policySpec has the fields of both kinds of policy. They are the same in every API version.
type policySpec struct {
	registration.ValidatingAdmissionPolicySpec `json:",inline"`
	Mutations                                  []registration.Mutation             `json:"mutations"`
	ReinvocationPolicy                         registration.ReinvocationPolicyType `json:"reinvocationPolicy"`
}

type withSpec[T any] struct {
	Spec T `json:"spec"`
}

// definition is a policy with its bindings.
type definition struct {
	key policy.Key
	policySpec
	bindings []binding
	compiled func() (*programs, error)
	// unsure is set if it holds unknown values, so that no verdict of it is certain.
	unsure bool
}

type binding struct {
	key policy.Key
	registration.ValidatingAdmissionPolicyBindingSpec
	unsure bool
}

func (d *definition) ref() policy.Ref { return policy.Ref{Kind: d.key.Kind, Name: d.key.Name} }

func (d *definition) failsClosed() bool {
	return d.FailurePolicy == nil || *d.FailurePolicy != registration.Ignore
}

// Set is the policies of one cluster. It is safe for concurrent use.
type Set struct {
	validating, mutating []*definition
}

// Compiler compiles a policy when a request first matches it, and once however many clusters have it. The zero value is
// ready for use.
type Compiler struct {
	bySpec memo.Table[string, func() (*programs, error)]
}

// Sweep forgets the policies that no recent Set has.
func (c *Compiler) Sweep() { c.bySpec.Sweep() }

// NewSet joins policies to their bindings. It leaves out a policy without a binding, which does nothing, and what is
// malformed, which the API server does not store.
func (c *Compiler) NewSet(objects []policy.Object) *Set {
	set := &Set{}
	bindings := readBindings(objects)
	for _, object := range objects {
		key := policy.KeyOf(object.Body)
		if len(bindings[key]) == 0 {
			continue
		}
		decoded, err := policy.Decode[withSpec[policySpec]](policy.Object{Body: object.Body})
		if err != nil || decoded.Spec.MatchConstraints == nil || len(decoded.Spec.MatchConstraints.ResourceRules) == 0 {
			continue
		}
		d := &definition{key: key, policySpec: decoded.Spec, bindings: bindings[key], unsure: isUnsure(object)}
		d.compiled = c.bySpec.Get(string(manifest.JSON(object.Body["spec"])), func() func() (*programs, error) {
			return sync.OnceValues(d.compile)
		})
		if key.GroupKind == Validating {
			set.validating = append(set.validating, d)
		} else {
			set.mutating = append(set.mutating, d)
		}
	}
	// The server promises no order.
	byName := func(a, b *definition) int { return cmp.Compare(a.key.Name, b.key.Name) }
	slices.SortFunc(set.validating, byName)
	slices.SortFunc(set.mutating, byName)
	return set
}

// isUnsure reports whether an unknown value bears on what a policy or binding decides.
func isUnsure(object policy.Object) bool {
	for field := range object.Unknown {
		keys := manifest.Keys(field)
		last := keys[len(keys)-1]
		if keys[0] == "spec" && last != "message" && last != "messageExpression" {
			return true
		}
	}
	return false
}

// readBindings returns the bindings by their policy.
func readBindings(objects []policy.Object) map[policy.Key][]binding {
	policyKinds := map[manifest.GroupKind]manifest.GroupKind{ValidatingBinding: Validating, MutatingBinding: Mutating}
	bindings := map[policy.Key][]binding{}
	for _, object := range objects {
		kind, isBinding := policyKinds[object.Body.GroupKind()]
		if !isBinding {
			continue
		}
		decoded, err := policy.Decode[withSpec[registration.ValidatingAdmissionPolicyBindingSpec]](policy.Object{Body: object.Body})
		if err != nil {
			continue
		}
		key := policy.Key{GroupKind: kind, Name: decoded.Spec.PolicyName}
		bindings[key] = append(bindings[key], binding{policy.KeyOf(object.Body), decoded.Spec, isUnsure(object)})
	}
	for _, list := range bindings {
		slices.SortFunc(list, func(a, b binding) int { return cmp.Compare(a.key.Name, b.key.Name) })
	}
	return bindings
}

// Conduct returns what a policy does through those of some bindings that name it.
func Conduct(object policy.Object, bindings []policy.Object) policy.Conduct {
	var conduct policy.Conduct
	for _, b := range readBindings(bindings)[policy.KeyOf(object.Body)] {
		mode, acts := b.mode()
		switch {
		case b.key.GroupKind == MutatingBinding:
			conduct.Mutates = true
		case acts:
			conduct.Add(mode)
		}
	}
	return conduct
}

// mode returns the strictest of a binding's actions. A mutating binding has none, and its failures deny.
func (b binding) mode() (policy.Mode, bool) {
	switch {
	case b.key.GroupKind == MutatingBinding, slices.Contains(b.ValidationActions, registration.Deny):
		return policy.Enforce, true
	case slices.Contains(b.ValidationActions, registration.Warn):
		return policy.Warn, true
	}
	return policy.Audit, slices.Contains(b.ValidationActions, registration.Audit)
}
