package apiserver

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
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
	essence := manifest.Map{
		"schema":       manifest.Map{"openAPIV3Schema": withoutProse(manifest.Get(version, "schema", "openAPIV3Schema"))},
		"subresources": version["subresources"],
	}
	text := manifest.JSON(essence)
	return s.schemas.get(digestOf(text), func() *Schema {
		return &Schema{sync.OnceValues(func() (*compiledSchema, error) { return compile(text) })}
	})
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

func compile(text []byte) (*compiledSchema, error) {
	var version apiextensionsv1.CustomResourceDefinitionVersion
	if err := json.Unmarshal(text, &version); err != nil || version.Schema.OpenAPIV3Schema == nil {
		return nil, ErrBadSchema
	}
	var props apiextensions.JSONSchemaProps
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &props, nil)
	if err != nil {
		return nil, ErrBadSchema
	}
	compiled := &compiledSchema{}
	if compiled.structural, err = structuralschema.NewStructural(&props); err != nil {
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

// createCustom does what apiextensions-apiserver does with a new custom resource, up to the point of writing it.
func createCustom(object manifest.Object, schema *compiledSchema) (field.ErrorList, []misfit, error) {
	metadata, errs, misfits, err := createMetadata(object, true)
	if err != nil {
		return nil, nil, err
	}
	content, _ := manifest.Transform(manifest.Map(object), widen).(manifest.Map)
	content["metadata"] = metadata
	pruning.Prune(content, schema.structural, true)
	defaulting.PruneNonNullableNullsWithoutDefaults(content, schema.structural)
	if err := objectmeta.Coerce(nil, content, schema.structural, false, false); err != nil {
		return append(errs, err), misfits, nil
	}
	defaulting.Default(content, schema.structural)
	if schema.subresources.Status != nil {
		delete(content, "status")
	}

	ctx := context.Background()
	errs = append(errs, validation.ValidateCustomResource(nil, content, schema.openAPI)...)
	errs = append(errs, validateScale(content, schema.subresources.Scale)...)
	errs = append(errs, objectmeta.Validate(ctx, nil, content, schema.structural, false)...)
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, schema.structural, content)...)
	if schema.rules != nil && !slices.ContainsFunc(errs, blocksRules) {
		broken, _ := schema.rules.Validate(ctx, nil, schema.structural, content, nil, celconfig.RuntimeCELCostBudget)
		errs = append(errs, broken...)
	}
	return slices.DeleteFunc(errs, isSchemasFault), misfits, nil
}

// widen gives a whole number the type that the validators expect.
func widen(leaf any) any {
	if number, isWhole := leaf.(int); isWhole {
		return int64(number)
	}
	return leaf
}

// blocksRules reports whether an error keeps the server from running CEL rules, which count on the schema's shape.
func blocksRules(err *field.Error) bool {
	return slices.Contains([]Reason{Required, Unsupported, TooLong, TooMany, WrongType}, reasons[err.Type])
}

// isSchemasFault reports whether an error is about a rule or pattern that does not compile. That refuses the CRD.
func isSchemasFault(err *field.Error) bool {
	return strings.HasPrefix(err.Detail, "rule compile") || strings.Contains(err.Detail, "but pattern is invalid")
}

func validateScale(content manifest.Map, scale *apiextensionsv1.CustomResourceSubresourceScale) field.ErrorList {
	if scale == nil {
		return nil
	}
	path := strings.TrimPrefix(scale.SpecReplicasPath, ".")
	replicas, _ := manifest.Get(content, strings.Split(path, ".")...).(int64)
	if replicas >= 0 && replicas <= math.MaxInt32 {
		return nil
	}
	return field.ErrorList{field.Invalid(field.NewPath(path), replicas, "must be between 0 and 2147483647")}
}
