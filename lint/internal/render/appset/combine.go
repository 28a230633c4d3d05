package appset

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

func (g *generation) matrix(spec manifest.Map, at string, depth int) ([]row, error) {
	children := manifest.Maps(spec, "generators")
	if len(children) != 2 {
		return nil, output.ProblemAt(at+"/generators", cause.MatrixSize, strconv.Itoa(len(children)))
	}
	outer, err := g.rows(children[0], at+"/generators/0", depth)
	if err != nil {
		return nil, err
	}
	var rows []row
	for _, first := range outer {
		inner, err := g.secondRows(children[1], first.parameters, at+"/generators/1", depth)
		if err != nil && first.standIn != "" {
			return nil, new(standInGap(first.standIn, err))
		} else if err != nil {
			return nil, err
		}
		if len(rows)+len(inner) > MaxApplications {
			return nil, tooMany()
		}
		for _, second := range inner {
			parameters, err := g.combine(first.parameters, second.parameters, at)
			if err != nil {
				return nil, err
			}
			rows = append(rows, row{parameters, cmp.Or(first.standIn, second.standIn)})
		}
	}
	return rows, nil
}

// combine joins the parameters of a matrix's two generators.
func (g *generation) combine(first, second manifest.Map, at string) (manifest.Map, error) {
	if g.goTemplate {
		return overlay(second, first), nil
	}
	combined := manifest.Map{}
	for key, value := range second {
		combined[key] = fmt.Sprint(value)
	}
	for _, key := range manifest.SortedKeys(first) {
		text := fmt.Sprint(first[key])
		if other, shared := combined[key]; shared && other != text {
			return nil, output.ProblemAt(at, cause.MatrixClash, key)
		}
		combined[key] = text
	}
	return combined, nil
}

// secondRows runs a matrix's second generator, whose spec may use the first one's parameters.
func (g *generation) secondRows(generator, parameters manifest.Map, at string, depth int) ([]row, error) {
	var fields []string
	if g.ArgoCD.AtLeast(3, 4) {
		fields = valuesFields(generator, "")
	}
	rest := generator
	for _, field := range fields {
		rest = manifest.Remove(rest, field)
	}
	rendered, err := g.renderMap(rest, parameters, at)
	if err != nil {
		return nil, err
	}
	for _, field := range fields {
		value, _ := manifest.Lookup(generator, field)
		// A value that these parameters cannot fill is left for the generator's own.
		if text, err := g.strict.render(manifest.Text(value), parameters); err == nil {
			value = text
		}
		rendered = manifest.Set(rendered, field, value)
	}
	return g.rows(rendered, at, depth)
}

// valuesFields points at each entry of the values of a generator, and of those inside it.
func valuesFields(generator manifest.Map, at string) (fields []string) {
	kind := kindOf(generator)
	for _, key := range manifest.SortedKeys(manifest.MapAt(generator, kind, "values")) {
		fields = append(fields, at+manifest.Pointer(kind, "values", key))
	}
	for i, child := range manifest.Maps(generator, kind, "generators") {
		fields = append(fields, valuesFields(child, manifest.Index(at+"/"+kind+"/generators", i))...)
	}
	return fields
}

func (g *generation) merge(spec manifest.Map, at string, depth int) ([]row, error) {
	children, keys := manifest.Maps(spec, "generators"), manifest.Strings(spec, "mergeKeys")
	if len(children) < 2 || len(keys) == 0 {
		return nil, output.ProblemAt(at, cause.MergeIncomplete)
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
				return nil, output.ProblemAt(manifest.Index(at+"/generators", i), cause.MergeKeyRepeated, key)
			}
			byKey[key] = r
		}
		for n := 0; i > 0 && n < len(rows); n++ {
			// A stand-in satisfies any selector, which says nothing about the clusters that this override is for.
			if override, ok := byKey[string(manifest.JSON(pick(rows[n].parameters, keys)))]; ok && override.standIn == "" {
				rows[n].parameters = overlay(rows[n].parameters, override.parameters)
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
