package manifest

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

var (
	escaper   = strings.NewReplacer("~", "~0", "/", "~1")
	unescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// Pointer joins keys into a JSON pointer.
func Pointer(keys ...string) string {
	if len(keys) == 1 && !strings.ContainsAny(keys[0], "~/") {
		return "/" + keys[0]
	}
	var pointer strings.Builder
	for _, key := range keys {
		pointer.WriteByte('/')
		if strings.ContainsAny(key, "~/") {
			key = escaper.Replace(key)
		}
		pointer.WriteString(key)
	}
	return pointer.String()
}

// Index appends a list index to a pointer.
func Index(pointer string, i int) string { return pointer + "/" + strconv.Itoa(i) }

// Keys splits a JSON pointer. Like Argo CD's JSON Patch library, it passes over anything before the first slash.
func Keys(pointer string) []string {
	keys := strings.Split(pointer, "/")[1:]
	for i, key := range keys {
		if strings.Contains(key, "~") {
			keys[i] = unescaper.Replace(key)
		}
	}
	return keys
}

// Parent returns the pointer of the value that holds pointer's.
func Parent(pointer string) string { return pointer[:max(0, strings.LastIndexByte(pointer, '/'))] }

// Within reports whether pointer is ancestor or lies below it.
func Within(pointer, ancestor string) bool {
	rest, ok := strings.CutPrefix(pointer, ancestor)
	return ok && (rest == "" || rest[0] == '/')
}

// Overlap reports whether one pointer lies within the other.
func Overlap(a, b string) bool { return Within(a, b) || Within(b, a) }

// Lookup returns the value at pointer, and whether there is one.
func Lookup(root Map, pointer string) (any, bool) {
	var value any = root
	_, rest, hasKeys := strings.Cut(pointer, "/")
	for hasKeys {
		var key string
		key, rest, hasKeys = strings.Cut(rest, "/")
		if strings.Contains(key, "~") {
			key = unescaper.Replace(key)
		}
		var ok bool
		if value, ok = Child(value, key); !ok {
			return nil, false
		}
	}
	return value, true
}

// Has reports whether root holds a value, even null, at pointer.
func Has(root Map, pointer string) bool {
	_, ok := Lookup(root, pointer)
	return ok
}

// Child returns a map's entry or a list's item, and whether there is one.
func Child(parent any, key string) (any, bool) {
	switch parent := parent.(type) {
	case Map:
		value, ok := parent[key]
		return value, ok
	case []any:
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(parent) {
			return parent[i], true
		}
	}
	return nil, false
}

// Set returns root with value at pointer. It makes the maps that are missing on the way.
func Set(root Map, pointer string, value any) Map {
	changed, _ := set(root, Keys(pointer), value).(Map)
	return changed
}

func set(parent any, keys []string, value any) any {
	if len(keys) == 0 {
		return value
	}
	below, exists := Child(parent, keys[0])
	if list, ok := parent.([]any); ok {
		if !exists {
			return append(slices.Clip(list), set(nil, keys[1:], value))
		}
		i, _ := strconv.Atoi(keys[0])
		list = slices.Clone(list)
		list[i] = set(below, keys[1:], value)
		return list
	}
	old, _ := parent.(Map)
	copied := make(Map, len(old)+1)
	maps.Copy(copied, old)
	copied[keys[0]] = set(below, keys[1:], value)
	return copied
}

// Remove returns root without the value at pointer.
func Remove(root Map, pointer string) Map {
	keys := Keys(pointer)
	if len(keys) == 0 || !Has(root, pointer) {
		return root
	}
	last, above := keys[len(keys)-1], Pointer(keys[:len(keys)-1]...)
	switch parent, _ := Lookup(root, above); parent := parent.(type) {
	case Map:
		copied := maps.Clone(parent)
		delete(copied, last)
		return Set(root, above, copied)
	case []any:
		i, _ := strconv.Atoi(last)
		return Set(root, above, slices.Delete(slices.Clone(parent), i, i+1))
	}
	return root
}

// Texts returns, in order, the pointers of the strings that a test picks.
func Texts(root Map, picks func(text string) bool) []string {
	pointers := textsBelow(root, picks)
	slices.Sort(pointers)
	return pointers
}

// textsBelow builds pointers from their ends, so that it costs nothing where nothing is picked.
func textsBelow(value any, picks func(string) bool) (pointers []string) {
	switch value := value.(type) {
	case Map:
		for key, entry := range value {
			for _, below := range textsBelow(entry, picks) {
				pointers = append(pointers, Pointer(key)+below)
			}
		}
	case []any:
		for i, item := range value {
			for _, below := range textsBelow(item, picks) {
				pointers = append(pointers, Index("", i)+below)
			}
		}
	case string:
		if picks(value) {
			return []string{""}
		}
	}
	return pointers
}
