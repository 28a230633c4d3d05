package report

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/synclint/synclint/lint"
)

const (
	// snippetCells is the most of a line that is shown, in terminal cells.
	snippetCells = 100
	// leadCells is how much of a long line is kept before the marked part.
	leadCells = 30
	tabCells  = 4
)

// excerpt is a source line made printable, with the carets that go under it.
type excerpt struct {
	line string
	// indent and carets are in terminal cells. There are no carets if the column is not known.
	indent, carets int
}

// marks returns the line of carets.
func (e excerpt) marks() string { return strings.Repeat(" ", e.indent) + strings.Repeat("^", e.carets) }

// labelled returns the line of carets, and a label after them.
func (e excerpt) labelled(label string) string {
	return strings.TrimRight(e.marks()+" "+Printable(label), " ")
}

// newExcerpt cuts a long line down to the part around at.
func newExcerpt(line string, at lint.Location) excerpt {
	glyphs := splitGlyphs(strings.TrimRight(line, "\r\n"))
	start := min(max(at.Column, 1)-1, len(glyphs))
	end := min(max(at.EndColumn, start+2)-1, len(glyphs))

	first, last := 0, fit(glyphs, snippetCells)
	if last < end {
		first = start
		for lead := 0; first > 0 && lead < leadCells; first-- {
			lead += max(cells(glyphs[first-1]), 1)
		}
		last = first + fit(glyphs[first:], snippetCells)
		end = min(end, last)
	}
	before := strings.Join(glyphs[first:start], "")
	marked := strings.Join(glyphs[start:end], "")
	after := strings.Join(glyphs[end:last], "")
	if first > 0 {
		before = "..." + before
	}
	if last < len(glyphs) {
		after += "..."
	}
	// Defusing adds characters, so each width is measured after it.
	e := excerpt{line: defuse(before + marked + after)}
	if at.Column > 0 {
		e.indent = cells(defuse(before))
		e.carets = max(cells(defuse(before+marked))-e.indent, 1)
	}
	return e
}

// splitGlyphs returns what to show for each code point, so that columns can index the result.
func splitGlyphs(line string) []string {
	var glyphs []string
	for line != "" {
		shown, size := showFirst(line)
		if line[0] == '\t' {
			shown = strings.Repeat(" ", tabCells)
		}
		glyphs = append(glyphs, shown)
		line = line[size:]
	}
	return glyphs
}

// fit returns how many glyphs fit in room cells. Combining marks count too, so that a pile of them is also cut.
func fit(glyphs []string, room int) int {
	for i, glyph := range glyphs {
		room -= max(cells(glyph), 1)
		if room < 0 {
			return i
		}
	}
	return len(glyphs)
}

// cells returns the width of printable text on a terminal.
func cells(text string) int {
	total := 0
	for _, r := range text {
		kind := width.LookupRune(r).Kind()
		switch {
		case unicode.In(r, unicode.Mn, unicode.Me):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			total += 2
		default:
			total++
		}
	}
	return total
}
