package report

import "strings"

// terminalCells is the width within which the text format keeps its prose.
const terminalCells = 100

// wrap breaks printable text between words, into a first line of at most first cells and further ones of at most rest.
// A longer word stays whole, and so does the start of a synclint command.
func wrap(text string, first, rest int) []string {
	var words []string
	for word := range strings.SplitSeq(text, " ") {
		if last := len(words) - 1; last >= 0 && strings.HasSuffix(words[last], "synclint") {
			words[last] += " " + word
		} else {
			words = append(words, word)
		}
	}
	lines := []string{words[0]}
	room := first - cells(words[0])
	for _, word := range words[1:] {
		if cells(word) < room {
			lines[len(lines)-1] += " " + word
			room -= cells(word) + 1
		} else {
			lines = append(lines, word)
			room = rest - cells(word)
		}
	}
	for i, line := range lines {
		lines[i] = defuse(line) // A word that now starts a line could be a workflow command.
	}
	return lines
}
