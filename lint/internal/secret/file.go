package secret

import (
	"slices"
	"sync"
)

// Lines masks the lines of one file. It reads each document once, when a line of it is first asked for, and is safe for
// concurrent use.
type Lines struct {
	// starts holds the index of each document's first line, and masked its lines.
	starts []int
	masked []func() []string
}

// NewLines takes a file's name, which tells what kind of file it is, and its lines.
func NewLines(name string, lines []string) *Lines {
	l := &Lines{}
	start := 0
	for text := range documents(lines) {
		l.starts = append(l.starts, start)
		l.masked = append(l.masked, sync.OnceValue(func() []string { return maskDocument(name, text) }))
		start += len(text)
	}
	return l
}

// At returns a line, counted from 1, without its secret part.
func (l *Lines) At(number int) string {
	next, _ := slices.BinarySearch(l.starts, number)
	return l.masked[next-1]()[number-1-l.starts[next-1]]
}

func maskDocument(name string, lines []string) []string {
	masked := make([]string, len(lines))
	isBroken := isBrokenValues(name, lines)
	for i, from := range newDocument(lines).secretFrom(isEnvFile(name)) {
		masked[i] = maskFrom(lines[i], from)
		if isBroken {
			masked[i] = MaskValue(masked[i])
		}
	}
	return masked
}
