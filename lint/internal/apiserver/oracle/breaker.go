//go:build tools

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// breaker makes random changes to valid objects. Many of them leave the object valid.
type breaker struct {
	random  *rand.Rand
	objects []manifest.Object
	// seen holds, for each key, the maps of all objects that stand under it.
	seen map[string][]manifest.Map
}

func newBreaker(seed uint64, objects []manifest.Object) *breaker {
	b := &breaker{random: rand.New(rand.NewPCG(seed, 0)), objects: objects, seen: map[string][]manifest.Map{}}
	for _, object := range objects {
		for _, pointer := range pointersIn(manifest.Map(object), "") {
			value, _ := manifest.Lookup(object, pointer)
			if entries, isMap := value.(manifest.Map); isMap && len(entries) > 0 {
				b.seen[lastName(pointer)] = append(b.seen[lastName(pointer)], entries)
			}
		}
	}
	return b
}

func pick[T any](b *breaker, items []T) T { return items[b.random.IntN(len(items))] }

// next returns an object with one or two changes, and what they were.
func (b *breaker) next() (manifest.Object, string) {
	object := pick(b, b.objects)
	var faults []string
	for range pick(b, []int{1, 1, 1, 2}) {
		// Without these, the object cannot even be sent.
		pointers := slices.DeleteFunc(pointersIn(manifest.Map(object), ""), func(pointer string) bool {
			return pointer == "/apiVersion" || pointer == "/kind" || pointer == "/metadata"
		})
		if len(pointers) == 0 {
			break
		}
		var fault string
		object, fault = b.change(object, pick(b, pointers), pointers)
		faults = append(faults, fault)
	}
	return object, strings.Join(faults, " and ")
}

func (b *breaker) change(object manifest.Map, pointer string, pointers []string) (manifest.Map, string) {
	old, _ := manifest.Lookup(object, pointer)
	var value any
	switch b.random.IntN(10) {
	case 0, 1:
		return manifest.Remove(object, pointer), "without " + pointer
	case 2:
		value, _ = manifest.Lookup(object, pick(b, pointers))
	case 3:
		value = pick(b, []any{nil, true, 7, 1.5, "text", manifest.Map{}, []any{}})
	default:
		value = b.variant(old, pointer)
	}
	return manifest.Set(object, pointer, value), fmt.Sprintf("%s: %.120s", pointer, manifest.Inline(value))
}

// variant returns another value of the same type.
func (b *breaker) variant(old any, pointer string) any {
	switch old := old.(type) {
	case string:
		return b.misspelt(old)
	case int:
		return pick(b, []int{0, -1, 1, old + 1, 101, 512, 70000, 1 << 31})
	case bool:
		return !old
	case []any:
		if len(old) > 0 {
			return append(slices.Clone(old), pick(b, old))
		}
	case manifest.Map:
		donors := b.seen[lastName(pointer)]
		if len(donors) > 0 {
			donor := pick(b, donors)
			key := pick(b, manifest.SortedKeys(donor))
			return manifest.Merge(old, manifest.Map{pick(b, []string{key, key, b.misspelt(key)}): donor[key]})
		}
	}
	return old
}

func (b *breaker) misspelt(text string) string {
	return pick(b, []string{
		"", "*", "0", "None", "010.0.0.1", "192.0.2.1/24", "150%",
		strings.ToUpper(text), strings.ToLower(text), text[:len(text)/2], strings.Repeat("a", 64), strings.Repeat("a", 254),
		text + "_x", text + " x", text + ".x", text + "/x", text + "-", " " + text, "1" + text, "-" + text, "../" + text,
	})
}

func pointersIn(value any, at string) []string {
	var pointers []string
	add := func(pointer string, child any) {
		pointers = append(append(pointers, pointer), pointersIn(child, pointer)...)
	}
	switch value := value.(type) {
	case manifest.Map:
		for _, key := range manifest.SortedKeys(value) {
			add(at+manifest.Pointer(key), value[key])
		}
	case []any:
		for i, item := range value {
			add(manifest.Index(at, i), item)
		}
	}
	return pointers
}

// lastName returns the last key of a pointer that is no index.
func lastName(pointer string) string {
	pointer = strings.TrimRight(pointer, "/0123456789")
	return pointer[strings.LastIndexByte(pointer, '/')+1:]
}
