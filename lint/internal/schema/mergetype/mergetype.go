// Package mergetype gives a schema the form in which server-side apply merges by it.
package mergetype

import (
	"maps"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"
	merge "sigs.k8s.io/structured-merge-diff/v6/schema"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

// BuiltIn returns the types of the kinds that client-go has.
func BuiltIn() managedfields.TypeConverter { return builtIn() }

var builtIn = sync.OnceValue(func() managedfields.TypeConverter { return applyconfigurations.NewTypeConverter(scheme.Scheme) })

// Of returns the type of the objects that have a schema, which may be nil.
func Of(shape *schema.Schema) *typed.ParseableType {
	return &typed.ParseableType{Schema: typed.DeducedParseableType.Schema, TypeRef: mergeType(shape)}
}

// Converter returns the type of a custom kind, with the metadata that its schema implies.
func Converter(shape *schema.Schema) managedfields.TypeConverter {
	whole := *shape
	whole.Properties = map[string]*schema.Schema{}
	maps.Copy(whole.Properties, shape.Properties)
	whole.Properties["metadata"] = builtin.Metadata()
	return converter{managedfields.NewDeducedTypeConverter(), Of(&whole)}
}

type converter struct {
	managedfields.TypeConverter
	parser *typed.ParseableType
}

func (c converter) ObjectToTyped(object runtime.Object, options ...typed.ValidationOptions) (*typed.TypedValue, error) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		return nil, err
	}
	return c.parser.FromUnstructured(content, options...)
}

// Apply lays a manifest over a live object. Without types, or if either does not fit them, it replaces every list.
func Apply(types managedfields.TypeConverter, live, applied manifest.Map) manifest.Map {
	if types == nil {
		return manifest.Merge(live, applied)
	}
	current, liveErr := types.ObjectToTyped(&unstructured.Unstructured{Object: live}, typed.AllowDuplicates)
	patch, appliedErr := types.ObjectToTyped(&unstructured.Unstructured{Object: applied}, typed.AllowDuplicates)
	if liveErr != nil || appliedErr != nil {
		return manifest.Merge(live, applied)
	}
	merged, err := current.Merge(patch)
	if err != nil {
		return manifest.Merge(live, applied)
	}
	result, _ := manifest.Normalize(merged.AsValue().Unstructured()).(manifest.Map)
	return result
}

// mergeType keeps what a merge needs of a schema: which lists are keyed, and which maps are atomic. All else is left to
// the deduced type, which merges maps and replaces lists.
func mergeType(shape *schema.Schema) merge.TypeRef {
	deduced := typed.DeducedParseableType.TypeRef
	switch {
	case shape == nil:
	case shape.ListType == schema.ListMap && shape.Items != nil:
		return associative(mergeType(shape.Items), shape.ListKeys)
	case shape.ListType == schema.ListSet && isScalar(shape.Items):
		return associative(merge.TypeRef{Inlined: merge.Atom{Scalar: new(merge.Untyped)}}, nil)
	case shape.AtomicMap:
		return merge.TypeRef{Inlined: merge.Atom{Map: &merge.Map{ElementType: deduced, ElementRelationship: merge.Atomic}}}
	case shape.Properties != nil || shape.Values != nil:
		object := &merge.Map{ElementType: mergeType(shape.Values)}
		for name, field := range shape.Properties {
			object.Fields = append(object.Fields, merge.StructField{Name: name, Type: mergeType(field), Default: field.Default})
		}
		return merge.TypeRef{Inlined: merge.Atom{Map: object}}
	}
	return deduced
}

func associative(element merge.TypeRef, keys []string) merge.TypeRef {
	list := &merge.List{ElementType: element, ElementRelationship: merge.Associative, Keys: keys}
	return merge.TypeRef{Inlined: merge.Atom{List: list}}
}

func isScalar(shape *schema.Schema) bool {
	return shape != nil && shape.Type != schema.Object && shape.Type != schema.Array
}
