package site

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/admissionpolicy"
	"github.com/synclint/synclint/lint/internal/policy/foreign"
	"github.com/synclint/synclint/lint/internal/policy/gatekeeper"
	"github.com/synclint/synclint/lint/internal/policy/kyverno"
	"github.com/synclint/synclint/lint/internal/policy/limitrange"
	"github.com/synclint/synclint/lint/internal/policy/podsecurity"
	"github.com/synclint/synclint/lint/internal/policy/quota"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
	"github.com/synclint/synclint/lint/internal/source"
)

// isPolicy reports whether an object can make the chain of policies deny or change another.
func isPolicy(object *fleet.Object) bool {
	kind := object.GroupKind()
	if kind == manifest.Namespace {
		return podsecurity.HasLabel(manifest.MapAt(object.Body, "metadata", "labels"))
	}
	if kyverno.IsPolicy(kind) || gatekeeper.IsPolicy(kind) {
		return true
	}
	return kind == limitrange.Kind || kind == quota.Kind || kind == admissionpolicy.Validating || kind == admissionpolicy.Mutating
}

func (c *cluster) notePolicies(app *fleet.App, has *inventory) {
	c.hasPolicies = c.hasPolicies || has.policies
	if has.kyverno != (kyvernoParts{}) {
		c.kyverno = append(c.kyverno, kyvernoInstaller{app, has.kyverno})
	}
}

func isListedPolicy(kind manifest.GroupKind) bool {
	isBuiltIn := kind == admissionpolicy.Validating || kind == admissionpolicy.Mutating
	return isBuiltIn || kyverno.IsPolicy(kind) || gatekeeper.IsConstraint(kind)
}

// Policies returns Kyverno's policies, Gatekeeper's constraints and the API server's own admission policies.
func (s Site) Policies() []Held { return s.heldOn(s.cluster.policyShelves()) }

func (s Site) heldOn(shelves []shelf) []Held {
	var all []Held
	for _, at := range shelves {
		all = append(all, s.Held(at.kind, at.namespace)...)
	}
	return all
}

func labelsNamespace(app *fleet.App) bool {
	return podsecurity.HasLabel(manifest.MapAt(app.Object, manifest.Keys(managedMetadata+"/labels")...))
}

// HasPolicies reports whether there may be any policy here. Nothing else in this file need be asked if there is none.
func (s Site) HasPolicies() bool {
	return !s.app.IsUnreached() && (s.cluster.hasPolicies || s.at.PodSecurity != nil)
}

// PodSecurity returns how the API server is set up for Pod Security.
func (s Site) PodSecurity() podsecurity.Cluster {
	var cluster podsecurity.Cluster
	if version := s.Version(mutator.Kubernetes); version != nil {
		cluster.Minor = int(version.Minor())
	}
	if given := s.at.PodSecurity; given != nil {
		cluster.Defaults = podsecurity.Defaults{
			Enforce:        given.Enforce,
			EnforceVersion: given.EnforceVersion,
			Warn:           given.Warn,
			Audit:          given.Audit,
		}
		cluster.ExemptNamespaces = given.ExemptNamespaces
		cluster.ExemptRuntimeClasses = given.ExemptRuntimeClasses
	}
	return cluster
}

// contentsOf sums up what some objects say, whoever renders them.
func contentsOf(all []Held) source.Digest {
	sum := sha256.New()
	for _, h := range all {
		digest := h.digest()
		sum.Write(digest[:])
	}
	return source.Digest(sum.Sum(nil))
}

// summarise differs whenever anything about some objects does.
func summarise(all []Held) string {
	if len(all) == 0 {
		return ""
	}
	sum := sha256.New()
	for _, h := range all {
		mark := h.mark()
		sum.Write(mark[:])
		if h.Doubt.Exists() {
			fmt.Fprintln(sum, h.Doubt.Kind, len(h.Doubt.Subject), h.Doubt.Subject, h.Doubt.Detail)
		}
	}
	return string(sum.Sum(nil))
}

// HasPolicies is Site.HasPolicies.
func (r Reader) HasPolicies() bool {
	r.note(Facet{Topic: ofAnyPolicy})
	return r.site.HasPolicies()
}

// PodSecurity is Site.PodSecurity. The rest of it follows from the Application's cluster.
func (r Reader) PodSecurity() podsecurity.Cluster {
	r.note(Facet{Topic: ofVersion, Name: mutator.Kubernetes})
	return r.site.PodSecurity()
}

// Held is Site.Held.
func (r Reader) Held(kind manifest.GroupKind, namespace string) []Held {
	r.note(Facet{Topic: ofHeld, Group: kind.Group, Kind: kind.Kind, Name: namespace})
	return r.site.Held(kind, namespace)
}

// Namespace is Site.Namespace.
func (r Reader) Namespace(name string) *policy.Namespace {
	r.note(Facet{Topic: ofNamespace, Name: name})
	return r.site.Namespace(name)
}

// AdmissionPolicies returns the ValidatingAdmissionPolicies and MutatingAdmissionPolicies, with their bindings.
func (r Reader) AdmissionPolicies() *admissionpolicy.Set {
	var all []Held
	for _, kind := range admissionpolicy.Kinds {
		all = append(all, r.Held(kind, "")...)
	}
	surveyor := r.site.sites.Surveyor
	return surveyor.policySets.Get(contentsOf(all), func() *admissionpolicy.Set {
		var objects []policy.Object
		for _, h := range all {
			objects = append(objects, h.Object())
		}
		return surveyor.compiler.NewSet(objects)
	})
}

func (s Site) foreignMutators() []Held { return s.heldOn(s.cluster.foreignShelves()) }

func shelvesOf(shelves map[shelf][]*holding, isWanted func(manifest.GroupKind) bool) []shelf {
	var found []shelf
	for at := range shelves {
		if isWanted(at.kind) {
			found = append(found, at)
		}
	}
	slices.SortFunc(found, func(a, b shelf) int {
		return cmp.Or(strings.Compare(a.kind.String(), b.kind.String()), strings.Compare(a.namespace, b.namespace))
	})
	return found
}

// ForeignMutators returns what changes requests in ways that cannot be worked out.
func (r Reader) ForeignMutators() []foreign.Mutator {
	r.note(Facet{Topic: ofForeignMutators})
	all := r.site.foreignMutators()
	return r.site.sites.foreignMutators.Get(contentsOf(all), func() (mutators []foreign.Mutator) {
		for _, h := range all {
			mutators = append(mutators, foreign.New(h.Object()))
		}
		return mutators
	})
}

// Naming is how the API names a kind.
type Naming struct {
	Resource   string
	Namespaced bool
}

// Naming goes by a kind's CRD or, without one, by English.
func (s Site) Naming(kind manifest.GroupKind) Naming {
	naming := Naming{Resource: plural(kind.Kind)}
	for _, defined := range s.sites.definitions[kind] {
		if defined.Plural != "" {
			return Naming{Resource: defined.Plural, Namespaced: defined.Namespaced}
		}
	}
	if builtin.IsGroup(kind.Group) {
		naming.Namespaced = builtin.Namespaced(kind.Kind)
	} else {
		naming.Namespaced, _ = catalogue.Scope(kind)
	}
	return naming
}

// plural is not apimachinery's guess, which makes "gatewaies".
func plural(kind string) string {
	name := strings.ToLower(kind)
	hasSuffix := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	}
	switch {
	case hasSuffix("ss", "us", "x", "ch", "sh"):
		return name + "es"
	case hasSuffix("s"):
		return name
	case hasSuffix("y") && !hasSuffix("ay", "ey", "oy"):
		return strings.TrimSuffix(name, "y") + "ies"
	}
	return name + "s"
}

// Naming is Site.Naming.
func (r Reader) Naming(kind manifest.GroupKind) Naming {
	r.note(Facet{Topic: ofNaming, Group: kind.Group, Kind: kind.Kind})
	return r.site.Naming(kind)
}

// Server returns the API server. It is the same for every site.
func (r Reader) Server() *apiserver.Server { return r.site.sites.server }
