package manifest

import (
	"slices"

	yaml "go.yaml.in/yaml/v3"
)

// IsAnchored reports whether the text of a field can serve other fields too: an anchor, alias or merge key is on the way
// to it, or an anchor is within it.
func (d *Located) IsAnchored(pointer string) bool {
	node := d.root()
	for _, key := range Keys(pointer) {
		if node == nil {
			return false
		}
		if node.Anchor != "" || node.Kind == yaml.AliasNode {
			return true
		}
		_, below, merged := d.step(node, key)
		if merged {
			return true
		}
		node = below
	}
	return node != nil && holdsAnchor(node)
}

func holdsAnchor(node *yaml.Node) bool {
	return node.Anchor != "" || slices.ContainsFunc(node.Content, holdsAnchor)
}
