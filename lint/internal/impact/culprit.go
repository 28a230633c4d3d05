package impact

import (
	"slices"
	"sync"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/memo"
)

// Touches reports whether the merge changes a line of the head, or deletes the lines before it.
func (i *Impact) Touches(path string, line int) bool {
	return slices.ContainsFunc(i.culprits.hunksOf(path), func(h hunk) bool {
		return h.line <= line && line < h.line+max(h.length, 1)
	})
}

// Culprit returns the edit that brings a problem to an Application of the head. The problem is with object, which may
// be nil, and witnesses have a part in it. There is none if the object's own file shows the edit, or if several edits
// could be the one.
func (i *Impact) Culprit(app *fleet.App, object *fleet.Object, witnesses []*fleet.Object) (_ Edit, isFound bool) {
	c := i.culprits
	if !c.Head.Has(app) {
		return Edit{}, false
	}
	if object != nil && c.isChanged(object) {
		edit := c.ofObject(object)
		isInSight := edit.File == object.Origin.Path && c.Head.DefinedBy(object) == nil
		return edit, edit.File != "" && !isInSight
	}
	var edits []Edit
	for _, witness := range witnesses {
		if c.isChanged(witness) {
			edits = append(edits, c.ofObject(witness))
		}
	}
	if object != nil {
		for _, provider := range c.Sites().Destination(app).Providers(object.GroupKind()) {
			edits = append(edits, c.ofApp(provider))
		}
	}
	for _, edit := range append(edits, c.ofApp(app), c.soleEdit()) {
		if edit.File != "" {
			return edit, true
		}
	}
	return Edit{}, false
}

// culprits finds edits for Culprit. Its methods return an Edit without a File if they cannot tell one.
type culprits struct {
	*prediction
	// soleEdit returns the edit behind all changes, if there is only one.
	soleEdit func() Edit
	objects  memo.Table[*fleet.App, map[fleet.Key]*fleet.Object]
	byApp    memo.Table[*fleet.App, Edit]
}

func newCulprits(p *prediction) *culprits {
	c := &culprits{prediction: p}
	c.soleEdit = sync.OnceValue(func() Edit {
		if len(p.Changes) == 0 {
			return Edit{}
		}
		first := p.Changes[0].Edit
		if slices.ContainsFunc(p.Changes, func(change *Change) bool { return change.Edit != first }) {
			return Edit{}
		}
		return c.ifAlone(first)
	})
	return c
}

// isChanged reports whether an object of the head is new or differs. Of a root, only an Application can be told.
func (c *culprits) isChanged(object *fleet.Object) bool {
	if defined := c.Head.DefinedBy(object); defined != nil {
		before := c.Before(defined)
		return before == nil || len(changedFields(before.Manifest, object)) > 0
	}
	if !c.Head.Has(object.Owner) {
		return false
	}
	before := c.Before(object.Owner)
	if before == nil {
		return true
	}
	earlier := c.objects.Get(before, func() map[fleet.Key]*fleet.Object {
		return byKey(slices.Concat(before.Presumed, before.Objects))
	})
	old := earlier[object.Key()]
	return old == nil || len(changedFields(old, object)) > 0
}

// ofObject is for an object that isChanged.
func (c *culprits) ofObject(object *fleet.Object) Edit {
	if defined := c.Head.DefinedBy(object); defined != nil {
		return c.ofApp(defined)
	}
	return c.ofSource(object.Owner, object)
}

// ofApp returns the edit to an Application's spec, or to what its sources read.
func (c *culprits) ofApp(app *fleet.App) Edit {
	return c.byApp.Get(app, func() Edit {
		if before := c.Before(app); before != nil && before.Digest == app.Digest {
			return Edit{}
		}
		return c.ofSource(app, &fleet.Object{})
	})
}

func (c *culprits) ofSource(app *fleet.App, object *fleet.Object) Edit {
	edit := c.blame(c.Before(app), app, nil, object)
	spec := c.Locator.Field(app.Manifest, c.ChangedField(app))
	if edit.Path == spec.Path && edit.Line == spec.Line {
		return edit
	}
	return c.ifAlone(edit)
}

// ifAlone returns an edit unless its file has others, from which nothing tells it apart.
func (c *culprits) ifAlone(edit Edit) Edit {
	if len(c.hunksOf(edit.File)) > 1 {
		return Edit{}
	}
	return edit
}
