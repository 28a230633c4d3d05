package policy

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Object is an object, some of whose values may be unknown.
type Object struct {
	Body manifest.Object
	// Unknown holds, by JSON pointer, the fields whose value on the cluster is not the one in Body. Body lacks those
	// that may be absent.
	Unknown map[string]Missing
}

// WithUnknown returns the object with one more unknown field.
func (o Object) WithUnknown(field string, missing Missing) Object {
	unknown := make(map[string]Missing, len(o.Unknown)+1)
	maps.Copy(unknown, o.Unknown)
	unknown[field] = missing
	return Object{Body: o.Body, Unknown: unknown}
}

// WithAssigned returns the object with fields marked that the cluster fills in.
func (o Object) WithAssigned(fields ...string) Object {
	unknown := make(map[string]Missing, len(o.Unknown)+len(fields))
	maps.Copy(unknown, o.Unknown)
	for _, field := range fields {
		unknown[field] = Missing{Kind: MissingAssigned, Name: Dotted(field)}
	}
	return Object{Body: o.Body, Unknown: unknown}
}

// Dotted names a field by its keys, without the indices between them.
func Dotted(field string) string {
	isIndex := func(key string) bool { return strings.Trim(key, "0123456789") == "" }
	return strings.Join(slices.DeleteFunc(manifest.Keys(field), isIndex), ".")
}

// WithAssignedMetadata marks the metadata that the API server gives every object.
func (o Object) WithAssignedMetadata() Object {
	fields := []string{"/metadata/uid", "/metadata/creationTimestamp", "/metadata/managedFields", "/metadata/generation"}
	if o.Body.Name() == "" {
		fields = append(fields, "/metadata/name")
	}
	return o.WithAssigned(fields...)
}

// UnknownAt returns what is missing at, above or below a field.
func (o Object) UnknownAt(field string) []Missing {
	var pointers []string
	for pointer := range o.Unknown {
		if manifest.Overlap(pointer, field) {
			pointers = append(pointers, pointer)
		}
	}
	slices.Sort(pointers)
	var all []Missing
	for _, pointer := range pointers {
		if missing := o.Unknown[pointer]; !slices.Contains(all, missing) {
			all = append(all, missing)
		}
	}
	return all
}

// Defaulter prunes and defaults an object as the API server does. It may leave out what a field cannot hold.
type Defaulter func(manifest.Object) manifest.Object

// Defaulted returns the object with its defaults. Unknown values stay as they are.
func (o Object) Defaulted(defaults Defaulter) Object {
	result := Object{Body: defaults(o.Body), Unknown: o.Unknown}
	isPod := o.Body.GroupKind() == Pod
	for _, field := range manifest.SortedKeys(o.Unknown) {
		value, written := manifest.Lookup(o.Body, field)
		if !written {
			continue
		}
		result.Body = manifest.Set(result.Body, field, value)
		// A pod's limit is also its request, if it has none.
		request := strings.Replace(field, "/resources/limits/", "/resources/requests/", 1)
		if isPod && !manifest.Has(o.Body, request) {
			result.Body = manifest.Set(result.Body, request, value)
			result = result.WithUnknown(request, o.Unknown[field])
		}
	}
	return result
}

// Changed returns the object after a mutation. What was unknown stays so, unless the mutation replaced it.
func (o Object) Changed(after manifest.Object) Object {
	result := Object{Body: after, Unknown: make(map[string]Missing, len(o.Unknown))}
	for field, missing := range o.Unknown {
		moved := Follow(field, o.Body, after)
		was, _ := manifest.Lookup(o.Body, field)
		is, _ := manifest.Lookup(after, moved)
		if moved != "" && manifest.Equal(was, is) {
			result.Unknown[moved] = missing
		}
	}
	return result
}

// Follow returns where a field of one object stands in another form of it, whose lists may have gained or lost items.
// It returns "" if the field is in an item that the other lacks.
func Follow(field string, from, to manifest.Map) string {
	keys := manifest.Keys(field)
	var here, there any = from, to
	for depth, key := range keys {
		item, _ := manifest.Child(here, key)
		old, wasList := here.([]any)
		items, isList := there.([]any)
		if wasList && isList {
			var isKept bool
			if keys[depth], isKept = Counterpart(key, old, items); !isKept {
				return ""
			}
		}
		here = item
		there, _ = manifest.Child(there, keys[depth])
	}
	return manifest.Pointer(keys...)
}

// Counterpart returns the index that an item of one list has in another form of it. It goes by the item's name, or else
// by its value, and prefers the old index. In a list that has kept its length, a changed item has kept its place.
func Counterpart(index string, from, to []any) (string, bool) {
	item, _ := manifest.Child(from, index)
	name, named := manifest.Child(item, "name")
	isSame := func(other any) bool {
		if otherName, _ := manifest.Child(other, "name"); named {
			return manifest.Equal(name, otherName)
		}
		return manifest.Equal(item, other)
	}
	if inPlace, exists := manifest.Child(to, index); exists && isSame(inPlace) {
		return index, true
	}
	if moved := slices.IndexFunc(to, isSame); moved >= 0 {
		return strconv.Itoa(moved), true
	}
	return index, len(from) == len(to)
}

// Decode reads an object into a Go type, with null for its unknown values.
func Decode[T any](object Object) (*T, error) {
	known := manifest.Map(object.Body)
	for field := range object.Unknown {
		if manifest.Has(known, field) {
			known = manifest.Set(known, field, nil)
		}
	}
	typed := new(T)
	return typed, json.Unmarshal(manifest.JSON(known), typed)
}
