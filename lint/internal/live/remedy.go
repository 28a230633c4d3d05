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
	var tries [][]string
	if g.Kind == Predicted {
		tries = append(tries, g.Drift.Paths)
	}
	fields := coarsened(g.fields, maxPaths)
	// All of spec or metadata is no remedy.
	for len(fields) > 0 && !slices.ContainsFunc(fields, isTooBroad) {
		var paths, parents []string
		for _, field := range fields {
			paths = append(paths, c.pathTo(field).jq())
			parents = append(parents, manifest.Parent(field))
		}
		tries = append(tries, paths)
		fields = phrase.Distinct(parents)
	}
	i := slices.IndexFunc(tries, func(paths []string) bool { return c.hides(paths, g) })
	if i < 0 {
		return nil
	}
	return tries[i]
}

func isTooBroad(field string) bool { return field == "" || field == "/spec" || field == "/metadata" }

// hides reports whether ignoring some paths clears a group, and brings no other difference.
func (c *candidate) hides(paths []string, g group) bool {
	options := c.options
	options.Ignores = append(slices.Clip(options.Ignores), argocd.Ignore{Expressions: paths})
	result, err := c.sides.Compare(options)
	if err != nil {
		return false
	}
	return !slices.ContainsFunc(result.Fields, func(field string) bool {
		return overlapsAny(field, g.fields) || !overlapsAny(field, c.result.Fields)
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
