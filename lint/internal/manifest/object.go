// Package manifest holds Kubernetes objects as JSON values, reads them from YAML as Argo CD does, and finds the text
// that a field came from.
//
// A value is nil, bool, int, float64, string, []any or Map. Values are shared freely, so nothing changes one in place:
// Set and Remove copy the path that they touch.
package manifest

import "strings"

// Map is a JSON object.
type Map = map[string]any

// Object is a Kubernetes object.
type Object Map

// GroupKind names a kind in every version.
type GroupKind struct{ Group, Kind string }

// Kinds that several packages treat specially.
var (
	Application    = GroupKind{"argoproj.io", "Application"}
	ApplicationSet = GroupKind{"argoproj.io", "ApplicationSet"}
	AppProject     = GroupKind{"argoproj.io", "AppProject"}
	CRD            = GroupKind{"apiextensions.k8s.io", "CustomResourceDefinition"}
	ConfigMap      = GroupKind{"", "ConfigMap"}
	Namespace      = GroupKind{"", "Namespace"}
	Secret         = GroupKind{"", "Secret"}
)

// String returns "group/Kind", or "Kind" in the core group.
func (k GroupKind) String() string { return strings.TrimPrefix(k.Group+"/"+k.Kind, "/") }

// GroupOf returns the group of an apiVersion.
func GroupOf(apiVersion string) string {
	if group, _, grouped := strings.Cut(apiVersion, "/"); grouped {
		return group
	}
	return ""
}

// APIVersion returns the object's apiVersion.
func (o Object) APIVersion() string { return String(o, "apiVersion") }

// Version returns the apiVersion without its group.
func (o Object) Version() string {
	apiVersion := o.APIVersion()
	return apiVersion[strings.LastIndexByte(apiVersion, '/')+1:]
}

// Kind returns the object's kind.
func (o Object) Kind() string { return String(o, "kind") }

// GroupKind returns the object's group and kind.
func (o Object) GroupKind() GroupKind { return GroupKind{GroupOf(o.APIVersion()), o.Kind()} }

// Name returns metadata.name.
func (o Object) Name() string { return String(o, "metadata", "name") }

// Namespace returns metadata.namespace.
func (o Object) Namespace() string { return String(o, "metadata", "namespace") }

// Annotation returns one annotation, or "".
func (o Object) Annotation(key string) string { return String(o, "metadata", "annotations", key) }

// Label returns one label, or "".
func (o Object) Label(key string) string { return String(o, "metadata", "labels", key) }

// Get follows keys down from m. It returns nil where there is nothing.
func Get(m Map, keys ...string) any {
	var value any = m
	for _, key := range keys {
		parent, ok := value.(Map)
		if !ok {
			return nil
		}
		value = parent[key]
	}
	return value
}

// String returns the string at keys, or "".
func String(m Map, keys ...string) string {
	s, _ := Get(m, keys...).(string)
	return s
}

// MapAt returns the map at keys, or nil.
func MapAt(m Map, keys ...string) Map {
	found, _ := Get(m, keys...).(Map)
	return found
}

// List returns the list at keys, or nil.
func List(m Map, keys ...string) []any {
	list, _ := Get(m, keys...).([]any)
	return list
}

// Maps returns the list at keys. An item that is no map is nil, so that indices still hold.
func Maps(m Map, keys ...string) []Map { return itemsAs[Map](List(m, keys...)) }

// Strings returns the list at keys. An item that is no string is "", so that indices still hold.
func Strings(m Map, keys ...string) []string { return itemsAs[string](List(m, keys...)) }

// StringMap returns the string entries of the map at keys.
func StringMap(m Map, keys ...string) map[string]string {
	entries := map[string]string{}
	for key, value := range MapAt(m, keys...) {
		if s, ok := value.(string); ok {
			entries[key] = s
		}
	}
	return entries
}

func itemsAs[T any](list []any) []T {
	if len(list) == 0 {
		return nil
	}
	items := make([]T, len(list))
	for i, item := range list {
		items[i], _ = item.(T)
	}
	return items
}
