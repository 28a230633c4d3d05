package site

import (
	"iter"
	"slices"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/memo"
	"github.com/synclint/synclint/lint/internal/schema"
)

// Server returns the API server.
func (s Site) Server() *apiserver.Server { return s.sites.server }

// Title returns a product's name for messages.
func (s Site) Title(product string) string { return s.sites.Title(product) }

// Validators returns the schemas by which the API server may validate an object, newest first. There are none for a
// built-in kind, and for one of which nothing is known.
func (c Candidate) Validators() []*apiserver.Schema {
	if c.validators == nil {
		return nil
	}
	return c.validators()
}

// validatorsOf returns those of one version of a definition. Only a CRD is run with its own CEL rules.
func (s *Surveyor) validatorsOf(defined Definition, version string) func() []*apiserver.Schema {
	return sync.OnceValue(func() []*apiserver.Schema {
		entries := manifest.Maps(defined.body, "spec", "versions")
		at := slices.IndexFunc(entries, func(entry manifest.Map) bool { return entry["name"] == version })
		if defined.body.GroupKind() != manifest.CRD || at < 0 {
			return []*apiserver.Schema{validatorOf(&s.validators, defined.Versions[version]())}
		}
		return []*apiserver.Schema{s.server.Schema(entries[at])}
	})
}

// catalogueValidators returns those of the releases that share the shape of one. version may be nil.
func (s *Surveyor) catalogueValidators(object manifest.Object, version *semver.Version, shared catalogue.Release) func() []*apiserver.Schema {
	return sync.OnceValue(func() []*apiserver.Schema {
		releases, _ := catalogue.ValidationSchemas(object.GroupKind(), object.Version(), version)
		var validators []*apiserver.Schema
		for _, release := range slices.Backward(releases) {
			if !isBefore(shared.To, release.From) {
				validators = append(validators, validatorOf(&catalogued, release.Schema))
			}
		}
		return validators
	})
}

// EarlierValidators yields, newest first, the validators of the catalogued releases before the cluster's that have a
// field of an object's kind. Each comes with the name of its last release.
func (r Reader) EarlierValidators(object manifest.Object, field string) iter.Seq2[string, *apiserver.Schema] {
	return func(yield func(string, *apiserver.Schema) bool) {
		facts, isCatalogued := catalogue.Kind(object.GroupKind())
		if !isCatalogued {
			return
		}
		for _, release := range slices.Backward(catalogue.EarlierSchemas(object.GroupKind(), object.Version(), r.Version(facts.Product))) {
			hasField, _ := (&Schemas{Candidates: []Candidate{{Schema: release.Schema}}}).Field(field)
			if hasField && !yield(r.Title(facts.Product)+" "+release.To, validatorOf(&catalogued, release.Schema)) {
				return
			}
		}
	}
}

// catalogued is shared by all sessions, as compiling Argo CD's own kinds takes longer than a small run. It cannot outgrow
// the catalogue.
var catalogued memo.Table[*schema.Schema, *apiserver.Schema]

func isBefore(a, b string) bool { return semver.MustParse(a).LessThan(semver.MustParse(b)) }

func validatorOf(known *memo.Table[*schema.Schema, *apiserver.Schema], shape *schema.Schema) *apiserver.Schema {
	return known.Get(shape, func() *apiserver.Schema { return apiserver.SchemaFromOpenAPI(shape.OpenAPI) })
}
