package appset

import (
	"fmt"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

func (g *generation) list(spec manifest.Map, at string) ([]row, error) {
	var rows []row
	for i, element := range manifest.Maps(spec, "elements") {
		for _, key := range manifest.SortedKeys(element) {
			_, isText := element[key].(string)
			isValues := key == "values" && allText(manifest.MapAt(element, key))
			if !g.goTemplate && !isText && !isValues {
				return nil, output.ProblemAt(manifest.Index(at+"/elements", i)+manifest.Pointer(key), cause.ElementNotString, key)
			}
		}
		rows = append(rows, row{parameters: g.inDialect(decoded(element))})
	}
	extra, err := manifest.Parse([]byte(manifest.String(spec, "elementsYaml")))
	if _, isList := extra.([]any); err != nil || extra != nil && !isList {
		return nil, output.ProblemAt(at+"/elementsYaml", cause.ElementsNotList)
	}
	for _, element := range manifest.Maps(manifest.Map{"": extra}, "") {
		rows = append(rows, row{parameters: decoded(element)})
	}
	return rows, nil
}

func allText(values manifest.Map) bool {
	return values != nil && len(manifest.StringMap(values)) == len(values)
}

// live stands in for a generator that asks a live system.
func (g *generation) live(kind string, spec manifest.Map, at string) ([]row, error) {
	given, ok := g.Parameters[kind]
	if !ok {
		entry := fmt.Sprintf("{applicationSet: %s, type: %s, parameters: [{KEY: VALUE}]}", g.Set.Name(), kind)
		advice := output.Advice{Action: output.AddEntry, Key: "generators", Entry: entry}
		return nil, new(output.NewGap(output.GeneratorGap, "the "+kind+" generator needs a live system", advice))
	}
	var rows []row
	for _, parameters := range given {
		parameters := decoded(parameters)
		if input := manifest.MapAt(spec, "input"); input != nil {
			parameters = manifest.Set(parameters, "/generator/input", input)
		}
		parameters, err := g.withValues(g.inDialect(parameters), spec, at)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row{parameters: parameters})
	}
	return rows, nil
}
