package site

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

// Field says whether any candidate allows a field, and whether one names it. An unknown schema allows all and names
// none.
func (s *Schemas) Field(pointer string) (allows, names bool) {
	for _, candidate := range s.Candidates {
		allowed, named := follow(candidate.Schema, manifest.Keys(pointer))
		allows = allows || allowed
		names = names || named
	}
	return allows, names
}

func follow(shape *schema.Schema, keys []string) (allows, names bool) {
	if shape == nil {
		return true, false
	}
	if len(keys) == 0 {
		return true, true
	}
	key, rest := keys[0], keys[1:]
	switch {
	case shape.Embedded && key == "metadata":
		return follow(builtin.Metadata(), rest)
	case shape.Embedded && slices.Contains([]string{"apiVersion", "kind", "status"}, key):
		return true, false
	case shape.Type == schema.Array && manifest.IsIndex(key):
		return follow(shape.Items, rest)
	case shape.Properties[key] != nil:
		return follow(shape.Properties[key], rest)
	case shape.Values != nil:
		allows, names = follow(shape.Values, rest)
		return allows, names && len(rest) > 0
	}
	return shape.Open || shape.Type == "", false
}

// IsSpelledOutFor reports whether one of several schemas adds none of the fields, and the manifest declares every
// default that this schema has beside them. Its author has then copied the defaults of the version in use.
func (s *Schemas) IsSpelledOutFor(body manifest.Map, fields []string) bool {
	fits := func(candidate Candidate) bool {
		for _, field := range fields {
			if !declaresDefaults(body, manifest.Parent(field), candidate.Schema) {
				return false
			}
		}
		return true
	}
	return len(s.Candidates) > 1 && slices.ContainsFunc(s.Candidates, fits)
}

// declaresDefaults reports whether the block at a pointer has defaults, and the manifest sets each of them.
func declaresDefaults(body manifest.Map, at string, shape *schema.Schema) (hasAny bool) {
	for _, key := range manifest.Keys(at) {
		switch {
		case shape == nil:
		case shape.Type == schema.Array:
			shape = shape.Items
		default:
			shape = shape.Field(key)
		}
	}
	if shape == nil {
		return false
	}
	for name, property := range shape.Properties {
		if property.Default == nil {
			continue
		}
		if !manifest.Has(body, at+manifest.Pointer(name)) {
			return false
		}
		hasAny = true
	}
	return hasAny
}
