// Package loose reads a file that no Application has led to, such as a root Application that is applied by hand.
package loose

import (
	"bytes"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/render/sops"
	"github.com/synclint/synclint/lint/internal/source"
)

// Request asks for the documents of one file.
type Request struct {
	Path string
	// Variables fill in a Jinja template, or ${NAME} and <NAME> placeholders.
	Variables manifest.Object
	// Mentioning, if set, keeps only the documents that hold one of these strings.
	Mentioning []string
}

// IsJinja reports whether a file is a Jinja template.
func IsJinja(name string) bool {
	return strings.HasSuffix(name, ".j2") || strings.HasSuffix(name, ".jinja") || strings.HasSuffix(name, ".jinja2")
}

var crdKind = []byte("\nkind: CustomResourceDefinition")

// Read returns every document that is a map, whether or not it has a kind.
func Read(request Request, recorder *source.Recorder) *output.Result {
	result := &output.Result{}
	files, _ := recorder.Open(source.Remote{}) // The linted tree is always there.
	data, err := files.Read(request.Path)
	if err != nil {
		result.Fail(output.Place{}, err)
		return result
	}
	original, _ := manifest.DecodeText(data)
	text := substitute(original, request.Variables)
	if IsJinja(request.Path) {
		if text, err = renderJinja(text, request.Variables); err != nil {
			result.AddGap(jinjaGap(request.Path, err))
			return result
		}
	}
	origin := output.Origin{Path: output.LocalPath(files, request.Path), Template: IsJinja(request.Path) && !bytes.Equal(text, original)}
	for _, document := range manifest.Split(text) {
		mentions := func(word string) bool { return bytes.Contains(document.Text, []byte(word)) }
		if request.Mentioning != nil && !document.IsRefusedStream() && (!slices.ContainsFunc(request.Mentioning, mentions) || bytes.Contains(document.Text, crdKind)) {
			continue
		}
		if !origin.Template {
			origin.Line = document.Line
		}
		if value, syntax := document.Parse(); syntax != nil {
			result.Fail(output.Place{}, output.InFile(files, request.Path, syntax))
		} else if body, ok := value.(manifest.Map); ok {
			result.Objects = append(result.Objects, output.Flatten(sops.Strip(body), origin)...)
		}
	}
	return result
}

func substitute(text []byte, variables manifest.Object) []byte {
	if len(variables) == 0 {
		return text
	}
	return []byte(placeholder.Fill(string(text), func(name string) (string, bool) {
		value, isSet := variables[name]
		return manifest.Text(value), isSet
	}))
}

// Substitute fills in the placeholders in an object's strings.
func Substitute(object, variables manifest.Object) manifest.Object {
	if len(variables) == 0 {
		return object
	}
	filled, _ := manifest.Transform(manifest.Map(object), func(leaf any) any {
		if text, ok := leaf.(string); ok && strings.ContainsAny(text, "$<") {
			return string(substitute([]byte(text), variables))
		}
		return leaf
	}).(manifest.Map)
	return filled
}
