// Package pattern matches values against Kyverno's patterns.
package pattern

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
)

// Pattern is a pattern whose variables have been replaced. It is safe for concurrent use.
type Pattern struct {
	// written is the pattern as a JSON value. It tells which of the other fields is in use.
	written any
	// A map's entries are in the order in which Kyverno tries them.
	conditions, anchors, plain []entry
	items                      []*Pattern
	alternatives               [][]comparison
	hasAnchors                 bool
}

type entry struct {
	anchor Anchor
	key    string
	*Pattern
	// isGlob is set for a label or an annotation whose key has a wildcard.
	isGlob bool
}

// Compile prepares a pattern, which may hold a value.Unknown.
func Compile(written any) *Pattern { return compile(written, "", "") }

func compile(written any, grandparent, parent string) *Pattern {
	p := &Pattern{written: written}
	switch written := written.(type) {
	case string:
		p.alternatives = parseAlternatives(written)
	case []any:
		for _, item := range written {
			compiled := compile(item, "", "")
			p.items = append(p.items, compiled)
			p.hasAnchors = p.hasAnchors || compiled.hasAnchors
		}
	case manifest.Map:
		allowsGlobs := grandparent == "metadata" && (parent == "labels" || parent == "annotations")
		for _, text := range manifest.SortedKeys(written) {
			anchor, key := ParseKey(text)
			if anchor == Addition {
				anchor = None // It means something only in a patch.
				key = text
			}
			p.add(entry{anchor, key, compile(written[text], parent, key), allowsGlobs && value.HasWildcard(key)})
		}
		// What can make the whole pattern skip goes first, and last key first.
		slices.SortStableFunc(p.plain, func(a, b entry) int {
			switch {
			case a.goesFirst() && b.goesFirst():
				return cmp.Compare(b.sortKey(), a.sortKey())
			case a.goesFirst():
				return -1
			case b.goesFirst():
				return 1
			}
			return 0
		})
	}
	return p
}

func (p *Pattern) add(e entry) {
	p.hasAnchors = p.hasAnchors || e.hasAnchors || e.anchor != None
	switch e.anchor {
	case Condition:
		p.conditions = append(p.conditions, e)
	case None, Global:
		p.plain = append(p.plain, e)
	default:
		p.anchors = append(p.anchors, e)
	}
}

func (e entry) goesFirst() bool { return e.anchor == Global || e.hasAnchors }

func (e entry) sortKey() string { return string(e.anchor) + e.key }
