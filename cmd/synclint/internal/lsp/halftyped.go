package lsp

import (
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"github.com/synclint/synclint/lint"
)

// renderRule reports what does not render.
const renderRule = "render-error"

// maxParsedSize is that of the largest buffer that is parsed here, outside the limits of a worker.
const maxParsedSize = 256 << 10

// isHalfTyped reports whether a buffer's unsaved edits have broken it. What follows from that in other files is noise:
// Applications vanish, and with them the projects, CRDs and settings that others rely on.
func (c *checker) isHalfTyped(name string, b *buffer, now outcome) bool {
	if !b.latest.isUnsaved || b.latest == b.sound {
		return false
	}
	hasNewError := now.err != nil && (c.settled.err == nil || c.settled.err.Error() != now.err.Error())
	if hasNewError && (c.isOwnFile(name) || c.isOnlyChange(name)) {
		return true
	}
	isHere := func(finding lint.Finding) bool { return c.realName(finding.Location.Path) == name }
	return slices.ContainsFunc(c.newFailures(now), isHere) || isBrokenYAML(name, b.latest.text)
}

// isOnlyChange reports whether the session differs from the settled outcome's in no other file.
func (c *checker) isOnlyChange(name string) bool {
	before := maps.Clone(c.settledOn)
	after := maps.Clone(c.given)
	delete(before, name)
	delete(after, name)
	return c.isCurrent && maps.Equal(before, after)
}

// isHeld reports whether the last check found a file half-typed, and so held its edits back from the others.
func (c *checker) isHeld(name string) bool {
	_, isHalfTyped := c.halfTyped[c.realName(name)]
	return isHalfTyped
}

// newFailures returns what does not render in an outcome, and did in the settled one.
func (c *checker) newFailures(now outcome) []lint.Finding {
	known := map[string]bool{}
	for _, finding := range c.settled.findings() {
		known[finding.Fingerprint] = true
	}
	var failures []lint.Finding
	for _, finding := range now.findings() {
		if finding.Rule == renderRule && !known[finding.Fingerprint] {
			failures = append(failures, finding)
		}
	}
	return failures
}

// isBrokenYAML catches the files whose failure is reported elsewhere, as a patch's is, or not at all. It says nothing of
// a template.
func isBrokenYAML(name, text string) bool {
	isYAML := slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name))
	if !isYAML || len(text) > maxParsedSize || strings.Contains(text, "{{") {
		return false
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		if err := decoder.Decode(new(yaml.Node)); err != nil {
			return !errors.Is(err, io.EOF)
		}
	}
}

// halfTypedFindings returns those of a half-typed buffer. If what it breaks is reported only in other files, the first
// of those reports is moved to its top.
func (c *checker) halfTypedFindings(name string) []lint.Finding {
	own := c.halfTyped[name]
	findings := slices.DeleteFunc(slices.Clone(own.findings()), func(finding lint.Finding) bool {
		return c.realName(finding.Location.Path) != name
	})
	failures := c.newFailures(own)
	isExplained := slices.ContainsFunc(findings, func(finding lint.Finding) bool { return finding.Rule == renderRule })
	if isExplained || len(failures) == 0 {
		return findings
	}
	moved := failures[0]
	moved.Related = append([]lint.Related{{Location: moved.Location, Message: "it fails here"}}, moved.Related...)
	moved.Location = topOf(name)
	return append(findings, moved)
}
