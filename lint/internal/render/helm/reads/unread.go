package reads

import (
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/suggest"
)

// Unread is a key that a chart cannot read, though it can read the key's parent.
type Unread struct {
	Path []string
	// Meant is a path that the chart does read and that is close to Path, if there is one.
	Meant []string
}

// Unread returns the keys of one set of values that the chart cannot read. k must be for the top of the values, and
// merged holds all the values of the release.
func (k Keys) Unread(values, merged manifest.Map) []Unread {
	search := &search{top: k}
	search.visit(k, nil, values, merged)
	return search.found
}

type search struct {
	top   Keys
	found []Unread
}

func (s *search) visit(keys Keys, path []string, given, merged any) {
	if keys.isFreeForm() {
		return
	}
	switch given := given.(type) {
	case []any:
		// A list where the chart wants a map is another fault, and the template will say so.
		for i, item := range given {
			if index := strconv.Itoa(i); len(keys.At(index)) > 0 {
				s.visit(keys.At(index), extended(path, index), item, item)
			}
		}
	case manifest.Map:
		all, _ := merged.(manifest.Map)
		isRead := func(key string) bool { return len(keys.At(key)) > 0 }
		// Any key at all makes a map count as true.
		if keys.has(tested) && !slices.ContainsFunc(manifest.SortedKeys(manifest.Merge(all, given)), isRead) {
			return
		}
		for _, key := range manifest.SortedKeys(given) {
			switch {
			case isRead(key):
				s.visit(keys.At(key), extended(path, key), given[key], all[key])
			case !setsNothing(given[key]):
				s.found = append(s.found, Unread{Path: extended(path, key), Meant: s.meant(path, key, given[key])})
			}
		}
	}
}

func extended(path []string, keys ...string) []string { return slices.Concat(path, keys) }

func setsNothing(value any) bool {
	switch value := value.(type) {
	case manifest.Map:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == nil
}

// meant tries a key as a path, as a misspelling, and one level up or down.
func (s *search) meant(parent []string, key string, value any) []string {
	here := s.top.At(parent...)
	if nested := strings.Split(key, "."); len(nested) > 1 && len(here.At(nested...)) > 0 {
		return extended(parent, nested...)
	}
	names := here.names()
	if closest := suggest.Closest(key, names); closest != "" {
		return extended(parent, closest)
	}
	if at := slices.IndexFunc(names, func(name string) bool { return isAnagram(name, key) }); at >= 0 {
		return extended(parent, names[at]) // Two swapped letters are too far for Closest in a short word.
	}
	var nearby [][]string
	if len(parent) > 0 {
		nearby = append(nearby, parent[:len(parent)-1])
	}
	for _, name := range names {
		nearby = append(nearby, extended(parent, name))
	}
	nearby = slices.DeleteFunc(nearby, func(place []string) bool { return !s.fits(place, key, value) })
	// Most blocks can be enabled, so one more that can is no evidence.
	if len(nearby) != 1 || key == "enabled" {
		return nil
	}
	return extended(nearby[0], key)
}

// fits reports whether the chart asks for a key at a place by name, and for what the key holds.
func (s *search) fits(place []string, key string, value any) bool {
	keys := s.top.At(place...)
	if !slices.Contains(keys.names(), key) {
		return false
	}
	entries, _ := value.(manifest.Map)
	isRead := func(inner string) bool { return len(keys.At(key, inner)) > 0 }
	return len(entries) == 0 || slices.ContainsFunc(manifest.SortedKeys(entries), isRead)
}

func isAnagram(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
}
