package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Equal reports whether two values are the same JSON.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case Map:
		b, ok := b.(Map)
		return ok && maps.EqualFunc(a, b, Equal)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	}
	return a == b
}

// EqualAt reports whether two objects have equal values at a pointer, or neither has one.
func EqualAt(a, b Map, pointer string) bool {
	first, _ := Lookup(a, pointer)
	second, _ := Lookup(b, pointer)
	return Equal(first, second)
}

// IsZero reports whether value is null, false, 0 or empty.
func IsZero(value any) bool {
	switch value := value.(type) {
	case Map:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == nil || value == false || value == 0 || value == ""
}

// Clone copies a value deeply, for a library that changes its input.
func Clone[T any](value T) T {
	copied, _ := Transform(value, func(leaf any) any { return leaf }).(T)
	return copied
}

// Transform copies a value, passing each scalar through change.
func Transform(value any, change func(leaf any) any) any {
	switch value := value.(type) {
	case Map:
		copied := make(Map, len(value))
		for key, item := range value {
			copied[key] = Transform(item, change)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = Transform(item, change)
		}
		return copied
	}
	return change(value)
}

// Prune returns a copy of a map without the entries, at any depth, that are unwanted.
func Prune(entries Map, isUnwanted func(key string, value any) bool) Map {
	kept := make(Map, len(entries))
	for key, value := range entries {
		if !isUnwanted(key, value) {
			kept[key] = pruneValue(value, isUnwanted)
		}
	}
	return kept
}

func pruneValue(value any, isUnwanted func(key string, value any) bool) any {
	switch value := value.(type) {
	case Map:
		return Prune(value, isUnwanted)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = pruneValue(item, isUnwanted)
		}
		return items
	}
	return value
}

// WithoutNulls returns a copy of a map without the entries, at any depth, that are null.
func WithoutNulls(entries Map) Map {
	return Prune(entries, func(_ string, value any) bool { return value == nil })
}

// Normalize converts the numbers of a decoded JSON value to this package's forms.
func Normalize(value any) any { return Transform(value, normalizeNumber) }

func normalizeNumber(leaf any) any {
	switch number := leaf.(type) {
	case int64:
		return int(number)
	case uint64:
		return normalizeNumber(float64(number))
	case json.Number:
		if whole, err := number.Int64(); err == nil {
			return int(whole)
		}
		fraction, _ := number.Float64()
		return normalizeNumber(fraction)
	case float64:
		if number == math.Trunc(number) && math.Abs(number) < math.MaxInt64 {
			return int(number)
		}
	}
	return leaf
}

// Merge lays patch over base: maps merge, anything else replaces.
func Merge(base, patch Map) Map {
	merged := make(Map, len(base)+len(patch))
	maps.Copy(merged, base)
	for key, value := range patch {
		under, baseIsMap := merged[key].(Map)
		if over, ok := value.(Map); ok && baseIsMap {
			value = Merge(under, over)
		}
		merged[key] = value
	}
	return merged
}

// MergePatch applies a JSON merge patch: like Merge, but null deletes.
func MergePatch(base, patch Map) Map {
	merged := make(Map, len(base)+len(patch))
	maps.Copy(merged, base)
	for key, value := range patch {
		switch value := value.(type) {
		case nil:
			delete(merged, key)
		case Map:
			merged[key] = MergePatch(MapAt(base, key), value)
		default:
			merged[key] = value
		}
	}
	return merged
}

// Text returns a scalar as YAML would show it, and "" for null.
func Text(value any) string {
	if text, ok := value.(string); ok || value == nil {
		return text
	}
	return string(JSON(value))
}

// SortedKeys returns a map's keys in order.
func SortedKeys[V any](m map[string]V) []string {
	keys := make([]string, 0, len(m))
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

// Differences returns the shallowest pointers at which a and b differ, in order. Lists are compared by index.
func Differences(a, b any) []string {
	var pointers []string
	collectDifferences(a, b, "", &pointers)
	return pointers
}

func collectDifferences(a, b any, at string, pointers *[]string) {
	if Equal(a, b) {
		return
	}
	mapA, aIsMap := a.(Map)
	mapB, bIsMap := b.(Map)
	listA, aIsList := a.([]any)
	listB, bIsList := b.([]any)
	switch {
	case aIsMap && bIsMap:
		keys := slices.AppendSeq(slices.Collect(maps.Keys(mapA)), maps.Keys(mapB))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			valueA, inA := mapA[key]
			valueB, inB := mapB[key]
			if inA != inB {
				*pointers = append(*pointers, at+Pointer(key))
			} else if !Equal(valueA, valueB) {
				collectDifferences(valueA, valueB, at+Pointer(key), pointers)
			}
		}
	case aIsList && bIsList:
		for i := range max(len(listA), len(listB)) {
			if i >= len(listA) || i >= len(listB) {
				*pointers = append(*pointers, Index(at, i))
			} else {
				collectDifferences(listA[i], listB[i], Index(at, i), pointers)
			}
		}
	default:
		*pointers = append(*pointers, at)
	}
}

// JSON writes a value compactly, as Kubernetes would store it.
func JSON(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil { // Only NaN and infinity fail, and Parse refuses them.
		return []byte("null")
	}
	return data
}

// FromJSON reads exactly one JSON value.
func FromJSON(data []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if rest := data[decoder.InputOffset():]; len(bytes.TrimSpace(rest)) > 0 {
		return nil, errors.New("more follows the first JSON value")
	}
	return Normalize(value), nil
}

// Inline writes a value as one line of YAML, for a message.
func Inline(value any) string {
	switch value := value.(type) {
	case Map:
		var entries []string
		for _, key := range SortedKeys(value) {
			entries = append(entries, Inline(key)+": "+Inline(value[key]))
		}
		return "{" + strings.Join(entries, ", ") + "}"
	case []any:
		var items []string
		for _, item := range value {
			items = append(items, Inline(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case string:
		if isPlain(value) {
			return value
		}
		return strconv.Quote(value) // YAML has all of Go's escapes, and refuses characters that JSON leaves as they are.
	}
	return string(JSON(value))
}

// isPlain reports whether text can stand unquoted anywhere in YAML and still be that string.
func isPlain(text string) bool {
	if text == "" || strings.ContainsAny(text, ",[]{}:#&*!|>'\"%@`?\n\t ") {
		return false
	}
	parsed, err := Parse([]byte(text))
	return err == nil && parsed == text
}
