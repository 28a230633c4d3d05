package locate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/secret"
)

// Value returns the entry of the Helm values that gives a scalar field its value. spot is what Field returned for it.
// The pointer may lead on into a string that holds YAML. It finds none unless one entry fits better than all others.
func (l *Locator) Value(object *fleet.Object, pointer string, spot Spot) (Spot, bool) {
	pointer, within := existing(object.Body, pointer)
	value, _ := manifest.Lookup(object.Body, pointer)
	_, isText := value.(string)
	if object.Render == nil || !object.Origin.Template || !isScalar(value) || within != "" && !isText {
		return Spot{}, false
	}
	var fit func(keys []string) int
	switch {
	case spot.Sketch != nil && spot.Missing == 0 && manifest.IsTemplated(spot.Sketch.Value):
		fit = fitsAction(object, pointer, spot)
	case spot.Indirect && (spot.Sketch != nil || object.Origin.Path == "" || object.Origin.Vendored):
		fit = fitsNames(object.Body, pointer)
	default:
		return Spot{}, false
	}
	values := l.valuesOf(object)
	setting, ok := values.bestFit(manifest.Text(value), fit)
	if !ok {
		return Spot{}, false
	}
	setting.Place.Field += within
	found := l.SpotOf(object.Render, setting.Place)
	if setting.Place.Path == "" { // The Application may come from a chart in its turn.
		if further, ok := l.Value(object.Render.Holder, setting.Place.Field, found); ok {
			found = further
		}
	}
	found.Secret = found.Secret || isSecret(object, pointer, spot)
	return found, found.File != nil && found.Missing <= len(manifest.Keys(within)) && !found.Indirect
}

func isScalar(value any) bool {
	switch value.(type) {
	case nil, manifest.Map, []any:
		return false
	}
	return true
}

// isSecret reports whether a field would be masked if its value were written in its place.
func isSecret(object *fleet.Object, pointer string, spot Spot) bool {
	if object.GroupKind() == manifest.Secret && !manifest.Within(pointer, "/metadata") {
		return true
	}
	keys := manifest.Keys(pointer)
	lines := []string{keys[len(keys)-1] + ": text"}
	if name, ok := manifest.Lookup(object.Body, manifest.Parent(pointer)+"/name"); ok {
		lines = []string{"- name: " + manifest.Text(name), "  " + lines[0]}
	}
	return spot.Secret || secret.NewLines("", lines).At(len(lines)) != lines[len(lines)-1]
}

// binding matches an action that gives a part of the values another name.
var binding = regexp.MustCompile(`\{\{-?\s*(?:(?:else\s+)?with|range|\$\w+\s*:?=)[^}]*`)

// fitsAction rates a path by how many of its keys the field's action names. The others must be accounted for too: by an
// action above it, by a list's index, or by the rendered object.
func fitsAction(object *fleet.Object, pointer string, spot Spot) func(keys []string) int {
	named := word.FindAllString(spot.Sketch.Value, -1)
	bindings := binding.FindAllString(strings.Join(spot.File.Lines[:spot.Line], "\n"), -1)
	bound := word.FindAllString(strings.Join(bindings, " "), -1)
	sibling, _ := manifest.Lookup(object.Body, manifest.Parent(pointer)+"/name")
	rendered := append(manifest.Keys(pointer), manifest.Text(sibling))
	return func(keys []string) (fit int) {
		for _, key := range keys {
			switch {
			case slices.Contains(named, key):
				fit += 100
			case slices.Contains(bound, key):
				fit += 10
			case !isIndex(key) && !slices.Contains(rendered, key) && !strings.Contains(object.Name(), key):
				return 0
			}
		}
		// Of two paths that the action names alike, it means the one that has nothing more.
		if fit >= 100 && strings.Contains(spot.Sketch.Value, ".Values."+strings.Join(keys, ".")) {
			fit += 1000
		}
		return fit
	}
}

func isIndex(key string) bool { return key != "" && strings.Trim(key, "0123456789") == "" }

// chartValues holds the layers that one chart sees, strongest first.
type chartValues []prefixed

type prefixed struct {
	*Settings
	// prefix leads to the chart's part of the layer.
	prefix []string
}

func (l *Locator) valuesOf(object *fleet.Object) chartValues {
	var values chartValues
	for _, layer := range slices.Backward(object.Render.Layers) {
		if layer.Kind == output.Kustomization {
			continue
		}
		one := prefixed{Settings: l.Settings(object.Render, layer)}
		dir, name := path.Split(layer.Path)
		if isOwnDefaults := name == "values.yaml" && strings.HasPrefix(object.Origin.Path, dir+"templates/"); !isOwnDefaults {
			one.prefix = manifest.Keys(object.Origin.Prefix)
		}
		values = append(values, one)
	}
	return values
}

// bestFit returns the entry in force that has a text and fits best, unless another fits as well.
func (v chartValues) bestFit(text string, fit func(keys []string) int) (Setting, bool) {
	var best Setting
	bestFit, isTied := 0, false
	for _, layer := range v {
		for _, keys := range layer.pathsTo(text) {
			keys, isVisible := layer.visible(keys)
			if !isVisible || fit(keys) < max(bestFit, 1) {
				continue
			}
			setting := v.inForce(keys)
			if manifest.Text(setting.Value) == text && setting.Place != best.Place {
				isTied = fit(keys) == bestFit
				best, bestFit = setting, fit(keys)
			}
		}
	}
	return best, bestFit > 0 && !isTied
}

// visible returns a path of the layer as the chart sees it.
func (p prefixed) visible(keys []string) ([]string, bool) {
	if keys[0] == "global" {
		return keys, true
	}
	if len(keys) <= len(p.prefix) || !slices.Equal(keys[:len(p.prefix)], p.prefix) {
		return nil, false
	}
	return keys[len(p.prefix):], true
}

func (v chartValues) inForce(keys []string) Setting {
	for _, layer := range v {
		setting, ok := layer.Find(keys)
		if !ok || keys[0] != "global" && len(layer.prefix) > 0 {
			setting, ok = layer.Find(slices.Concat(layer.prefix, keys))
		}
		if ok && layer.parameter != nil {
			setting.Place.Field = layer.place.Field + "/value"
		}
		if ok {
			return setting
		}
	}
	return Setting{}
}
