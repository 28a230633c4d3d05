package kustomize

import (
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// plainValue converts a node that holds only ordinary strings, integers, booleans and nulls. For anything else it gives
// up, and Kustomize's own conversion, which goes through YAML text and JSON text, has the last word.
func plainValue(node *yaml.Node) (any, bool) {
	switch node.Kind {
	case yaml.MappingNode:
		entries := make(manifest.Map, len(node.Content)/2)
		for i := 0; i+1 < len(node.Content); i += 2 {
			key := node.Content[i]
			value, ok := plainValue(node.Content[i+1])
			if _, repeated := entries[key.Value]; !ok || repeated || key.ShortTag() != yaml.NodeTagString {
				return nil, false
			}
			entries[key.Value] = value
		}
		return entries, true
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			var ok bool
			if items[i], ok = plainValue(item); !ok {
				return nil, false
			}
		}
		return items, true
	case yaml.ScalarNode:
		switch node.ShortTag() {
		case yaml.NodeTagString:
			return node.Value, true
		case yaml.NodeTagNull:
			return nil, node.Value == "" || node.Value == "null"
		case yaml.NodeTagBool:
			return node.Value == "true", node.Style == 0 && (node.Value == "true" || node.Value == "false")
		case yaml.NodeTagInt:
			number, err := strconv.Atoi(node.Value)
			return number, node.Style == 0 && err == nil && strconv.Itoa(number) == node.Value
		}
	}
	return nil, false
}
