package diff

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema/mergetype"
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

func (c *comparison) toTyped(object manifest.Map) (*typed.TypedValue, error) {
	if c.typed {
		return mergetype.BuiltIn().ObjectToTyped(&unstructured.Unstructured{Object: object}, typed.AllowDuplicates)
	}
	if c.mergeType == nil {
		c.mergeType = mergetype.Of(c.Schema)
	}
	return c.mergeType.FromUnstructured(object, typed.AllowDuplicates)
}
