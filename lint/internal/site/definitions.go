package site

import (
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/source"
)

// Definition is a kind that a CRD or XRD defines.
type Definition struct {
	definition
	// Object is the CRD or XRD. It is nil for one that the configuration lists.
	Object *fleet.Object
}

type definition struct {
	schema.Definition
	// body is the CRD or XRD.
	body manifest.Object
	// digest is equal for two copies of a CRD. It is summed up on first use, as most CRDs are large and unused.
	digest func() source.Digest
}

func definitionsIn(body manifest.Object) []definition {
	var all []definition
	for _, defined := range schema.Definitions(body) {
		all = append(all, definition{defined, body, sync.OnceValue(func() source.Digest {
			return sha256.Sum256(manifest.JSON([]any{body.APIVersion(), body["spec"]}))
		})})
	}
	return all
}

func (s *Sites) define(defined definition, object *fleet.Object) {
	kind := manifest.GroupKind{Group: defined.Group, Kind: defined.Kind}
	s.definitions[kind] = append(s.definitions[kind], Definition{defined, object})
}

// IsDefined reports whether the repository or the configuration has a CRD for a kind, on any cluster.
func (s *Sites) IsDefined(kind manifest.GroupKind) bool { return len(s.definitions[kind]) > 0 }

// IsGiven reports whether the configuration says that the clusters have a kind.
func (s *Sites) IsGiven(kind manifest.GroupKind) bool {
	return slices.ContainsFunc(s.definitions[kind], func(d Definition) bool { return d.Object == nil })
}
