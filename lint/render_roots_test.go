package lint_test

import (
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
)

func TestRenderTemplatedRoots(t *testing.T) {
	files := "-- prod/m.yaml --\n" + namedMap("prod") + "-- test/m.yaml --\n" + namedMap("test")
	for _, c := range []struct{ name, file, text, config, want string }{
		{"Jinja", "root.yaml.j2", renderedApplication("path: {{ env | lower }}"), "variables: {env: PROD}", "prod"},
		{"Jinja condition", "root.yaml.j2", renderedApplication("path: {% if live %}prod{% else %}test{% endif %}"), "variables: {live: false}", "test"},
		{"Jinja default", "root.yaml.j2", renderedApplication("path: {{ env | default('test') }}"), "", "test"},
		{"root's variables win", "root.yaml.j2", renderedApplication("path: {{ env }}"), "variables: {env: test}\nroots: [{path: root.yaml.j2, variables: {env: prod}}]", "prod"},
		{"environments", "root.yaml.j2", renderedApplication("path: {{ env }}"), "roots: [{path: root.yaml.j2, environments: {a: {env: prod}, b: {env: test}}}]", "prod; test"},
		{"placeholder", "root.yaml", renderedApplication("path: '${ENV}'"), "variables: {ENV: prod}", "prod"},
		{"angle brackets", "root.yaml", renderedApplication("path: <ENV>"), "variables: {ENV: prod}", "prod"},
		{"placeholder's default", "root.yaml", renderedApplication("path: '${ENV:-test}'"), "variables: {OTHER: x}", "test"},
		{"unfilled placeholder", "root.yaml", renderedApplication("path: '${ENV}'"), "", "variable gap: ${ENV} is not filled in"},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := files + "-- .synclint.yaml --\nversion: 1\n" + c.config + "\n-- " + c.file + " --\n" + strings.ReplaceAll(c.text, "HERE", fixture.URL)
			wantOutcome(t, outcomeOf(t, fixture.Parse(t, text).Config(t), "app", ""), c.want)
		})
	}
}

func TestRenderJinjaThatFailsIsAGap(t *testing.T) {
	for path, want := range map[string]string{
		"{{ env }}":             "the variable env is not set",
		"{% if %}":              "it is not Jinja that synclint can parse",
		"{% include 'other' %}": "including other templates is not supported",
	} {
		result := fixture.Write(t, map[string]string{"root.yaml.j2": renderedApplication("path: " + path), "other": "d"}).Lint(t, nil)
		if len(result.Applications) != 1 || len(result.Applications[0].Gaps) != 1 || !strings.Contains(result.Applications[0].Gaps[0].Reason, want) {
			t.Errorf("%s: got %+v, want one gap with %q", path, result.Applications, want)
		}
	}
}
