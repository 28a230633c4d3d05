package apiserver

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// decode returns a copy of a custom resource, pruned and defaulted. The error is for bad metadata of an embedded object.
func (schema *compiledSchema) decode(object manifest.Map) (manifest.Map, *field.Error) {
	content, _ := manifest.Transform(object, widen).(manifest.Map)
	pruning.Prune(content, schema.structural, true)
	defaulting.PruneNonNullableNullsWithoutDefaults(content, schema.structural)
	err := objectmeta.Coerce(nil, content, schema.structural, false, false)
	defaulting.Default(content, schema.structural)
	if schema.subresources.Status != nil {
		delete(content, "status")
	}
	return content, err
}

// validateCustom does what apiextensions-apiserver does with a custom resource, up to the point of writing it.
// old is nil for a creation.
func validateCustom(object, old manifest.Object, schema *compiledSchema, minor int) (field.ErrorList, []misfit, error) {
	metadata, errs, misfits, err := createMetadata(object, true)
	if err != nil {
		return nil, nil, err
	}
	content, badMetadata := schema.decode(manifest.Set(object, "/metadata", metadata))
	if badMetadata != nil {
		return append(errs, badMetadata), misfits, nil
	}

	var before any
	var ratcheting []cel.Option
	var found field.ErrorList
	if old == nil {
		found = validation.ValidateCustomResource(nil, content, schema.openAPI)
	} else {
		// An update is forgiven what is invalid in a field that it leaves as it is.
		before, _ = schema.decode(manifest.Set(old, "/metadata", metadata))
		correlated := common.NewCorrelatedObject(content, before, &model.Structural{Structural: schema.structural})
		ratcheting = []cel.Option{cel.WithRatcheting(correlated)}
		found = validation.ValidateCustomResourceUpdate(nil, content, before, schema.openAPI, validation.WithRatcheting(correlated))
	}
	ctx := context.Background()
	errs = append(errs, withPaths(found, minor)...)
	errs = append(errs, validateScale(content, schema.subresources.Scale)...)
	errs = append(errs, objectmeta.Validate(ctx, nil, content, schema.structural, false)...)
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, schema.structural, content)...)
	if schema.rules != nil && !slices.ContainsFunc(errs, blocksRules) {
		const budget = celconfig.RuntimeCELCostBudget
		broken, _ := schema.rules.Validate(ctx, nil, schema.structural, content, before, budget, ratcheting...)
		errs = append(errs, broken...)
	}
	return slices.DeleteFunc(errs, isSchemasFault), misfits, nil
}

// The OpenAPI validator gives these errors no path but the one in their text.
var (
	junctorError = regexp.MustCompile(`^"(.*)" (must (?:not )?validate .*)`)
	rangeError   = regexp.MustCompile(`^Checked value (must be of type .*) in (.*)`)
)

func withPaths(found field.ErrorList, minor int) field.ErrorList {
	var errs field.ErrorList
	for _, err := range found {
		if match := junctorError.FindStringSubmatch(err.Detail); match != nil {
			err.Field, err.Detail = match[1], match[2]
		}
		if match := rangeError.FindStringSubmatch(err.Detail); match != nil {
			if minor < LibraryMinor { // 1.34 does not hold a number to its format, and the library does.
				continue
			}
			err.Field, err.Detail = match[2], match[1]
		}
		errs = append(errs, err)
	}
	return errs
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
