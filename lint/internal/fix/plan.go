package fix

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/edit"
	"github.com/synclint/synclint/lint/internal/locate"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/sift"
	"github.com/synclint/synclint/lint/internal/source"
)

// document is one YAML document of a file in the working tree.
type document struct {
	path       string
	line       int
	isTemplate bool
}

// plan holds the changes that make up a fix, or several.
type plan map[document][]edit.Change

// planner turns edits of objects into changes of documents.
type planner struct {
	tree *sift.Tree
	// pointers remembers where in their templates sketches are.
	pointers map[*manifest.Sketch]string
}

// planOf finds the text for each of a finding's edits. It returns nil if any has none that may be changed.
func planOf(tree *sift.Tree, finding sift.Finding) plan {
	p := planner{tree, map[*manifest.Sketch]string{}}
	whole := plan{}
	for _, report := range finding.Reports() {
		own := plan{}
		for _, wanted := range report.Edits {
			wanted.Object = cmp.Or(wanted.Object, report.Object)
			target, change, ok := p.changeFor(wanted)
			if !ok {
				return nil
			}
			own[target] = append(own[target], change)
		}
		if len(own) == 0 || !whole.merge(own) {
			return nil
		}
	}
	return whole
}

func (p planner) changeFor(wanted sift.Edit) (target document, change edit.Change, ok bool) {
	// A rule may give any Go value that stands for JSON.
	value, err := manifest.FromJSON(manifest.JSON(wanted.Value))
	if wanted.Object == nil || err != nil {
		return target, change, false
	}
	spot := p.tree.Locator.Field(wanted.Object, wanted.Field)
	if !isOwnText(spot, wanted.Field) {
		return target, change, false
	}
	path, _ := p.tree.Files.Stat(spot.Path)
	target = document{path, spot.File.At(spot.Line).Line, spot.Sketch != nil}
	change = edit.Change{Action: wanted.Action, Pointer: spot.Pointer, Value: value}
	if target.isTemplate {
		change.Pointer, ok = p.pointerInTemplate(spot, target)
		return target, change, ok
	}
	isThere := spot.Missing == 0 || wanted.Action == edit.Set || wanted.Action == edit.Append
	return target, change, spot.Document != nil && isThere && !isPlaceholder(spot, wanted)
}

// isOwnText reports whether a spot is the field itself, and no other field's too.
func isOwnText(spot locate.Spot, field string) bool {
	if spot.File == nil || spot.File.At(spot.Line) == nil || spot.Shared {
		return false
	}
	return !spot.Indirect || isInPlainFlow(spot, field)
}

// isInPlainFlow reports whether a field is within a template's line such as "directory: {recurse: false}".
func isInPlainFlow(spot locate.Spot, field string) bool {
	if spot.Sketch == nil || !strings.HasSuffix(spot.Pointer, field) {
		return false
	}
	return strings.IndexAny(spot.Sketch.Value, "{[") == 0 && !manifest.IsTemplated(spot.Sketch.Value)
}

func (p planner) pointerInTemplate(spot locate.Spot, target document) (string, bool) {
	sketch := spot.Sketch
	isTop := sketch.Key == ""
	pointer, known := p.pointers[sketch]
	if !known && !isTop {
		pointer, _ = edit.PointerInTemplate(string(spot.File.At(spot.Line).Text), sketch.Line-target.line+1, sketch.Key)
		p.pointers[sketch] = pointer
	}
	keys := manifest.Keys(spot.Pointer)
	return pointer + manifest.Pointer(keys[len(keys)-spot.Missing:]...), pointer != "" || isTop
}

// isPlaceholder reports whether an edit would overwrite text that a generator or variable fills in.
func isPlaceholder(spot locate.Spot, wanted sift.Edit) bool {
	if spot.Missing > 0 || wanted.Action == edit.Append || wanted.Action == edit.Rename {
		return false
	}
	if spot.Embedded {
		return placeholder.Has(spot.File.Lines[min(spot.Line, len(spot.File.Lines))-1], placeholder.InWrittenText)
	}
	written, _ := manifest.Lookup(manifest.Map{"": spot.Document.Value()}, "/"+spot.Pointer)
	rendered, _ := manifest.Lookup(wanted.Object.Body, wanted.Field)
	return !manifest.Equal(written, rendered) && placeholder.Has(string(manifest.JSON(written)), placeholder.InWrittenText)
}

// merge adds another plan's changes, unless they want something else for the same text.
func (p plan) merge(other plan) bool {
	added := plan{}
	for target, changes := range other {
		if readOtherwise := (document{target.path, target.line, !target.isTemplate}); p[readOtherwise] != nil {
			return false
		}
		for _, change := range changes {
			switch {
			case slices.ContainsFunc(p[target], func(c edit.Change) bool { return isSameChange(c, change) }):
			case slices.ContainsFunc(p[target], func(c edit.Change) bool { return clash(c, change) }):
				return false
			default:
				added[target] = append(added[target], change)
			}
		}
	}
	for target, changes := range added {
		p[target] = append(p[target], changes...)
	}
	return true
}

func isSameChange(a, b edit.Change) bool {
	return a.Action == b.Action && a.Pointer == b.Pointer && manifest.Equal(a.Value, b.Value)
}

func clash(a, b edit.Change) bool {
	canShareText := a.Action == b.Action && (a.Action == edit.Append || a.Action == edit.Delete)
	return manifest.Overlap(a.Pointer, b.Pointer) && !canShareText
}

func (d document) apply(text []byte, changes []edit.Change) (string, error) {
	if d.isTemplate {
		return edit.ApplyToTemplate(string(text), changes)
	}
	return edit.Apply(string(text), changes)
}

// apply returns the new content of the files that the plan changes.
func (p plan) apply(tree *source.Tree) (map[string][]byte, error) {
	byFile := map[string]map[int]document{}
	for target := range p {
		if byFile[target.path] == nil {
			byFile[target.path] = map[int]document{}
		}
		byFile[target.path][target.line] = target
	}
	files := map[string][]byte{}
	for _, path := range manifest.SortedKeys(byFile) {
		data, err := tree.Read(path)
		if err == nil {
			files[path], err = p.applyToFile(data, byFile[path])
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// applyToFile changes some documents, given by their first line, and keeps every other byte.
func (p plan) applyToFile(data []byte, targets map[int]document) ([]byte, error) {
	text, encoding := manifest.DecodeText(data)
	if !bytes.Equal(encoding.Encode(text), data) {
		return nil, edit.ErrRefused
	}
	lines := slices.Collect(bytes.Lines(text))
	for _, part := range manifest.Split(text) {
		target, isEdited := targets[part.Line]
		if !isEdited {
			continue
		}
		edited, err := target.apply(part.Text, p[target])
		if err != nil {
			return nil, err
		}
		length := len(slices.Collect(bytes.Lines(part.Text)))
		clear(lines[part.Line-1:][:length])
		lines[part.Line-1] = []byte(edited)
	}
	return encoding.Encode(bytes.Join(lines, nil)), nil
}
