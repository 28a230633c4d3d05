package kustomize

import (
	"bytes"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

var (
	outsideRoot  = regexp.MustCompile(`security; file '[^']*' is not in or below '([^']*)'`)
	mountPoint   = regexp.MustCompile(regexp.QuoteMeta(mountPrefix) + `\d+/?`)
	innermostDir = regexp.MustCompile(`recursed (?:accumulation of|merging from) path '([^']*)'`)
	fileAttempt  = regexp.MustCompile(`accumulation err='(?:accumulating|merging) resources from '[^']*': (.*)': must build at directory`)
	unknownField = regexp.MustCompile(`unknown field "([^"]*)"`)
	// payload starts the part of a message in which Kustomize prints a whole resource or patch.
	payload = regexp.MustCompile(`(?s)(map\[|\{"|\[patch: |\n).*`)
)

// describe names a file as its repository does.
func (b *build) describe(name string) string { return mountPoint.ReplaceAllString(name, "") }

// invalid explains a kustomization that does not decode.
func (b *build) invalid(name string, data []byte, err error) error {
	problem := &output.Problem{Place: output.Place{Path: b.local(name), Line: 1}, Remedy: "correct the kustomization"}
	if _, syntax := manifest.Parse(data); syntax != nil {
		problem.Line, err = manifest.LineOfError(syntax), syntax
	} else if match := unknownField.FindStringSubmatch(err.Error()); match != nil {
		problem.Line = lineWith(data, match[1]+":")
	}
	problem.Message = b.describe(name) + " cannot be read: " + strings.TrimPrefix(err.Error(), "invalid Kustomization: json: ")
	return problem
}

func lineWith(data []byte, text string) int {
	return bytes.Count(data[:max(0, bytes.Index(data, []byte(text)))], []byte("\n")) + 1
}

// explain finds the cause and its place in one of Kustomize's nested errors.
func (b *build) explain(err error) error {
	_, isProblem := errors.AsType[*output.Problem](err)
	if _, isGap := errors.AsType[*output.Gap](err); isProblem || isGap || errors.Is(err, source.ErrTooLarge) {
		return err
	}
	text, dir := err.Error(), b.top
	for _, name := range slices.Backward(b.read) {
		if failure := b.syntaxError(name); failure != nil && (strings.Contains(text, "yaml:") || strings.Contains(text, path.Base(name))) {
			return failure
		}
	}
	if spans := innermostDir.FindAllStringSubmatchIndex(text, -1); spans != nil {
		last := spans[len(spans)-1]
		dir, text = text[last[2]:last[3]], strings.TrimLeft(text[last[1]:], ": ")
	}
	if match := fileAttempt.FindStringSubmatch(text); match != nil {
		text = match[1]
	}
	file := b.kustomizationIn(dir)
	if file == "" {
		text, file = b.describe(dir)+" has no kustomization.yaml", b.kustomizationIn(b.top)
	}
	text = strings.TrimPrefix(payload.ReplaceAllString(b.describe(text), "..."), "accumulating resources: ")
	problem := &output.Problem{Place: output.Place{Path: b.local(file), Line: 1}, Message: "kustomize: " + text, Remedy: "correct the kustomization"}
	// The entry at fault is likely one that the message names.
	data, _ := b.content(file)
	for number, line := range strings.Split(string(data), "\n") {
		if words := strings.Fields(line); len(words) > 1 && len(words[len(words)-1]) > 5 && strings.Contains(text, path.Base(words[len(words)-1])) {
			problem.Line = number + 1
			break
		}
	}
	return problem
}

func (b *build) syntaxError(name string) error {
	files, _, within, ok := b.split(name)
	data, err := b.content(name)
	if extension := path.Ext(name); !ok || err != nil || extension != ".yaml" && extension != ".yml" && extension != ".json" {
		return nil //nolint:nilerr // Only a manifest that was read can be at fault.
	}
	text, _ := manifest.DecodeText(data)
	for _, document := range manifest.Split(text) {
		if _, syntax := document.Parse(); syntax != nil {
			return output.InFile(files, within, syntax)
		}
	}
	return nil
}
