package site

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
	"github.com/synclint/synclint/lint/internal/source"
)

// Schemas is what is known of the schema of one API version and kind on one cluster.
type Schemas struct {
	// Candidates holds the schemas that it may have, oldest first. It is never empty, but a Schema may be nil.
	Candidates []Candidate
	// BuiltIn is set for a kind that the API server decodes into a Go type.
	BuiltIn bool
	// Product is the title of the product whose catalogued schemas these are.
	Product string
	// VersionKnown is set if the repository shows the version of that product.
	VersionKnown bool
	// DefinedBy names the Application that renders the CRD, or the configuration.
	DefinedBy string
	// Foreign is set if that CRD is rendered only for another cluster.
	Foreign bool
	// Served lists the versions on offer, if the one that was asked for is not among them.
	Served []string

	// summary differs whenever anything above does.
	summary string
}

// Candidate is one schema that a kind may have.
type Candidate struct {
	Schema *schema.Schema
	// Releases is set if it is from the catalogue.
	Releases
	// CRD is set if it is from a definition.
	CRD source.Digest

	// ValidatorsID is the same for two candidates of one kind only if their Validators are. It is "" if there are none.
	ValidatorsID string
	validators   func() []*apiserver.Schema
}

// Releases is a range of a product's versions.
type Releases struct{ From, To string }

// String returns "1.2" or "1.2 to 1.5".
func (r Releases) String() string {
	if r.From == r.To {
		return r.From
	}
	return r.From + " to " + r.To
}

// maxCandidates bounds the rival CRDs that an object is tried against.
const maxCandidates = 4

type schemasKey struct {
	installation *fleet.Installation
	cluster      string
	kind         versionKind
}

type versionKind struct{ apiVersion, kind string }

func (k versionKind) object() manifest.Object {
	return manifest.Object{"apiVersion": k.apiVersion, "kind": k.kind}
}

// Schemas returns what is known of an object's schema here.
func (s Site) Schemas(object manifest.Object) *Schemas {
	return s.schemasOf(versionKind{object.APIVersion(), object.Kind()})
}

func (s Site) schemasOf(kind versionKind) *Schemas {
	return s.sites.schemas.Get(schemasKey{s.app.Installation, s.at.Key, kind}, func() *Schemas {
		found := s.findSchemas(kind.object())
		if len(found.Candidates) == 0 {
			found.Candidates = []Candidate{{}}
		}
		found.summary = found.summarise()
		return found
	})
}

func (s *Schemas) summarise() string {
	text := fmt.Sprintf("%q %t %q %t %q", s.Product, s.VersionKnown, s.DefinedBy, s.Foreign, s.Served)
	for _, candidate := range s.Candidates {
		text += fmt.Sprintf(" %q %x", candidate.Releases, candidate.CRD)
	}
	return text
}

// findSchemas prefers a CRD that is rendered for this cluster, then the configuration's, the catalogue, and last a CRD
// on another cluster.
func (s Site) findSchemas(object manifest.Object) *Schemas {
	if shape := builtin.Schema(object.APIVersion(), object.Kind()); shape != nil {
		return &Schemas{Candidates: []Candidate{{Schema: shape}}, BuiltIn: true}
	}
	anywhere := s.sites.definitions[object.GroupKind()]
	rendered := slices.DeleteFunc(slices.Clone(anywhere), func(d Definition) bool { return d.Object == nil || !s.has(d.Object.Owner) })
	if len(rendered) > 0 {
		return s.fromDefinitions(rendered, object.Version())
	}
	configured := slices.DeleteFunc(slices.Clone(anywhere), func(d Definition) bool { return d.Object != nil })
	if len(configured) > 0 {
		return s.fromDefinitions(configured, object.Version())
	}
	if facts, isCatalogued := catalogue.Kind(object.GroupKind()); isCatalogued {
		return s.fromCatalogue(object, facts.Product)
	}
	if len(anywhere) == 0 {
		return &Schemas{}
	}
	found := s.fromDefinitions(anywhere, object.Version())
	found.Foreign = true
	return found
}

func (s Site) fromDefinitions(definitions []Definition, version string) *Schemas {
	found := &Schemas{DefinedBy: "the configuration"}
	if first := definitions[0].Object; first != nil {
		found.DefinedBy = first.Owner.Name()
	}
	for _, defined := range definitions {
		shape := defined.Versions[version]
		if shape == nil || len(found.Candidates) == maxCandidates {
			continue
		}
		isCopy := slices.ContainsFunc(found.Candidates, func(other Candidate) bool { return other.CRD == defined.digest() })
		if !isCopy {
			found.Candidates = append(found.Candidates, Candidate{
				Schema:       shape(),
				CRD:          defined.digest(),
				ValidatorsID: fmt.Sprintf("%x", defined.digest()),
				validators:   s.sites.validatorsOf(defined, version),
			})
		}
	}
	if len(found.Candidates) == 0 {
		found.Served = manifest.SortedKeys(definitions[0].Versions)
	}
	return found
}

// apiVersions lists the versions that catalogued kinds have had.
var apiVersions = strings.Fields("v1 v2 v3 v1beta1 v1beta2 v1beta3 v2beta1 v1alpha1 v1alpha2 v1alpha3 v2alpha1")

func (s Site) fromCatalogue(object manifest.Object, product string) *Schemas {
	kind, version := object.GroupKind(), s.Version(product)
	releases, exact := catalogue.Schemas(kind, object.Version(), version)
	found := &Schemas{Product: s.sites.Title(product), VersionKnown: exact}
	for _, release := range releases {
		span := Releases{release.From, release.To}
		if version != nil {
			span = Releases{version.String(), version.String()}
		}
		found.Candidates = append(found.Candidates, Candidate{
			Schema:       release.Schema,
			Releases:     span,
			ValidatorsID: fmt.Sprint(product, " ", version, " ", release.To),
			validators:   s.sites.catalogueValidators(object, version, release),
		})
	}
	if len(releases) > 0 || !exact {
		return found
	}
	for _, other := range apiVersions {
		if served, _ := catalogue.Schemas(kind, other, version); len(served) > 0 {
			found.Served = append(found.Served, other)
		}
	}
	if len(found.Served) > 0 {
		found.Product += " " + version.String()
	}
	return found
}

// Releases returns the range of the product's versions that the candidates span.
func (s *Schemas) Releases() Releases {
	return Releases{s.Candidates[0].From, s.Candidates[len(s.Candidates)-1].To}
}
