package derive

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/synclint/synclint/lint/internal/schema"
)

func withoutConstraints(s *schema.Schema) *schema.Schema {
	if s == nil {
		return nil
	}
	shape := *s
	shape.Constraints = nil
	shape.Items = withoutConstraints(s.Items)
	shape.Values = withoutConstraints(s.Values)
	shape.Properties = make(map[string]*schema.Schema, len(s.Properties))
	for name, field := range s.Properties {
		shape.Properties[name] = withoutConstraints(field)
	}
	return &shape
}

// loosest returns constraints that accept every value that a or b accepts.
func loosest(a, b *schema.Constraints) *schema.Constraints {
	if a == nil || b == nil {
		return nil
	}
	c := schema.Constraints{
		Required:      slices.DeleteFunc(slices.Clone(a.Required), func(name string) bool { return !slices.Contains(b.Required, name) }),
		Enum:          union(a.Enum, b.Enum),
		Minimum:       lower(a.Minimum, b.Minimum),
		Maximum:       higher(a.Maximum, b.Maximum),
		MinLength:     lower(a.MinLength, b.MinLength),
		MaxLength:     higher(a.MaxLength, b.MaxLength),
		MinItems:      lower(a.MinItems, b.MinItems),
		MaxItems:      higher(a.MaxItems, b.MaxItems),
		MinProperties: lower(a.MinProperties, b.MinProperties),
		MaxProperties: higher(a.MaxProperties, b.MaxProperties),

		ExclusiveMinimum: a.ExclusiveMinimum && b.ExclusiveMinimum,
		ExclusiveMaximum: a.ExclusiveMaximum && b.ExclusiveMaximum,
	}
	if a.Pattern == b.Pattern {
		c.Pattern = a.Pattern
	}
	if a.Format == b.Format {
		c.Format = a.Format
	}
	if a.MultipleOf != nil && b.MultipleOf != nil && *a.MultipleOf == *b.MultipleOf {
		c.MultipleOf = a.MultipleOf
	}
	return c.OrNil()
}

// union joins two enums. An empty one allows everything.
func union(a, b []json.RawMessage) []json.RawMessage {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	all := slices.Clone(a)
	for _, value := range b {
		if !slices.ContainsFunc(all, func(known json.RawMessage) bool { return bytes.Equal(known, value) }) {
			all = append(all, value)
		}
	}
	return all
}

func lower[T cmp.Ordered](a, b *T) *T {
	if a == nil || b == nil {
		return nil
	}
	return new(min(*a, *b))
}

func higher[T cmp.Ordered](a, b *T) *T {
	if a == nil || b == nil {
		return nil
	}
	return new(max(*a, *b))
}
