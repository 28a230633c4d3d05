package helm

import (
	"unicode/utf8"

	"helm.sh/helm/v3/pkg/strvals"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// ReadValues reads a values file.
func ReadValues(files source.View, name string, version argocd.Version) (manifest.Map, error) {
	data, err := files.Read(name)
	if err != nil {
		return nil, err
	}
	text, encoding := manifest.DecodeText(data)
	if encoding == manifest.UTF16LE && isHelm4(version) { // It cuts the file into lines before it decodes them.
		place := output.Place{Path: output.LocalPath(files, name), Line: 1}
		return nil, output.NewProblem(place, cause.ValuesInUTF16.Of(name))
	}
	values, err := ParseValues(text, version)
	if err != nil {
		return nil, output.InFile(files, name, err)
	}
	return values, nil
}

// ParseValues reads values. Helm 4 merges all their documents; Helm 3 reads only the first.
func ParseValues(text []byte, version argocd.Version) (manifest.Map, error) {
	if !isHelm4(version) || !utf8.Valid(text) { // Split would mend the encoding, which Helm does not.
		return manifest.ParseMap(text)
	}
	var values manifest.Map
	for _, document := range manifest.Split(text) {
		value, syntax := document.Parse()
		more, isMap := value.(manifest.Map)
		if value != nil && !isMap {
			syntax = &manifest.SyntaxError{Line: document.FirstContentLine(), Message: "the document is not a map"}
		}
		if syntax != nil {
			return nil, syntax
		}
		values = manifest.Merge(values, more)
	}
	return values, nil
}

// AsValues copies values into the form that Helm gives them when it reads YAML, where every number is a float.
func AsValues(values manifest.Map) manifest.Map {
	converted, _ := manifest.Transform(values, func(leaf any) any {
		if whole, ok := leaf.(int); ok {
			return float64(whole)
		}
		return leaf
	}).(manifest.Map)
	return converted
}

// Plain is the inverse of AsValues.
func Plain(values manifest.Map) manifest.Object {
	plain, _ := manifest.FromJSON(manifest.JSON(values)) // What was just written can be read.
	converted, _ := plain.(manifest.Map)
	return converted
}

// Set does to values what --set or --set-string does.
func Set(values manifest.Map, name, value string, asString bool) error {
	if asString {
		return strvals.ParseIntoString(name+"="+value, values)
	}
	return strvals.ParseInto(name+"="+value, values)
}

// SetFile does to values what --set-file does.
func SetFile(values manifest.Map, name string, content []byte) error {
	return strvals.ParseIntoFile(name+"=file", values, func([]rune) (any, error) { return string(content), nil })
}
