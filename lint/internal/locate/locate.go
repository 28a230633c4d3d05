// Package locate finds the line that a person would edit to change a field of a rendered object.
package locate

import (
	"strings"
	"sync"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/memo"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/secret"
	"github.com/synclint/synclint/lint/internal/source"
)

// Spot is a place in a file of the linted tree.
type Spot struct {
	Path string
	// File is nil if the file cannot be read.
	File *manifest.File
	// Match counts as Missing the keys of the field that the text does not have.
	manifest.Match
	// Document is the YAML document, and Pointer the whole field within it. Document is nil in a template.
	Document *manifest.Located
	Pointer  string
	// Sketch is the key or list item in a template.
	Sketch *manifest.Sketch
	// Indirect is set where the text only leads to the field, as an Application does to a vendor's chart.
	Indirect bool
	// Secret is set if the field is a Secret's data.
	Secret bool
}

// Locator finds spots. It is safe for concurrent use.
type Locator struct {
	tree  *source.Tree
	files *Files
}

// Files keeps parsed files by their content, for the Locators of a tree's successive states.
type Files = memo.Table[source.Digest, *parsed]

type parsed struct {
	// file is nil if it cannot be read.
	file    *manifest.File
	outline func() []*manifest.Sketch
	// masked is by path, which says what kind of file it is.
	masked memo.Table[string, *secret.Lines]
}

// New returns a Locator for a tree.
func New(tree *source.Tree, files *Files) *Locator { return &Locator{tree: tree, files: files} }

func (l *Locator) open(path string) *parsed {
	return l.files.Get(l.tree.Digest(path), func() *parsed {
		data, err := l.tree.Read(path)
		if err != nil {
			return &parsed{}
		}
		text, _ := manifest.DecodeText(data)
		file := manifest.NewFile(text)
		return &parsed{file: file, outline: sync.OnceValue(func() []*manifest.Sketch { return manifest.Outline(file.Lines) })}
	})
}

// Place returns a line of a file, or a field of its first document.
func (l *Locator) Place(place output.Place) Spot {
	file := l.open(place.Path).file
	if file != nil && place.Field != "" {
		// Line 1 may be a "---", or a comment before one.
		for _, document := range []*manifest.Located{file.At(place.Line), file.At(0)} {
			if document != nil && document.Value() != nil {
				return inDocument(place.Path, file, document, place.Field)
			}
		}
	}
	spot := Spot{Path: place.Path, File: file, Indirect: true}
	spot.Line = place.Line
	return spot
}

func inDocument(path string, file *manifest.File, document *manifest.Located, pointer string) Spot {
	return Spot{Path: path, File: file, Match: document.Find(pointer), Document: document, Pointer: pointer}
}

// indirect returns the spot as one that only leads to the field.
func (s Spot) indirect() Spot {
	s.Indirect = true
	return s
}

// rootOf returns a document's value, or nil if it is no map.
func rootOf(document *manifest.Located) manifest.Map {
	root, _ := document.Value().(manifest.Map)
	return root
}

// isOwnYAML reports whether an object is written, as it is, in a file of the user's.
func isOwnYAML(origin output.Origin) bool {
	return origin.Path != "" && !origin.Template && !origin.Vendored
}

// Start returns where an object's text begins. For a plain file it parses nothing.
func (l *Locator) Start(object *fleet.Object) Spot {
	origin := object.Origin
	isWholeDocument := origin.Line > 0 && origin.Item == ""
	if !isOwnYAML(origin) || !isWholeDocument {
		return l.Field(object, "/kind")
	}
	spot := l.Place(output.Place{Path: origin.Path, Line: origin.Line})
	if spot.File == nil {
		return spot
	}
	if document := spot.File.At(origin.Line); document != nil {
		spot.Line = document.FirstContentLine()
	}
	return spot
}

// Field returns the spot of a field, or of the nearest thing to it that is written down.
func (l *Locator) Field(object *fleet.Object, pointer string) Spot {
	spot := l.field(object, pointer)
	if isSecretData(object.Body, pointer) && spot.holdsValue() {
		spot.Secret = true
	}
	return spot
}

func isSecretData(body manifest.Object, pointer string) bool {
	isData := manifest.Within(pointer, "/data") || manifest.Within(pointer, "/stringData")
	return isData && body.GroupKind() == manifest.Secret
}

// holdsValue reports whether the field's value is written at the spot, and not in an action or a reference to it.
func (s Spot) holdsValue() bool {
	if s.Sketch != nil {
		return false
	}
	isParameter := strings.HasSuffix(s.Pointer, "/value")
	return !s.Indirect || isParameter
}

func (l *Locator) field(object *fleet.Object, pointer string) Spot {
	if object.Owner != nil && object.Owner.IsSet {
		return l.inApplicationSet(object, pointer)
	}
	if object.IsValues {
		return l.inValues(object, pointer)
	}
	if spot, ok := l.inKustomizations(object, pointer); ok {
		return spot
	}
	origin := object.Origin
	isOwnFile := origin.Path != "" && !origin.Vendored && l.open(origin.Path).file != nil
	switch {
	case isOwnFile && origin.Template:
		return l.inTemplate(object, pointer)
	case isOwnFile:
		return l.inFile(object, pointer)
	}
	if spot, ok := l.fromValues(object, pointer, nil); ok {
		return spot
	}
	return l.holderOf(object)
}

// holderOf returns the source that brings in an object whose own text is not the user's.
func (l *Locator) holderOf(object *fleet.Object) Spot {
	if entry := object.Origin.Entry; entry != nil && entry.Path != "" {
		return l.Place(*entry).indirect()
	}
	rendered := object.Render
	if rendered == nil || rendered.Holder == nil {
		place := output.Place{Path: object.Origin.Path, Line: 1}
		if rendered != nil {
			place.Path = rendered.Anchor
			place.Field = rendered.Field
		}
		return l.Place(place)
	}
	field := rendered.Field
	for _, key := range []string{"/repoURL", "/path", "/chart"} {
		if manifest.Has(rendered.Holder.Body, rendered.Field+key) {
			field = rendered.Field + key
		}
	}
	return l.field(rendered.Holder, field).indirect()
}
