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
	markdownCountsBytes   = 16 << 10
	markdownNames         = 20
)

func writeMarkdown(out *bytes.Buffer, result *lint.Result, options Options) error {
	fmt.Fprintf(out, "## synclint\n\n**%s**\n\n%s\n", verdict(result, true), markdownText(result.CoverageSummary()))

	entries := fold(result.Findings, options)
	writeBlocks(out, markdownFindingsBytes, "finding", len(entries), func(i int) string {
		return markdownEntry(entries[i])
	})

	groups := groupGaps(result)
	if !options.All {
		groups = withReasonsMerged(groups)
	}
	if len(groups) > 0 {
		out.WriteString("\n### Not checked\n")
		writeBlocks(out, markdownListBytes, "group", len(groups), func(i int) string { return markdownGaps(groups[i]) })
	}
	if len(result.Assumptions) > 0 {
		out.WriteString("\n### Assumptions\n\n")
		writeBlocks(out, markdownListBytes, "assumption", len(result.Assumptions), func(i int) string {
			return "- " + markdownText(result.Assumptions[i]) + "\n"
		})
	}
	if len(result.Findings) > 1 {
		out.WriteString("\n### By rule\n\n")
		counts := countByRule(result.Findings)
		writeBlocks(out, markdownCountsBytes, "rule", len(counts), func(i int) string {
			count := phrase.Count(counts[i].findings, string(counts[i].severity))
			return "- " + markdownCode(counts[i].rule) + ": " + markdownText(count) + "\n"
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
	out.WriteString(markdownRemedy(fixTitle(group.remediesDiffer), lines[0], lines[1:]))
	return out.String()
}

func markdownRemedy(title, advice string, yaml []string) string {
	if advice == "" && len(yaml) == 0 {
		return ""
	}
	text := "\n**" + strings.ToUpper(title[:1]) + title[1:] + ":** " + markdownText(advice) + "\n"
	if len(yaml) > 0 {
		text += markdownFence("yaml", yaml)
	}
	return text
}
