package rego

import (
	"maps"
	"slices"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

func loadPolicies(t *testing.T, files map[string]string) error {
	t.Helper()
	_, err := Rules(fixture.Write(t, files).Dir, []string{"p"})
	return err
}

func TestAKeyThatTheInputLacksIsRefused(t *testing.T) {
	for _, c := range []struct{ input, body, want string }{
		{applicationInput, "input.aplication.name", `p/a.rego:7: undefined ref: input.aplication.name; did you mean "application"?`},
		{applicationInput, "input.application.selfHeal", `did you mean "self_heal"?`},
		{applicationInput, "{ some service in input.application.objects; service.spec.type }",
			"service.spec.type; the keys there are applied, base, body, "},
		{applicationInput, "input.kind", "the keys there are application"},
		{fleetInput, "input.application.name", `did you mean "applications"?`},
		{applicationInput, `[1] == ["a", "b"]`, "match error: array<number> can never equal array<string, string>"},
	} {
		wantError(t, loadPolicies(t, map[string]string{"p/a.rego": header("mine", c.input) + "report contains 1 if " + c.body}), c.want)
	}
}

func TestAnotherInputCanBeSwappedIn(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"for a library": {
			"p/a.rego": header("mine", applicationInput) +
				"report contains 1 if data.other.deny with input as input.application.manifest.body",
			"p/other.rego": "# METADATA\n# schemas:\n#   - input: schema.service\npackage other\ndeny if input.spec.type",
		},
		"for its own package": {
			"p/a.rego": header("mine", applicationInput) +
				"report contains 1 if deny with input as input.application.manifest.body\ndeny if input.spec.type",
		},
	} {
		if err := loadPolicies(t, files); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheSchemaHasTheKeysOfTheInput(t *testing.T) {
	repository, err := lint.Open(t.Context(),
		fixture.Parse(t, "app a\n-- a/map.yaml --\n{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n").Config(t))
	if err != nil {
		t.Fatal(err)
	}
	var compare func(value, schema any)
	compare = func(value, schema any) {
		properties, isRecord := schema.(map[string]any)["properties"].(map[string]any)
		if !isRecord {
			return
		}
		got, want := slices.Sorted(maps.Keys(value.(map[string]any))), slices.Sorted(maps.Keys(properties))
		if !slices.Equal(got, want) {
			t.Fatalf("the input has %q, and the schema %q", got, want)
		}
		for key, nested := range properties {
			compare(value.(map[string]any)[key], nested)
		}
	}
	application := repository.Applications()[0]
	whole := view{application: application, before: application, reads: reads{file: true, base: true}}
	compare(map[string]any{"application": whole.describe(0)}, inputSchema(applicationInput))
}
