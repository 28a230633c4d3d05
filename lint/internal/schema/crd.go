package schema

import (
	"sync"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Definition is what a CustomResourceDefinition or a Crossplane XRD says about one kind.
type Definition struct {
	Group, Kind string
	// Plural is the name of its resource.
	Plural     string
	Namespaced bool
	// Versions holds the served versions. Each schema is built on first use, as most are never needed.
	Versions map[string]func() *Schema
}

var compositeDefinition = manifest.GroupKind{Group: "apiextensions.crossplane.io", Kind: "CompositeResourceDefinition"}

// IsDefining reports whether objects of a kind define other kinds.
func IsDefining(kind manifest.GroupKind) bool {
	return kind == manifest.CRD || kind == compositeDefinition
}

// Definitions returns the kinds that object defines, if any.
func Definitions(object manifest.Object) []Definition {
	switch object.GroupKind() {
	case manifest.CRD:
		return []Definition{define(object, "names", manifest.String(object, "spec", "scope") != "Cluster", nil)}
	case compositeDefinition:
		return compositeDefinitions(object)
	}
	return nil
}

func compositeDefinitions(xrd manifest.Object) []Definition {
	scope := manifest.String(xrd, "spec", "scope")
	namespaced := scope == "Namespaced" || scope == "" && xrd.Version() != "v1"
	kinds := []Definition{define(xrd, "names", namespaced, addCrossplaneFields)}
	if manifest.String(xrd, "spec", "claimNames", "kind") != "" {
		kinds = append(kinds, define(xrd, "claimNames", true, addCrossplaneFields))
	}
	return kinds
}

// addCrossplaneFields adds what Crossplane itself puts into the CRDs that it makes from an XRD.
func addCrossplaneFields(root *Schema) {
	spec := root.Properties["spec"]
	if spec == nil || spec.Properties == nil {
		root.Open = true
		return
	}
	for _, name := range []string{
		"claimRef", "compositeDeletePolicy", "compositionRef", "compositionRevisionRef", "compositionRevisionSelector",
		"compositionSelector", "compositionUpdatePolicy", "crossplane", "environmentConfigRefs",
		"publishConnectionDetailsTo", "resourceRef", "resourceRefs", "writeConnectionSecretToRef",
	} {
		spec.Properties[name] = &Schema{Open: true}
	}
}

func define(object manifest.Object, names string, namespaced bool, amend func(*Schema)) Definition {
	definition := Definition{
		Group:      manifest.String(object, "spec", "group"),
		Kind:       manifest.String(object, "spec", names, "kind"),
		Plural:     manifest.String(object, "spec", names, "plural"),
		Namespaced: namespaced,
		Versions:   map[string]func() *Schema{},
	}
	for _, version := range manifest.Maps(object, "spec", "versions") {
		if version["served"] == false {
			continue
		}
		definition.Versions[manifest.String(version, "name")] = sync.OnceValue(func() *Schema {
			openAPI := manifest.MapAt(version, "schema", "openAPIV3Schema")
			root := fromOpenAPI(openAPI)
			root.Embedded = true
			root.Open = root.Open || openAPI == nil
			if amend != nil {
				amend(root)
			}
			return root
		})
	}
	return definition
}

func fromOpenAPI(node manifest.Map) *Schema {
	s := &Schema{
		Type:      Type(manifest.String(node, "type")),
		Default:   node["default"],
		Nullable:  node["nullable"] == true,
		Open:      node["x-kubernetes-preserve-unknown-fields"] == true,
		Embedded:  node["x-kubernetes-embedded-resource"] == true,
		AtomicMap: node["x-kubernetes-map-type"] == "atomic",
		ListKeys:  manifest.Strings(node, "x-kubernetes-list-map-keys"),
	}
	s.Constraints = readConstraints(node)
	if node["x-kubernetes-int-or-string"] == true {
		s.Type = IntOrString
	}
	if listType := ListType(manifest.String(node, "x-kubernetes-list-type")); listType == ListMap || listType == ListSet {
		s.ListType = listType
	}
	if properties := manifest.MapAt(node, "properties"); len(properties) > 0 {
		s.Properties = make(map[string]*Schema, len(properties))
		for name := range properties {
			s.Properties[name] = fromOpenAPI(manifest.MapAt(properties, name))
		}
	}
	if items := manifest.MapAt(node, "items"); items != nil {
		s.Items = fromOpenAPI(items)
	}
	if values := manifest.MapAt(node, "additionalProperties"); values != nil {
		s.Values = fromOpenAPI(values)
	} else if node["additionalProperties"] == true {
		s.Values = &Schema{Open: true}
	}
	return s
}
