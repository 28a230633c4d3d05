package edit

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	yaml "go.yaml.in/yaml/v3"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// style is how a document is laid out, so that what is added looks like the rest.
type style struct {
	// step indents a map below its key, and listStep a list.
	step, listStep string
	isJSON         bool
}

func (d *document) style() style {
	s := style{step: "  ", isJSON: d.isJSON}
	if d.isJSON {
		if len(d.root.Content) > 0 && d.startsLine(d.start(d.root.Content[0])) {
			s.step = cmp.Or(strings.TrimPrefix(d.indentTo(d.start(d.root.Content[0])), d.indentTo(d.start(d.root))), s.step)
		}
		return s
	}
	if step, found := firstStep(d.root, yaml.MappingNode); found {
		s.step = cmp.Or(step, s.step)
	}
	step, found := firstStep(d.root, yaml.SequenceNode)
	if s.listStep = step; !found {
		s.listStep = s.step
	}
	return s
}

// firstStep returns how far the first block of a kind is indented from its key.
func firstStep(node *yaml.Node, kind yaml.Kind) (string, bool) {
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 && child.Kind == kind && isBlock(child) && child.Line > node.Content[i-1].Line {
			return strings.Repeat(" ", max(0, child.Column-node.Content[i-1].Column)), true
		}
		if step, found := firstStep(child, kind); found {
			return step, true
		}
	}
	return "", false
}

// entry writes a key, or what stands for an item's dash, and its value in block style.
func (s style) entry(isKey bool, lead string, value any) []string {
	if isKey {
		lead += ":"
	}
	if !needsLines(value) {
		return []string{lead + " " + s.blockScalar(value, nil)}
	}
	var lines []string
	step := s.step
	switch value := value.(type) {
	case manifest.Map:
		for _, key := range keysOf(value) {
			lines = append(lines, s.entry(true, s.blockScalar(key, nil), value[key])...)
		}
	case []any:
		step = s.listStep
		for _, item := range value {
			lines = append(lines, s.entry(false, "-", item)...)
		}
	}
	if isKey {
		return append([]string{lead}, indented(lines, step)...)
	}
	return append([]string{lead + " " + lines[0]}, indented(lines[1:], "  ")...)
}

func indented(lines []string, indent string) []string {
	for i := range lines {
		lines[i] = indent + lines[i]
	}
	return lines
}

// People write these keys first, in this order.
var leadingKeys = []string{"apiVersion", "group", "kind", "name", "namespace", "type"}

func keysOf(entries manifest.Map) []string {
	rank := func(key string) int { return slices.Index(append(slices.Clip(leadingKeys), key), key) }
	keys := manifest.SortedKeys(entries)
	slices.SortStableFunc(keys, func(a, b string) int { return rank(a) - rank(b) })
	return keys
}

// blockScalar writes a value on one line outside any flow map or list. A string gets the quotes of like, if any.
func (s style) blockScalar(value any, like *yaml.Node) string {
	if text, isText := value.(string); isText && !s.isJSON && quoteOf(like) == 0 && isPlain(text) {
		return text
	}
	return s.flow(value, like)
}

// flow writes a value on one line.
func (s style) flow(value any, like *yaml.Node) string {
	if s.isJSON {
		return toJSON(value, "")
	}
	var parts []string
	switch value := value.(type) {
	case manifest.Map:
		for _, key := range keysOf(value) {
			parts = append(parts, s.flow(key, nil)+": "+s.flow(value[key], nil))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, item := range value {
			parts = append(parts, s.flow(item, nil))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case string:
		if quoteOf(like) == yaml.SingleQuotedStyle && isPrintable(value) {
			return "'" + strings.ReplaceAll(value, "'", "''") + "'"
		}
		if quoteOf(like) == 0 && isPlain(value) && !strings.ContainsAny(value, ",[]{}:?") {
			return value
		}
	}
	return toJSON(value, "")
}

func quoteOf(node *yaml.Node) yaml.Style {
	if node == nil {
		return 0
	}
	return node.Style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle)
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// isPlain reports whether text is the same string without quotes, both to Argo CD's parser and to Kustomize's.
func isPlain(text string) bool {
	var newer any
	older, err := manifest.Parse([]byte(text))
	return err == nil && older == text && yaml.Unmarshal([]byte(text), &newer) == nil && newer == text && isPrintable(text) && text != "<<"
}

func toJSON(value any, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value) // What is not JSON comes out empty, and is then refused.
	return strings.TrimSuffix(text.String(), "\n")
}
