package report

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
)

// GitHub discards a job summary of more than 1 MiB whole. These add up to well under that.
const (
	markdownFindingsBytes = 800 << 10
	markdownListBytes     = 64 << 10
	markdownRelated       = 10
	markdownNames         = 20
)

func writeMarkdown(out *bytes.Buffer, result *lint.Result, _ Options) error {
	fmt.Fprintf(out, "## synclint\n\n**%s**\n\n%s\n", verdict(result, true), markdownText(result.CoverageSummary()))

	findings := bySeverity(result.Findings)
	writeBlocks(out, markdownFindingsBytes, "finding", len(findings), func(i int) string {
		return markdownFinding(&findings[i])
	})

	if groups := groupGaps(result); len(groups) > 0 {
		out.WriteString("\n### Not checked\n")
		writeBlocks(out, markdownListBytes, "group", len(groups), func(i int) string { return markdownGaps(groups[i]) })
	}
	if len(result.Assumptions) > 0 {
		out.WriteString("\n### Assumptions\n\n")
		writeBlocks(out, markdownListBytes, "assumption", len(result.Assumptions), func(i int) string {
			return "- " + markdownText(result.Assumptions[i]) + "\n"
		})
	}
	return nil
}

// writeBlocks writes those of n blocks that fit in room bytes, and counts the others. A block is never cut, as that
// could leave a code fence open.
func writeBlocks(out *bytes.Buffer, room int, noun string, n int, block func(int) string) {
	left := 0
	for i := range n {
		text := block(i)
		if len(text) > room {
			left++
			continue
		}
		room -= len(text)
		out.WriteString(text)
	}
	if left > 0 {
		fmt.Fprintf(out, "\n_Left out for size: %s. The text and JSON reports have everything._\n", phrase.Count(left, noun))
	}
}

func markdownFinding(f *lint.Finding) string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n### %s %s", markdownText(string(f.Severity)), markdownCode(f.Rule))
	if f.Location.Path != "" {
		out.WriteString(" at " + markdownCode(position(f.Location)))
	}
	fmt.Fprintf(&out, "\n\n%s\n", markdownText(f.Message))

	var items []string
	var source excerpt
	if f.Snippet != "" {
		source = newExcerpt(f.Snippet, f.Location)
		lines := []string{source.line}
		if source.carets > 0 {
			lines = append(lines, strings.TrimRight(source.marks()+" "+Printable(f.Label), " "))
		}
		out.WriteString(markdownFence("text", lines))
	}
	if source.carets == 0 && f.Label != "" {
		items = append(items, "Here: "+markdownText(f.Label))
	}
	for i, related := range f.Related {
		if i == markdownRelated {
			items = append(items, "and "+phrase.Count(len(f.Related)-i, "more place"))
			break
		}
		see := "See " + markdownCode(position(related.Location)) + ": " + markdownText(related.Message)
		items = append(items, strings.TrimSuffix(see, ": "))
	}
	if len(f.Applications) > 1 {
		names := markdownText(nameList(f.Applications, markdownNames))
		items = append(items, phrase.Count(len(f.Applications), "Application")+": "+names)
	}
	if len(items) > 0 {
		out.WriteString("\n- " + strings.Join(items, "\n- ") + "\n")
	}
	out.WriteString(markdownRemedy(remedy(f)))
	return out.String()
}

func markdownGaps(group *gapGroup) string {
	var out strings.Builder
	out.WriteString("\n")
	for i, gap := range group.gaps {
		if i == markdownNames {
			fmt.Fprintf(&out, "- and %d more, which `synclint apps` lists\n", len(group.gaps)-i)
			break
		}
		fmt.Fprintf(&out, "- %s\n", markdownText(gap.describe(namesShown)))
	}
	lines := printableLines(group.remedy)
	out.WriteString(markdownRemedy(lines[0], lines[1:]))
	return out.String()
}

func markdownRemedy(advice string, yaml []string) string {
	if advice == "" && len(yaml) == 0 {
		return ""
	}
	text := "\n**Fix:** " + markdownText(advice) + "\n"
	if len(yaml) > 0 {
		text += markdownFence("yaml", yaml)
	}
	return text
}
