// Package chain takes an object, and what controllers create for it, through the policies of a cluster in the API
// server's order. Unlike the server it goes on after a refusal, so that one run shows them all.
package chain

import (
	"path"
	"slices"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/admissionpolicy"
	"github.com/synclint/synclint/lint/internal/policy/foreign"
	"github.com/synclint/synclint/lint/internal/policy/gatekeeper"
	"github.com/synclint/synclint/lint/internal/policy/kyverno"
	"github.com/synclint/synclint/lint/internal/policy/limitrange"
	"github.com/synclint/synclint/lint/internal/policy/podsecurity"
	"github.com/synclint/synclint/lint/internal/policy/quota"
	"github.com/synclint/synclint/lint/internal/policy/workload"
)

// Cluster is what the chain reads of a cluster.
type Cluster interface {
	admissionpolicy.Server
	// Namespace never returns nil.
	Namespace(name string) *policy.Namespace
	// Resource returns the plural of a kind.
	Resource(kind manifest.GroupKind) string
	PodSecurity() podsecurity.Cluster
	AdmissionPolicies() *admissionpolicy.Set
	// Kyverno returns the policies that can act in a namespace, which is "" outside any.
	Kyverno(namespace string) *kyverno.Set
	Gatekeeper() *gatekeeper.Set
	// Inventory returns what Gatekeeper replicates of some kinds.
	Inventory(kinds []manifest.GroupKind) *gatekeeper.Inventory
	Mutators() []foreign.Mutator
	// Assigned returns the fields that the platform fills in for a pod and for each of its containers.
	Assigned() (pod, container []string)
	// Validate returns what the server's own validation refuses.
	Validate(object policy.Object) []apiserver.Refusal
}

// Result is what the policies make of an object.
type Result struct {
	Violations []Violation
	Unknowns   []policy.Unknown
	// Met is as in a policy.Verdict.
	Met []policy.Ref
	// Demands holds what it takes from quotas, for a quota.Ledger.
	Demands []Demand
	// Changes holds what policies do to the object itself, and Admitted the object after them.
	Changes  []policy.Change
	Admitted policy.Object
	// Unevaluated holds the mutators that may change it further.
	Unevaluated []policy.Ref
}

// Subject is the object of a request: the one that Argo CD applies, or one that a controller creates for it.
type Subject struct {
	// Child is the kind of the latter, and "" for the former.
	Child string
	// Template is where the child stands in the applied object.
	Template string
	// Unevaluated holds the mutators that may have changed it unseen.
	Unevaluated []policy.Ref
}

// Violation is a denial, whose fields point into the applied object.
type Violation struct {
	policy.Denial
	Subject
	// IsTolerated is set if the object exists, and is refused only if it is created again.
	IsTolerated bool
}

// IsOfRule reports whether another violation is of the same rule.
func (v Violation) IsOfRule(other Violation) bool {
	return v.Policy == other.Policy && v.Rule == other.Rule
}

// Demand is what the copies of an object take from quotas.
type Demand struct {
	Subject
	Charges []*quota.Charge
	Copies  int
	// Transient is set if they give it back when they end.
	Transient bool
}

// Covers reports whether any policy may bear on an object. It is far quicker than Admit.
func Covers(cluster Cluster, object manifest.Object, namespace string) bool {
	kind := object.GroupKind()
	policies := cluster.AdmissionPolicies()
	if policies.Covers(kind.Group, func() string { return cluster.Resource(kind) }) {
		return true
	}
	engine := cluster.Kyverno(namespace)
	if kyverno.IsPolicy(kind) || engine.Covers(object, cluster.Resource) {
		return true
	}
	if cluster.Gatekeeper().Covers(kind) {
		return true
	}
	if namespace == "" {
		return false
	}
	if len(cluster.Objects(quota.Kind, namespace)) > 0 {
		return true
	}
	if kind != policy.Pod && kind != policy.Claim && !workload.MakesPods(object) {
		return false
	}
	for _, child := range workload.ChildKinds {
		if policies.Covers(child.Group, func() string { return cluster.Resource(child) }) {
			return true
		}
		if cluster.Gatekeeper().Covers(child) {
			return true
		}
		// Controllers create version 1 of each.
		if engine.Covers(manifest.Object{"apiVersion": path.Join(child.Group, "v1"), "kind": child.Kind}, cluster.Resource) {
			return true
		}
	}
	return len(cluster.Objects(limitrange.Kind, namespace)) > 0 || cluster.PodSecurity().Applies(cluster.Namespace(namespace))
}

// Admit creates an object, which has its namespace if it lives in one. If old is not nil, it updates that.
func Admit(cluster Cluster, object policy.Object, old *policy.Object) Result {
	r := &run{cluster: cluster, old: old}
	r.create(workload.Child{Object: object, Copies: 1}, nil)
	r.result.Unknowns = r.unknowns.Unknowns
	return r.result
}

// run is the admission of one applied object.
type run struct {
	cluster  Cluster
	old      *policy.Object
	result   Result
	unknowns policy.Verdict
}

// creation is a request that has been through the chain.
type creation struct {
	Subject
	parent *creation
	// template is where it stands in its parent.
	template string
	// given is the object as it was asked for, and admitted as the mutations left it.
	given, admitted policy.Object
	refused         bool
}

func (r *run) create(child workload.Child, parent *creation) {
	c := &creation{parent: parent, template: child.Template, given: child.Defaulted(r.cluster.Default)}
	if parent != nil {
		c.Child = child.Body.Kind()
		c.Template = parent.Template + child.Template
		c.Unevaluated = slices.Clip(parent.Unevaluated)
		c.refused = parent.refused
	}
	request := newRequest(r.cluster, r.withAssigned(workload.Complete(c.given, r.cluster)))
	if parent == nil && r.old != nil {
		request.Old = new(r.withAssigned(workload.Complete(r.old.Defaulted(r.cluster.Default), r.cluster)))
	}
	mutated := mutate(r.cluster, request)
	verdict := mutated.Verdict
	verdict.Denials = append(verdict.Denials, r.invalidated(request.Object, mutated)...)
	c.Unevaluated = append(c.Unevaluated, mutated.unevaluated...)
	c.admitted = mutated.object
	request.Object = mutated.object

	charges, validated := validate(r.cluster, request)
	if slices.ContainsFunc(validated.Denials, isFailure) && r.isInvalid(request.Object) {
		validated = r.validateInvalid(request)
	}
	verdict.Add(validated)
	r.record(c, verdict)
	if len(charges) > 0 && !c.refused {
		r.result.Demands = append(r.result.Demands, Demand{c.Subject, charges, child.Copies, child.Transient})
	}
	if parent == nil {
		r.result.Changes = mutated.changes
		r.result.Admitted = mutated.object
		r.result.Unevaluated = c.Unevaluated
	}
	for _, next := range workload.Children(c.admitted) {
		r.create(next, c)
	}
}

// validateInvalid says what policies would make of an object that the server's own validation refuses first. None
// gets to trip over it, nor over the null that stands for a required field which it lacks.
func (r *run) validateInvalid(request policy.Request) policy.Verdict {
	request.Body = manifest.WithoutNulls(request.Body)
	_, verdict := validate(r.cluster, request)
	verdict.Denials = slices.DeleteFunc(verdict.Denials, isFailure)
	return verdict
}

func isFailure(denial policy.Denial) bool { return denial.Kind == policy.Failed }

func (r *run) isInvalid(object policy.Object) bool {
	isCertain := func(refusal apiserver.Refusal) bool { return refusal.Condition.Kind == apiserver.Always }
	return slices.ContainsFunc(r.cluster.Validate(object), isCertain)
}

func newRequest(cluster Cluster, object policy.Object) policy.Request {
	request := policy.Request{Object: object, Resource: cluster.Resource(object.Body.GroupKind())}
	name := object.Body.Namespace()
	switch {
	case name == "":
	case len(object.UnknownAt("/metadata/namespace")) > 0:
		request.Namespace = policy.UnnamedNamespace(name)
	default:
		request.Namespace = cluster.Namespace(name)
	}
	return request
}

// withAssigned marks what a pod lacks and its platform gives it.
func (r *run) withAssigned(object policy.Object) policy.Object {
	if object.Body.GroupKind() != policy.Pod {
		return object
	}
	ofPod, ofContainer := r.cluster.Assigned()
	fields := slices.Clone(ofPod)
	for _, list := range []string{"containers", "initContainers"} {
		for i := range manifest.List(object.Body, "spec", list) {
			for _, field := range ofContainer {
				fields = append(fields, manifest.Index("/spec/"+list, i)+field)
			}
		}
	}
	return object.WithAssigned(slices.DeleteFunc(fields, func(field string) bool { return manifest.Has(object.Body, field) })...)
}

// validate runs what follows the server's own validation.
func validate(cluster Cluster, request policy.Request) ([]*quota.Charge, policy.Verdict) {
	var verdict policy.Verdict
	for _, limits := range limitRanges(cluster, request) {
		verdict.Add(limits.Validate(request))
	}
	verdict.Add(cluster.PodSecurity().Validate(request))
	verdict.Add(cluster.AdmissionPolicies().Validate(request, cluster))
	verdict.Add(cluster.Kyverno(request.Body.Namespace()).Validate(request, cluster))
	verdict.Denials = append(verdict.Denials, kyverno.Check(request.Object)...)
	verdict.Add(cluster.Gatekeeper().Validate(request, cluster))
	if request.Namespace == nil {
		return nil, verdict
	}
	var charges []*quota.Charge
	for _, object := range cluster.Objects(quota.Kind, request.Body.Namespace()) {
		charge, own := quota.New(object.Body).Validate(request)
		verdict.Add(own)
		if charge != nil {
			charges = append(charges, charge)
		}
	}
	return charges, verdict
}

func (r *run) record(c *creation, verdict policy.Verdict) {
	r.unknowns.Add(policy.Verdict{Unknowns: verdict.Unknowns})
	r.result.Met = append(r.result.Met, verdict.Met...)
	c.refused = c.refused || verdict.Refuses()
	earlier := r.result.Violations
	for _, denial := range verdict.Denials {
		// A policy that is written for workloads and for their pods says the same of both.
		isRepeat := slices.ContainsFunc(earlier, func(other Violation) bool {
			// The rules of one of Kyverno's policies have nothing to do with each other.
			isOtherRule := other.Rule != denial.Rule && len(denial.Sources) > 0 && kyverno.IsPolicy(denial.Sources[0].GroupKind)
			return other.Policy == denial.Policy && !isOtherRule && other.Mode <= denial.Mode && other.Child != policy.Claim.Kind
		})
		if isRepeat {
			continue
		}
		var fields []string
		for _, field := range denial.Fields {
			if traced := c.trace(field); traced != "" && !slices.Contains(fields, traced) {
				fields = append(fields, traced)
			}
		}
		denial.Fields = fields
		r.result.Violations = append(r.result.Violations, Violation{Denial: denial, Subject: c.Subject})
	}
}

// trace leads from a field of the admitted object back to the applied one. What a mutation added leads to the template.
func (c *creation) trace(field string) string {
	field = c.template + policy.Follow(field, c.admitted.Body, c.given.Body)
	if c.parent == nil {
		return field
	}
	return c.parent.trace(field)
}
