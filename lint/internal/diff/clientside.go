package diff

import (
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

// threeWay returns live as a client-side apply would leave it. Where no patch can be made, it returns live as it is
// with the error.
func (c *comparison) threeWay(lastApplied, desired, live manifest.Map) (manifest.Map, error) {
	prepare := func(object manifest.Map) manifest.Map {
		if manifest.IsZero(manifest.Get(object, "metadata", "annotations")) {
			object = manifest.Remove(object, "/metadata/annotations")
		}
		return manifest.Remove(object, "/metadata/namespace")
	}
	patch := c.mergePatch
	if c.typed {
		patch = c.strategicPatch
	}
	patched, err := patch(prepare(lastApplied), prepare(desired), live)
	if err != nil {
		return live, err
	}
	value, _ := manifest.FromJSON(patched) // The libraries write valid JSON.
	result, _ := value.(manifest.Map)
	return result, nil
}

func (c *comparison) mergePatch(lastApplied, desired, live manifest.Map) ([]byte, error) {
	current := manifest.JSON(trim(live, lastApplied))
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(manifest.JSON(lastApplied), manifest.JSON(desired), current)
	if err != nil {
		return nil, err
	}
	return jsonpatch.MergePatch(manifest.JSON(live), patch)
}

func (c *comparison) strategicPatch(lastApplied, desired, live manifest.Map) ([]byte, error) {
	goType, _ := builtin.NewTyped(c.Target.APIVersion(), c.Target.Kind())
	strategies, err := strategicpatch.NewPatchMetaFromStruct(goType)
	if err != nil {
		return nil, err
	}
	current := live
	if claims := manifest.Get(live, "spec", "volumeClaimTemplates"); claims != nil {
		declared := manifest.Get(lastApplied, "spec", "volumeClaimTemplates")
		current = manifest.Set(live, "/spec/volumeClaimTemplates", trim(claims, declared))
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(
		manifest.JSON(lastApplied), manifest.JSON(desired), manifest.JSON(current), strategies, true)
	if err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergePatchUsingLookupPatchMeta(manifest.JSON(live), patch, strategies)
}

// trim cuts a live value down to the keys that shape has. Lists go index by index, and keep their surplus items.
func trim(live, shape any) any {
	switch shape := shape.(type) {
	case manifest.Map:
		if entries, ok := live.(manifest.Map); ok {
			trimmed := make(manifest.Map, len(shape))
			for key := range shape {
				if value, has := entries[key]; has {
					trimmed[key] = trim(value, shape[key])
				}
			}
			return trimmed
		}
	case []any:
		if items, ok := live.([]any); ok {
			trimmed := append([]any{}, items...)
			for i := range min(len(items), len(shape)) {
				trimmed[i] = trim(items[i], shape[i])
			}
			return trimmed
		}
	}
	return live
}
