package report

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/gather"
	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

// How much the text format shows without Options.Notes or Options.All. It is what a commit hook prints, so it stays short.
const (
	textLines       = 120
	textInFull      = 3
	textAssumptions = 4
	textRemedies    = 3
	textGapsEach    = 1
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
	findings := result.Findings
	if !options.Notes {
		findings = slices.DeleteFunc(slices.Clone(findings), func(f lint.Finding) bool { return f.Severity == lint.Note })
	}
	footer := w.draft(func(w textWriter) { w.footer(result, findings) })
	w.entries(fold(findings, options), w.limit(textLines)-countLines(footer))
	out.WriteString(footer)
	return nil
}

// entries writes the entries in full if they fit in room lines. Otherwise it shortens the last ones, as few as will do:
// first to a headline, detail and place, and then, unless they are errors, by their detail too.
func (w textWriter) entries(entries []entry, room int) {
	texts := make([]string, len(entries))
	for i, e := range entries {
		texts[i] = w.draft(func(w textWriter) { w.entry(e) })
	}
	lines, inFull := countLines(texts...), len(entries)
	abridge := func(i int, hasDetail bool) {
		brief := w.draft(func(w textWriter) { w.briefEntry(entries[i], hasDetail) })
		lines += countLines(brief) - countLines(texts[i])
		texts[i] = brief
	}
	if lines > room {
		room -= 2 // The brief ones have a title, and an empty line after them.
	}
	for lines > room && inFull > textInFull {
		inFull--
		abridge(inFull, true)
	}
	for i := len(entries) - 1; lines > room && i >= inFull && entries[i].first().Severity != lint.Error; i-- {
		abridge(i, false)
	}
	w.out.WriteString(strings.Join(texts[:inFull], ""))
	if inFull < len(entries) {
		w.line(w.paint(bold, "In brief ("+seeAll+"):"))
		w.out.WriteString(strings.Join(texts[inFull:], ""))
		w.line("")
	}
}

// footer writes what comes after the findings that are shown.
func (w textWriter) footer(result *lint.Result, shown []lint.Finding) {
	if w.options.Quiet {
		w.shortfall(result)
		return
	}
	start := w.out.Len()
	w.assumptions(result.Assumptions)
	gaps := withoutReported(groupGaps(result))
	if !w.showsAll() {
		gaps = withReasonsMerged(gaps)
	}
	w.gaps(gaps)
	if w.out.Len() > start {
		w.line("")
	}
	if len(shown) > 1 {
		w.ruleCounts(countByRule(shown))
	}
	// With no Application and no finding, the coverage line says it all.
	if len(result.Applications)+len(result.Findings) > 0 || result.Hidden != (lint.Hidden{}) {
		w.line(w.paint(bold, verdict(result, w.options.Notes)))
	}
	w.line(result.CoverageSummary())
}

func (w textWriter) ruleCounts(counts []ruleCount) {
	sameSeverity := func(count ruleCount) lint.Severity { return count.severity }
	for _, group := range gather.By(counts, sameSeverity) {
		var parts []string
		for _, count := range group {
			parts = append(parts, fmt.Sprintf("%s=%d", count.rule, count.findings))
		}
		w.wrapped("", 2, Printable(fmt.Sprintf("By rule, %ss: %s", group[0].severity, strings.Join(parts, ", "))))
	}
}

func (w textWriter) assumptions(assumptions []string) {
	if len(assumptions) == 0 {
		return
	}
	w.line(w.paint(bold, "Assumptions (the keys belong in .synclint.yaml):"))
	shown := assumptions[:min(len(assumptions), w.limit(textAssumptions))]
	for _, assumption := range shown {
		w.wrapped("  - ", 4, Printable(assumption))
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
	shown := groups[:min(len(groups), w.limit(textRemedies))]
	for _, group := range shown {
		w.gapGroup(group)
	}
	left := 0
	for _, group := range groups[len(shown):] {
		left += len(group.gaps)
	}
	if left > 0 {
		w.line("  - and ", phrase.Count(left, "gap"), " with other fixes; synclint apps lists every gap")
	}
}

func (w textWriter) gapGroup(group *gapGroup) {
	shown, rest := firstFew(group.gaps, w.limit(textGapsEach))
	for _, gap := range shown {
		w.wrapped("  - ", 4, shorten(gap.describe(w.limit(textGapNames)), w.limit(textGapBytes)))
	}
	if rest > 0 {
		w.line(fmt.Sprintf("  - and %d more with the same fix, which synclint apps lists", rest))
	}
	if group.remedy == "" {
		return
	}
	// A remedy may be pasted, so it is not wrapped.
	lines := printableLines(group.remedy)
	w.line("    ", w.paint(blue, "="), " ", w.paint(bold, fixTitle(group.remediesDiffer)+":"), " ", lines[0])
	for _, line := range lines[1:] {
		w.line("        ", line)
	}
}

// wrapped writes printable text after a prefix, and indents its further lines.
func (w textWriter) wrapped(prefix string, indent int, text string) {
	for _, line := range wrap(text, terminalCells-len(prefix), terminalCells-indent) {
		w.line(prefix, line)
		prefix = strings.Repeat(" ", indent)
	}
}

// draft returns what write writes, so that its lines can be counted first.
func (w textWriter) draft(write func(textWriter)) string {
	w.out = &bytes.Buffer{}
	write(w)
	return w.out.String()
}

func countLines(texts ...string) (lines int) {
	for _, text := range texts {
		lines += strings.Count(text, "\n")
	}
	return lines
}

func (w textWriter) showsAll() bool { return w.options.Notes || w.options.All }

// limit returns n, unless everything was asked for.
func (w textWriter) limit(n int) int {
	if w.showsAll() {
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
