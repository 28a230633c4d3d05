package sift

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/fleet"
)

// traceToChanges finds the changed line behind each finding that does not stand on one.
func (r *Result) traceToChanges() {
	if r.Impact == nil {
		return
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		if f.app == nil || f.Blame != nil || r.Impact().Touches(f.Location.Path, f.Location.Line) {
			continue
		}
		edit, isFound := r.Impact().Culprit(f.app, f.Object, f.witnesses())
		if isFound && r.Impact().Touches(edit.Path, edit.Line) {
			f.Change, f.ChangeSnippet = r.Locator.Excerpt(r.Spot(Place{Path: edit.Path, Line: edit.Line}))
		}
	}
}

// witnesses returns the objects that have a part in a report, besides the one that it is about.
func (r *Report) witnesses() []*fleet.Object {
	objects := []*fleet.Object{r.At.Object}
	for _, place := range r.Related {
		objects = append(objects, place.Object)
	}
	return slices.DeleteFunc(objects, func(object *fleet.Object) bool { return object == nil || object == r.Object })
}

// relateChange puts the changed line first among the related places, for the formats that keep a finding where it is.
func (f *Finding) relateChange() {
	if f.Change.Path != "" {
		f.Related = slices.Insert(f.Related, 0, Related{f.Change, "this change brings it"})
	}
}
