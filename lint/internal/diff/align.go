package diff

import (
	"maps"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// NamingFields are those that may tell a list's items apart, in the order in which to try them. None of them is a place
// for a secret.
var NamingFields = []string{"name", "key", "type", "mountPath", "containerPort", "port", "topologyKey"}

// alignedResult returns a diff in which an item that was added or removed does not make all those after it differ.
//
// In a list whose two sides have different lengths, Desired has each named item at its index in Live, null for an item
// that only Live has, and last the items that Live lacks. If the items have no names, the whole list is the field.
func alignedResult(desired, live manifest.Map) Result {
	a := aligner{shifted: map[string]bool{}}
	desired, _ = a.align(desired, live, "").(manifest.Map)
	fields := wholeItems(manifest.Differences(desired, live), desired)
	for i, field := range fields {
		for above := manifest.Parent(field); above != ""; above = manifest.Parent(above) {
			if a.shifted[above] {
				fields[i] = above
			}
		}
	}
	return Result{Desired: desired, Live: live, Fields: slices.Compact(fields)}
}

type aligner struct {
	// shifted holds the lists whose items cannot be paired.
	shifted map[string]bool
}

func (a *aligner) align(desired, live any, at string) any {
	if manifest.Equal(desired, live) {
		return desired
	}
	switch desired := desired.(type) {
	case manifest.Map:
		aligned := maps.Clone(desired)
		for key, value := range desired {
			counterpart, _ := manifest.Child(live, key)
			aligned[key] = a.align(value, counterpart, at+manifest.Pointer(key))
		}
		return aligned
	case []any:
		liveItems, _ := live.([]any)
		aligned := a.pair(desired, liveItems, at)
		for i := range min(len(aligned), len(liveItems)) {
			aligned[i] = a.align(aligned[i], liveItems[i], manifest.Index(at, i))
		}
		return aligned
	}
	return desired
}

// pair returns a copy of the desired items, in the order that alignedResult describes.
func (a *aligner) pair(desired, live []any, at string) []any {
	common := min(len(desired), len(live))
	if len(desired) == len(live) || manifest.Equal(desired[:common], live[:common]) {
		return slices.Clone(desired)
	}
	for _, field := range NamingFields {
		liveIndex := indexBy(live, field)
		if liveIndex == nil || indexBy(desired, field) == nil {
			continue
		}
		paired := make([]any, len(live))
		for _, item := range desired {
			name, _ := manifest.Child(item, field)
			if i, isLive := liveIndex[manifest.Text(name)]; isLive {
				paired[i] = item
			} else {
				paired = append(paired, item)
			}
		}
		return paired
	}
	a.shifted[at] = true
	return slices.Clone(desired)
}

// indexBy returns the index of each item by its value for a field, or nil unless each has one of its own.
func indexBy(items []any, field string) map[string]int {
	index := map[string]int{}
	for i, item := range items {
		name, has := manifest.Child(item, field)
		if !has {
			return nil
		}
		index[manifest.Text(name)] = i
	}
	if len(index) < len(items) {
		return nil
	}
	return index
}
