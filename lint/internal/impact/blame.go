package impact

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/locate"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// Edit is the part of a merge that a change goes back to.
type Edit struct {
	// File is the one that was edited, added or deleted. It is "" if none can be told.
	File               string
	IsAdded, IsDeleted bool
	// Path and Line are the line that was touched, or the nearest that remains.
	Path string
	Line int
}

// blame finds the edit behind an object's change. Of each pair, one may be nil.
func (p *prediction) blame(before, after *fleet.App, old, object *fleet.Object) Edit {
	source := p.Locator.Field(after.Manifest, p.ChangedField(after))
	for _, near := range p.suspects(before, after, cmp.Or(object, old)) {
		hunks := p.hunksOf(near.Path)
		if len(hunks) == 0 {
			continue
		}
		edit := Edit{File: near.Path, Path: near.Path, Line: nearest(hunks, near.Line)}
		edit.IsAdded, edit.IsDeleted = !exists(p.BaseFiles, near.Path), !exists(p.HeadFiles, near.Path)
		if edit.IsDeleted {
			edit.Path, edit.Line = p.listingOf(after, near.Path, source)
		}
		return edit
	}
	return Edit{Path: source.Path, Line: max(source.Line, 1)}
}

// suspects returns the places that may have changed an object, the likeliest first.
func (p *prediction) suspects(before, after *fleet.App, object *fleet.Object) []output.Place {
	own := output.Place{Path: object.Origin.Path, Line: object.Origin.Line}
	spec := p.Locator.Field(after.Manifest, p.ChangedField(after))
	isGenerated := object.Owner != nil && object.Owner.IsSet
	if isGenerated && !hasOtherSpec(cmp.Or(before, after), after) {
		// A git generator's folder or file has gone.
		own.Path = cmp.Or(p.firstDeletedBelow(argocd.Application{Object: object.Body}), p.firstDeletedInput(object))
	}
	places := []output.Place{own}
	if before == nil || hasOtherSpec(before, after) {
		places = append(places, output.Place{Path: spec.Path, Line: spec.Line})
		places = append(places, shapers(after.Manifest)...)
	}
	places = append(places, shapers(object)...)
	for _, rendered := range after.Renders {
		places = append(places, inputsOf(rendered)...)
	}
	return slices.DeleteFunc(places, func(place output.Place) bool { return place.Path == "" })
}

// shapers returns the values, patches and kustomizations that shape an object.
func shapers(object *fleet.Object) []output.Place {
	if object.Render == nil {
		return nil
	}
	return inputsOf(object.Render)
}

func inputsOf(rendered *fleet.Render) []output.Place {
	var places []output.Place
	for _, layer := range slices.Backward(rendered.Layers) {
		places = append(places, layer.Place)
	}
	// The other manifests of a plain folder have no say in this one.
	if rendered.Tool != output.Directory {
		for _, name := range rendered.Used {
			places = append(places, output.Place{Path: name})
		}
	}
	return places
}

// firstDeletedBelow returns a file that has gone from the folder which a generated Application read, or "".
func (p *prediction) firstDeletedBelow(generated argocd.Application) (found string) {
	for _, s := range generated.Sources() {
		if s.Path() == "" || exists(p.HeadFiles, s.Path()) {
			continue
		}
		source.Walk(p.BaseFiles, path.Clean(s.Path()), func(name string, entry source.Entry) bool {
			// A manifest says more than a README that sorts before it.
			if entry.Kind == source.File && (found == "" || isManifest(name) && !isManifest(found)) {
				found = name
			}
			return !isManifest(found)
		})
	}
	return found
}

func isManifest(name string) bool { return path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" }

// firstDeletedInput returns a file that has gone of those which a generated Application was rendered with, or "".
func (p *prediction) firstDeletedInput(generated *fleet.Object) string {
	app := p.Base.DefinedBy(generated)
	if app == nil {
		return ""
	}
	for _, rendered := range app.Renders {
		for _, place := range inputsOf(rendered) {
			if exists(p.BaseFiles, place.Path) && !exists(p.HeadFiles, place.Path) {
				return place.Path
			}
		}
	}
	return ""
}

// listingOf returns the line from which a deleted file was struck, or else the Application's source.
func (p *prediction) listingOf(after *fleet.App, deleted string, otherwise locate.Spot) (string, int) {
	for _, rendered := range after.Renders {
		for _, place := range inputsOf(rendered) {
			for _, h := range p.hunksOf(place.Path) {
				if strings.Contains(h.removed, path.Base(deleted)) && exists(p.HeadFiles, place.Path) {
					return place.Path, h.line
				}
			}
		}
	}
	return otherwise.Path, max(otherwise.Line, 1)
}

func exists(tree *source.Tree, name string) bool {
	_, kind := tree.Stat(name)
	return kind == source.File || kind == source.Dir
}

// hunk is a run of changed lines.
type hunk struct {
	// line is the first of them in the head, or the nearest that remains, and length how many there are.
	line, length int
	removed      string
}

// hunksOf returns nothing for a file that is the same in both trees.
func (p *prediction) hunksOf(name string) []hunk {
	return p.edits.Get(name, func() (hunks []hunk) {
		if name == "" || p.BaseFiles.Digest(name) == p.HeadFiles.Digest(name) {
			return nil
		}
		before, after := textOf(p.BaseFiles, name), textOf(p.HeadFiles, name)
		lastLine := max(1, len(slices.Collect(strings.Lines(after))))
		line, offset := 1, 0
		for _, edit := range udiff.Lines(before, after) {
			line += strings.Count(before[offset:edit.Start], "\n")
			added := strings.Count(edit.New, "\n")
			hunks = append(hunks, hunk{line: min(line, lastLine), length: added, removed: before[edit.Start:edit.End]})
			line += added
			offset = edit.End
		}
		return hunks
	})
}

// textOf evens out line ends, which git may convert on checkout.
func textOf(tree *source.Tree, name string) string {
	data, _ := tree.Read(name) // A file that is not there is as good as empty.
	text, _ := manifest.DecodeText(data)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// nearest returns the changed line at or after a line, or else the last before it.
func nearest(hunks []hunk, line int) int {
	for _, h := range hunks {
		if line < h.line+max(h.length, 1) {
			return max(h.line, line)
		}
	}
	return hunks[len(hunks)-1].line
}
