package locate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// missing returns how many of a pointer's keys a value lacks.
func missing(root manifest.Map, pointer string) int {
	_, rest := existing(root, pointer)
	return strings.Count(rest, "/")
}

// existing splits a pointer into the part that a value has, and the rest.
func existing(root manifest.Map, pointer string) (have, rest string) {
	have = pointer
	for have != "" && !manifest.Has(root, have) {
		have = manifest.Parent(have)
	}
	return have, pointer[len(have):]
}

// translate rewrites a pointer into rendered as one into written, whose lists a patch may have reordered. It reports
// whether written has all of it.
func translate(rendered, written any, pointer string) (translated string, whole bool) {
	whole = true
	for _, key := range manifest.Keys(pointer) {
		rendered, _ = manifest.Child(rendered, key)
		if items, isList := written.([]any); isList {
			key = counterpart(rendered, items, key)
		}
		var found bool
		written, found = manifest.Child(written, key)
		whole = whole && found
		translated += manifest.Pointer(key)
	}
	return translated, whole
}

// mergeKeys are the commonest of those by which a strategic merge pairs the items of lists.
var mergeKeys = []string{"name", "mountPath", "containerPort", "port"}

// counterpart returns the index of the item that stands for a rendered one, or one past the end if there is none.
func counterpart(rendered any, items []any, index string) string {
	fields, _ := rendered.(manifest.Map)
	first := slices.IndexFunc(mergeKeys, func(key string) bool { return fields[key] != nil })
	if first < 0 {
		return index
	}
	keyOf := func(item any) any {
		written, _ := item.(manifest.Map)
		return written[mergeKeys[first]]
	}
	wanted := keyOf(rendered)
	atSameIndex, _ := manifest.Child(items, index)
	inPlace := keyOf(atSameIndex)
	if manifest.Equal(inPlace, wanted) {
		return index
	}
	if i := slices.IndexFunc(items, func(item any) bool { return manifest.Equal(keyOf(item), wanted) }); i >= 0 {
		return strconv.Itoa(i)
	}
	// Kustomize and templates add to some names.
	if inPlace == nil || strings.Contains(manifest.Text(wanted), manifest.Text(inPlace)) {
		return index
	}
	return strconv.Itoa(len(items))
}

// agrees reports whether all that is written is in the rendered value.
func agrees(written, rendered any) bool {
	entries, isMap := written.(manifest.Map)
	result, _ := rendered.(manifest.Map)
	if !isMap || result == nil {
		return manifest.Equal(written, rendered)
	}
	for key, value := range entries {
		// A null deletes a field, and a key such as $patch steers the merge.
		isDirective := value == nil || strings.HasPrefix(key, "$")
		if !isDirective && !agrees(value, result[key]) {
			return false
		}
	}
	return true
}
