package locate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// inTemplate finds a field in a chart's or Jinja's template or, if an action brings it in, in the values.
func (l *Locator) inTemplate(object *fleet.Object, pointer string) Spot {
	template, body := l.open(object.Origin.Path), manifest.Map(object.Body)
	spot := Spot{Path: object.Origin.Path, File: template.file, Pointer: pointer}
	spot.Line, spot.Missing = 1, len(manifest.Keys(pointer))
	best := -1 << 30
	for _, document := range template.outline() {
		found, left := document.Follow(body, manifest.Keys(pointer))
		if score := 4*document.Resemblance(body, 2) - left; score > best && len(document.Children)+len(document.Actions) > 0 {
			best, spot.Sketch, spot.Missing, spot.Position = score, found, left, found.Position
		}
	}
	if spot.Sketch == nil || spot.Missing <= missing(body, pointer) {
		return spot
	}
	hints := []string{spot.Sketch.Value}
	for _, action := range spot.Sketch.Actions {
		hints = append(hints, action.Value)
	}
	if inValues, ok := l.fromValues(object, pointer, word.FindAllString(strings.Join(hints, " "), -1)); ok {
		return inValues
	}
	if spot.Indirect = true; spot.Sketch.Key == "" && len(spot.Sketch.Actions) > 0 {
		spot.Position = spot.Sketch.Actions[0].Position
	}
	return spot
}

var word = regexp.MustCompile(`\w+`)

// inValues finds a field of the values of a chart that is not at hand.
func (l *Locator) inValues(object *fleet.Object, pointer string) Spot {
	pointer = object.Origin.Prefix + pointer
	best, least := layer{}, len(manifest.Keys(pointer))
	for _, candidate := range slices.Backward(object.Render.Layers) {
		if candidate.Kind == output.Values {
			if values := l.layer(object.Render, candidate.Place); missing(values.value, pointer) < least {
				best, least = values, missing(values.value, pointer)
			}
		}
	}
	if best.find == nil {
		return l.holderOf(object)
	}
	return best.find(pointer)
}

// fromValues finds the values entry that a template copied into a field. hints holds words of the actions that could
// have done so.
func (l *Locator) fromValues(object *fleet.Object, pointer string, hints []string) (Spot, bool) {
	have, rest := existing(object.Body, pointer)
	if object.Render == nil || len(manifest.Keys(have)) < 2 {
		return Spot{}, false
	}
	search := valueSearch{object: object.Body, pointer: have, keys: manifest.Keys(have), hints: hints, best: minimumEvidence - 1}
	search.want, _ = manifest.Lookup(object.Body, have)
	var found func() Spot
	for _, candidate := range slices.Backward(object.Render.Layers) {
		switch candidate.Kind {
		case output.Values:
			values := l.layer(object.Render, candidate.Place)
			if search.found = ""; values.value != nil {
				search.visit(values.value, nil, nil)
			}
			if at := search.found; at != "" {
				found = func() Spot { return values.find(at + rest) }
			}
		case output.Parameter:
			parameter := l.layer(object.Render, candidate.Place)
			name := strings.Split(manifest.String(parameter.value, "name"), ".")
			if score := search.score(name, nil); score > search.best && manifest.Text(parameter.value["value"]) == manifest.Text(search.want) {
				search.best, found = score, func() Spot {
					spot := parameter.find("/value")
					spot.Indirect = true
					return spot
				}
			}
		}
	}
	if found == nil {
		return Spot{}, false
	}
	return found(), true
}

// minimumEvidence keeps a lone "enabled: true" elsewhere in the values from being taken for the field.
const minimumEvidence = 2

type valueSearch struct {
	object      manifest.Map
	pointer     string
	keys, hints []string
	want        any
	best        int
	found       string
}

func (s *valueSearch) visit(value, parent any, keys []string) {
	if len(keys) > 0 && agrees(value, s.want) && manifest.IsZero(value) == manifest.IsZero(s.want) {
		if score := s.score(keys, parent) + min(leaves(value)-1, minimumEvidence); score > s.best {
			s.best, s.found = score, manifest.Pointer(keys...)
		}
	}
	switch value := value.(type) {
	case manifest.Map:
		for _, key := range manifest.SortedKeys(value) {
			s.visit(value[key], value, append(keys, key))
		}
	case []any:
		for i, item := range value {
			s.visit(item, value, append(keys, strconv.Itoa(i)))
		}
	}
}

// score counts the evidence that the entry at keys is the field: names that agree, siblings that agree, and mentions.
func (s *valueSearch) score(keys []string, parent any) (score int) {
	for i := 1; i <= min(len(keys), len(s.keys)); i++ {
		if written, rendered := keys[len(keys)-i], s.keys[len(s.keys)-i]; written != rendered && (!isIndex(written) || !isIndex(rendered)) {
			break
		} else if !isIndex(written) {
			score++
		}
	}
	if _, isMap := s.want.(manifest.Map); score == 0 && !isMap {
		return -minimumEvidence
	}
	if siblings, _ := manifest.Lookup(s.object, manifest.Parent(s.pointer)); leaves(parent) > 1 && agrees(parent, siblings) {
		score++
	}
	for _, key := range keys {
		if slices.Contains(s.hints, key) || key == manifest.String(s.object, "metadata", "name") {
			score++
		}
	}
	return score
}

func leaves(value any) (count int) {
	manifest.Transform(value, func(leaf any) any {
		count++
		return leaf
	})
	return max(count, 1)
}
