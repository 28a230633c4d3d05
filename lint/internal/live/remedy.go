package live

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// maxPaths bounds the jq paths of one remedy, and the steps of one catalogue entry.
const maxPaths = 20

// narrowestIgnore returns the narrowest jq paths that hide a group, or nil. It tries them, as some do not do what they
// seem to: without its last key a map is empty on one side and absent on the other.
func (c *candidate) narrowestIgnore(g group) []string {
	if g.Kind == Predicted && len(c.leftBy(g.Drift.Paths, g)) == 0 {
		return g.Drift.Paths
	}
	fields := coarsened(g.fields, maxPaths)
	// All of spec or metadata is no remedy.
	for !slices.ContainsFunc(fields, isTooBroad) {
		var paths []string
		for _, field := range fields {
			paths = append(paths, pathTo(c.result, field).jq())
		}
		left := c.leftBy(paths, g)
		if len(left) == 0 {
			return phrase.Distinct(paths)
		}
		fields = c.widened(fields, left)
	}
	return nil
}

func isTooBroad(field string) bool { return field == "" || field == "/spec" || field == "/metadata" }

// leftBy returns the places at which a group still differs once some paths are ignored, and those that differ anew.
func (c *candidate) leftBy(paths []string, g group) []string {
	options := c.options
	options.Ignores = append(slices.Clip(options.Ignores), argocd.Ignore{Expressions: paths})
	own := placesOf(c.result, g.fields)
	result, err := c.sides.Compare(options)
	if err != nil {
		return own
	}
	all := placesOf(c.result, c.result.Fields)
	return slices.DeleteFunc(placesOf(result, result.Fields), func(place string) bool {
		return !overlapsAny(place, own) && overlapsAny(place, all)
	})
}

// widened puts its parent in the place of each field that is near something left, or of all if none is.
func (c *candidate) widened(fields, left []string) []string {
	isNear := func(field string) bool { return overlapsAny(placeOf(c.result, manifest.Parent(field)), left) }
	noneIsNear := !slices.ContainsFunc(fields, isNear)
	wider := slices.Clone(fields)
	for i, field := range fields {
		if noneIsNear || isNear(field) {
			wider[i] = manifest.Parent(field)
		}
	}
	return slices.DeleteFunc(phrase.Distinct(wider), func(field string) bool {
		return slices.ContainsFunc(wider, func(other string) bool { return other != field && manifest.Within(field, other) })
	})
}

// standIn takes the place of a value that must not be shown, or is long. It is valid base64.
const standIn = "anotherValue"

// change returns jq that does to the manifest what a group's writer has done, for the catalogue.
func (c *candidate) change(g group, shown masked) string {
	steps := []string{"select(.metadata.name == " + string(manifest.JSON(c.live.key.Name)) + ")"}
	for _, field := range coarsened(g.fields, maxPaths) {
		p := c.declaredPath(field)
		value, isHeld := manifest.Lookup(c.result.Live, field)
		if isHeld {
			value = shown.quotable(field)
		}
		literal := string(manifest.JSON(value))
		isNewItem := len(p) > 0 && p[len(p)-1].isItem && !manifest.Has(c.object.Body, p.in(c.object.Body))
		switch {
		case !isHeld:
			steps = append(steps, "del("+p.jq()+")")
		case isNewItem:
			steps = append(steps, operand(p[:len(p)-1])+" += ["+literal+"]")
		default:
			steps = append(steps, operand(p)+" = "+literal)
		}
	}
	return strings.Join(steps, " | ")
}

// operand returns a path for the left of an assignment.
func operand(p path) string {
	if slices.ContainsFunc(p, func(s step) bool { return s.by != "" }) {
		return "(" + p.jq() + ")"
	}
	return p.jq()
}
