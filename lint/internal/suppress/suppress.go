// Package suppress reads synclint:ignore comments. It works on lines, because templates and broken files have them too.
package suppress

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// Marker is in every file that has a comment.
const Marker = "synclint:ignore"

// Comment is one request to leave findings out.
type Comment struct {
	// Line and Column are where it starts. Both count from 1, columns in code points.
	Line, Column int
	Rules        []string
	Reason       string
	// First and Last are the lines that it covers. They are 0 if nothing follows it.
	First, Last int
}

// Covers reports whether the comment applies to a line.
func (c Comment) Covers(line int) bool { return c.First <= line && line <= c.Last }

var (
	// The comments of YAML, Jsonnet, Go templates and Jinja.
	opener   = regexp.MustCompile(`(?:^|[ \t])(#+|//|\{\{-?\s*/\*|\{#-?)[ \t]*` + Marker + `\b`)
	closer   = regexp.MustCompile(`\*/\s*-?\}\}|-?#\}|(^|\s)#(\s|$)`)
	ruleList = regexp.MustCompile(`^\s*[^\s,]+(\s*,\s*[^\s,]+)*`)
	// inert matches the start of a line that renders nothing itself.
	inert = regexp.MustCompile(`^(#|//|\{#|(\{\{-?\s*(/\*|(if|else|end|with|range)\b|\$\w+\s*:?=)[^}]*\}\}|\{%.*%\})\s*$)`)
)

// Parse returns the comments in a file's lines.
func Parse(lines []string) []Comment {
	var comments []Comment
	first, last := -1, -1
	for i, line := range lines {
		if !strings.Contains(line, Marker) {
			continue
		}
		match := opener.FindStringSubmatchIndex(line)
		if match == nil || endsInQuotes(line[:match[2]]) {
			continue
		}
		before, text := line[:match[2]], line[match[1]:]
		if end := closer.FindStringIndex(text); end != nil {
			text = text[:end[0]]
		}
		rules := ruleList.FindString(text)
		if first < i { // Otherwise it is one of a stack of comments above one line.
			first, last = covered(lines, i, before)
		}
		comments = append(comments, Comment{
			Line: i + 1, Column: utf8.RuneCountInString(before) + 1, First: first + 1, Last: last + 1,
			Rules: strings.Fields(strings.ReplaceAll(rules, ",", " ")), Reason: strings.Trim(text[len(rules):], " \t\r-:"),
		})
	}
	return comments
}

// endsInQuotes reports whether text leaves a quoted string open.
func endsInQuotes(text string) bool {
	var quote byte
	for i := 0; i < len(text); i++ {
		switch character := text[i]; {
		case quote == '"' && character == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case character == quote:
			quote = 0
		case quote == 0 && character == '#' && (i == 0 || text[i-1] == ' '):
			return false
		case quote == 0 && (character == '"' || character == '\'') && startsValue(text[:i]):
			quote = character
		}
	}
	return quote != 0
}

func startsValue(before string) bool {
	before = strings.TrimRight(before, " \t")
	return before == "" || strings.ContainsAny(before[len(before)-1:], ":-[{,")
}

// covered returns the indices of the line that a comment is on or above, and of the last in the block that it opens.
func covered(lines []string, at int, before string) (first, last int) {
	first = at
	if before = strings.TrimSpace(before); before == "" || before[0] == '#' {
		for first++; first < len(lines) && isInert(lines[first]); {
			first++
		}
	}
	if first == len(lines) || strings.HasPrefix(lines[first], "---") {
		return -1, -1
	}
	last = first
	if strings.HasPrefix(strings.TrimSpace(lines[first]), "{{") {
		return first, last
	}
	for i := first + 1; i < len(lines); i++ {
		switch {
		case depth(lines[i]) > depth(lines[first]) && !strings.HasPrefix(lines[i], "---") && !isInert(lines[i]):
			last = i
		case !isInert(lines[i]) && !strings.HasPrefix(strings.TrimSpace(lines[i]), "{{"):
			return first, last
		case !isInert(lines[i]) && (last > first || strings.HasSuffix(strings.TrimSpace(cutComment(lines[first])), ":")):
			last = i // An action may indent its own output.
		}
	}
	return first, last
}

func cutComment(line string) string {
	line, _, _ = strings.Cut(line, " #")
	return line
}

func isInert(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || inert.MatchString(line)
}

// depth counts a list item as half a step deeper, since a list may stand at its key's own indentation.
func depth(line string) int {
	content := strings.TrimLeft(line, " \t")
	if strings.HasPrefix(content+" ", "- ") {
		return 2*(len(line)-len(content)) + 1
	}
	return 2 * (len(line) - len(content))
}
