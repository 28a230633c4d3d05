package apiserver

import (
	"crypto/sha256"
	"errors"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/json"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// ErrBadSchema is why a custom resource is undecided if the server would not take its CRD.
var ErrBadSchema = errors.New("its CRD's schema does not compile")

// Schema is one version of a custom kind. It is compiled when an object first needs it.
type Schema struct {
	compiled func() (*compiledSchema, error)
}

// Schema returns the schema of an entry in a CRD's spec.versions. Equal entries share one.
func (s *Server) Schema(version manifest.Map) *Schema {
	text := manifest.JSON(manifest.Map{
		"schema":       manifest.Map{"openAPIV3Schema": withoutProse(manifest.Get(version, "schema", "openAPIV3Schema"))},
		"subresources": version["subresources"],
	})
	return s.schemas.Get(sha256.Sum256(text), func() *Schema {
		return lazySchema(func() (apiextensionsv1.CustomResourceDefinitionVersion, error) {
			var decoded apiextensionsv1.CustomResourceDefinitionVersion
			err := json.Unmarshal(text, &decoded)
			return decoded, err
		})
	})
}

// SchemaFromOpenAPI returns the schema of a kind whose CRD is not at hand. Its objects' status is not validated.
func SchemaFromOpenAPI(openAPI func() *apiextensionsv1.JSONSchemaProps) *Schema {
	return lazySchema(func() (apiextensionsv1.CustomResourceDefinitionVersion, error) {
		return apiextensionsv1.CustomResourceDefinitionVersion{
			Schema:       &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: openAPI()},
			Subresources: &apiextensionsv1.CustomResourceSubresources{Status: &apiextensionsv1.CustomResourceSubresourceStatus{}},
		}, nil
	})
}

func lazySchema(read func() (apiextensionsv1.CustomResourceDefinitionVersion, error)) *Schema {
	return &Schema{sync.OnceValues(func() (*compiledSchema, error) {
		version, err := read()
		if err != nil || version.Schema.OpenAPIV3Schema == nil {
			return nil, ErrBadSchema
		}
		return compile(version)
	})}
}

// compile returns nil for a nil Schema.
func (s *Schema) compile() (*compiledSchema, error) {
	if s == nil {
		return nil, nil
	}
	return s.compiled()
}

type compiledSchema struct {
	structural *structuralschema.Structural
	openAPI    validation.SchemaValidator
	// rules is nil if the schema has none.
	rules        *cel.Validator
	subresources apiextensionsv1.CustomResourceSubresources
}

func compile(version apiextensionsv1.CustomResourceDefinitionVersion) (*compiledSchema, error) {
	var props apiextensions.JSONSchemaProps
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &props, nil)
	if err != nil {
		return nil, ErrBadSchema
	}
	compiled := &compiledSchema{}
	if compiled.structural, err = structuralschema.NewStructural(&props); err != nil {
		return nil, ErrBadSchema
	}
	if growth(compiled.structural) > maxGrowth {
		return nil, ErrBadSchema
	}
	if compiled.openAPI, _, err = validation.NewSchemaValidator(&props); err != nil {
		return nil, ErrBadSchema
	}
	compiled.rules = cel.NewValidator(compiled.structural, true, celconfig.PerCallLimit)
	if version.Subresources != nil {
		compiled.subresources = *version.Subresources
	}
	return compiled, nil
}

// maxGrowth is far more values than fit into an object that the server stores.
const maxGrowth = 10e6

// growth bounds how many values defaulting can make of one. Defaults that hold several objects multiply at each level.
func growth(schema *structuralschema.Structural) float64 {
	if schema == nil {
		return 0
	}
	below := growth(schema.Items)
	if schema.AdditionalProperties != nil {
		below += growth(schema.AdditionalProperties.Structural)
	}
	for _, property := range schema.Properties {
		below += growth(&property)
	}
	return 1 + below*float64(max(1, widest(schema.Default.Object)))
}

// widest returns how many objects a value holds side by side.
func widest(value any) (count int) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			count += widest(item)
		}
	case map[string]any:
		for _, entry := range value {
			count += widest(entry)
		}
		count = max(count, 1)
	}
	return count
}
