package diff

import (
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"
	merge "sigs.k8s.io/structured-merge-diff/v6/schema"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
)

// structuredMerge returns live as a forced server-side apply would leave it, or nil if either side does not fit.
func (c *comparison) structuredMerge(desired, live manifest.Map, mode Mode) manifest.Map {
	current, err := c.toTyped(live)
	if err != nil {
		return nil
	}
	applied, err := c.toTyped(desired)
	if err != nil {
		return nil
	}
	merged, err := current.Merge(applied)
	if err != nil {
		return nil
	}
	result, _ := merged.AsValue().Unstructured().(manifest.Map)
	for _, change := range c.Changes {
		// Argo CD applied the empty field, so it owns what the server filled in. Its Go type has since dropped the
		// field from the manifest, and a field that its owner no longer sends is removed.
		isFilledIn := change.Mutator != nil && change.Stage != mutator.Controller && manifest.Has(c.Target, change.Field)
		isDropped := c.RoundTripped != nil && !manifest.Has(c.RoundTripped, change.Field)
		if mode == StructuredMerge && isFilledIn && isDropped {
			result = manifest.Remove(result, change.Field)
		}
	}
	return result
}

var builtInTypes = sync.OnceValue(func() managedfields.TypeConverter {
	return applyconfigurations.NewTypeConverter(scheme.Scheme)
})

func (c *comparison) toTyped(object manifest.Map) (*typed.TypedValue, error) {
	if c.typed {
		return builtInTypes().ObjectToTyped(&unstructured.Unstructured{Object: object}, typed.AllowDuplicates)
	}
	if c.mergeType == nil {
		c.mergeType = &typed.ParseableType{Schema: typed.DeducedParseableType.Schema, TypeRef: mergeType(c.Schema)}
	}
	return c.mergeType.FromUnstructured(object, typed.AllowDuplicates)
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
