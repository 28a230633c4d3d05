package locate

import (
	"path"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// layer is a values document or kustomization, and the way to its text.
type layer struct {
	value manifest.Map
	find  func(pointer string) Spot
	// dir is the folder that its relative paths start from.
	dir string
}

func (l *Locator) layer(rendered *fleet.Render, place output.Place) layer {
	switch {
	case place.Path != "":
		return l.layerInFile(place)
	case rendered.Holder != nil:
		return l.layerInApplication(rendered, place)
	}
	return layer{}
}

func (l *Locator) layerInFile(place output.Place) layer {
	found := layer{dir: path.Dir(place.Path)}
	file := l.open(place.Path).file
	if file == nil || file.At(0) == nil {
		return found
	}
	document := file.At(0)
	found.value = mapOrYAML(rootOf(document), place.Field)
	found.find = func(pointer string) Spot { return inDocument(place.Path, file, document, place.Field+pointer) }
	return found
}

func (l *Locator) layerInApplication(rendered *fleet.Render, place output.Place) layer {
	field := rendered.Field + place.Field
	return layer{
		value: mapOrYAML(rendered.Holder.Body, field),
		find:  func(pointer string) Spot { return l.field(rendered.Holder, field+pointer) },
		dir:   manifest.String(rendered.Source, "path"),
	}
}

// mapOrYAML returns the map at a pointer, which may be written as a string of YAML.
func mapOrYAML(root manifest.Map, pointer string) manifest.Map {
	value, _ := manifest.Lookup(root, pointer)
	if text, isText := value.(string); isText {
		value, _ = manifest.Parse([]byte(text))
	}
	found, _ := value.(manifest.Map)
	return found
}
