package fix

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/edit"
	"github.com/synclint/synclint/lint/internal/locate"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/sift"
)

// uncovers foresees that a finding's edits delete a field from a patch or from values, and so let through what a base
// or weaker values have there.
func uncovers(tree *sift.Tree, finding sift.Finding) bool {
	for e := range editsOf(finding.Occurrences) {
		// Only a run shows which item of a base's list a patch is about.
		if e.Action != edit.Delete || e.Object.Render == nil || slices.ContainsFunc(manifest.Keys(e.Field), manifest.IsIndex) {
			continue
		}
		spot := tree.Locator.Field(e.Object, e.Field)
		for _, place := range placesBeneath(e, spot) {
			if place.Path != "" && place.Path != spot.Path && givesValue(tree.Locator.Place(place)) {
				return true
			}
		}
	}
	return false
}

// placesBeneath returns the other places that may give an edit's field, which is taken from a spot.
func placesBeneath(e sift.Edit, spot locate.Spot) []output.Place {
	origin := e.Object.Origin
	if !origin.Template {
		return []output.Place{{Path: origin.Path, Line: origin.Line, Field: origin.Item + e.Field}}
	}
	if spot.Document == nil {
		return nil
	}
	key := spot.Pointer
	if _, inline, isInline := strings.Cut(key, "/helm/valuesObject"); isInline {
		key = inline
	}
	var places []output.Place
	for _, layer := range e.Object.Render.Layers {
		places = append(places, output.Place{Path: layer.Path, Line: layer.Line, Field: layer.Field + key})
	}
	return places
}

// givesValue is false for an empty value, which a template tends to leave out.
func givesValue(spot locate.Spot) bool {
	if spot.Document == nil || spot.Missing > 0 {
		return false
	}
	value, _ := manifest.Lookup(manifest.Map{"": spot.Document.Value()}, "/"+spot.Pointer)
	return holdsSomething(value)
}
