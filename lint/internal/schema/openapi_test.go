package schema

import (
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
)

func parse(t *testing.T, text string) manifest.Map {
	t.Helper()
	value, err := manifest.ParseMap([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func schemaOf(openAPI manifest.Map) *Schema {
	version := manifest.Map{"name": "v1", "schema": manifest.Map{"openAPIV3Schema": openAPI}}
	crd := manifest.Object{
		"apiVersion": "apiextensions.k8s.io/v1",
		"kind":       "CustomResourceDefinition",
		"spec":       manifest.Map{"versions": []any{version}},
	}
	return Definitions(crd)[0].Versions["v1"]()
}

func expectOpenAPI(t *testing.T, s *Schema, want manifest.Map) {
	t.Helper()
	got, err := manifest.FromJSON(manifest.JSON(s.OpenAPI()))
	if err != nil {
		t.Fatal(err)
	}
	if differences := manifest.Differences(got, want); len(differences) > 0 {
		t.Errorf("differs at %v: %s", differences, manifest.JSON(got))
	}
}

func TestOpenAPIGivesBackWhatTheCRDSays(t *testing.T) {
	openAPI := parse(t, `
type: object
required: [mode, ports]
properties:
  mode: {type: string, enum: [b, a, null], default: b, nullable: true}
  name: {type: string, pattern: ^a+$, format: hostname, minLength: 0, maxLength: 63}
  ratio: {type: number, minimum: 0, maximum: 1.5, exclusiveMinimum: true, exclusiveMaximum: true, multipleOf: 0.5}
  code: {type: integer, enum: [301, 302], default: 0}
  target: {x-kubernetes-int-or-string: true}
  object: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
  labels: {type: object, additionalProperties: {type: string}, minProperties: 1, maxProperties: 8, x-kubernetes-map-type: atomic}
  ports:
    type: array
    minItems: 1
    maxItems: 4
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [port]
    items: {type: object, properties: {port: {type: integer}}}
`)
	expectOpenAPI(t, schemaOf(openAPI), openAPI)
}

func TestProseCodeAndMalformedConstraintsAreLeftOut(t *testing.T) {
	s := schemaOf(parse(t, `
type: object
description: Prose.
x-kubernetes-validations: [{rule: "false"}]
oneOf: [{required: [a]}]
required: []
enum: a
maximum: many
`))
	if s.Constraints != nil {
		t.Errorf("constraints %+v", s.Constraints)
	}
	expectOpenAPI(t, s, manifest.Map{"type": "object"})
}

func TestOpenAPIOfAGoType(t *testing.T) {
	tree := &Schema{Type: Object}
	tree.Properties = map[string]*Schema{"child": tree, "size": {Type: Quantity}, "data": {Type: Bytes}}
	expectOpenAPI(t, tree, parse(t, `
type: object
properties:
  child: {x-kubernetes-preserve-unknown-fields: true}
  size: {}
  data: {type: string, format: byte}
`))
}
