package appset

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

func (g *generation) matrix(spec manifest.Map, at string, depth int) ([]row, error) {
	children := manifest.Maps(spec, "generators")
	if len(children) != 2 {
		return nil, problemAt(at+"/generators", "nest a second matrix for a third", "a matrix needs exactly two generators, not %d", len(children))
	}
	outer, err := g.rows(children[0], at+"/generators/0", depth)
	if err != nil {
		return nil, err
	}
	var rows []row
	for _, first := range outer {
		inner, err := g.secondRows(children[1], first.parameters, at+"/generators/1", depth)
		if err != nil && first.standIn != "" {
			return nil, &output.Gap{Kind: output.GeneratorGap, Reason: "with " + first.standIn + ": " + err.Error(), Remedy: ClustersRemedy}
		} else if err != nil {
			return nil, err
		}
		if len(rows)+len(inner) > MaxApplications {
			return nil, tooMany()
		}
		for _, second := range inner {
			for _, key := range manifest.SortedKeys(first.parameters) {
				if other, shared := second.parameters[key]; !g.goTemplate && shared && !manifest.Equal(other, first.parameters[key]) {
					return nil, problemAt(at, "set pathParamPrefix on a git generator, or rename the parameter", "both generators of the matrix give %q, with different values", key)
				}
			}
			rows = append(rows, row{manifest.Merge(second.parameters, first.parameters), cmp.Or(first.standIn, second.standIn)})
		}
	}
	return rows, nil
}

// secondRows runs a matrix's second generator, whose spec may use the first one's parameters.
func (g *generation) secondRows(generator, parameters manifest.Map, at string, depth int) ([]row, error) {
	kind := kindOf(generator)
	valuesField := manifest.Pointer(kind, "values")
	rendered, err := g.renderMap(manifest.Remove(generator, valuesField), parameters, at)
	if err != nil {
		return nil, err
	}
	for key, value := range manifest.MapAt(generator, kind, "values") {
		text, err := g.renderValue(value, parameters, at+valuesField+manifest.Pointer(key))
		if g.ArgoCD.AtLeast(3, 4) && (err != nil || containsNoValue(text)) {
			text, err = value, nil // It is left for the generator's own parameters.
		}
		if err != nil {
			return nil, err
		}
		rendered = manifest.Set(rendered, valuesField+manifest.Pointer(key), text)
	}
	return g.rows(rendered, at, depth)
}

func containsNoValue(text any) bool { return strings.Contains(manifest.Text(text), "<no value>") }

func (g *generation) merge(spec manifest.Map, at string, depth int) ([]row, error) {
	children, keys := manifest.Maps(spec, "generators"), manifest.Strings(spec, "mergeKeys")
	if len(children) < 2 || len(keys) == 0 {
		return nil, problemAt(at, "add them", "a merge needs mergeKeys and at least two generators")
	}
	// The overrides run first, since they may name the clusters that the first generator would find.
	produced := make([][]row, len(children))
	var named []manifest.Map
	for i, child := range slices.Backward(children) {
		var err error
		if produced[i], err = g.rows(child, manifest.Index(at+"/generators", i), depth, named...); err != nil {
			return nil, err
		}
		for _, override := range produced[i] {
			if identity := pick(override.parameters, keys); kindOf(child) != "clusters" {
				named = append(named, identity)
			}
		}
	}
	rows := produced[0]
	for i, child := range produced {
		byKey := map[string]row{}
		for _, r := range child {
			key := string(manifest.JSON(pick(r.parameters, keys)))
			if _, repeated := byKey[key]; repeated && r.standIn == "" {
				return nil, problemAt(manifest.Index(at+"/generators", i), "make the mergeKeys unique", "two sets of parameters have the merge key %s", key)
			}
			byKey[key] = r
		}
		for n := 0; i > 0 && n < len(rows); n++ {
			// A stand-in satisfies any selector, which says nothing about the clusters that this override is for.
			if override, ok := byKey[string(manifest.JSON(pick(rows[n].parameters, keys)))]; ok && override.standIn == "" {
				rows[n].parameters = manifest.Merge(rows[n].parameters, override.parameters)
			}
		}
	}
	return rows, nil
}

func pick(parameters manifest.Map, keys []string) manifest.Map {
	picked := manifest.Map{}
	for _, key := range keys {
		picked[key] = parameters[key]
	}
	return picked
}
