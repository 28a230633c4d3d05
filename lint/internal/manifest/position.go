package manifest

import (
	"bytes"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	yaml "go.yaml.in/yaml/v3"
)

// Position is a place in a file. Both numbers count from 1, columns in code points.
type Position struct{ Line, Column int }

// File is the text of a YAML or JSON file, parsed for positions when one is first asked for.
type File struct {
	// Lines holds the text without line ends.
	Lines     []string
	Documents []*Located
}

// Located is a document whose fields have positions.
type Located struct {
	Document
	file    *File
	root    func() *yaml.Node
	indexes sync.Map // *yaml.Node to map[string]Entry
	// Value is the document's value, or nil if it does not parse.
	Value func() any
}

// NewFile wraps text that came from DecodeText.
func NewFile(text []byte) *File {
	file := &File{Lines: Lines(text)}
	for _, document := range Split(text) {
		file.Documents = append(file.Documents, &Located{
			Document: document, file: file,
			root: sync.OnceValue(func() *yaml.Node { return parseNodes(document.Text) }),
			Value: sync.OnceValue(func() any {
				value, _ := document.Parse()
				return value
			}),
		})
	}
	return file
}

// Lines splits text as an editor shows it. A carriage return alone ends a line only where no line feed does.
func Lines(text []byte) []string {
	if !bytes.Contains(text, []byte("\n")) {
		return strings.Split(string(text), "\r")
	}
	lines := strings.Split(string(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, "\r")
	}
	return lines
}

// filler takes the column of the backslash in JSON's \/.
const filler = "\uE000"

// jsonAsYAML replaces what JSON allows and the YAML library does not: tabs at the top, \/ and surrogate pairs.
var jsonAsYAML = strings.NewReplacer(`\\`, `\\`, "\t", " ", `\/`, filler+"/", `\ud`, `\ue`, `\uD`, `\ue`)

// asShown keeps every character in its place, but replaces those at which the YAML library would stop, or would count a
// line that no editor shows.
func asShown(text []byte) []byte {
	hasLineFeeds := bytes.Contains(text, []byte("\n"))
	if startsAsJSON(text) {
		text = []byte(jsonAsYAML.Replace(string(text)))
	}
	return bytes.Map(func(character rune) rune {
		if character == '\u0085' || character == '\u2028' || character == '\u2029' || character == '\r' && hasLineFeeds {
			return ' '
		}
		return character
	}, text)
}

func parseNodes(text []byte) *yaml.Node {
	var document yaml.Node
	if hasTooManyValues(text) || yaml.Unmarshal(asShown(text), &document) != nil || len(document.Content) == 0 {
		return nil
	}
	return document.Content[0]
}

// At returns the document that holds a line, or for line 0 the first that has content. It may return nil.
func (f *File) At(line int) *Located {
	for i := 0; line == 0 && i < len(f.Documents); i++ {
		if f.Documents[i].Value() != nil {
			return f.Documents[i]
		}
	}
	if after := sort.Search(len(f.Documents), func(i int) bool { return f.Documents[i].Line > line }); after > 0 {
		return f.Documents[after-1]
	}
	return nil
}

// Match is how far a pointer could be followed in a document.
type Match struct {
	// Position is that of the deepest key or list item that was found.
	Position
	// Missing is the number of the pointer's keys that were not.
	Missing int
	// Shared is set if the way led through an alias or merge key, so that the text serves other fields too.
	Shared bool
	// Embedded is set if the way led into a string that holds YAML.
	Embedded bool
}

// Entry is one key of a mapping node.
type Entry struct {
	Key, Value *yaml.Node
	// Merged is set for an entry that a merge key brought in.
	Merged bool
}

// Dealias returns the node that an alias stands for.
func Dealias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode && node.Alias != nil {
		return node.Alias
	}
	return node
}

// Entries returns a mapping's entries. Of two with one key the later wins, as in Parse, even if it is merged.
func Entries(node *yaml.Node) []Entry {
	all := entriesBackward(nil, node, false, nil)
	slices.Reverse(all)
	return all
}

// entriesBackward lists the winners first, so that a mapping which is merged many times need be seen only once.
func entriesBackward(all []Entry, node *yaml.Node, merged bool, seen map[*yaml.Node]bool) []Entry {
	if node = Dealias(node); node.Kind != yaml.MappingNode || seen[node] {
		return all
	}
	for i := len(node.Content) - 2; i >= 0; i -= 2 {
		key, value := node.Content[i], node.Content[i+1]
		if key.Tag != "!!merge" {
			all = append(all, Entry{key, value, merged})
			continue
		}
		if seen == nil {
			seen = map[*yaml.Node]bool{}
		}
		seen[node] = true
		sources := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			sources = value.Content
		}
		for _, source := range sources {
			all = entriesBackward(all, source, true, seen)
			seen[Dealias(source)] = true
		}
	}
	return all
}

// keyText returns a key as Parse gives it, under which a plain "on" is "true".
func keyText(key *yaml.Node) string {
	isWord := key.Tag == "!!str" && (len(key.Value) > len("off") || !slices.Contains([]string{"y", "n", "yes", "no", "on", "off"}, strings.ToLower(key.Value)))
	if key.Style == 0 && !isWord {
		if value, err := Parse([]byte(key.Value)); err == nil && value != nil {
			return Text(value)
		}
	}
	return strings.ReplaceAll(key.Value, filler, "")
}

// Find follows a pointer as far as it leads.
func (d *Located) Find(pointer string) Match {
	keys := Keys(pointer)
	match := Match{Position: Position{d.FirstContentLine(), 1}, Missing: len(keys)}
	node, offset := d.root(), Position{d.Line - 1, 0}
	if node == nil {
		return match
	}
	match.Position = Position{node.Line + offset.Line, node.Column}
	for _, key := range keys {
		match.Shared = match.Shared || node.Kind == yaml.AliasNode
		if node = Dealias(node); node.Kind == yaml.ScalarNode && node.Style&yaml.LiteralStyle != 0 {
			inner := parseNodes([]byte(node.Value))
			if inner == nil || inner.Kind == yaml.ScalarNode {
				break
			}
			offset.Line += node.Line
			offset.Column = d.file.indent(offset.Line+inner.Line) - indentOfLine(node.Value, inner.Line)
			node, match.Embedded = inner, true
		}
		at, below, merged := d.step(node, key)
		if at == nil {
			break
		}
		match.Position, node = Position{at.Line + offset.Line, at.Column + offset.Column}, below
		match.Shared = match.Shared || merged
		match.Missing--
	}
	return match
}

func (d *Located) step(node *yaml.Node, key string) (at, below *yaml.Node, merged bool) {
	if i, err := strconv.Atoi(key); node.Kind == yaml.SequenceNode && err == nil && i >= 0 && i < len(node.Content) {
		return node.Content[i], node.Content[i], false
	}
	entry := d.index(node)[key]
	return entry.Key, entry.Value, entry.Merged
}

// index returns a mapping's entries by key, so that many findings in one large map do not each search it.
func (d *Located) index(node *yaml.Node) map[string]Entry {
	if known, ok := d.indexes.Load(node); ok {
		return known.(map[string]Entry)
	}
	all := Entries(node)
	byKey := make(map[string]Entry, len(all))
	for _, entry := range all {
		byKey[keyText(entry.Key)] = entry
	}
	// Kustomize leaves a key such as on as it is written.
	for _, entry := range all {
		byKey[entry.Key.Value] = entry
	}
	d.indexes.Store(node, byKey)
	return byKey
}

func (f *File) indent(line int) int {
	if line < 1 || line > len(f.Lines) {
		return 0
	}
	return indentOf(f.Lines[line-1])
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func indentOfLine(text string, number int) int {
	if lines := strings.Split(text, "\n"); number <= len(lines) {
		return indentOf(lines[number-1])
	}
	return 0
}

// Clamp moves a position onto the file's text, and returns the column just past what stands there: up to a comment,
// or in flow style up to the end of the entry. Column 0 asks for the line's first character.
func (f *File) Clamp(at Position) (clamped Position, endColumn int) {
	last := len(f.Lines)
	if last > 1 && f.Lines[last-1] == "" {
		last--
	}
	at.Line = min(max(at.Line, 1), last)
	line := f.Lines[at.Line-1]
	runes := []rune(line)
	if at.Column < 1 || at.Column > len(runes) {
		at.Column = min(indentOf(line), max(len(runes)-1, 0)) + 1
	}
	before, rest := string(runes[:at.Column-1]), string(runes[at.Column-1:])
	inFlow := strings.Count(before, "{")+strings.Count(before, "[") > strings.Count(before, "}")+strings.Count(before, "]") || strings.HasPrefix(rest, `"`)
	return at, at.Column + max(1, utf8.RuneCountInString(strings.TrimRight(rest[:entryEnd(rest, inFlow)], " \t")))
}

func entryEnd(text string, inFlow bool) int {
	depth, quote := 0, rune(0)
	for i, character := range text {
		switch {
		case quote != 0:
			if character == quote {
				quote = 0
			}
		case (character == '"' || character == '\'') && (i == 0 || strings.ContainsRune(" :[{,", rune(text[i-1]))):
			quote = character
		case character == '#' && i > 0 && (text[i-1] == ' ' || text[i-1] == '\t'):
			return i
		case character == '{' || character == '[':
			depth++
		case inFlow && depth == 0 && strings.ContainsRune(",]}", character):
			return i
		case character == '}' || character == ']':
			depth--
		}
	}
	return len(text)
}
