package report

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/synclint/synclint/lint"
)

// descriptionBytes is GitHub's limit for a rule's descriptions.
const descriptionBytes = 1024

// sarifRules describes the rules that ran and any other that a finding names, and returns the index of each ID.
func sarifRules(result *lint.Result) ([]sarifRule, map[string]int) {
	rules := []sarifRule{}
	indexes, shown := map[string]int{}, map[string]int{}
	add := func(rule *lint.Rule) {
		// The schema forbids duplicates, and two IDs may be the same once printable.
		id := cmp.Or(Printable(rule.ID), "synclint")
		if _, ok := shown[id]; !ok {
			shown[id] = len(rules)
			rules = append(rules, newSARIFRule(id, rule))
		}
		indexes[rule.ID] = shown[id]
	}
	for _, rule := range result.Rules {
		add(rule)
	}
	for _, f := range result.Findings {
		add(&lint.Rule{ID: f.Rule, Severity: f.Severity, Effect: f.Effect})
	}
	return rules, indexes
}

func newSARIFRule(id string, rule *lint.Rule) sarifRule {
	summary := cmp.Or(Printable(rule.Summary), id)
	description := sarifMessage{Text: shorten(summary, descriptionBytes)}
	described := sarifRule{ID: id, ShortDescription: description, FullDescription: description}
	described.Help = sarifMessage{Text: summary}
	if doc := strings.TrimSpace(rule.Doc); doc != "" {
		doc = unwrap(printableLines(doc))
		described.Help = sarifMessage{Text: summary + "\n\n" + doc, Markdown: markdownText(summary) + "\n\n" + doc}
	}
	described.DefaultConfiguration.Level = sarifLevel(rule.Severity)
	described.Properties.Severity = sarifLevel(rule.Severity)
	if rule.Severity == lint.Note {
		described.Properties.Severity = "recommendation"
	}
	described.Properties.Tags = []string{"argo-cd"}
	if effect := Printable(string(rule.Effect)); effect != "" && rule.Effect != lint.NoEffect && effect != "argo-cd" {
		described.Properties.Tags = append(described.Properties.Tags, effect)
	}
	return described
}

var (
	codeFence = regexp.MustCompile("^\\s*(`{3,}|~{3,})")
	// wholeLine matches the Markdown lines that neither continue a paragraph nor are continued.
	wholeLine = regexp.MustCompile(`^\s*($|#{1,6} |\||>|<|[-=*_]{3,}\s*$)`)
	listItem  = regexp.MustCompile(`^\s*([-+*]|\d+[.)]) `)
)

// unwrap puts each paragraph of Markdown on one line, because GitHub shows every newline in a rule's help as a break.
func unwrap(lines []string) string {
	var out strings.Builder
	fence := ""
	inParagraph := false
	for i, line := range lines {
		opening := codeFence.FindStringSubmatch(line)
		separator := "\n"
		switch {
		case fence != "":
			if strings.HasPrefix(strings.TrimSpace(line), fence) {
				fence = ""
			}
		case opening != nil:
			fence, inParagraph = opening[1], false
		case wholeLine.MatchString(line), !inParagraph && strings.HasPrefix(line, "    "):
			inParagraph = false
		case inParagraph && !listItem.MatchString(line):
			separator, line = " ", strings.TrimSpace(line)
		default:
			inParagraph = true
		}
		if i > 0 {
			out.WriteString(separator)
		}
		out.WriteString(line)
	}
	return out.String()
}
