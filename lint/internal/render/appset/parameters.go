package appset

import (
	"fmt"
	"maps"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// texts is how Argo CD holds a cluster's labels and annotations, and a generator's values. Templates can tell it from a
// manifest.Map: index gives "" for a key that it lacks, and functions such as hasKey refuse it.
type texts = map[string]string

// decoded copies parameters into the form that Argo CD decodes them to, where every number is a float.
func decoded(parameters manifest.Map) manifest.Map {
	converted, _ := manifest.Transform(manifest.Merge(nil, parameters), asFloat).(manifest.Map)
	return converted
}

func asFloat(leaf any) any {
	if whole, ok := leaf.(int); ok {
		return float64(whole)
	}
	return leaf
}

// overlay merges parameters deeply. over wins.
func overlay(under, over manifest.Map) manifest.Map {
	merged := manifest.Merge(under, nil)
	for key, value := range over {
		lower, lowerIsTexts := under[key].(texts)
		upper, upperIsTexts := value.(texts)
		if lowerIsTexts && upperIsTexts {
			both := texts{}
			maps.Copy(both, lower)
			maps.Copy(both, upper)
			value = both
		} else if lower, upper := asMap(under[key]), asMap(value); lower != nil && upper != nil {
			value = overlay(lower, upper)
		}
		merged[key] = value
	}
	return merged
}

// asMap returns either kind of map as a manifest.Map, and nil for anything else.
func asMap(value any) manifest.Map {
	entries, isTexts := value.(texts)
	if !isTexts {
		plain, _ := value.(manifest.Map)
		return plain
	}
	converted := make(manifest.Map, len(entries))
	for key, text := range entries {
		converted[key] = text
	}
	return converted
}

// flatten gives every scalar a dotted key, and makes it a string.
func flatten(parameters manifest.Map) texts {
	flat := texts{}
	var visit func(prefix string, value any)
	visit = func(prefix string, value any) {
		switch value := value.(type) {
		case manifest.Map, texts:
			for key, item := range asMap(value) {
				visit(prefix+key+".", item)
			}
		case []any:
			for i, item := range value {
				visit(fmt.Sprintf("%s%d.", prefix, i), item)
			}
		default:
			flat[strings.TrimSuffix(prefix, ".")] = fmt.Sprint(value)
		}
	}
	visit("", parameters)
	return flat
}

// selectable returns the parameters as a selector sees them. Before 3.4 it cannot look into a cluster's labels and
// annotations, or a generator's values, where a Go template has them as maps.
func (g *generation) selectable(parameters manifest.Map) texts {
	if g.ArgoCD.AtLeast(3, 4) {
		return flatten(parameters)
	}
	opaque, _ := manifest.Transform(parameters, func(leaf any) any {
		if entries, isTexts := leaf.(texts); isTexts {
			return fmt.Sprint(entries)
		}
		return leaf
	}).(manifest.Map)
	return flatten(opaque)
}

// inDialect returns nested parameters as the set's dialect has them.
func (t templater) inDialect(parameters manifest.Map) manifest.Map {
	if t.goTemplate {
		return parameters
	}
	return asMap(flatten(parameters))
}

// withValues adds a generator's values, each rendered with the parameters.
func (t templater) withValues(parameters, generator manifest.Map, at string) (manifest.Map, error) {
	values := manifest.MapAt(generator, "values")
	if len(values) == 0 {
		return parameters, nil
	}
	rendered := texts{}
	for _, key := range manifest.SortedKeys(values) {
		text, err := t.renderValue(manifest.Text(values[key]), parameters, at+manifest.Pointer("values", key))
		if err != nil {
			return nil, err
		}
		rendered[key] = manifest.Text(text)
	}
	return manifest.Merge(parameters, t.inDialect(manifest.Map{"values": rendered})), nil
}
