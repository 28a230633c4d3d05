package apiserver

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/synclint/synclint/internal/quantity"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// locate returns the pointer of the field that an error is about. ofKey is set if it is about that field's key.
func locate(object manifest.Object, err *field.Error) (pointer string, ofKey bool) {
	path := err.Field
	if path == "<nil>" {
		path = ""
	}
	if strategyOf(object) != nil {
		path = writtenPath(object, err)
	}
	reached := follow(object, path)
	if err.Type != field.ErrorTypeRequired {
		if found, ofKey, ok := reached.search(scalarOf(err.BadValue)); ok {
			return found, ofKey
		}
	}
	return reached.pointer + manifest.Pointer(reached.rest...), false
}

// trail is how far a path leads into an object.
type trail struct {
	pointer string
	value   any
	// rest holds the keys that the object does not have.
	rest []string
}

func (t trail) isComplete() bool { return len(t.rest) == 0 }

// follow walks a path such as spec.ports[0].name. A key may have dots, and may or may not be in brackets.
func follow(object manifest.Map, path string) trail {
	reached := trail{value: object}
	for path = strings.TrimPrefix(path, "."); path != ""; path = strings.TrimPrefix(path, ".") {
		key, rest := nextKey(reached.value, path)
		path = rest
		child, exists := manifest.Child(reached.value, key)
		if !exists || len(reached.rest) > 0 {
			reached.rest = append(reached.rest, key)
			continue
		}
		reached.pointer += manifest.Pointer(key)
		reached.value = child
	}
	return reached
}

// nextKey cuts the first key from a path. It takes the longest of parent's keys that fits, in whatever case.
func nextKey(parent any, path string) (key, rest string) {
	entries, _ := parent.(manifest.Map)
	inner, bracketed := strings.CutPrefix(path, "[")
	ends := ".["
	if bracketed {
		ends = "]"
	}
	end := strings.IndexAny(inner, ends)
	if end < 0 {
		end = len(inner)
	}
	key = inner[:end]
	for _, candidate := range manifest.SortedKeys(entries) {
		size := len(candidate)
		endsThere := size == len(inner) || size < len(inner) && strings.IndexByte(ends, inner[size]) >= 0
		if size < end || !endsThere {
			continue
		}
		_, exists := entries[key]
		if candidate == inner[:size] || !exists && !bracketed && strings.EqualFold(candidate, inner[:size]) {
			key, end = candidate, size
		}
	}
	if bracketed {
		return key, strings.TrimPrefix(inner[end:], "]")
	}
	return key, inner[end:]
}

// search looks for a value where the trail ends. The server often names a map and not its entry, or skips a step.
func (t trail) search(value any) (pointer string, ofKey, found bool) {
	if value == nil || value == "" { // The server shows "" where it has no value to show.
		return "", false, false
	}
	if t.isComplete() && isSame(t.value, value) {
		return t.pointer, false, true
	}
	if key, isText := value.(string); isText && t.isComplete() && strings.HasSuffix(t.pointer, manifest.Pointer(key)) {
		return t.pointer, true, true
	}
	// The last name in the path keeps an equal value of another field from being taken.
	var name string
	for _, key := range t.rest {
		if _, err := strconv.Atoi(key); err != nil {
			name = key
		}
	}
	walk(t.value, "", func(below, key string, child any) bool {
		isNamed := name == "" || slices.ContainsFunc(manifest.Keys(below), func(k string) bool { return strings.EqualFold(k, name) })
		if !found && isNamed && (key == value || isSame(child, value)) {
			pointer, ofKey, found = t.pointer+below, key == value, true
		}
		return !found
	})
	return pointer, ofKey, found
}

// isSame reports whether a value of a manifest is the one that the server shows, perhaps as a canonical quantity.
func isSame(written, shown any) bool {
	switch written.(type) {
	case nil, manifest.Map, []any:
		return false
	}
	if manifest.Text(written) == manifest.Text(shown) {
		return true
	}
	amount, isQuantity := quantity.Parse(written)
	return isQuantity && amount.String() == shown
}

// walk visits all that lies below a value, in order. The key of a list's item is empty.
// It goes below a child only if visit returns true.
func walk(value any, pointer string, visit func(pointer, key string, child any) bool) {
	switch value := value.(type) {
	case manifest.Map:
		for _, key := range manifest.SortedKeys(value) {
			if below := pointer + manifest.Pointer(key); visit(below, key, value[key]) {
				walk(value[key], below, visit)
			}
		}
	case []any:
		for i, item := range value {
			if below := manifest.Index(pointer, i); visit(below, "", item) {
				walk(item, below, visit)
			}
		}
	}
}
