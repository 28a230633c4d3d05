package diff

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/manifest"
)

var jqName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// JQPaths returns the jq paths that hide some of the diff's fields. Argo CD deletes them one by one, so a list's items
// go from the last to the first, which keeps the indices of the others.
func (r Result) JQPaths(fields []string) []string {
	var paths, items []string
	for _, field := range fields {
		if path := r.jqPath(field); strings.HasSuffix(path, "]") {
			items = append(items, path)
		} else {
			paths = append(paths, path)
		}
	}
	slices.Reverse(items)
	return phrase.Distinct(append(paths, items...))
}

// jqPath returns the jq path of a field in every item of the lists that hold it.
func (r Result) jqPath(pointer string) string {
	var path strings.Builder
	keys, parent := manifest.Keys(pointer), ""
	for i, key := range keys {
		switch isItem := manifest.IsIndex(key) && r.mayBeList(parent); {
		case isItem && i == len(keys)-1:
			path.WriteString("[" + key + "]")
		case isItem:
			path.WriteString("[]?")
		default:
			path.WriteString(JQKey(key))
		}
		parent += manifest.Pointer(key)
	}
	return path.String()
}

// JQKey returns the step of a jq path to an entry of a map.
func JQKey(key string) string {
	if jqName.MatchString(key) {
		return "." + key
	}
	return "." + strconv.Quote(key)
}

func (r Result) mayBeList(pointer string) bool {
	live, _ := manifest.Lookup(r.Live, pointer)
	desired, _ := manifest.Lookup(r.Desired, pointer)
	return live == nil || isList(live) || isList(desired)
}
