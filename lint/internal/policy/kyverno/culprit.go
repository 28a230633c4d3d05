package kyverno

import (
	"reflect"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/jmes"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// places holds where each map of an object stands, by its address. Queries pass maps on without copying them, so this
// leads from what one has read back to a field, at no cost to the objects that pass.
type places map[uintptr][]string

func placesIn(object manifest.Map) places {
	found := places{}
	found.add(object, "")
	return found
}

func addressOf(entries manifest.Map) uintptr { return reflect.ValueOf(entries).Pointer() }

func (p places) add(v any, field string) {
	switch v := v.(type) {
	case manifest.Map:
		p[addressOf(v)] = append(p[addressOf(v)], field)
		for _, key := range manifest.SortedKeys(v) {
			p.add(v[key], field+manifest.Pointer(key))
		}
	case []any:
		for i, item := range v {
			p.add(item, manifest.Index(field, i))
		}
	}
}

// of returns where a map stands. One that a YAML alias has put in several places is taken for the last, which is nearer
// to the pod.
func (p places) of(v any) (field string, isPart bool) {
	entries, _ := v.(manifest.Map)
	fields := p[addressOf(entries)]
	if entries == nil || len(fields) == 0 {
		return "", false
	}
	return fields[len(fields)-1], true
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
