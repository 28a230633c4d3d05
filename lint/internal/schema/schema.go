// Package schema describes the shape of a kind, as far as a sync can depend on it: field names, types, list
// topology, defaults and constraints. It is read from a CRD or from a built-in kind's Go type.
package schema

// Type is a JSON type. The empty Type accepts any value.
type Type string

// The types that a Schema can demand.
const (
	Object      Type = "object"
	Array       Type = "array"
	String      Type = "string"
	Integer     Type = "integer"
	Number      Type = "number"
	Boolean     Type = "boolean"
	IntOrString Type = "int-or-string"
	// Quantity and Bytes occur only in Go types, which rewrite or decode them.
	Quantity Type = "quantity"
	Bytes    Type = "bytes"
)

// ListType is how server-side apply merges a list. The empty ListType is atomic: the list is replaced whole.
type ListType string

// The lists that are merged item by item.
const (
	ListMap ListType = "map"
	ListSet ListType = "set"
)

// Schema is the shape of one value. Schemas are shared, and may be cyclic: never change one.
type Schema struct {
	Type       Type               `json:"type,omitempty"`
	Properties map[string]*Schema `json:"properties,omitempty"`
	// Values is the shape of a map's values, whatever their keys.
	Values *Schema `json:"values,omitempty"`
	Items  *Schema `json:"items,omitempty"`
	// Default is a JSON value, with whole numbers as int.
	Default  any  `json:"default,omitempty"`
	Nullable bool `json:"nullable,omitempty"`
	// Open keeps fields that Properties does not list.
	Open bool `json:"open,omitempty"`
	// Embedded marks a whole Kubernetes object, whose apiVersion, kind and metadata are implied.
	Embedded  bool     `json:"embedded,omitempty"`
	ListType  ListType `json:"listType,omitempty"`
	ListKeys  []string `json:"listKeys,omitempty"`
	AtomicMap bool     `json:"atomicMap,omitempty"`
	// Constraints is nil for a value that need only have the right shape.
	Constraints *Constraints `json:"constraints,omitempty"`
	// OmitsZero marks a Go field that is not written when it is false, 0 or empty.
	OmitsZero bool `json:"-"`
}

// Field returns the shape of an object's field, or nil if the schema does not know it.
func (s *Schema) Field(name string) *Schema {
	if field, ok := s.Properties[name]; ok {
		return field
	}
	return s.Values
}

// Item returns the schema of a list's items. A list that preserves unknown fields does so for them.
func (s *Schema) Item() *Schema {
	if !s.Open || s.Items == nil {
		return s.Items
	}
	item := *s.Items
	item.Open = true
	return &item
}
