package rules

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

// objectIndex holds the objects that some entries could apply to, so that no entry has to look at them all.
type objectIndex struct {
	all    []*lint.Object
	byKind map[string][]*lint.Object
	byName map[string][]*lint.Object
	// kinds is in the order of all. groups and names are by kind, and names is sorted.
	kinds         []string
	groups, names map[string][]string
}

func newObjectIndex(objects []*lint.Object) *objectIndex {
	index := &objectIndex{
		all: objects, byKind: map[string][]*lint.Object{}, byName: map[string][]*lint.Object{},
		groups: map[string][]string{}, names: map[string][]string{},
	}
	for _, object := range objects {
		kind := object.Kind
		if index.byKind[kind] == nil {
			index.kinds = append(index.kinds, kind)
		}
		if !slices.Contains(index.groups[kind], object.Group) {
			index.groups[kind] = append(index.groups[kind], object.Group)
		}
		index.byKind[kind] = append(index.byKind[kind], object)
		index.byName[object.Name] = append(index.byName[object.Name], object)
		index.names[kind] = append(index.names[kind], object.Name)
	}
	for _, names := range index.names {
		slices.Sort(names)
	}
	return index
}

// candidates returns objects among which are all of an entry's kind and name.
func (index *objectIndex) candidates(ignore lint.Ignore) []*lint.Object {
	switch {
	case ignore.Name != "":
		return index.byName[ignore.Name]
	case isGlob(ignore.Kind):
		return index.all
	}
	return index.byKind[ignore.Kind]
}

func isGlob(pattern string) bool { return strings.ContainsAny(pattern, `*?[{\`) }

// maxNeighbours is how many names on each side of a name, in sorted order, are compared with it.
const maxNeighbours = 100

// namesAround returns the names of a kind that a name is compared with, and whether it is one of them.
func (index *objectIndex) namesAround(kind, name string) ([]string, bool) {
	names := index.names[kind]
	at, found := slices.BinarySearch(names, name)
	return names[max(0, at-maxNeighbours):min(len(names), at+maxNeighbours)], found
}
