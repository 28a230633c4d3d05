package protocol

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	udiff "github.com/aymanbagabas/go-udiff"
)

// BOM is the byte order mark. Most editors keep it out of a document's text, and some leave it in.
const BOM = "\ufeff"

// Position counts from 0, and characters in UTF-16 code units.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

func (p Position) compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Line, other.Line), cmp.Compare(p.Character, other.Character))
}

// Range ends before End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Holds reports whether a cursor at a position touches the range.
func (r Range) Holds(p Position) bool { return r.Start.compare(p) <= 0 && p.compare(r.End) <= 0 }

// SharesLine reports whether two ranges have a line in common.
func (r Range) SharesLine(other Range) bool {
	return r.Start.Line <= other.End.Line && other.Start.Line <= r.End.Line
}

// Text is a document, with its lines.
type Text struct {
	content string
	// starts holds the offset of each line.
	starts []int
}

// NewText finds the lines as the linter does: a carriage return alone ends one only where no line feed does.
func NewText(content string) *Text {
	lineEnd := byte('\n')
	if !strings.Contains(content, "\n") {
		lineEnd = '\r'
	}
	t := &Text{content: content, starts: []int{0}}
	for offset := range len(content) {
		if content[offset] == lineEnd {
			t.starts = append(t.starts, offset+1)
		}
	}
	return t
}

// line returns a line without its end.
func (t *Text) line(index int) string {
	end := len(t.content)
	if index+1 < len(t.starts) {
		end = t.starts[index+1]
	}
	return strings.TrimRight(t.content[t.starts[index]:end], "\r\n")
}

// At returns the position of a line and column of the linter's, which count from 1, in code points, after any BOM.
func (t *Text) At(line, column int) Position {
	index := min(max(line, 1), len(t.starts)) - 1
	runes := []rune(t.line(index))
	count := max(column, 1) - 1
	if index == 0 && strings.HasPrefix(t.content, BOM) {
		count++
	}
	return Position{index, len(utf16.Encode(runes[:min(count, len(runes))]))}
}

// Offset returns the byte at a position, or the nearest.
func (t *Text) Offset(p Position) int {
	if p.Line >= len(t.starts) {
		return len(t.content)
	}
	index := max(p.Line, 0)
	line := t.line(index)
	units := 0
	for offset, character := range line {
		if units >= p.Character {
			return t.starts[index] + offset
		}
		units += utf16.RuneLen(character)
	}
	return t.starts[index] + len(line)
}

func (t *Text) position(offset int) Position {
	index, startsLine := slices.BinarySearch(t.starts, offset)
	if !startsLine {
		index--
	}
	return Position{index, len(utf16.Encode([]rune(t.content[t.starts[index]:offset])))}
}

// Apply returns the content with an edit.
func (t *Text) Apply(edit TextEdit) string {
	start := t.Offset(edit.Range.Start)
	end := max(start, t.Offset(edit.Range.End))
	return t.content[:start] + edit.NewText + t.content[end:]
}

// EditsTo returns the edits, of whole lines, that make the text into another. It keeps its BOM.
func (t *Text) EditsTo(other string) []TextEdit {
	if strings.HasPrefix(t.content, BOM) {
		other = BOM + other
	}
	var edits []TextEdit
	for _, edit := range udiff.Lines(t.content, other) {
		edits = append(edits, TextEdit{Range{t.position(edit.Start), t.position(edit.End)}, edit.New})
	}
	return edits
}
