// Package value holds what the parts of the Kyverno evaluator share: JSON values with unknown parts, and the budget that
// bounds the work on them.
package value

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// Unknown stands in a JSON value for a part that the repository does not show. As an error, it ends an evaluation that
// cannot go on without that part.
type Unknown struct {
	policy.Missing
	// Opaque is set if it may be absent, or have parts of its own. Otherwise it is a scalar.
	Opaque bool
}

func (Unknown) Error() string { return "a value is unknown" }

// Lacking returns an unknown of which nothing at all is known.
func Lacking(kind policy.MissingKind, name string) Unknown {
	return Unknown{Missing: policy.Missing{Kind: kind, Name: name}, Opaque: true}
}

// Unsupported returns the unknown that stands for a feature which the evaluator lacks.
func Unsupported(feature string) Unknown { return Lacking(policy.MissingFeature, feature) }

// MissingIn returns what is missing, if that is all that an error says.
func MissingIn(err error) (policy.Missing, bool) {
	unknown, isUnknown := errors.AsType[Unknown](err)
	return unknown.Missing, isUnknown
}

// Mask returns an object with an Unknown in place of each unknown field, and of each value of a Secret.
func Mask(object policy.Object) manifest.Map {
	var marks []mark
	for _, field := range manifest.SortedKeys(object.Unknown) {
		if field != "" {
			marks = append(marks, mark{manifest.Keys(field), object.Unknown[field]})
		}
	}
	masked, _ := withMarks(manifest.Map(object.Body), marks).(manifest.Map)
	if object.Body.GroupKind() != manifest.Secret {
		return masked
	}
	for _, section := range []string{"data", "stringData"} {
		if entries := manifest.MapAt(masked, section); entries != nil {
			masked = manifest.Set(masked, "/"+section, hidden(entries))
		}
	}
	return masked
}

func hidden(entries manifest.Map) manifest.Map {
	result := make(manifest.Map, len(entries))
	for key := range entries {
		result[key] = Unknown{Missing: policy.Missing{Kind: policy.MissingSecret}}
	}
	return result
}

// mark is an unknown field, by the keys that lead to it.
type mark struct {
	keys    []string
	missing policy.Missing
}

// withMarks copies each map and list on the way to the marks once. It makes the maps that are lacking.
func withMarks(v any, marks []mark) any {
	if len(marks) == 0 {
		return v
	}
	below := map[string][]mark{}
	for _, m := range marks {
		if len(m.keys) == 0 {
			return Unknown{Missing: m.missing, Opaque: !isScalar(v)}
		}
		below[m.keys[0]] = append(below[m.keys[0]], mark{m.keys[1:], m.missing})
	}
	if items, isList := v.([]any); isList {
		items = slices.Clone(items)
		for i, item := range items {
			items[i] = withMarks(item, below[strconv.Itoa(i)])
		}
		return items
	}
	entries, _ := v.(manifest.Map)
	copied := make(manifest.Map, len(entries)+len(below))
	maps.Copy(copied, entries)
	for key, inner := range below {
		copied[key] = withMarks(entries[key], inner)
	}
	return copied
}

func isScalar(v any) bool {
	switch v.(type) {
	case string, bool, int, float64:
		return true
	}
	return false
}

// Number returns a JSON number in either of its Go forms.
func Number(v any) (float64, bool) {
	switch v := v.(type) {
	case int:
		return float64(v), true
	case float64:
		return v, true
	}
	return 0, false
}

// Equal reports whether two known values are the same JSON, whatever the Go forms of their numbers.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case []any:
		other, isList := b.([]any)
		return isList && slices.EqualFunc(a, other, Equal)
	case manifest.Map:
		other, isMap := b.(manifest.Map)
		return isMap && maps.EqualFunc(a, other, Equal)
	case int, float64:
		left, _ := Number(a)
		right, isNumber := Number(b)
		return isNumber && left == right
	}
	return a == b
}
