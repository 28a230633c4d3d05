package report

import (
	"regexp"
	"strings"
)

// markdownTextBytes is the most of one message or name that goes into Markdown.
const markdownTextBytes = 2000

var (
	// GitHub and GitLab make links, mentions, issue references, formulas and emoji of these after they have parsed the
	// Markdown, when backslashes are gone. Only code is left alone.
	activeWord  = regexp.MustCompile(`(?i)[@#$]|://|www\.|:[\w+-]+:|gh-\d|[!&~%][\w"]`)
	punctuation = regexp.MustCompile("[\\\\`*_\\[\\]<>&|~{}]")
	// blockStart matches what would begin a list, a rule or a heading's underline.
	blockStart = regexp.MustCompile(`^(\d*)([-+=.)])`)
	backticks  = regexp.MustCompile("`+")
)

// markdownText returns Markdown that shows text as it is, on one line.
func markdownText(text string) string {
	words := strings.Fields(shorten(Printable(text), markdownTextBytes))
	for i, word := range words {
		if activeWord.MatchString(word) {
			words[i] = markdownCode(word)
		} else {
			words[i] = punctuation.ReplaceAllString(word, `\$0`)
		}
	}
	return blockStart.ReplaceAllString(strings.Join(words, " "), `$1\$2`)
}

// markdownCode returns a code span that text cannot close.
func markdownCode(text string) string {
	text = shorten(Printable(text), markdownTextBytes)
	if text == "" || strings.Contains(text, "`") {
		text = " " + text + " "
	}
	delimiter := delimiterFor(text, 1)
	return delimiter + text + delimiter
}

// markdownFence returns a code block that its printable lines cannot close.
func markdownFence(language string, lines []string) string {
	text := strings.Join(lines, "\n")
	fence := delimiterFor(text, 3)
	return "\n" + fence + language + "\n" + text + "\n" + fence + "\n"
}

// delimiterFor returns at least n backticks, and more than text has in a row.
func delimiterFor(text string, n int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		n = max(n, len(run)+1)
	}
	return strings.Repeat("`", n)
}
