package report

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

// How much the text format shows without Options.Notes. It is what a commit hook prints, so it stays short.
const (
	textRelated     = 5
	textAssumptions = 4
	textRemedies    = 3
	textGapsEach    = 2
	textGapNames    = 2
	textGapBytes    = 240
)

// style is the parameter of a terminal's "select graphic rendition" sequence.
type style string

const (
	bold   style = "1"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
	blue   style = "1;34"
	cyan   style = "1;36"
)

var severityStyles = map[lint.Severity]style{lint.Error: red, lint.Warning: yellow, lint.Note: cyan}

type textWriter struct {
	out     *bytes.Buffer
	options Options
}

func writeText(out *bytes.Buffer, result *lint.Result, options Options) error {
	w := textWriter{out, options}
	for i := range result.Findings {
		if f := &result.Findings[i]; f.Severity != lint.Note || options.Notes {
			w.finding(f)
			w.line("")
		}
	}
	if options.Quiet {
		w.shortfall(result)
		return nil
	}
	start := out.Len()
	w.assumptions(result.Assumptions)
	w.gaps(withoutReported(groupGaps(result)))
	if out.Len() > start {
		w.line("")
	}
	// With no Application and no finding, the coverage line says it all.
	if len(result.Applications)+len(result.Findings) > 0 || result.Hidden != (lint.Hidden{}) {
		w.line(w.paint(bold, verdict(result, options.Notes)))
	}
	w.line(result.CoverageSummary())
	return nil
}

func (w textWriter) finding(f *lint.Finding) {
	colour := severityStyles[f.Severity]
	number := strconv.Itoa(max(f.Location.Line, 0))
	gutter := strings.Repeat(" ", len(number))
	aside := func(name, text string) {
		w.line(gutter, " ", w.paint(blue, "="), " ", w.paint(bold, name+":"), " ", text)
	}

	w.line(w.paint(colour, Printable(fmt.Sprintf("%s[%s]", f.Severity, f.Rule))), w.paint(bold, ": "+Printable(f.Message)))
	if f.Location.Path != "" {
		w.line(gutter, w.paint(blue, "-->"), " ", position(f.Location))
	}
	var source excerpt
	if f.Snippet != "" && f.Location.Line > 0 {
		source = newExcerpt(f.Snippet, f.Location)
		w.line(w.paint(blue, number+" |"), " ", source.line)
	}
	if source.carets > 0 {
		marks := strings.TrimRight(source.marks()+" "+Printable(f.Label), " ")
		w.line(gutter, " ", w.paint(blue, "|"), " ", w.paint(colour, marks))
	} else if f.Label != "" {
		aside("here", Printable(f.Label))
	}
	related := f.Related[:min(len(f.Related), w.limit(textRelated))]
	for _, place := range related {
		aside("see", relatedLine(place))
	}
	if rest := len(f.Related) - len(related); rest > 0 {
		aside("see", phrase.Count(rest, "more place")+" with --notes")
	}
	if len(f.Applications) > 1 {
		aside(phrase.Count(len(f.Applications), "Application"), nameList(f.Applications, w.limit(namesShown)))
	}
	if advice, yaml := remedy(f); advice != "" || len(yaml) > 0 {
		aside("fix", advice)
		// No bar in the gutter, so that the lines can be copied as they are.
		for _, line := range yaml {
			w.line(gutter, "     ", line)
		}
	}
}

func (w textWriter) assumptions(assumptions []string) {
	if len(assumptions) == 0 {
		return
	}
	w.line(w.paint(bold, "Assumptions:"))
	shown := assumptions[:min(len(assumptions), w.limit(textAssumptions))]
	for _, assumption := range shown {
		w.line("  - ", Printable(assumption))
	}
	if rest := len(assumptions) - len(shown); rest > 0 {
		w.line(fmt.Sprintf("  and %d more (see --notes)", rest))
	}
}

func (w textWriter) gaps(groups []*gapGroup) {
	if len(groups) == 0 {
		return
	}
	w.line(w.paint(bold, "Not checked:"))
	left := 0
	for i, group := range groups {
		if i >= w.limit(textRemedies) {
			left += len(group.gaps)
			continue
		}
		shown := group.gaps[:min(len(group.gaps), w.limit(textGapsEach))]
		left += len(group.gaps) - len(shown)
		for _, gap := range shown {
			w.line("  - ", shorten(gap.describe(w.limit(textGapNames)), w.limit(textGapBytes)))
		}
		if group.remedy != "" {
			lines := printableLines(group.remedy)
			name := "fix:"
			if len(group.gaps) > len(shown) {
				name = fmt.Sprintf("fix for these and %d more:", len(group.gaps)-len(shown))
			}
			w.line("    ", w.paint(blue, "="), " ", w.paint(bold, name), " ", lines[0])
			for _, line := range lines[1:] {
				w.line("        ", line)
			}
		}
	}
	if left > 0 {
		w.line("  synclint apps lists these and ", phrase.Count(left, "more gap"))
	}
}

// limit returns n, unless everything was asked for.
func (w textWriter) limit(n int) int {
	if w.options.Notes {
		return math.MaxInt
	}
	return n
}

func (w textWriter) paint(s style, text string) string {
	if !w.options.Color {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// line writes parts that are printable already.
func (w textWriter) line(parts ...string) {
	w.out.WriteString(strings.TrimRight(strings.Join(parts, ""), " "))
	w.out.WriteByte('\n')
}
