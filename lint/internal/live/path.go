package live

import (
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// path leads to a field by the names of list items where they have any. Unlike a pointer, it finds the same container
// in a manifest and in a live object to which a sidecar was added.
type path []step

type step struct {
	key    string
	isItem bool
	// by is the field that tells an item from the others in its list, or "". name is the item's value there.
	by   string
	name any
}

// pathTo returns the path of a field of a diff.
func pathTo(result diff.Result, field string) (p path) {
	var live, desired any = result.Live, result.Desired
	for _, key := range manifest.Keys(field) {
		liveItems, isLiveList := live.([]any)
		desiredItems, isDesiredList := desired.([]any)
		live, _ = manifest.Child(live, key)
		desired, _ = manifest.Child(desired, key)
		next := step{key: key, isItem: isLiveList || isDesiredList}
		if next.isItem {
			next.by, next.name = nameOfItem(live, desired, liveItems, desiredItems)
		}
		p = append(p, next)
	}
	return p
}

// nameOfItem returns a field that has one value in the two sides of an item, and in no other item of their lists.
// Either side may be nil.
func nameOfItem(live, desired any, liveItems, desiredItems []any) (by string, name any) {
	for _, by := range diff.NamingFields {
		liveName, _ := manifest.Child(live, by)
		desiredName, _ := manifest.Child(desired, by)
		name := liveName
		if live == nil {
			name = desiredName
		}
		_, isText := name.(string)
		_, isNumber := name.(int)
		if !isText && !isNumber || desired != nil && !manifest.Equal(name, desiredName) {
			continue
		}
		if len(itemsNamed(liveItems, by, name)) <= 1 && len(itemsNamed(desiredItems, by, name)) <= 1 {
			return by, name
		}
	}
	return "", nil
}

func itemsNamed(items []any, by string, name any) (indices []int) {
	for i, item := range items {
		if value, _ := manifest.Child(item, by); manifest.Equal(value, name) {
			indices = append(indices, i)
		}
	}
	return indices
}

// in returns the path's pointer in an object. An item that the object lacks is taken to come after its last.
func (p path) in(object manifest.Map) (pointer string) {
	var at any = object
	for _, s := range p {
		key := s.key
		if items, isList := at.([]any); isList && s.by != "" {
			key = strconv.Itoa(append(itemsNamed(items, s.by, s.name), len(items))[0])
		}
		at, _ = manifest.Child(at, key)
		pointer += manifest.Pointer(key)
	}
	return pointer
}

// placeOf returns a pointer with names for indices, which is the same in two diffs whose lists have other items.
func placeOf(result diff.Result, field string) (place string) {
	for _, s := range pathTo(result, field) {
		if s.by != "" {
			s.key = s.by + "=" + manifest.Text(s.name)
		}
		place += manifest.Pointer(s.key)
	}
	return place
}

func placesOf(result diff.Result, fields []string) (places []string) {
	for _, field := range coarsened(fields, maxFields) {
		places = append(places, placeOf(result, field))
	}
	return places
}

// jq returns the path as a jq path expression.
func (p path) jq() string {
	var text strings.Builder
	for i, s := range p {
		switch {
		case !s.isItem && i > 0 && p[i-1].by != "":
			text.WriteString(" | " + diff.JQKey(s.key))
		case !s.isItem:
			text.WriteString(diff.JQKey(s.key))
		case s.by == "":
			text.WriteString("[" + s.key + "]")
		default:
			text.WriteString("[]? | select(" + diff.JQKey(s.by) + " == " + string(manifest.JSON(s.name)) + ")")
		}
	}
	return text.String()
}

// declaredAt returns where the manifest has a field of the diff, or would have it.
func (c *candidate) declaredAt(field string) string { return c.declaredPath(field).in(c.object.Body) }

func (c *candidate) declaredPath(field string) path {
	p := pathTo(c.result, field)
	rest, isData := strings.CutPrefix(field, "/data")
	if isData && c.live.key.GroupKind == manifest.Secret && manifest.Has(c.object.Body, "/stringData"+rest) {
		return slices.Concat(path{{key: "stringData"}}, p[1:])
	}
	return p
}
