// Package cause lists the reasons why Argo CD cannot render a source or accept a spec, with the words for each.
package cause

import (
	"fmt"
	"regexp"
	"strings"
)

// Kind is one reason. Its value is only a name for the render cache.
type Kind string

// Cause is a Kind and what it is about.
type Cause struct {
	Kind Kind
	// Subjects holds the names, paths and library errors that the Kind's wording refers to by number.
	Subjects [4]string
}

// wording holds a Kind's formats. Each verb names its subject by number, as %[1]s does.
type wording struct {
	message, remedy string
	// key is what baselines and fingerprints hold. It is frozen once it is released, odd spaces included.
	key string
}

var wordings = map[Kind]wording{}

func define(kind Kind, words wording) Kind {
	wordings[kind] = words
	return kind
}

// Of returns the Cause of this kind that is about the subjects.
func (k Kind) Of(subjects ...string) Cause {
	c := Cause{Kind: k}
	copy(c.Subjects[:], subjects)
	return c
}

// Message says what is wrong.
func (c Cause) Message() string { return c.format(wordings[c.Kind].message) }

// Remedy says what to do, or is empty. Any lines after the first are YAML to paste.
func (c Cause) Remedy() string { return c.format(wordings[c.Kind].remedy) }

// particulars matches what a key leaves out of a subject: quotations, paths, numbers, and all after a colon.
var particulars = regexp.MustCompile(`(?s)"[^"]*"|\S*[/\d]\S*|: .*`)

// Key identifies the cause in a baseline. It is equal for two causes that differ only in their particulars.
func (c Cause) Key() string {
	var key strings.Builder
	for word := range strings.SplitAfterSeq(wordings[c.Kind].key, " ") {
		if !strings.Contains(word, "%") {
			key.WriteString(word)
			continue
		}
		endsKey := false
		key.WriteString(particulars.ReplaceAllStringFunc(c.format(word), func(dropped string) string {
			endsKey = strings.HasPrefix(dropped, ": ")
			return ""
		}))
		if endsKey {
			break
		}
	}
	return key.String()
}

func (c Cause) format(format string) string {
	if !strings.Contains(format, "%") {
		return format
	}
	return fmt.Sprintf(format, c.Subjects[0], c.Subjects[1], c.Subjects[2], c.Subjects[3])
}
