package schema

import (
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// OpenAPI returns the schema of a kind as the openAPIV3Schema of a CRD. It builds the tree anew on each call, but
// the Constraints' lists and numbers in it are shared: never change them.
func (s *Schema) OpenAPI() *apiextensionsv1.JSONSchemaProps {
	root := s.openAPI(nil)
	// A CRD leaves it implied that its root is a whole object.
	root.XEmbeddedResource = false
	return root
}

func (s *Schema) openAPI(ancestors []*Schema) *apiextensionsv1.JSONSchemaProps {
	if slices.Contains(ancestors, s) {
		// A Go type may hold itself, which a CRD cannot say.
		return &apiextensionsv1.JSONSchemaProps{XPreserveUnknownFields: new(true)}
	}
	ancestors = append(ancestors, s)

	props := s.Constraints.openAPI()
	s.describeValue(props)
	if s.Items != nil {
		props.Items = &apiextensionsv1.JSONSchemaPropsOrArray{Schema: s.Items.openAPI(ancestors)}
	}
	if s.Values != nil {
		props.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: s.Values.openAPI(ancestors)}
	}
	if len(s.Properties) > 0 {
		props.Properties = make(map[string]apiextensionsv1.JSONSchemaProps, len(s.Properties))
	}
	for name, property := range s.Properties {
		props.Properties[name] = *property.openAPI(ancestors)
	}
	return props
}

// describeValue sets all that holds no further schema.
func (s *Schema) describeValue(props *apiextensionsv1.JSONSchemaProps) {
	switch s.Type {
	case IntOrString:
		props.XIntOrString = true
	case Quantity:
		// It is a string or any number, which no one type covers.
	case Bytes:
		props.Type = string(String)
		props.Format = "byte"
	default:
		props.Type = string(s.Type)
	}
	props.Nullable = s.Nullable
	props.XEmbeddedResource = s.Embedded
	props.XListMapKeys = s.ListKeys
	if s.Default != nil {
		props.Default = &apiextensionsv1.JSON{Raw: manifest.JSON(s.Default)}
	}
	if s.Open {
		props.XPreserveUnknownFields = new(true)
	}
	if s.ListType != "" {
		props.XListType = new(string(s.ListType))
	}
	if s.AtomicMap {
		props.XMapType = new("atomic")
	}
}

func (c *Constraints) openAPI() *apiextensionsv1.JSONSchemaProps {
	if c == nil {
		return &apiextensionsv1.JSONSchemaProps{}
	}
	props := &apiextensionsv1.JSONSchemaProps{
		Required:         c.Required,
		Pattern:          c.Pattern,
		Format:           c.Format,
		Minimum:          c.Minimum,
		Maximum:          c.Maximum,
		ExclusiveMinimum: c.ExclusiveMinimum,
		ExclusiveMaximum: c.ExclusiveMaximum,
		MultipleOf:       c.MultipleOf,
		MinLength:        c.MinLength,
		MaxLength:        c.MaxLength,
		MinItems:         c.MinItems,
		MaxItems:         c.MaxItems,
		MinProperties:    c.MinProperties,
		MaxProperties:    c.MaxProperties,
	}
	for _, value := range c.Enum {
		props.Enum = append(props.Enum, apiextensionsv1.JSON{Raw: value})
	}
	return props
}
