package edit

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	yaml "go.yaml.in/yaml/v3"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// document is parsed text. The parser tells where nodes start; this file works out where they end.
type document struct {
	source string
	// text is the source or, for a template, YAML of the same length that stands for it.
	text     string
	template *template
	// lines holds the offset at which each line starts.
	lines   []int
	newline string
	isJSON  bool
	root    *yaml.Node
	value   any
}

// entry is a key and its value, a list item, or the whole document.
type entry struct {
	// key is nil for an item.
	key, value *yaml.Node
	// start is at the key or dash, and body just past the colon or dash.
	start, body, end int
}

// parse returns nil for text that it cannot edit.
func parse(source string, isTemplate bool) *document {
	d := &document{source: source, text: source, newline: "\n", lines: []int{0}}
	if isTemplate {
		d.text, d.template = mask(source)
	}
	// The parser counts lines at these too, or skips them without counting.
	if strings.ContainsAny(d.text, "\u0085\u2028\u2029\ufeff") || strings.Count(d.text, "\r") != strings.Count(d.text, "\r\n") || !utf8.ValidString(d.text) {
		return nil
	}
	var top yaml.Node
	var err error
	if d.value, err = manifest.Parse([]byte(d.text)); err != nil || yaml.Unmarshal([]byte(d.text), &top) != nil || len(top.Content) == 0 {
		return nil
	}
	d.root, d.isJSON = top.Content[0], json.Valid([]byte(d.text))
	for i := range len(d.text) {
		if d.text[i] == '\n' {
			d.lines = append(d.lines, i+1)
		}
	}
	if 2*strings.Count(d.text, "\r\n") >= len(d.lines) {
		d.newline = "\r\n"
	}
	return d
}

func (d *document) valueOf(source string) (any, bool) {
	if d.template != nil {
		source, _ = mask(source)
	}
	value, err := manifest.Parse([]byte(source))
	return value, err == nil && (!d.isJSON || json.Valid([]byte(source)))
}

// follow returns the whole document, and then an entry for each key as far as they are written out.
func (d *document) follow(keys []string) []entry {
	start := d.start(d.root)
	way := []entry{{value: d.root, start: start, body: start, end: d.end(d.root)}}
	for _, key := range keys {
		entries := d.entries(way[len(way)-1].value)
		i := indexOf(entries, key)
		if i < 0 {
			break
		}
		way = append(way, entries[i])
	}
	return way
}

// indexOf finds the last entry of a key, as that is the one that counts.
func indexOf(entries []entry, key string) int {
	for i, e := range slices.Backward(entries) {
		if e.key != nil && e.key.Value == key || e.key == nil && strconv.Itoa(i) == key {
			return i
		}
	}
	return -1
}

func (d *document) entries(node *yaml.Node) []entry {
	var entries []entry
	switch node.Kind {
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			e := entry{key: pair[0], value: pair[1], start: d.start(pair[0]), body: d.end(pair[0])}
			if colon := d.skipBlank(e.body); d.at(colon) == ':' {
				e.body = colon + 1
			}
			entries = append(entries, d.ended(e))
		}
	case yaml.SequenceNode:
		after := d.contentStart(node)
		for _, item := range node.Content {
			e := entry{value: item, start: d.start(item), body: d.start(item)}
			if !isFlow(node) {
				e.start = d.skipBlank(after)
				e.body = min(e.start+1, len(d.text))
			}
			entries = append(entries, d.ended(e))
			after = entries[len(entries)-1].end
		}
	}
	return entries
}

func (d *document) ended(e entry) entry {
	if e.end = e.body; !isAbsent(e.value) {
		e.end = max(e.body, d.end(e.value))
	}
	return e
}

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

func isLiteral(node *yaml.Node) bool { return node.Style&yaml.LiteralStyle != 0 }

// isBlock reports whether a node has lines of its own below its key.
func isBlock(node *yaml.Node) bool {
	return len(node.Content) > 0 && !isFlow(node) || node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
}

// isAbsent reports whether a node is a null that is written as nothing.
func isAbsent(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Value == "" && node.Style == 0 && node.Anchor == ""
}

func (d *document) at(offset int) byte {
	if offset >= len(d.text) {
		return 0
	}
	return d.text[offset]
}

func (d *document) start(node *yaml.Node) int {
	if node.Line < 1 || node.Line > len(d.lines) {
		return len(d.text)
	}
	offset := d.lines[node.Line-1]
	for range node.Column - 1 {
		_, size := utf8.DecodeRuneInString(d.text[offset:])
		offset += size
	}
	return offset
}

// contentStart is past a node's anchor and tag.
func (d *document) contentStart(node *yaml.Node) int { return d.skipBlank(d.propertiesEnd(node)) }

func (d *document) propertiesEnd(node *yaml.Node) int {
	end := d.start(node)
	for next := end; d.at(next) == '&' || d.at(next) == '!'; next = d.skipBlank(end) {
		end = next + strings.IndexAny(d.text[next:]+" ", " \t\r\n,]}")
	}
	return end
}

func (d *document) end(node *yaml.Node) int {
	start := d.contentStart(node)
	switch node.Kind {
	case yaml.AliasNode:
		return min(start+1+len(node.Value), len(d.text))
	case yaml.ScalarNode:
		return d.scalarEnd(node, start)
	}
	end := start + 1
	if len(node.Content) > 0 {
		end = d.end(node.Content[len(node.Content)-1])
	}
	// A pair in a flow list, as in [a: b], is a map without braces.
	if !isFlow(node) || d.at(start) != '{' && d.at(start) != '[' {
		return min(end, len(d.text))
	}
	for end = d.skipBlank(end); d.at(end) == ',' || d.at(end) == ':'; {
		end = d.skipBlank(end + 1)
	}
	return min(end+1, len(d.text))
}

func (d *document) scalarEnd(node *yaml.Node, start int) int {
	if node.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0 {
		quote := d.at(start)
		for i := start + 1; i < len(d.text); i++ {
			if quote == '"' && d.text[i] == '\\' || quote == '\'' && d.text[i] == quote && d.at(i+1) == quote {
				i++
			} else if d.text[i] == quote {
				return i + 1
			}
		}
		return len(d.text)
	}
	end := start
	if isBlock(node) {
		end = d.lineEnd(start)
	} else if node.Value == "" {
		return d.propertiesEnd(node)
	}
	// Without quotes, the text and the value differ only in white space.
	for _, word := range strings.FieldsFunc(node.Value, func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' }) {
		end = min(len(d.text)-len(strings.TrimLeft(d.text[end:], " \t\r\n"))+len(word), len(d.text))
	}
	return end
}

// skipBlank passes over white space and comments.
func (d *document) skipBlank(offset int) int {
	for offset < len(d.text) {
		switch d.text[offset] {
		case ' ', '\t', '\r', '\n':
			offset++
		case '#':
			offset = d.lineEnd(offset)
		default:
			return offset
		}
	}
	return len(d.text)
}

func (d *document) lineStart(offset int) int { return strings.LastIndexByte(d.text[:offset], '\n') + 1 }

// lineEnd is before the line break.
func (d *document) lineEnd(offset int) int {
	if i := strings.IndexAny(d.text[offset:], "\r\n"); i >= 0 {
		return offset + i
	}
	return len(d.text)
}

func (d *document) nextLine(offset int) int {
	if i := strings.IndexByte(d.text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(d.text)
}

func (d *document) startsLine(offset int) bool {
	return strings.TrimLeft(d.text[d.lineStart(offset):offset], " \t") == ""
}

// indentTo returns the white space that reaches an offset's column.
func (d *document) indentTo(offset int) string {
	before := d.text[d.lineStart(offset):offset]
	if d.startsLine(offset) {
		return before
	}
	return strings.Repeat(" ", utf8.RuneCountInString(before))
}

// comments returns the comments that have a line to themselves within an entry.
func (d *document) comments(e entry) []string {
	var comments []string
	from := e.body
	collect := func(to int) {
		for line := d.nextLine(from); line < to; line = d.nextLine(line) {
			if text := strings.TrimLeft(d.text[line:d.lineEnd(line)], " \t"); strings.HasPrefix(text, "#") {
				comments = append(comments, text)
			}
		}
	}
	var visit func(*yaml.Node)
	visit = func(node *yaml.Node) {
		if node.Kind == yaml.ScalarNode && !isAbsent(node) {
			collect(d.start(node))
			from = d.end(node)
		}
		for _, child := range node.Content {
			visit(child)
		}
	}
	visit(e.value)
	collect(e.end)
	return comments
}
