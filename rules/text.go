package rules

import (
	"fmt"
	"slices"
	"strings"
)

var unescaper = strings.NewReplacer("~1", "/", "~0", "~")

// splitPointer returns the pointer of a field's parent, and the field's own key.
func splitPointer(pointer string) (parent, key string) {
	cut := max(0, strings.LastIndexByte(pointer, '/'))
	return pointer[:cut], unescaper.Replace(strings.TrimPrefix(pointer[cut:], "/"))
}

func isIndex(key string) bool { return key != "" && strings.Trim(key, "0123456789") == "" }

// within reports whether pointer is ancestor or lies below it.
func within(pointer, ancestor string) bool { return strings.HasPrefix(pointer+"/", ancestor+"/") }

// dotted writes a JSON pointer as people do: spec.ports[0].name.
func dotted(pointer string) string {
	var path strings.Builder
	for _, key := range strings.Split(pointer, "/")[1:] {
		if isIndex(key) {
			path.WriteString("[" + key + "]")
		} else {
			path.WriteString("." + unescaper.Replace(key))
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

// few lists up to four distinct words, and counts the rest.
func few(words []string) string {
	var distinct []string
	for _, word := range words {
		if !slices.Contains(distinct, word) {
			distinct = append(distinct, word)
		}
	}
	switch last := len(distinct) - 1; {
	case last <= 0:
		return strings.Join(distinct, "")
	case last < 4:
		return strings.Join(distinct[:last], ", ") + " and " + distinct[last]
	}
	return fmt.Sprintf("%s and %d more", strings.Join(distinct[:3], ", "), len(distinct)-3)
}

// keysOf returns the last key of each pointer that is no list index.
func keysOf(pointers []string) []string {
	keys := make([]string, len(pointers))
	for i, pointer := range pointers {
		for pointer != "" && (keys[i] == "" || isIndex(keys[i])) {
			pointer, keys[i] = splitPointer(pointer)
		}
	}
	return keys
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
