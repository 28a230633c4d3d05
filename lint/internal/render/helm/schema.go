package helm

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"helm.sh/helm/v3/pkg/chart"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// acceptAnything stands in for every schema that a $ref names: Helm's own validation would fetch it, or read it
// from disk.
type acceptAnything struct{}

func (acceptAnything) Load(string) (any, error) { return true, nil }

var compiledSchemas sync.Map // schema text to *jsonschema.Schema, nil if it does not compile

func compile(text []byte) *jsonschema.Schema {
	if known, ok := compiledSchemas.Load(string(text)); ok {
		return known.(*jsonschema.Schema)
	}
	const name = "file:///values.schema.json"
	var schema *jsonschema.Schema
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(acceptAnything{})
	if document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text)); err == nil && compiler.AddResource(name, document) == nil {
		schema, _ = compiler.Compile(name) // It may need the schemas that were not loaded.
	}
	compiledSchemas.Store(string(text), schema)
	return schema
}

// validate checks values against the schemas of a chart and its subcharts. It names fields, never their values.
func validate(c *chart.Chart, values manifest.Map) error {
	if len(c.Schema) > 0 {
		if schema := compile(c.Schema); schema != nil {
			if invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(manifest.Map(Plain(values)))); ok {
				faults := schemaFaults(invalid)
				slices.Sort(faults)
				faults = slices.Compact(faults)
				return output.ProblemAt("/helm", cause.ValuesBreakSchema, c.Name(), strings.Join(faults[:min(len(faults), 3)], "; "))
			}
		}
	}
	for _, sub := range c.Dependencies() {
		if subValues := manifest.MapAt(values, sub.Name()); subValues != nil {
			if err := validate(sub, subValues); err != nil {
				return err
			}
		}
	}
	return nil
}

func schemaFaults(invalid *jsonschema.ValidationError) []string {
	var faults []string
	for _, inner := range invalid.Causes {
		faults = append(faults, schemaFaults(inner)...)
	}
	if len(faults) > 0 {
		return faults
	}
	fault := strings.Join(invalid.ErrorKind.KeywordPath(), " ")
	switch detail := invalid.ErrorKind.(type) {
	case *kind.Required:
		fault = "lacks " + strings.Join(slices.Sorted(slices.Values(detail.Missing)), ", ")
	case *kind.AdditionalProperties:
		fault = "may not have " + strings.Join(slices.Sorted(slices.Values(detail.Properties)), ", ")
	case *kind.Type:
		fault = "must be " + strings.Join(detail.Want, " or ")
	default:
		fault = "fails its " + fault
	}
	return []string{"." + strings.Join(invalid.InstanceLocation, ".") + " " + fault}
}
