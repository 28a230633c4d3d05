package kyverno

import (
	"reflect"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/jmes"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// places finds the maps of an object by their address. Queries pass maps on without copying them, so this leads from what
// one has read back to a field, at no cost to the objects that pass.
type places struct {
	object manifest.Map
	found  map[uintptr]place
}

type place struct {
	field  string
	isPart bool
}

func placesIn(object manifest.Map) places { return places{object, map[uintptr]place{}} }

func addressOf(entries manifest.Map) uintptr { return reflect.ValueOf(entries).Pointer() }

// of returns where a map stands.
func (p places) of(v any) (field string, isPart bool) {
	entries, _ := v.(manifest.Map)
	if entries == nil {
		return "", false
	}
	at, wasSought := p.found[addressOf(entries)]
	if !wasSought {
		at.field, at.isPart = seek(p.object, addressOf(entries))
		p.found[addressOf(entries)] = at
	}
	return at.field, at.isPart
}

// seek takes a map that a YAML alias has put in several places for the last of them, which is nearer to the pod.
func seek(v any, address uintptr) (field string, isFound bool) {
	switch v := v.(type) {
	case manifest.Map:
		if addressOf(v) == address {
			return "", true
		}
		last := ""
		for key, entry := range v {
			if below, isBelow := seek(entry, address); isBelow && (!isFound || key > last) {
				last = key
				field = manifest.Pointer(key) + below
				isFound = true
			}
		}
	case []any:
		for i, item := range slices.Backward(v) {
			if below, isBelow := seek(item, address); isBelow {
				return manifest.Index("", i) + below, true
			}
		}
	}
	return field, isFound
}

// maxSuspects bounds the search among the reads of one condition.
const maxSuspects = 500

// culprit picks among the deepest fields that were read: the one that holds the witness, or else what those that exist
// have in common, or else the first that is lacking.
func (p places) culprit(reads []jmes.Read, witness any) string {
	var fields []string
	values := map[string]any{}
	for _, read := range reads {
		if parent, isPart := p.of(read.In); isPart && len(fields) < maxSuspects {
			field := parent + manifest.Pointer(read.Key)
			fields = append(fields, field)
			values[field] = read.In[read.Key]
		}
	}
	var written, lacking []string
	for _, field := range fields {
		isAboveAnother := slices.ContainsFunc(fields, func(other string) bool { return other != field && manifest.Within(other, field) })
		items, _ := values[field].([]any)
		switch {
		case isAboveAnother:
		case values[field] == nil:
			lacking = append(lacking, field)
		case witness != nil && value.Equal(values[field], witness):
			return field
		case witness != nil && slices.ContainsFunc(items, func(item any) bool { return value.Equal(item, witness) }):
			return field
		default:
			written = append(written, field)
		}
	}
	if len(written) > 0 {
		return commonAncestor(written)
	}
	if len(lacking) > 0 {
		return lacking[0]
	}
	return ""
}

// commonAncestor returns the first field if they have only the object in common.
func commonAncestor(fields []string) string {
	common := fields[0]
	for _, field := range fields {
		for !manifest.Within(field, common) && common != "" {
			common = manifest.Parent(common)
		}
	}
	if common == "" {
		return fields[0]
	}
	return common
}
