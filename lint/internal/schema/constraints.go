package schema

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Constraints are what a CRD demands of a value beyond its shape, under OpenAPI's names. They leave out CEL rules,
// allOf, anyOf, oneOf and not, so they accept all that the CRD does, and possibly more.
type Constraints struct {
	// Required is sorted. Enum keeps the CRD's order.
	Required []string          `json:"required,omitempty"`
	Enum     []json.RawMessage `json:"enum,omitempty"`
	Pattern  string            `json:"pattern,omitempty"`
	Format   string            `json:"format,omitempty"`

	Minimum          *float64 `json:"minimum,omitempty"`
	Maximum          *float64 `json:"maximum,omitempty"`
	ExclusiveMinimum bool     `json:"exclusiveMinimum,omitempty"`
	ExclusiveMaximum bool     `json:"exclusiveMaximum,omitempty"`
	MultipleOf       *float64 `json:"multipleOf,omitempty"`

	MinLength     *int64 `json:"minLength,omitempty"`
	MaxLength     *int64 `json:"maxLength,omitempty"`
	MinItems      *int64 `json:"minItems,omitempty"`
	MaxItems      *int64 `json:"maxItems,omitempty"`
	MinProperties *int64 `json:"minProperties,omitempty"`
	MaxProperties *int64 `json:"maxProperties,omitempty"`
}

func readConstraints(node manifest.Map) *Constraints {
	c := Constraints{
		Required:         slices.Compact(slices.Sorted(slices.Values(manifest.Strings(node, "required")))),
		Pattern:          manifest.String(node, "pattern"),
		Format:           manifest.String(node, "format"),
		Minimum:          number[float64](node["minimum"]),
		Maximum:          number[float64](node["maximum"]),
		ExclusiveMinimum: node["exclusiveMinimum"] == true,
		ExclusiveMaximum: node["exclusiveMaximum"] == true,
		MultipleOf:       number[float64](node["multipleOf"]),
		MinLength:        number[int64](node["minLength"]),
		MaxLength:        number[int64](node["maxLength"]),
		MinItems:         number[int64](node["minItems"]),
		MaxItems:         number[int64](node["maxItems"]),
		MinProperties:    number[int64](node["minProperties"]),
		MaxProperties:    number[int64](node["maxProperties"]),
	}
	for _, value := range manifest.List(node, "enum") {
		c.Enum = append(c.Enum, manifest.JSON(value))
	}
	return c.OrNil()
}

// OrNil returns a copy, or nil if nothing is constrained, which is how a Schema says so.
func (c Constraints) OrNil() *Constraints {
	if len(c.Required) == 0 {
		c.Required = nil
	}
	if reflect.ValueOf(&c).Elem().IsZero() {
		return nil
	}
	return new(c)
}

func number[T int64 | float64](value any) *T {
	switch value := value.(type) {
	case int:
		return new(T(value))
	case float64:
		return new(T(value))
	}
	return nil
}
