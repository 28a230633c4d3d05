package locate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// Settings is one layer of Helm values: a file, inline values or a parameter.
type Settings struct {
	locator  *Locator
	rendered *fleet.Render
	// place is in a file or, without a Path, in the render's holder.
	place output.Place
	// file is the values file or the text of helm.values. Without it, entries holds a valuesObject or a parameter.
	file    *manifest.File
	entries manifest.Map
	// parameter is the path that a parameter sets.
	parameter []string
}

// Setting is where a layer sets a key.
type Setting struct {
	// Place is in a file or, without a Path, in the render's holder.
	Place output.Place
	Value any
	// Anchored is set if YAML anchors let the same text serve other keys.
	Anchored bool
}

// parameterKey matches a key or an index in a name such as a.b\.c[0].
var parameterKey = regexp.MustCompile(`(?:\\.|[^.\[\]])+`)

// Settings reads one of a render's layers.
func (l *Locator) Settings(rendered *fleet.Render, layer output.Layer) *Settings {
	s := &Settings{locator: l, rendered: rendered, place: layer.Place}
	if layer.Path != "" {
		s.file = l.open(layer.Path).file
		return s
	}
	if rendered.Holder == nil {
		return s
	}
	s.place.Field = rendered.Field + layer.Field
	written, _ := manifest.Lookup(rendered.Holder.Body, s.place.Field)
	if text, isText := written.(string); isText {
		s.file = manifest.NewFile([]byte(text))
	}
	s.entries, _ = written.(manifest.Map)
	if layer.Kind == output.Parameter {
		s.parameter = []string{}
		for _, key := range parameterKey.FindAllString(manifest.String(s.entries, "name"), -1) {
			s.parameter = append(s.parameter, strings.ReplaceAll(key, `\`, ""))
		}
	}
	return s
}

// SpotOf returns the text that a Setting's place stands for.
func (l *Locator) SpotOf(rendered *fleet.Render, place output.Place) Spot {
	if place.Path != "" {
		return l.Place(place)
	}
	return l.field(rendered.Holder, place.Field)
}

// Find returns where the layer sets a key, or for a parameter also one below it.
func (s *Settings) Find(keys []string) (Setting, bool) {
	pointer := manifest.Pointer(keys...)
	switch {
	case s.parameter != nil:
		setting := Setting{Place: output.Place{Field: s.place.Field + "/name"}}
		if len(keys) == len(s.parameter) {
			setting.Value = s.entries["value"]
		}
		return setting, len(keys) <= len(s.parameter) && slices.Equal(s.parameter[:len(keys)], keys)
	case s.file != nil:
		return s.findInText(pointer)
	}
	value, ok := manifest.Lookup(s.entries, pointer)
	if !ok {
		return Setting{}, false
	}
	place := output.Place{Field: s.place.Field + pointer}
	spot := s.locator.SpotOf(s.rendered, place)
	return Setting{Place: place, Value: value, Anchored: spot.Document != nil && spot.Document.IsAnchored(spot.Pointer)}, true
}

// findInText looks in every document, as Helm 4 does.
func (s *Settings) findInText(pointer string) (Setting, bool) {
	place := output.Place{Path: s.place.Path, Field: s.place.Field + pointer}
	for _, document := range slices.Backward(s.file.Documents) {
		root, _ := document.Value().(manifest.Map)
		if value, ok := manifest.Lookup(root, s.top()+pointer); ok {
			if place.Path != "" {
				place.Line = document.FirstContentLine()
			}
			return Setting{Place: place, Value: value, Anchored: document.IsAnchored(s.top() + pointer)}, true
		}
	}
	return Setting{}, false
}

// top points at the values within the text. Only a kustomization has them anywhere but at its top.
func (s *Settings) top() string {
	if s.place.Path == "" {
		return ""
	}
	return s.place.Field
}

// pathsTo returns the paths of the scalars that have a text.
func (s *Settings) pathsTo(text string) [][]string {
	switch {
	case s.parameter != nil && manifest.Text(s.entries["value"]) == text:
		return [][]string{s.parameter}
	case s.parameter != nil:
		return nil
	case s.file == nil:
		return appendPaths(nil, s.entries, nil, text)
	}
	var paths [][]string
	for _, document := range s.file.Documents {
		root, _ := document.Value().(manifest.Map)
		values, _ := manifest.Lookup(root, s.top())
		paths = appendPaths(paths, values, nil, text)
	}
	return paths
}

func appendPaths(paths [][]string, value any, keys []string, text string) [][]string {
	switch value := value.(type) {
	case manifest.Map:
		for key, entry := range value {
			paths = appendPaths(paths, entry, append(keys, key), text)
		}
	case []any:
		for i, item := range value {
			paths = appendPaths(paths, item, append(keys, strconv.Itoa(i)), text)
		}
	default:
		if len(keys) > 0 && manifest.Text(value) == text {
			paths = append(paths, slices.Clone(keys))
		}
	}
	return paths
}
