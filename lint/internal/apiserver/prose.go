package apiserver

import (
	"maps"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// withoutProse returns an OpenAPI schema without its descriptions, which are most of its size and cost. It keeps
// those that can be refused: one that is no string, and any under metadata, allOf, anyOf, oneOf or not.
func withoutProse(schema any) any {
	node, isMap := schema.(manifest.Map)
	if !isMap {
		return schema
	}
	lean := maps.Clone(node)
	if _, isText := node["description"].(string); isText {
		delete(lean, "description")
	}
	for _, key := range []string{"items", "additionalProperties"} {
		if child, has := node[key]; has {
			lean[key] = withoutProse(child)
		}
	}
	if properties := maps.Clone(manifest.MapAt(node, "properties")); properties != nil {
		for name, property := range properties {
			if name != "metadata" {
				properties[name] = withoutProse(property)
			}
		}
		lean["properties"] = properties
	}
	return lean
}

// leanDefinition returns a CRD without the descriptions in its schemas.
func leanDefinition(crd manifest.Object) manifest.Object {
	for i := range manifest.List(crd, "spec", "versions") {
		pointer := manifest.Index("/spec/versions", i) + "/schema/openAPIV3Schema"
		if schema, has := manifest.Lookup(crd, pointer); has {
			crd = manifest.Set(crd, pointer, withoutProse(schema))
		}
	}
	return crd
}
