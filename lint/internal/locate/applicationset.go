package locate

import (
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// inApplicationSet finds a field of a generated Application.
func (l *Locator) inApplicationSet(application *fleet.Object, pointer string) Spot {
	set := application.Owner.Manifest
	template := templateFor(set.Body, application.Origin.Item, pointer)
	hasPatch := manifest.String(set.Body, "spec", "templatePatch") != ""
	if hasPatch && !couldGive(set.Body, template, application.Body, pointer) {
		return l.inTemplatePatch(set, application, pointer)
	}
	return l.field(set, template+pointer)
}

// templateFor points at the template that has most of a field. The generator's own wins, but for the zero values that
// the shared one fills in.
func templateFor(set manifest.Map, generator, pointer string) string {
	const shared = "/spec/template"
	own := generator + "/template"
	value, _ := manifest.Lookup(set, own+pointer)
	if !manifest.IsZero(value) || missing(set, own+pointer) < missing(set, shared+pointer) {
		return own
	}
	return shared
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

func (l *Locator) inTemplatePatch(set, application *fleet.Object, pointer string) Spot {
	spot := l.field(set, "/spec/templatePatch").indirect()
	if spot.File == nil || spot.Missing > 0 || spot.Line >= len(spot.File.Lines) {
		return spot
	}
	patch := manifest.Outline(spot.File.Lines[spot.Line:])[0]
	found, keysLeft := patch.Follow(manifest.Map(application.Body), manifest.Keys(pointer))
	reachesParent := keysLeft <= missing(application.Body, pointer)+1
	if found != patch && reachesParent {
		spot.Position = manifest.Position{Line: spot.Line + found.Line, Column: found.Column}
	}
	return spot
}
