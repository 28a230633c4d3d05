package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/synclint/synclint/lint"
)

// WriteImpact writes an impact to w as text, json or markdown. With Options.Notes the text leaves nothing out.
func WriteImpact(w io.Writer, format string, impact *lint.Impact, options Options) error {
	var out bytes.Buffer
	switch format {
	case "text":
		textWriter{&out, options}.impact(impact)
	case "markdown":
		writeImpactMarkdown(&out, impact)
	case "json":
		encoder := json.NewEncoder(&out)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(impactJSON{impactVersion, impact}); err != nil {
			return fmt.Errorf("making the json report: %w", err)
		}
	default:
		return fmt.Errorf("unknown format %q: the formats are text, json, markdown", format)
	}
	_, err := out.WriteTo(w)
	return err
}

const impactVersion = 1

type impactJSON struct {
	Version int `json:"version"`
	*lint.Impact
}

var diffStyles = map[byte]style{'-': red, '+': green}

func (w textWriter) impact(impact *lint.Impact) {
	for _, s := range outline(impact, w.options.Notes) {
		w.line(w.paint(s.colour, s.title+":"))
		for _, b := range s.blocks {
			w.block(b)
		}
		w.line("")
	}
	w.assumptions(impact.Assumptions)
	if len(impact.Assumptions) > 0 {
		w.line("")
	}
	w.line(w.paint(bold, totals(impact)))
}

func (w textWriter) block(b block) {
	for _, subject := range b.subjects {
		w.line("  ", w.paint(blue, "*"), " ", subject)
	}
	for _, note := range b.notes {
		w.line("    ", w.paint(blue, "="), " ", note)
	}
	for _, line := range b.diff {
		if colour, isChanged := diffStyles[line[0]]; isChanged {
			line = w.paint(colour, line)
		}
		// The bar keeps a line of a value from starting as a workflow command.
		w.line("    ", w.paint(blue, "|"), " ", line)
	}
}

const (
	// impactMarkdownBytes leaves room for headings and a marker in the 65,536 characters of a comment on GitHub.
	impactMarkdownBytes = 60000
	// impactMarkdownSubjects keeps a block that is never cut in text from being left out whole.
	impactMarkdownSubjects = 100
)

func writeImpactMarkdown(out *bytes.Buffer, impact *lint.Impact) {
	fmt.Fprintf(out, "## Impact of this merge\n\n**%s**\n", markdownText(totals(impact)))
	for _, s := range outline(impact, false) {
		fmt.Fprintf(out, "\n### %s\n", s.title)
		room := impactMarkdownBytes - out.Len()
		writeBlocks(out, room, "change", len(s.blocks), func(i int) string { return markdownBlock(s.blocks[i]) })
	}
}

func markdownBlock(b block) string {
	var out strings.Builder
	out.WriteString("\n")
	for _, subject := range (outliner{}).cut(b.subjects, impactMarkdownSubjects, "more Application") {
		out.WriteString("- " + markdownText(subject) + "\n")
	}
	for _, note := range b.notes {
		out.WriteString("  - " + markdownText(note) + "\n")
	}
	if len(b.diff) > 0 {
		out.WriteString(markdownFence("diff", b.diff))
	}
	return out.String()
}
