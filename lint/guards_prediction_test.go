package lint_test

import (
	"fmt"
	"strings"
	"testing"
)

// These take hours or all memory, or give a finding for each key, unless the prediction bounds its work.
func TestPredictionEnds(t *testing.T) {
	schema := "{type: string}"
	for range 40 {
		schema = "{type: array, default: [{}, {}], items: {type: object, properties: {a: " + schema + "}}}"
	}
	var unknown strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&unknown, "key%d: 1\n", i)
	}
	for name, text := range map[string]string{
		"a vast exponent": "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: a}\nspec: {hard: {cpu: '1e-2000000000'}}\n",
		"unknown fields":  configMap + unknown.String(),
		"defaults of defaults": `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Thing, plural: things}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: ` + schema + `}}}}]
---
{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}}
`,
	} {
		t.Run(name, func(t *testing.T) {
			if result := runWitnessed(t, besideWitness(t, fileSet{"app/a.yaml": text}).Config(t)); len(result.Findings) > 250 {
				t.Errorf("got %d findings", len(result.Findings))
			}
		})
	}
}
