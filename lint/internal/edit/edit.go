// Package edit changes fields in the text of a YAML or JSON document, and leaves every other byte as it is.
//
// Each change proposes a few splices, and the first whose result parses to exactly the intended value is taken. So an
// edit that would reach further, through an anchor or into a neighbouring block of text, is refused.
package edit

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Action is what a Change does.
type Action string

// The actions. Set and Append make the maps that are missing on the way, and Delete removes those that it leaves empty.
const (
	Set    Action = "set"
	Append Action = "append"
	Delete Action = "delete"
	Rename Action = "rename"
)

// Change is one edit to one document.
type Change struct {
	Action Action
	// Pointer may lead into a literal block that holds YAML.
	Pointer string
	// Value is a JSON value or, to Rename, the new key.
	Value any
}

// ErrRefused is the error for a change that cannot be made without changing something else.
var ErrRefused = errors.New("the text cannot be edited safely")

// Apply makes changes to a document. All their pointers refer to the document as it was.
func Apply(text string, changes []Change) (string, error) { return applyAll(text, changes, false) }

// ApplyToTemplate is Apply for a Go or Jinja template, with pointers from PointerInTemplate. It edits only plain lines.
func ApplyToTemplate(text string, changes []Change) (string, error) {
	return applyAll(text, changes, true)
}

func applyAll(text string, changes []Change, isTemplate bool) (string, error) {
	for _, change := range inOrder(changes) {
		d := parse(text, isTemplate)
		if d == nil {
			return "", ErrRefused
		}
		made, ok := d.apply(change)
		if !ok {
			return "", ErrRefused
		}
		text = made
	}
	return text, nil
}

// inOrder drops repeats, and puts last what moves other fields: the later and deeper, the sooner.
func inOrder(changes []Change) []Change {
	var adding, moving []Change
	seen := map[string]bool{}
	for _, change := range changes {
		key := string(manifest.JSON(change))
		if seen[key] {
			continue
		}
		if seen[key] = true; change.Action == Delete || change.Action == Rename {
			moving = append(moving, change)
		} else {
			adding = append(adding, change)
		}
	}
	slices.SortStableFunc(moving, func(a, b Change) int { return comparePointers(b.Pointer, a.Pointer) })
	return append(adding, moving...)
}

func comparePointers(a, b string) int {
	// Of two list indices, the shorter is the lower.
	return slices.CompareFunc(manifest.Keys(a), manifest.Keys(b), func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
}

// apply returns the text after one change.
func (d *document) apply(change Change) (string, bool) {
	keys := manifest.Keys(change.Pointer)
	if len(keys) == 0 && change.Action != Append {
		return "", false
	}
	way := d.follow(keys)
	if last := way[len(way)-1]; len(way) <= len(keys) && isLiteral(last.value) {
		return d.applyInside(way, keys, change)
	}
	old, exists := lookup(d.value, keys)
	switch change.Action {
	case Set:
		return d.set(keys, change.Value)
	case Append:
		items, isList := old.([]any)
		if slices.ContainsFunc(items, func(item any) bool { return manifest.Equal(item, change.Value) }) {
			return d.source, true
		}
		if len(items) > 0 {
			return d.put(append(keys, strconv.Itoa(len(items))), change.Value)
		}
		if old == nil || isList {
			return d.put(keys, []any{change.Value})
		}
	case Delete:
		if !exists {
			return d.source, true
		}
		return d.remove(d.outermostEmptied(keys))
	case Rename:
		if name, isText := change.Value.(string); isText && exists {
			return d.rename(keys, name)
		}
	}
	return "", false
}

// set changes only what differs, so that comments within the rest stay.
func (d *document) set(keys []string, value any) (string, bool) {
	old, exists := lookup(d.value, keys)
	if !exists {
		return d.put(keys, value)
	}
	var surplus [][]string
	var ok bool
	steps := d
	for _, pointer := range manifest.Differences(old, value) {
		below := manifest.Keys(pointer)
		if wanted, isWanted := lookup(value, below); !isWanted {
			surplus = append(surplus, slices.Concat(keys, below))
		} else if steps, ok = d.next(steps.put(slices.Concat(keys, below), wanted)); !ok {
			return "", false
		}
	}
	for _, keys := range slices.Backward(surplus) {
		if steps, ok = d.next(steps.remove(keys)); !ok {
			return "", false
		}
	}
	return steps.source, true
}

func (d *document) next(text string, ok bool) (*document, bool) {
	if !ok {
		return nil, false
	}
	next := parse(text, d.template != nil)
	return next, next != nil
}

// applyInside edits the YAML in a literal block. Indented as it is, that is a document of its own.
func (d *document) applyInside(way []entry, keys []string, change Change) (string, bool) {
	holder, outer := way[len(way)-1], keys[:len(way)-1]
	start, end := d.nextLine(d.contentStart(holder.value)), d.nextLine(holder.end)
	inner := parse(d.source[start:end], d.template != nil)
	if inner == nil || !isCollection(inner.value) {
		return "", false
	}
	change.Pointer = manifest.Pointer(keys[len(outer):]...)
	edited, ok := inner.apply(change)
	after, ok := inner.next(edited, ok)
	if !ok {
		return "", false
	}
	if change.Action == Delete && manifest.IsZero(after.value) && !strings.Contains(edited, "#") {
		return d.remove(d.outermostEmptied(outer))
	}
	text := splice{start, end, edited}.into(d.source)
	got, ok := d.valueOf(text)
	held, _ := lookup(got, outer)
	heldValue, err := manifest.Parse([]byte(manifest.Text(held)))
	return text, ok && err == nil && manifest.Equal(heldValue, after.value) && manifest.Equal(got, with(d.value, outer, held))
}

// splice replaces the bytes from start up to end.
type splice struct {
	start, end int
	text       string
}

func (s splice) into(text string) string { return text[:s.start] + s.text + text[s.end:] }

// choose returns the text after the first splice that gives the wanted value. owner is where the edited block begins.
func (d *document) choose(want any, owner int, candidates ...splice) (string, bool) {
	for _, candidate := range candidates {
		if candidate.start > candidate.end || d.template != nil && !d.template.allows(d, owner, candidate) {
			continue
		}
		text := candidate.into(d.source)
		if got, ok := d.valueOf(text); ok && manifest.Equal(got, want) {
			return text, true
		}
	}
	return "", false
}

func isCollection(value any) bool {
	switch value.(type) {
	case manifest.Map, []any:
		return true
	}
	return false
}

// A document may be a list, which package manifest's functions take only below a map.
func boxed(root any, keys []string) (manifest.Map, string) {
	return manifest.Map{"": root}, "/" + manifest.Pointer(keys...)
}

func lookup(root any, keys []string) (any, bool) { return manifest.Lookup(boxed(root, keys)) }

func without(root any, keys []string) any { return manifest.Remove(boxed(root, keys))[""] }

func with(root any, keys []string, value any) any {
	box, pointer := boxed(root, keys)
	return manifest.Set(box, pointer, value)[""]
}
