// Package baseline reads and writes the file of known findings.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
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
	Rule        string `json:"rule"`
	// Resource is Kind.group/namespace/name, without the parts that are empty.
	Resource string `json:"resource,omitempty"`
	// Path stands in for Resource in a finding that is about a file.
	Path  string `json:"path,omitempty"`
	Cause string `json:"cause,omitempty"`
}

func compare(a, b Entry) int {
	return cmp.Or(
		strings.Compare(a.Application, b.Application), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Resource, b.Resource),
		strings.Compare(a.Path, b.Path), strings.Compare(a.Cause, b.Cause),
	)
}

// Format writes entries in order, one to a line, so that changes are easy to review and to merge.
func Format(entries []Entry) []byte {
	var text bytes.Buffer
	fmt.Fprintf(&text, "{\n  \"version\": %d,\n  \"note\": %q,\n  \"findings\": [", Version, note)
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for i, entry := range slices.Compact(slices.SortedFunc(slices.Values(entries), compare)) {
		if i > 0 {
			text.WriteByte(',')
		}
		text.WriteString("\n    ")
		_ = encoder.Encode(entry) // It holds only strings.
		text.Truncate(text.Len() - len("\n"))
	}
	text.WriteString("\n  ]\n}\n")
	return text.Bytes()
}

// Parse returns a baseline's entries, each with its line.
func Parse(text []byte) (map[Entry]int, error) {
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
	entries, line := make(map[Entry]int, len(file.Findings)), 1
	for _, raw := range file.Findings {
		at := max(0, bytes.Index(text, raw))
		line, text = line+bytes.Count(text[:at], []byte("\n")), text[at:]
		var entry Entry
		decoder := json.NewDecoder(bytes.NewReader(raw))
		if decoder.DisallowUnknownFields(); decoder.Decode(&entry) != nil || entry.Rule == "" {
			return nil, fmt.Errorf("line %d: an entry has a rule, and may have an application, resource, path and cause, all strings", line)
		}
		entries[entry] = line
	}
	return entries, nil
}
