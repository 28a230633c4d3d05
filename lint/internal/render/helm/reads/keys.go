package reads

import (
	"maps"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// anyKey stands in a path for a key that is only known at render time, and in a text for a stretch that is.
const anyKey = "\x00"

// use is a set of ways in which templates use a value.
type use uint8

const (
	// whole means that anything below the value may be read.
	whole use = 1 << iota
	// tested means that it matters whether the value is empty.
	tested
	// compared means that the chart may branch on what the value is.
	compared
)

// keyTree holds the paths into the values that templates reach.
type keyTree struct {
	use   use
	below map[string]*keyTree
}

func (t *keyTree) mark(pointer string, how use) {
	for _, key := range manifest.Keys(pointer) {
		if t.below[key] == nil {
			if t.below == nil {
				t.below = map[string]*keyTree{}
			}
			t.below[key] = &keyTree{}
		}
		t = t.below[key]
	}
	t.use |= how
}

// Keys is what a chart can read at one place in its values. It is empty for a place that it cannot reach.
type Keys []*keyTree

// At returns what the chart can read below these keys.
func (k Keys) At(keys ...string) Keys {
	for _, key := range keys {
		var below Keys
		for _, tree := range k {
			if tree.use&whole != 0 {
				below = append(below, &keyTree{use: whole | tree.use&compared})
			}
			for _, name := range []string{key, anyKey} {
				if child := tree.below[name]; child != nil {
					below = append(below, child)
				}
			}
		}
		k = below
	}
	return k
}

func (k Keys) has(how use) bool {
	return slices.ContainsFunc(k, func(tree *keyTree) bool { return tree.use&how != 0 })
}

// IsTested reports whether the chart asks if the value is empty, or branches on it in another way.
func (k Keys) IsTested() bool { return k.has(tested | compared) }

// IsCompared reports whether the chart may branch on what the value is, and not only on whether it is empty.
func (k Keys) IsCompared() bool { return k.has(compared) }

// isFreeForm reports whether any key would do here: the chart takes the value whole, or looks into it for none.
func (k Keys) isFreeForm() bool {
	return k.has(whole) || !slices.ContainsFunc(k, func(tree *keyTree) bool { return len(tree.below) > 0 })
}

// names returns the keys that the chart asks for by name, in order.
func (k Keys) names() []string {
	var names []string
	for _, tree := range k {
		names = slices.AppendSeq(names, maps.Keys(tree.below))
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == anyKey })
}
