package admit

import (
	"maps"
	"slices"
	"strconv"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// transplant makes in an object the changes between two fuller forms of it, which have the server's defaults. What the
// object declares does not gain those defaults: the diff would take them for the policy's doing.
func transplant(object, before, after manifest.Map) manifest.Map {
	changed := maps.Clone(object)
	for key := range before {
		if _, isKept := after[key]; !isKept {
			delete(changed, key)
		}
	}
	for key, value := range after {
		if old, had := before[key]; !had || !manifest.Equal(old, value) {
			changed[key] = transplantValue(object[key], old, value)
		}
	}
	return changed
}

func transplantValue(declared, before, after any) any {
	switch after := after.(type) {
	case manifest.Map:
		if entries, _ := declared.(manifest.Map); entries != nil {
			old, _ := before.(manifest.Map)
			return transplant(entries, old, after)
		}
	case []any:
		items, _ := declared.([]any)
		old, _ := before.([]any)
		return transplantItems(items, old, after)
	}
	return after
}

// transplantItems follows each item to its new place, as a patch often puts its own items first.
func transplantItems(declared, before, after []any) []any {
	changed := slices.Clone(after)
	for i, item := range after {
		origin, wasThere := policy.Counterpart(strconv.Itoa(i), after, before)
		declaredItem, isDeclared := manifest.Child(declared, origin)
		if wasThere && isDeclared {
			old, _ := manifest.Child(before, origin)
			changed[i] = transplantValue(declaredItem, old, item)
		}
	}
	return changed
}
