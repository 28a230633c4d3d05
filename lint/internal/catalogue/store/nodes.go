package store

import (
	"encoding/json"
	"fmt"
	"sync"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
)

// NodeID numbers the schema nodes of one product from 1. Equal subtrees share a number; 0 is no schema.
type NodeID int

// node is a schema whose children are numbers. Its own fields hide those of the embedded Schema from JSON.
type node struct {
	schema.Schema
	Properties map[string]NodeID `json:"properties,omitempty"`
	Values     NodeID            `json:"values,omitempty"`
	Items      NodeID            `json:"items,omitempty"`
	Default    json.RawMessage   `json:"default,omitempty"`
}

// nodeWriter numbers subtrees, children before their parents.
type nodeWriter struct {
	lines  []string
	byLine map[string]NodeID
	seen   map[*schema.Schema]NodeID
}

func newNodeWriter() *nodeWriter {
	return &nodeWriter{byLine: map[string]NodeID{}, seen: map[*schema.Schema]NodeID{}}
}

func (w *nodeWriter) add(s *schema.Schema) NodeID {
	if id, ok := w.seen[s]; ok || s == nil {
		return id
	}
	n := node{Schema: *s, Values: w.add(s.Values), Items: w.add(s.Items), Properties: map[string]NodeID{}}
	for _, name := range manifest.SortedKeys(s.Properties) {
		n.Properties[name] = w.add(s.Properties[name])
	}
	if s.Default != nil {
		n.Default = manifest.JSON(s.Default)
	}
	line := string(manifest.JSON(n))
	if w.byLine[line] == 0 {
		w.lines = append(w.lines, line)
		w.byLine[line] = NodeID(len(w.lines))
	}
	w.seen[s] = w.byLine[line]
	return w.seen[s]
}

// nodeReader decodes each node once, when it is first asked for.
type nodeReader struct {
	lines   []string
	mutex   sync.Mutex
	decoded map[NodeID]*schema.Schema
}

func (r *nodeReader) schema(id NodeID) (*schema.Schema, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.decode(id, NodeID(len(r.lines))+1)
}

// decode demands that a child comes before its parent, so that a damaged file cannot make it loop.
func (r *nodeReader) decode(id, parent NodeID) (*schema.Schema, error) {
	if s, ok := r.decoded[id]; ok || id == 0 {
		return s, nil
	}
	if id < 0 || id >= parent {
		return nil, fmt.Errorf("node %d is used before it is defined", id)
	}
	var n node
	err := json.Unmarshal([]byte(r.lines[id-1]), &n)
	if err != nil {
		return nil, fmt.Errorf("node %d: %w", id, err)
	}
	s := &n.Schema
	if n.Default != nil {
		if s.Default, err = manifest.FromJSON(n.Default); err != nil {
			return nil, fmt.Errorf("node %d: %w", id, err)
		}
	}
	if s.Values, err = r.decode(n.Values, id); err != nil {
		return nil, err
	}
	if s.Items, err = r.decode(n.Items, id); err != nil {
		return nil, err
	}
	if len(n.Properties) > 0 {
		s.Properties = make(map[string]*schema.Schema, len(n.Properties))
	}
	for name, child := range n.Properties {
		if s.Properties[name], err = r.decode(child, id); err != nil {
			return nil, err
		}
	}
	r.decoded[id] = s
	return s, nil
}
