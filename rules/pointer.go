package rules

import (
	"strings"

	"github.com/synclint/synclint/lint"
)

var unescaper = strings.NewReplacer("~1", "/", "~0", "~")

// splitPointer returns the pointer of a field's parent, and the field's own key.
func splitPointer(pointer string) (parent, key string) {
	cut := max(0, strings.LastIndexByte(pointer, '/'))
	return pointer[:cut], unescaper.Replace(strings.TrimPrefix(pointer[cut:], "/"))
}

func isIndex(key string) bool { return key != "" && strings.Trim(key, "0123456789") == "" }

// within reports whether pointer is ancestor or lies below it.
func within(pointer, ancestor string) bool { return strings.HasPrefix(pointer+"/", ancestor+"/") }

// dotted writes a JSON pointer as people do: spec.ports[0].name.
func dotted(pointer string) string {
	var path strings.Builder
	for _, key := range strings.Split(pointer, "/")[1:] {
		if isIndex(key) {
			path.WriteString("[" + key + "]")
		} else {
			path.WriteString("." + unescaper.Replace(key))
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

// keysOf returns the last key of each pointer that is no list index.
func keysOf(pointers []string) []string {
	keys := make([]string, len(pointers))
	for i, pointer := range pointers {
		for pointer != "" && (keys[i] == "" || isIndex(keys[i])) {
			pointer, keys[i] = splitPointer(pointer)
		}
	}
	return keys
}

// annotationField returns the pointer of an annotation.
func annotationField(key string) string { return lint.Pointer("metadata", "annotations", key) }

// has reports whether an object's manifest has a field, be it null.
func has(object *lint.Object, pointer string) bool {
	_, found := object.Get(pointer)
	return found
}

// nameOf returns the line of an object's name.
func nameOf(object *lint.Object, message string) lint.Place {
	return lint.Place{Object: object, Field: "/metadata/name", Message: message}
}
