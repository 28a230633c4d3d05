package helm

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"helm.sh/helm/v3/pkg/chart"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// valuesSchema is a compiled values.schema.json. Both fields are nil for one that needs documents from elsewhere.
type valuesSchema struct {
	compiled *jsonschema.Schema
	broken   *output.Problem
}

// noteSchema arranges for a chart's schema to be compiled when it is first needed.
func (b *bundle) noteSchema(c *chart.Chart, files source.View, dir string) {
	if c.Schema == nil {
		return
	}
	place := output.Place{Path: output.LocalPath(files, path.Join(dir, "values.schema.json")), Line: 1}
	b.schemas[string(c.Schema)] = sync.OnceValue(func() valuesSchema {
		compiled, err := compile(c.Schema, b.argoCD)
		if err == nil {
			return valuesSchema{compiled: compiled}
		}
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			place.Line += bytes.Count(c.Schema[:min(int(syntax.Offset), len(c.Schema))], []byte("\n"))
		}
		return valuesSchema{broken: output.NewProblem(place, cause.SchemaBroken.Of(c.Name(), compileFault(err)))}
	})
}

// acceptAnything stands in for every schema that a $ref names: Helm's own validation would fetch it, or read it
// from disk.
type acceptAnything struct{ used bool }

func (a *acceptAnything) Load(string) (any, error) {
	a.used = true
	return true, nil
}

// compile returns an error only where Helm is sure to.
func compile(text []byte, argoCD argocd.Version) (*jsonschema.Schema, error) {
	if err := json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage)); err != nil {
		return nil, err
	}
	const name = "file:///values.schema.json"
	var schema *jsonschema.Schema
	elsewhere := &acceptAnything{}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(elsewhere)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err == nil {
		err = compiler.AddResource(name, document)
	}
	if err == nil {
		schema, err = compiler.Compile(name)
	}
	// The Helm of Argo CD 3.2 and before has another library, which is less strict.
	if elsewhere.used || !argoCD.AtLeast(3, 3) {
		return schema, nil
	}
	return schema, err
}

func compileFault(err error) string {
	if refused, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if invalid, ok := errors.AsType[*jsonschema.ValidationError](refused.Err); ok {
			return summary(schemaFaults(invalid, func([]string) bool { return false }))
		}
	}
	if errors.Is(err, io.EOF) {
		return "it is empty"
	}
	return strings.ReplaceAll(err.Error(), "file:///", "")
}

// validate checks values against the schemas of a chart and its subcharts. It names fields, never their values.
func (r *release) validate(c *chart.Chart, values manifest.Map, prefix string) error {
	if c.Schema != nil {
		schema := r.schemas[string(c.Schema)]()
		if schema.broken != nil && !slices.Contains(r.brokenSchemas, schema.broken) {
			r.brokenSchemas = append(r.brokenSchemas, schema.broken)
		}
		// A subchart that is not at hand may have the defaults that the schema asks for.
		if schema.compiled != nil && !r.partial {
			if faults := r.faults(schema.compiled, values, prefix); len(faults) > 0 {
				return output.ProblemAt("/helm", cause.ValuesBreakSchema, c.Name(), summary(faults))
			}
		}
	}
	for _, sub := range c.Dependencies() {
		if subValues := manifest.MapAt(values, sub.Name()); subValues != nil {
			if err := r.validate(sub, subValues, prefix+manifest.Pointer(sub.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *release) faults(schema *jsonschema.Schema, values manifest.Map, prefix string) []string {
	invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(manifest.Map(Plain(values))))
	if !ok {
		return nil
	}
	return schemaFaults(invalid, func(keys []string) bool { return r.isEncrypted(prefix, keys) })
}

func summary(faults []string) string {
	faults = slices.Compact(slices.Sorted(slices.Values(faults)))
	return strings.Join(faults[:min(len(faults), 3)], "; ")
}

// schemaFaults describes what is invalid, but for the values that are unknown.
func schemaFaults(invalid *jsonschema.ValidationError, isUnknown func(keys []string) bool) []string {
	if isUnknown(invalid.InstanceLocation) {
		return nil
	}
	if len(invalid.Causes) == 0 {
		return []string{"." + strings.Join(invalid.InstanceLocation, ".") + " " + describe(invalid.ErrorKind)}
	}
	_, isAnyOf := invalid.ErrorKind.(*kind.AnyOf)
	_, isOneOf := invalid.ErrorKind.(*kind.OneOf)
	var faults []string
	for _, inner := range invalid.Causes {
		found := schemaFaults(inner, isUnknown)
		if len(found) == 0 && (isAnyOf || isOneOf) {
			return nil
		}
		faults = append(faults, found...)
	}
	return faults
}

func describe(fault jsonschema.ErrorKind) string {
	switch detail := fault.(type) {
	case *kind.Required:
		return "lacks " + strings.Join(slices.Sorted(slices.Values(detail.Missing)), ", ")
	case *kind.AdditionalProperties:
		return "may not have " + strings.Join(slices.Sorted(slices.Values(detail.Properties)), ", ")
	case *kind.Type:
		return "must be " + strings.Join(detail.Want, " or ")
	}
	return "fails its " + strings.Join(fault.KeywordPath(), " ")
}
