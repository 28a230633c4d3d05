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
	return Spot{Path: place.Path, File: file, Match: manifest.Match{Position: manifest.Position{Line: place.Line}}, Indirect: true}
}

func inDocument(path string, file *manifest.File, document *manifest.Located, pointer string) Spot {
	return Spot{Path: path, File: file, Match: document.Find(pointer), Document: document, Pointer: pointer}
}

// Start returns where an object's text begins. For a plain file it parses nothing.
func (l *Locator) Start(object *fleet.Object) Spot {
	if origin := object.Origin; origin.Path != "" && origin.Line > 0 && origin.Item == "" && !origin.Template && !origin.Vendored {
		spot := l.Place(output.Place{Path: origin.Path, Line: origin.Line})
		if spot.File != nil && spot.File.At(origin.Line) != nil {
			spot.Line = spot.File.At(origin.Line).FirstContentLine()
		}
		return spot
	}
	return l.Field(object, "/kind")
}

// Field returns the spot of a field, or of the nearest thing to it that is written down.
func (l *Locator) Field(object *fleet.Object, pointer string) Spot {
	spot := l.field(object, pointer)
	spot.Secret = spot.Secret || object.Body.GroupKind() == manifest.Secret && (manifest.Within(pointer, "/data") || manifest.Within(pointer, "/stringData")) && spot.Sketch == nil && (!spot.Indirect || strings.HasSuffix(spot.Pointer, "/value"))
	return spot
}

func (l *Locator) field(object *fleet.Object, pointer string) Spot {
	if object.Owner != nil && object.Owner.IsSet {
		return l.generated(object, pointer)
	}
	if object.IsValues {
		return l.inValues(object, pointer)
	}
	if spot, ok := l.patched(object, pointer); ok {
		return spot
	}
	if origin := object.Origin; origin.Path != "" && !origin.Vendored && l.open(origin.Path).file != nil {
		if origin.Template {
			return l.inTemplate(object, pointer)
		}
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
		spot := l.Place(*entry)
		spot.Indirect = true
		return spot
	}
	rendered := object.Render
	if rendered == nil || rendered.Holder == nil {
		place := output.Place{Path: object.Origin.Path, Line: 1}
		if rendered != nil {
			place.Path = rendered.Anchor
		}
		return l.Place(place)
	}
	field := rendered.Field
	for _, key := range []string{"/repoURL", "/path", "/chart"} {
		if manifest.Has(rendered.Holder.Body, rendered.Field+key) {
			field = rendered.Field + key
		}
	}
	spot := l.field(rendered.Holder, field)
	spot.Indirect = true
	return spot
}

// generated finds a field of an Application in its ApplicationSet.
func (l *Locator) generated(object *fleet.Object, pointer string) Spot {
	set := object.Owner.Manifest
	best := "/spec/template"
	// The generator's own template wins, but for the zero values that the shared one fills in.
	own := object.Origin.Item + "/template"
	if value, _ := manifest.Lookup(set.Body, own+pointer); !manifest.IsZero(value) || missing(set.Body, own+pointer) < missing(set.Body, best+pointer) {
		best = own
	}
	if manifest.String(set.Body, "spec", "templatePatch") != "" && !couldGive(set.Body, best, object.Body, pointer) {
		return l.inTemplatePatch(set, object, pointer)
	}
	return l.field(set, best+pointer)
}

// couldGive reports whether the template at a pointer into a set accounts for a field of an Application.
func couldGive(set manifest.Map, template string, application manifest.Map, pointer string) bool {
	written, _ := manifest.Lookup(set, template+pointer)
	rendered, _ := manifest.Lookup(application, pointer)
	switch written.(type) {
	case nil, manifest.Map, []any:
		return missing(set, template+pointer) <= missing(application, pointer)
	}
	return manifest.Equal(written, rendered) || manifest.IsTemplated(manifest.Text(written))
}

func (l *Locator) inTemplatePatch(set, object *fleet.Object, pointer string) Spot {
	spot := l.field(set, "/spec/templatePatch")
	spot.Indirect = true
	if spot.File == nil || spot.Missing > 0 || spot.Line >= len(spot.File.Lines) {
		return spot
	}
	patch := manifest.Outline(spot.File.Lines[spot.Line:])[0]
	if found, left := patch.Follow(manifest.Map(object.Body), manifest.Keys(pointer)); found != patch && left <= missing(object.Body, pointer)+1 {
		spot.Position = manifest.Position{Line: spot.Line + found.Line, Column: found.Column}
	}
	return spot
}

// missing returns how many of a pointer's keys a value lacks.
func missing(root manifest.Map, pointer string) int {
	count := 0
	for ; pointer != "" && !manifest.Has(root, pointer); pointer = manifest.Parent(pointer) {
		count++
	}
	return count
}

// existing splits a pointer into the part that a value has, and the rest.
func existing(root manifest.Map, pointer string) (have, rest string) {
	for have = pointer; have != "" && !manifest.Has(root, have); {
		have = manifest.Parent(have)
	}
	return have, pointer[len(have):]
}
