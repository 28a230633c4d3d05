package admit

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/managedfields"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/memo"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/admissionpolicy"
	policychain "github.com/synclint/synclint/lint/internal/policy/chain"
	"github.com/synclint/synclint/lint/internal/policy/foreign"
	"github.com/synclint/synclint/lint/internal/policy/gatekeeper"
	"github.com/synclint/synclint/lint/internal/policy/kyverno"
	"github.com/synclint/synclint/lint/internal/policy/podsecurity"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
	"github.com/synclint/synclint/lint/internal/schema/mergetype"
	"github.com/synclint/synclint/lint/internal/site"
)

// Policies is a site as the chain of policies reads it for one Application. It asks the site each thing once.
type Policies struct {
	site       site.Reader
	set        func() *admissionpolicy.Set
	gatekeeper func() *gatekeeper.Set
	foreign    func() []foreign.Mutator
	held       memo.Table[policy.Key, []site.Held]
	namespaces memo.Table[string, *policy.Namespace]
	kyverno    memo.Table[string, kyvernoIn]
	namings    memo.Table[manifest.GroupKind, site.Naming]
	mutators   memo.Table[policy.Ref, *mutator.Mutator]
}

// PoliciesOf returns those that an Application's objects meet, or nil if its cluster has none.
func PoliciesOf(reader site.Reader) *Policies {
	if !reader.HasPolicies() {
		return nil
	}
	return &Policies{
		site:       reader,
		set:        sync.OnceValue(reader.AdmissionPolicies),
		gatekeeper: sync.OnceValue(reader.Gatekeeper),
		foreign:    sync.OnceValue(reader.ForeignMutators),
	}
}

func (p *Policies) heldOf(kind manifest.GroupKind, namespace string) []site.Held {
	return p.held.Get(policy.Key{GroupKind: kind, Namespace: namespace}, func() []site.Held { return p.site.Held(kind, namespace) })
}

func (p *Policies) find(key policy.Key) (site.Held, bool) {
	all := p.heldOf(key.GroupKind, key.Namespace)
	i := slices.IndexFunc(all, func(h site.Held) bool { return h.Source.Body.Name() == key.Name })
	if i < 0 {
		return site.Held{}, false
	}
	return all[i], true
}

// kyvernoIn is Kyverno as one namespace meets it.
type kyvernoIn struct {
	set   *kyverno.Set
	doubt doubt.Doubt
}

func (p *Policies) kyvernoIn(namespace string) (in kyvernoIn) {
	return p.kyverno.Get(namespace, func() kyvernoIn {
		in.set, in.doubt = p.site.Kyverno(namespace)
		return in
	})
}

// mutatorFor describes a policy as the catalogue does a mutator.
func (p *Policies) mutatorFor(ref policy.Ref) *mutator.Mutator {
	return p.mutators.Get(ref, func() *mutator.Mutator {
		return &mutator.Mutator{
			ID:     ref.String(),
			Cause:  ref.String() + " changes what Git declares",
			Remedy: "write the value that the policy sets",
		}
	})
}

// policyCluster is the site for an object with one schema, which may be nil.
type policyCluster struct {
	*Policies
	schema *schema.Schema
}

func (p *Policies) withSchema(shape *schema.Schema) policychain.Cluster {
	return policyCluster{p, shape}
}

func (c policyCluster) Objects(kind manifest.GroupKind, namespace string) []policy.Object {
	var objects []policy.Object
	for _, held := range c.heldOf(kind, namespace) {
		objects = append(objects, held.Object())
	}
	return objects
}

func (c policyCluster) Namespace(name string) *policy.Namespace {
	return c.namespaces.Get(name, func() *policy.Namespace { return c.site.Namespace(name) })
}

func (c policyCluster) naming(kind manifest.GroupKind) site.Naming {
	return c.namings.Get(kind, func() site.Naming { return c.site.Naming(kind) })
}

func (c policyCluster) Namespaced(kind manifest.GroupKind) bool { return c.naming(kind).Namespaced }
func (c policyCluster) Resource(kind manifest.GroupKind) string { return c.naming(kind).Resource }
func (c policyCluster) PodSecurity() podsecurity.Cluster        { return c.site.PodSecurity() }
func (c policyCluster) AdmissionPolicies() *admissionpolicy.Set { return c.set() }
func (c policyCluster) Kyverno(namespace string) *kyverno.Set   { return c.kyvernoIn(namespace).set }
func (c policyCluster) Mutators() []foreign.Mutator             { return c.foreign() }

func (c policyCluster) Gatekeeper() *gatekeeper.Set { return c.gatekeeper() }

func (c policyCluster) Inventory(kinds []manifest.GroupKind) *gatekeeper.Inventory {
	return c.site.Inventory(kinds)
}

func (c policyCluster) Assigned() (pod, container []string) {
	return catalogue.AssignedToPods(c.site.Platform())
}

func (c policyCluster) Default(object manifest.Object) manifest.Object {
	return c.site.Server().Default(object)
}

// Stored gives a parameter the defaults of its CRD too.
func (c policyCluster) Stored(object manifest.Object) manifest.Object {
	schemas := c.site.Schemas(object)
	if schemas.BuiltIn {
		return c.Default(object)
	}
	return decoded(object, schemas.Candidates[len(schemas.Candidates)-1].Schema, false)
}

func (c policyCluster) Types(object manifest.Object) managedfields.TypeConverter {
	switch {
	case builtin.IsTyped(object.APIVersion(), object.Kind()):
		return mergetype.BuiltIn()
	case c.schema == nil:
		return nil
	}
	return mergetype.Converter(c.schema)
}

func (c policyCluster) Validate(object policy.Object) []apiserver.Refusal {
	request := apiserver.Request{Object: object.Body}
	for _, field := range manifest.SortedKeys(object.Unknown) {
		if object.Unknown[field].Kind == policy.MissingValue {
			request.Unknown = append(request.Unknown, field)
		}
	}
	return c.site.Server().Validate(request).Refusals
}
