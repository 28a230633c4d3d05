// Package kyverno runs Kyverno's policies on admission requests.
//
// Kyverno's engine cannot be imported, so this is another implementation of its behaviour. Policies are strangers' code:
// they reach no network, file or environment, and each rule has a budget of steps.
package kyverno

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/memo"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/admissionpolicy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/jmes"
)

const (
	classicGroup = "kyverno.io"
	celGroup     = "policies.kyverno.io"

	exceptionKind = "PolicyException"
)

// The kinds of policy that act at admission. NamespacedKinds act only in their own namespace.
var (
	clusterKinds = []manifest.GroupKind{
		{Group: classicGroup, Kind: "ClusterPolicy"},
		{Group: celGroup, Kind: "ValidatingPolicy"},
		{Group: celGroup, Kind: "MutatingPolicy"},
		{Group: celGroup, Kind: "ImageValidatingPolicy"},
	}
	NamespacedKinds = []manifest.GroupKind{
		{Group: classicGroup, Kind: "Policy"},
		{Group: celGroup, Kind: "NamespacedValidatingPolicy"},
		{Group: celGroup, Kind: "NamespacedMutatingPolicy"},
		{Group: celGroup, Kind: "NamespacedImageValidatingPolicy"},
	}
)

// IsPolicy reports whether a kind is one of those.
func IsPolicy(kind manifest.GroupKind) bool {
	return slices.Contains(clusterKinds, kind) || slices.Contains(NamespacedKinds, kind)
}

// IsKind reports whether objects of a kind go into a Set.
func IsKind(kind manifest.GroupKind) bool {
	return IsPolicy(kind) || kind.Kind == exceptionKind && (kind.Group == classicGroup || kind.Group == celGroup)
}

// Cluster is what policies read of a cluster.
type Cluster = admissionpolicy.Server

// definition is a policy. It is shared by all the clusters that have it.
type definition struct {
	key    policy.Key
	object policy.Object
	spec   manifest.Map
	// namespace is "" unless it acts only there.
	namespace string
	// refused reports whether Kyverno turns it down. The cluster may then hold an older one in its place.
	refused func() bool
	cache   func() *jmes.Cache
	// rules holds those of a ClusterPolicy or Policy, and cel the spec of a policy of another kind, by template.
	rules map[template]func() []*rule
	cel   map[template]func() *celPolicy
	// controllers lists the kinds to which autogen extends it.
	controllers func() []string
}

func newDefinition(object policy.Object) *definition {
	d := &definition{
		key:    policy.KeyOf(object.Body),
		object: object,
		spec:   manifest.MapAt(object.Body, "spec"),
		cache:  sync.OnceValue(jmes.NewCache),
	}
	if slices.Contains(NamespacedKinds, d.key.GroupKind) {
		d.namespace = d.key.Namespace
	}
	d.refused = sync.OnceValue(func() bool { return len(ruleFaults(object)) > 0 })
	if d.key.Group == classicGroup {
		d.controllers = sync.OnceValue(d.classicControllers)
		d.rules = forEachTemplate(d.readRules)
	} else {
		d.controllers = sync.OnceValue(d.celControllers)
		d.cel = forEachTemplate(d.readCEL)
	}
	return d
}

// isUnsure reports whether an unknown value bears on what a part of a policy or an exception decides. Those in other
// rules do not, and those outside all rules always do.
func isUnsure(object policy.Object, part string) bool {
	for field := range object.Unknown {
		isShared := manifest.Overlap(field, "/spec") && !manifest.Within(field, "/spec/rules")
		if (isShared || manifest.Overlap(field, part)) && !strings.HasSuffix(field, "/message") {
			return true
		}
	}
	return false
}

func (d *definition) ref() policy.Ref { return policy.Ref{Kind: d.key.Kind, Name: d.key.Name} }

// Compiler compiles a policy when a request first matches it, and once however many clusters have it. The zero value is
// ready for use.
type Compiler struct {
	byText memo.Table[string, *definition]
}

// Sweep forgets the policies that no recent Set has.
func (c *Compiler) Sweep() { c.byText.Sweep() }

// Set is the policies of one cluster. The zero value has none. It is safe for concurrent use.
type Set struct {
	policies   []*definition
	exceptions []*exception
	settings   settings
	byKind     sync.Map // An apiVersion, a kind and its plural, to a *selection.
}

// NewSet reads policies and exceptions.
func (c *Compiler) NewSet(objects []policy.Object, installation Installation) *Set {
	set := &Set{}
	if installation.isStopped() {
		return set
	}
	for _, object := range objects {
		if !IsPolicy(object.Body.GroupKind()) {
			set.exceptions = append(set.exceptions, newException(object))
			continue
		}
		text := string(manifest.JSON(manifest.Map(object.Body))) + strings.Join(manifest.SortedKeys(object.Unknown), " ")
		set.policies = append(set.policies, c.byText.Get(text, func() *definition { return newDefinition(object) }))
	}
	if len(set.policies) > 0 {
		set.settings = readSettings(installation)
	}
	// Kyverno runs cluster-wide policies first, and promises no other order.
	slices.SortStableFunc(set.policies, func(a, b *definition) int {
		return cmp.Or(cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.key.Name, b.key.Name))
	})
	return set
}

// selection holds what may match the objects of one kind.
type selection struct {
	// rules is grouped by policy.
	rules [][]*rule
	cel   []*celPolicy
	// refused holds the policies that are not run, as Kyverno does not store them.
	refused []policy.Ref
}

// Covers reports whether any policy may bear on the objects of a kind, whose plural is asked for only if it is needed.
func (s *Set) Covers(object manifest.Object, resourceOf func(manifest.GroupKind) string) bool {
	return len(s.policies) > 0 && !s.selectFor(object, resourceOf(object.GroupKind())).isEmpty()
}

func (s *selection) isEmpty() bool {
	return len(s.rules)+len(s.cel)+len(s.refused) == 0
}

func (s *Set) selectFor(object manifest.Object, resource string) *selection {
	key := [3]string{object.APIVersion(), object.Kind(), resource}
	if selected, isKnown := s.byKind.Load(key); isKnown {
		return selected.(*selection)
	}
	selected := &selection{}
	for _, d := range s.policies {
		if d.key.Group == celGroup {
			selected.cel = append(selected.cel, d.celFor(object, resource)...)
			continue
		}
		switch rules := d.rulesFor(object); {
		case len(rules) == 0:
		case d.refused():
			selected.refused = append(selected.refused, d.ref())
		default:
			selected.rules = append(selected.rules, rules)
		}
	}
	s.byKind.Store(key, selected)
	return selected
}
