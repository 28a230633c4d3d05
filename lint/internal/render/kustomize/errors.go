package kustomize

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

var (
	outsideRoot  = regexp.MustCompile(`security; file '([^']*)' is not in or below '([^']*)'`)
	mountPoint   = regexp.MustCompile(regexp.QuoteMeta(mountPrefix) + `\d+/?`)
	innermostDir = regexp.MustCompile(`recursed (accumulation of|merging from) path '([^']*)'`)
	failedMerge  = regexp.MustCompile(`merging (?:resources )?from (?:path )?'([^']*)'`)
	// pluginConfig is where Kustomize prints a whole entry before the cause.
	pluginConfig = regexp.MustCompile("(?s)trouble configuring builtin \\w+ with config: `.*\n`: ")
	fileAttempt  = regexp.MustCompile(`accumulation err='(?:accumulating|merging) resources from '[^']*': (.*)': must build at directory`)
	badTarget    = regexp.MustCompile(`(?s).*couldn't make target for path '([^']*)': (.*)`)
	// notAFile is how Kustomize says that it first tried to read a directory as a file.
	notAFile      = regexp.MustCompile(`accumulation err='accumulating resources from '[^']*': [^\n]*?': `)
	mistypedField = regexp.MustCompile(`Go struct field \S*\.(\w+) of type`)
	unknownField  = regexp.MustCompile(`unknown field "([^"]*)"`)
	// payload starts the part of a message in which Kustomize prints a whole resource or patch.
	payload = regexp.MustCompile(`(?s)(map\[|\{"|\[patch: |\n).*`)
)

// describe names a file as its repository does.
func (b *build) describe(name string) string { return mountPoint.ReplaceAllString(name, "") }

// invalid explains a kustomization that does not decode.
func (b *build) invalid(name string, data []byte, err error) error {
	place := output.Place{Path: b.local(name), Line: 1}
	if _, syntax := manifest.Parse(data); syntax != nil {
		place.Line, err = manifest.LineOfError(syntax), syntax
	} else if match := unknownField.FindStringSubmatch(err.Error()); match != nil {
		place.Line = lineWith(data, match[1]+":")
	} else if match := mistypedField.FindStringSubmatch(err.Error()); match != nil {
		place.Line = lineWith(data, match[1]+":")
	}
	detail := strings.TrimPrefix(err.Error(), "invalid Kustomization: json: ")
	return output.NewProblem(place, cause.KustomizationUnreadable.Of(b.describe(name), detail))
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
	for _, span := range innermostDir.FindAllStringSubmatchIndex(err.Error(), -1) {
		verb, below := err.Error()[span[2]:span[3]], err.Error()[span[4]:span[5]]
		// A failure to merge what was built below lies with the kustomization above.
		if text = strings.TrimLeft(err.Error()[span[1]:], ": "); verb != "merging from" {
			dir = below
		}
	}
	var missing string
	if errors.Is(err, fs.ErrNotExist) || strings.Contains(text, fs.ErrNotExist.Error()) { // Kustomize wraps only some.
		missing = b.missing
	}
	if match := badTarget.FindStringSubmatch(text); match != nil && b.kustomizationIn(match[1]) != "" {
		dir, text = match[1], match[2]
	} else if match != nil {
		text = match[1] + " has no kustomization.yaml"
		missing = path.Join(match[1], "kustomization.yaml")
	} else if match := fileAttempt.FindStringSubmatch(text); match != nil {
		text = match[1]
	} else {
		text = notAFile.ReplaceAllString(text, "")
	}
	file := b.kustomizationIn(dir)
	if file == "" {
		text, file = b.describe(dir)+" has no kustomization.yaml", b.kustomizationIn(b.top)
		missing = path.Join(dir, "kustomization.yaml")
	}
	text = b.describe(pluginConfig.ReplaceAllString(text, ""))
	place := b.culprit(file, text+" "+b.describe(mergedPath(err)))
	text = strings.TrimPrefix(payload.ReplaceAllString(text, "..."), "accumulating resources: ")
	text, _, _ = strings.Cut(text, ": no matches for Id")
	return b.lacking(output.NewProblem(place, cause.KustomizeFails.Of(text)), missing)
}

// mergedPath returns the entry whose resources could not be added to the others, or "".
func mergedPath(err error) string {
	if match := failedMerge.FindStringSubmatch(err.Error()); match != nil {
		return match[1]
	}
	return ""
}

// culprit finds the entry of a kustomization that a message is about: a patch that it describes, or a file that it names.
func (b *build) culprit(file, message string) output.Place {
	place := output.Place{Path: b.local(file), Line: 1}
	data, _ := b.content(file)
	written, _ := manifest.ParseMap(data) // Kustomize has read it.
	for _, key := range []string{"patches", "patchesStrategicMerge", "patchesJson6902"} {
		for i, entry := range manifest.List(written, key) {
			patch, _ := entry.(manifest.Map)
			inline, _ := entry.(string)
			text, err := b.content(path.Join(path.Dir(file), manifest.String(patch, "path")+inline))
			if err != nil {
				text = []byte(manifest.String(patch, "patch") + inline)
			}
			if describesPatch(message, text) {
				place.Field = manifest.Index("/"+key, i)
				return place
			}
		}
	}
	named := map[string]bool{}
	for word := range strings.FieldsSeq(message) {
		named[path.Base(strings.Trim(word, `'":,[]`))] = true
	}
	for number, line := range strings.Split(string(data), "\n") {
		line, _, _ = strings.Cut(line, " #")
		if words := strings.Fields(line); len(words) > 1 && words[0][0] != '#' {
			entry := words[len(words)-1]
			if named[path.Base(strings.Trim(entry[strings.IndexByte(entry, '=')+1:], `'"[]`))] {
				place.Line = number + 1
				break
			}
		}
	}
	return place
}

// describesPatch reports whether a message names the object of a merge patch, or the path of a JSON patch.
func describesPatch(message string, patch []byte) bool {
	says := func(text string) bool { return strings.Contains(message, text) }
	for _, document := range manifest.Split(patch) {
		value, _ := document.Parse()
		if body, ok := value.(manifest.Map); ok {
			object := manifest.Object(body)
			if says("patch") && says(object.Kind()+".") && says("/"+object.Name()+".") {
				return true
			}
		}
		for _, operation := range manifest.Maps(manifest.Map{"": value}, "") {
			if at := manifest.String(operation, "path"); at != "" && (says(" "+at+":") || says(`"`+at+`"`)) {
				return true
			}
		}
	}
	return false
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
