// Package report writes a lint.Result for people and for CI systems.
//
// A Result quotes the repository, which on a pull request anyone may have written. Every format keeps such text inert:
// it cannot become a terminal escape, a CI workflow command or markup.
package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/synclint/synclint/lint"
)

// Options adjusts a report. The zero value is ready to use.
type Options struct {
	// Color turns on terminal colours in the text format.
	Color bool
	// Notes makes the text format show notes, and list every gap and assumption in full.
	Notes bool
	// Quiet makes the text format show the findings alone, and one more line if something could not be checked.
	Quiet bool
	// All gives each finding an entry of its own in text and Markdown, and makes the text list everything in full.
	// Without it, findings that have one cause are one entry.
	All bool
	// Version is the version of synclint, for the formats that name their tool.
	Version string
	// ReadFile reads a file by its path from the top of the repository. With it, SARIF results carry the line hash by
	// which GitHub follows an alert. It may be nil.
	ReadFile func(path string) ([]byte, error)
}

var formats = []struct {
	name  string
	write func(*bytes.Buffer, *lint.Result, Options) error
}{
	{"text", writeText},
	{"json", writeJSON},
	{"sarif", writeSARIF},
	{"github", writeGitHub},
	{"markdown", writeMarkdown},
	{"gitlab", writeGitLab},
	{"junit", writeJUnit},
}

// Formats returns the names that Write accepts.
func Formats() []string {
	names := make([]string, len(formats))
	for i, format := range formats {
		names[i] = format.name
	}
	return names
}

// Write writes result to w in the named format. It does not change result.
func Write(w io.Writer, format string, result *lint.Result, options Options) error {
	for _, candidate := range formats {
		if candidate.name != format {
			continue
		}
		var out bytes.Buffer
		if err := candidate.write(&out, result, options); err != nil {
			return fmt.Errorf("making the %s report: %w", format, err)
		}
		if _, err := out.WriteTo(w); err != nil {
			return fmt.Errorf("writing the %s report: %w", format, err)
		}
		return nil
	}
	return fmt.Errorf("unknown format %q: the formats are %s", format, strings.Join(Formats(), ", "))
}
