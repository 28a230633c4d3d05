package cluster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

// Basis is what is known of a kind's schema on one cluster.
type Basis struct {
	// Candidates holds the schemas that it may have. It is never empty, but a Schema may be nil.
	Candidates []Candidate
	// Typed is set for a kind that the API server decodes into a Go type.
	Typed bool
	// Product is the title of the product whose catalogued schemas these are, and VersionKnown whether the repository
	// shows its version.
	Product      string
	VersionKnown bool
	// Foreign is set if they come from a CRD that is rendered only for another cluster.
	Foreign bool
	// Definition is the CRD, if there is one.
	Definition *fleet.Object
	// Served lists the versions on offer, if the object's is not among them.
	Served []string
}

// Candidate is one schema, with the range of its product's versions if it is from the catalogue.
type Candidate struct {
	Schema   *schema.Schema
	From, To string
}

// maxCandidates bounds the rival CRDs that an object is tried against.
const maxCandidates = 4

type basisKey struct {
	installation              *fleet.Installation
	cluster, apiVersion, kind string
}

// Basis returns what is known of an object's schema on the cluster that an Application deploys to.
func (c *Clusters) Basis(at Site, object manifest.Object) *Basis {
	key := basisKey{at.App.Installation, at.Cluster.Key, object.APIVersion(), object.Kind()}
	known, ok := c.bases.Load(key)
	if !ok {
		known, _ = c.bases.LoadOrStore(key, c.findBasis(at, object))
	}
	return known.(*Basis)
}

func (c *Clusters) findBasis(at Site, object manifest.Object) *Basis {
	if shape := builtin.Schema(object.APIVersion(), object.Kind()); shape != nil {
		return &Basis{Candidates: []Candidate{{Schema: shape}}, Typed: true}
	}
	kind := object.GroupKind()
	all := c.fleet.Definitions(kind)
	near := slices.DeleteFunc(slices.Clone(all), func(d fleet.Definition) bool { return d.Object != nil && !at.Has(d.Object.Owner) })
	_, catalogued := catalogue.Kind(kind)
	basis := &Basis{}
	switch {
	case len(near) > 0:
		basis = fromDefinitions(near, object.Version())
	case catalogued:
		basis = c.fromCatalogue(at, object)
	case len(all) > 0:
		basis = fromDefinitions(all, object.Version())
		basis.Foreign = true
	}
	if len(basis.Candidates) == 0 {
		basis.Candidates = []Candidate{{}}
	}
	return basis
}

func fromDefinitions(definitions []fleet.Definition, version string) *Basis {
	basis := &Basis{Definition: definitions[0].Object}
	var used []*fleet.Object
	for _, definition := range definitions {
		crd := definition.Object
		isCopy := crd != nil && slices.ContainsFunc(used, func(other *fleet.Object) bool {
			return other != nil && manifest.Equal(other.Body["spec"], crd.Body["spec"])
		})
		if shape := definition.Versions[version]; shape != nil && !isCopy && len(used) < maxCandidates {
			basis.Candidates, used = append(basis.Candidates, Candidate{Schema: shape()}), append(used, crd)
		}
	}
	if len(used) == 0 {
		basis.Served = manifest.SortedKeys(definitions[0].Versions)
	}
	return basis
}

// apiVersions lists the versions that catalogued kinds have had.
var apiVersions = strings.Fields("v1 v2 v3 v1beta1 v1beta2 v1beta3 v2beta1 v1alpha1 v1alpha2 v1alpha3 v2alpha1")

func (c *Clusters) fromCatalogue(at Site, object manifest.Object) *Basis {
	kind := object.GroupKind()
	facts, _ := catalogue.Kind(kind)
	version := c.Version(at, facts.Product)
	releases, exact := catalogue.Schemas(kind, object.Version(), version)
	basis := &Basis{Product: c.title(facts.Product), VersionKnown: exact}
	for _, release := range releases {
		if version != nil {
			release.From, release.To = version.String(), version.String()
		}
		basis.Candidates = append(basis.Candidates, Candidate{release.Schema, release.From, release.To})
	}
	for _, other := range apiVersions {
		if served, _ := catalogue.Schemas(kind, other, version); len(releases) == 0 && exact && len(served) > 0 {
			basis.Served, basis.Product = append(basis.Served, other), fmt.Sprintf("%s %s", c.title(facts.Product), version)
		}
	}
	return basis
}

func (c *Clusters) title(product string) string {
	if i := slices.IndexFunc(c.products, func(p catalogue.Product) bool { return p.Name == product && p.Title != "" }); i >= 0 {
		return c.products[i].Title
	}
	return product
}

// Site is a cluster, as one Argo CD knows it.
type Site struct {
	App     *fleet.App
	Cluster fleet.Cluster
}

// SiteOf returns where an Application deploys.
func SiteOf(app *fleet.App) Site { return Site{app, app.Cluster} }

// Has reports whether another Application may deploy to the site.
func (s Site) Has(other *fleet.App) bool {
	return other == s.App || other.Cluster.Key == s.Cluster.Key && fleet.Share(s.App, other) != fleet.Separate
}

// IsSpelledOutFor reports whether one of several schemas adds none of the fields, and the manifest declares every default
// that this schema has beside them. Its author has then copied the defaults of the version in use.
func (b *Basis) IsSpelledOutFor(body manifest.Map, fields []string) bool {
	return len(b.Candidates) > 1 && slices.ContainsFunc(b.Candidates, func(candidate Candidate) bool {
		return !slices.ContainsFunc(fields, func(field string) bool { return !declaresDefaults(body, manifest.Parent(field), candidate.Schema) })
	})
}

func declaresDefaults(body manifest.Map, at string, shape *schema.Schema) (hasAny bool) {
	for _, key := range manifest.Keys(at) {
		if shape != nil && shape.Type == schema.Array {
			shape = shape.Items
		} else if shape != nil {
			shape = shape.Field(key)
		}
	}
	if shape == nil {
		return false
	}
	for name, property := range shape.Properties {
		if property.Default != nil && !manifest.Has(body, at+manifest.Pointer(name)) {
			return false
		}
		hasAny = hasAny || property.Default != nil
	}
	return hasAny
}
