// Package patch applies the patches of Kyverno's mutate rules.
package patch

import (
	"errors"
	"maps"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/pattern"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// A condition that does not hold takes away the list item that it is in, and a global one the whole patch.
var (
	errCondition = errors.New("a condition does not hold")
	errGlobal    = errors.New("a global condition does not hold")
)

// Resolve turns a patchStrategicMerge into a patch without anchors for one object, which may hold a value.Unknown. It
// returns nil if the patch does not apply to the object.
func Resolve(overlay, object manifest.Map, budget *value.Budget) (manifest.Map, error) {
	resolved, err := resolver{budget}.resolveMap(overlay, object)
	if errors.Is(err, errCondition) || errors.Is(err, errGlobal) {
		return nil, nil //nolint:nilnil // There is nothing to apply.
	}
	return resolved, err
}

type resolver struct{ budget *value.Budget }

// resolve also reports whether anything is left. Kyverno takes an empty map for nothing.
func (r resolver) resolve(overlay, current any) (resolved any, remains bool, err error) {
	if !r.budget.Spend(1) {
		return nil, false, value.ErrSpent
	}
	if unknown, isUnknown := current.(value.Unknown); isUnknown && hasAnchor(overlay, isPatchAnchor) {
		return nil, false, unknown
	}
	switch overlay := overlay.(type) {
	case manifest.Map:
		entries, _ := current.(manifest.Map)
		result, err := r.resolveMap(overlay, entries)
		return result, len(result) > 0, err
	case []any:
		result, err := r.resolveList(overlay, current)
		return result, len(result) > 0 || len(overlay) == 0, err
	}
	return overlay, true, nil
}

func (r resolver) resolveMap(overlay, current manifest.Map) (manifest.Map, error) {
	keys := manifest.SortedKeys(overlay)
	if err := r.checkConditions(overlay, keys, current); err != nil {
		return nil, err
	}
	result := manifest.Map{}
	for _, written := range keys {
		anchor, key := pattern.ParseKey(written)
		existing, exists := current[key]
		switch anchor {
		case pattern.Condition, pattern.Global:
			if !addsDirectly(overlay[written]) {
				continue
			}
		case pattern.Addition:
			if unknown, _ := existing.(value.Unknown); unknown.Opaque {
				return nil, unknown
			}
			if exists {
				continue
			}
		default:
			key = written
		}
		resolved, remains, err := r.resolve(overlay[written], existing)
		if err != nil {
			return nil, err
		}
		if remains {
			result[key] = resolved
		}
	}
	return result, nil
}

func (r resolver) checkConditions(overlay manifest.Map, keys []string, current manifest.Map) error {
	var undecided error
	for _, wanted := range []pattern.Anchor{pattern.Global, pattern.Condition} {
		for _, written := range keys {
			anchor, key := pattern.ParseKey(written)
			if anchor != wanted {
				continue
			}
			holds, err := r.holds(overlay[written], current, key)
			switch {
			case err != nil:
				undecided = err
			case !holds && anchor == pattern.Global:
				return errGlobal
			case !holds:
				return errCondition
			}
		}
	}
	return undecided
}

func (r resolver) holds(condition any, current manifest.Map, key string) (bool, error) {
	existing, exists := current[key]
	if !exists || addsDirectly(condition) {
		return exists, nil
	}
	if err := r.budget.Known(condition); err != nil {
		return false, err
	}
	result := pattern.Compile(asText(condition)).Match(asText(existing), r.budget)
	if result.Status&pattern.Pass != 0 && result.Status != pattern.Pass {
		return false, value.Unknown{Missing: result.Missing}
	}
	return result.Status == pattern.Pass, nil
}

// asText returns a scalar as its text, which is how a condition in a patch sees it.
func asText(v any) any {
	switch v.(type) {
	case bool, int, float64:
		return manifest.Text(v)
	case nil:
		return "null"
	}
	return v
}

// addsDirectly reports whether the value of a condition is a patch, so that the condition only asks for its key.
func addsDirectly(overlay any) bool {
	entries, _ := overlay.(manifest.Map)
	for key := range entries {
		if anchor, _ := pattern.ParseKey(key); anchor == pattern.Addition {
			return true
		}
	}
	return false
}

// resolveList keeps the items without anchors. After them, each other item gives one for every item of the object that
// it applies to.
func (r resolver) resolveList(overlay []any, current any) ([]any, error) {
	result := []any{}
	var anchored []manifest.Map
	for _, item := range overlay {
		if entries, isMap := item.(manifest.Map); isMap && hasAnchor(item, isPatchAnchor) {
			anchored = append(anchored, entries)
			continue
		}
		resolved, remains, err := r.resolve(item, nil)
		if err != nil {
			return nil, err
		}
		if remains {
			result = append(result, resolved)
		}
	}
	items, exists := current.([]any)
	for _, item := range anchored {
		if !exists {
			if _, err := r.resolveMap(item, nil); err != nil && !errors.Is(err, errCondition) {
				return nil, err
			}
		}
		expanded, err := r.expand(item, items)
		if err != nil {
			return nil, err
		}
		result = append(result, expanded...)
	}
	return result, nil
}

func (r resolver) expand(overlay manifest.Map, items []any) ([]any, error) {
	isGlobal := hasAnchor(overlay, func(anchor pattern.Anchor) bool { return anchor == pattern.Global })
	var expanded []any
	var refusal error
	for _, item := range items {
		entries, _ := item.(manifest.Map)
		resolved, err := r.resolveMap(overlay, entries)
		// Kyverno decides each "add if absent" once, on the first item that reaches it, for all the items.
		overlay = settled(overlay, entries, err == nil)
		switch {
		case errors.Is(err, errGlobal):
			refusal = err
		case errors.Is(err, errCondition):
		case err != nil:
			return nil, err
		case isGlobal:
			return nil, nil // The item only states the condition.
		case len(resolved) > 0 && entries["name"] != nil:
			resolved["name"] = entries["name"]
			expanded = append(expanded, resolved)
		}
	}
	return expanded, refusal
}

// settled returns a patch whose "add if absent" anchors are decided for one value: at the top, or if deep, in all its maps.
func settled(overlay, current manifest.Map, deep bool) manifest.Map {
	result := maps.Clone(overlay)
	for written, entry := range overlay {
		anchor, key := pattern.ParseKey(written)
		if anchor == pattern.Addition {
			delete(result, written)
			if _, exists := current[key]; !exists {
				result[key] = entry
			}
		}
		if inner, isMap := entry.(manifest.Map); isMap && deep && anchor == pattern.None {
			result[key] = settled(inner, manifest.MapAt(current, key), true)
		}
	}
	return result
}

func isPatchAnchor(anchor pattern.Anchor) bool {
	return anchor == pattern.Condition || anchor == pattern.Global || anchor == pattern.Addition
}

func hasAnchor(overlay any, counts func(pattern.Anchor) bool) bool {
	switch overlay := overlay.(type) {
	case manifest.Map:
		for key, entry := range overlay {
			if anchor, _ := pattern.ParseKey(key); counts(anchor) || hasAnchor(entry, counts) {
				return true
			}
		}
	case []any:
		for _, item := range overlay {
			if hasAnchor(item, counts) {
				return true
			}
		}
	}
	return false
}
