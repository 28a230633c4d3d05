// Package baseline reads and writes the file of known findings.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Version is the format that this release reads and writes.
const Version = 1

// ErrNewer is the error for a file from a later release.
var ErrNewer = fmt.Errorf("this synclint reads only version %d: upgrade synclint", Version)

// Without the marker, Argo CD takes any JSON file in a directory source for a manifest, and fails.
const note = "Known findings, from synclint check --write-baseline. +argocd:skip-file-rendering"

// Entry identifies a problem of one Application, whatever its line, its wording and the chart's version.
type Entry struct {
	Application string `json:"application,omitempty"`
	// Environment is set if the Application's root is read for several.
	Environment string `json:"environment,omitempty"`
	Rule        string `json:"rule"`
	// Resource is Kind.group/namespace/name, without the parts that are empty.
	Resource string `json:"resource,omitempty"`
	// Path stands in for Resource in a finding that is about a file.
	Path  string `json:"path,omitempty"`
	Cause string `json:"cause,omitempty"`
}

// Listing is what a file says of an entry.
type Listing struct {
	Line int
	// Count is how many problems the entry stands for, such as one mistake in two items of a list.
	Count int
}

// record is an entry as it is written. A count of 1 is left out.
type record struct {
	Entry
	Count *int `json:"count,omitempty"`
}

func compare(a, b Entry) int {
	return cmp.Or(
		strings.Compare(a.Application, b.Application),
		strings.Compare(a.Environment, b.Environment),
		strings.Compare(a.Rule, b.Rule),
		strings.Compare(a.Resource, b.Resource),
		strings.Compare(a.Path, b.Path),
		strings.Compare(a.Cause, b.Cause),
	)
}

// Format writes entries and their counts in order, one to a line, so that changes are easy to review and to merge.
func Format(counts map[Entry]int) []byte {
	var text bytes.Buffer
	fmt.Fprintf(&text, "{\n  \"version\": %d,\n  \"note\": %q,\n  \"findings\": [", Version, note)
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for i, entry := range slices.SortedFunc(maps.Keys(counts), compare) {
		if i > 0 {
			text.WriteByte(',')
		}
		text.WriteString("\n    ")
		written := record{Entry: entry}
		if counts[entry] > 1 {
			written.Count = new(counts[entry])
		}
		_ = encoder.Encode(written) // It holds only strings and a number.
		text.Truncate(text.Len() - len("\n"))
	}
	text.WriteString("\n  ]\n}\n")
	return text.Bytes()
}

// Resembles reports whether text is empty or was a baseline once, although a merge may have broken it since.
func Resembles(text []byte) bool {
	return len(bytes.TrimSpace(text)) == 0 || bytes.Contains(text, []byte(`"findings"`))
}

// Parse returns a baseline's entries.
func Parse(text []byte) (map[Entry]Listing, error) {
	var head struct{ Version int }
	if err := json.Unmarshal(text, &head); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("line %d is not valid JSON", 1+bytes.Count(text[:syntax.Offset], []byte("\n")))
		}
	}
	if head.Version > Version {
		return nil, fmt.Errorf("it has version %d, and %w", head.Version, ErrNewer)
	}
	var file struct{ Findings []json.RawMessage }
	if json.Unmarshal(text, &file) != nil || head.Version != Version || file.Findings == nil {
		return nil, errors.New("it is not a baseline from synclint check --write-baseline")
	}
	entries, line := make(map[Entry]Listing, len(file.Findings)), 1
	for _, raw := range file.Findings {
		at := max(0, bytes.Index(text, raw))
		line, text = line+bytes.Count(text[:at], []byte("\n")), text[at:]
		entry := record{Count: new(1)}
		decoder := json.NewDecoder(bytes.NewReader(raw))
		if decoder.DisallowUnknownFields(); decoder.Decode(&entry) != nil || entry.Rule == "" || entry.Count == nil || *entry.Count < 1 {
			return nil, fmt.Errorf("line %d: an entry has a rule, and may have an application, environment, resource, path and cause, all strings, and a count from 1", line)
		}
		entries[entry.Entry] = Listing{Line: line, Count: *entry.Count}
	}
	return entries, nil
}
