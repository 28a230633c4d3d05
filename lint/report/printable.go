package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable makes text from a repository safe for one line of a terminal or a CI log. Control characters, invisible
// characters and invalid bytes become Go escapes such as \x1b and \u202e, a tab becomes a space, and a backslash breaks
// up what a CI runner would take for a command. Applying it twice changes nothing more.
func Printable(text string) string {
	var out strings.Builder
	for text != "" {
		shown, size := showFirst(text)
		out.WriteString(shown)
		text = text[size:]
	}
	return defuse(out.String())
}

// showFirst returns how to show the first character of text, and its size in bytes.
func showFirst(text string) (shown string, size int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case r == utf8.RuneError && size == 1:
		return fmt.Sprintf(`\x%02x`, text[0]), size
	case r == '\t':
		return " ", size
	case isHidden(r):
		return strings.Trim(strconv.QuoteRuneToASCII(r), "'"), size
	}
	return text[:size], size
}

// isHidden reports whether r draws nothing itself, and so could steer a terminal, reorder text or hide inside a command.
func isHidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return !unicode.IsGraphic(r) || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// GitHub's runner obeys the first of these anywhere in a line, and Azure's the second.
var inlineCommands = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`)

// defuse breaks up the workflow commands in one line.
func defuse(line string) string {
	line = inlineCommands.Replace(line)
	if rest := strings.TrimLeftFunc(line, unicode.IsSpace); strings.HasPrefix(rest, "::") {
		return line[:len(line)-len(rest)] + `\` + rest
	}
	return line
}

// printableLines applies Printable to each line of text.
func printableLines(text string) []string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return lines
}

// shorten cuts text to at most limit bytes, which are never fewer than its characters in any encoding.
func shorten(text string, limit int) string {
	const ellipsis = "..."
	if len(text) <= limit {
		return text
	}
	end := limit - len(ellipsis)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + ellipsis
}
