package report

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	yaml "go.yaml.in/yaml/v2"

	"github.com/synclint/synclint/lint"
)

const (
	diffContext   = 2
	diffLineBytes = 240
)

// fieldDiffs returns printable lines: each field, and below it a unified diff of its value.
func fieldDiffs(fields []lint.FieldChange) []string {
	var lines []string
	for _, field := range fields {
		lines = append(lines, "  "+Printable(field.Field))
		before, after := valueText(field.Before), valueText(field.After)
		if before == after { // A string has become a number, or the like.
			before, after = yamlText(field.Before), yamlText(field.After)
		}
		lines = append(lines, lineDiff(before, after)...)
	}
	return lines
}

var diffMarks = map[udiff.OpKind]string{udiff.Delete: "-   ", udiff.Insert: "+   ", udiff.Equal: "    "}

func lineDiff(before, after string) (lines []string) {
	unified, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), diffContext) // The edits are its own.
	for i, hunk := range unified.Hunks {
		if i > 0 {
			lines = append(lines, diffMarks[udiff.Equal]+"...")
		}
		for _, line := range hunk.Lines {
			lines = append(lines, diffMarks[line.Kind]+shorten(Printable(strings.TrimSuffix(line.Content, "\n")), diffLineBytes))
		}
	}
	return lines
}

func valueText(value any) string {
	if text, isText := value.(string); isText && text != "" {
		return strings.TrimSuffix(text, "\n") + "\n"
	}
	return yamlText(value)
}

func yamlText(value any) string {
	if value == nil {
		return ""
	}
	text, err := yaml.Marshal(value)
	if err != nil {
		return fmt.Sprintln(value)
	}
	return string(text)
}
