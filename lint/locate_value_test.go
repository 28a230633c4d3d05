package lint_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint"
)

// valueCase is a chart whose one template ends in a field on line 5, and a report about that field.
type valueCase struct {
	name, helm, field, files string
	// kind defaults to ConfigMap.
	kind string
	// change amends the report.
	change func(*lint.Report)
	// want is the place and the message of each finding.
	want string
}

func (c valueCase) findings(t *testing.T) []lint.Finding {
	t.Helper()
	template := "-- c/templates/t.yaml --\napiVersion: v1\nkind: " + cmp.Or(c.kind, "ConfigMap") +
		"\nmetadata: {name: probed}\nspec:\n  " + c.field + "\n"
	const chart = "-- c/Chart.yaml --\n{apiVersion: v2, name: c, version: 1.0.0}\n-- c/values.yaml --\nother: three\ncount: 1\n"
	probe := &lint.Rule{ID: "probe", Run: func(pass *lint.Pass) error {
		for _, object := range pass.Applications()[0].Objects {
			for key := range object.Body["spec"].(map[string]any) {
				report := lint.Report{Object: object, Fields: []string{"/spec/" + key}, Message: "bad"}
				if c.change != nil {
					c.change(&report)
				}
				pass.Report(report)
			}
		}
		return nil
	}}
	config := renderFixture(t, withHelmBlock(c.helm), chart+template, c.files).Config(t)
	result, err := lint.Run(t.Context(), config, []*lint.Rule{probe})
	succeed(t, err)
	return result.Findings
}

func TestAFindingAboutAValueIsShownInTheValues(t *testing.T) {
	const size, prod = "size: {{ .Values.count }}", "valueFiles: [prod.yaml]"
	const three, inProd = "-- c/prod.yaml --\n# Production\ncount: three", "c/prod.yaml:2 bad; the values make it three"
	const inTemplate = "c/templates/t.yaml:5 bad"
	const subchart = `-- c/templates/t.yaml --
-- c/charts/sub/Chart.yaml --
{apiVersion: v2, name: sub, version: 1.0.0}
-- c/charts/sub/values.yaml --
replicaCount: 2
-- c/charts/sub/templates/t.yaml --
{kind: A, metadata: {name: sub},
spec: {}}
---
kind: A
metadata: {name: probed}
spec:
  replicas: {{ .Values.replicaCount }}
`
	vendored := subchart + chartNeeding("- {name: sub, version: 1.0.0, repository: 'https://charts.example'}")
	const forSubchart = "-- c/prod.yaml --\nreplicaCount: three\nsub:\n  replicaCount: three"
	for _, c := range []valueCase{
		{name: "file", helm: prod, field: size, files: three, want: inProd},
		{name: "default", field: size, want: "c/values.yaml:2 bad; the values make it 1"},
		{name: "second document", helm: prod, field: size, files: "-- c/prod.yaml --\n---\ncount: three", want: inProd},
		{name: "strongest", helm: prod + ", valuesObject: {count: three}", field: size, files: three, want: "root.yaml:6 bad; the values make it three"},
		{name: "parameter", helm: "parameters: [{name: count,\n    value: '7'}]", field: size, want: "root.yaml:7 bad; the values make it 7"},
		{name: "piped", helm: prod, field: "size: {{ $.Values.count | default 2 | quote }}", files: three, want: inProd},
		{name: "with", helm: prod, field: "{{ with .Values.count }}\n  size: {{ . }}\n  {{ end }}", files: three, want: inProd},
		{
			name: "range", helm: prod, field: "{{ range $k, $v := .Values.env }}\n  {{ $k }}: {{ $v }}\n  {{ end }}",
			files: "-- c/prod.yaml --\nenv:\n  a: three", want: inProd,
		},
		{name: "subchart", helm: prod, files: subchart + forSubchart, want: "c/prod.yaml:3 bad; the values make it three"},
		{name: "subchart's default", files: subchart, want: "c/charts/sub/values.yaml:1 bad; the values make it 2"},
		{name: "vendor's chart", helm: prod, files: vendored + forSubchart, want: "c/prod.yaml:3 bad; the values make it three"},
		{name: "literal", helm: prod, field: "size: three", files: three, want: inTemplate},
		{name: "part of the text", helm: prod, field: "size: {{ .Values.count }}Gi", files: three, want: inTemplate},
		{name: "fallback", field: `size: {{ .Values.none | default "three" }}`, want: inTemplate},
		{name: "either of two", helm: prod, field: "size: {{ or .Values.count .Values.other }}", files: three, want: inTemplate},
		{
			name: "name that stands for the object", field: size, want: "c/templates/t.yaml:3 bad",
			files:  "-- c/templates/t.yaml --\nkind: A\nmetadata:\n  name: {{ .Values.other }}\nspec: {a: 1}",
			change: func(r *lint.Report) { r.At.Field = "/metadata/name" },
		},
		{name: "key", field: size, change: func(r *lint.Report) { r.At.Key = true }, want: inTemplate},
		{
			name: "field to delete", field: size, want: inTemplate,
			change: func(r *lint.Report) {
				r.Edits = []lint.Edit{{Object: r.Object, Field: r.Fields[0], Action: lint.Delete}}
			},
		},
		{name: "suppressed in the template", helm: prod, field: size + " # synclint:ignore probe fine", files: three},
		{name: "suppressed in the values", helm: prod, field: size, files: three + " # synclint:ignore probe fine"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, f := range c.findings(t) {
				got = append(got, fmt.Sprintf("%s:%d %s", f.Location.Path, f.Location.Line, f.Message))
			}
			wantOutcome(t, strings.Join(got, "; "), c.want)
		})
	}
}

func TestAFindingKeepsItsFingerprintInTheValues(t *testing.T) {
	literal := valueCase{field: "size: 1"}.findings(t)[0]
	moved := valueCase{field: "size: {{ .Values.count }}"}.findings(t)[0]
	if moved.Location.Path == literal.Location.Path || moved.Fingerprint != literal.Fingerprint {
		t.Errorf("%s at %v should have moved, and be %s", moved.Fingerprint, moved.Location, literal.Fingerprint)
	}
	if len(moved.Related) != 1 || moved.Related[0].Path != literal.Location.Path {
		t.Errorf("the template is not related: %v", moved.Related)
	}
}

func TestASecretValueIsNotShown(t *testing.T) {
	const canary = "hunter2-canary"
	const values, fromCount = "-- c/values.yaml --\ncount: " + canary + "\n", "size: {{ .Values.count }}"
	const secretToo = "-- c/templates/s.yaml --\n{kind: Secret, apiVersion: v1, metadata: {name: s}, spec: {},\n" +
		"stringData: {a: {{ .Values.count }} }}"
	for name, c := range map[string]valueCase{
		"of a Secret":        {kind: "Secret", field: fromCount, files: values},
		"in a Secret too":    {field: fromCount, files: values + secretToo},
		"under a secret key": {field: "password: {{ .Values.count }}", files: values},
		"of a secret name":   {field: "name: DB_PASSWORD\n  value: {{ .Values.count }}", files: values},
		"from a secret key":  {field: "size: {{ .Values.token }}", files: "-- c/values.yaml --\ntoken: " + canary},
	} {
		shown := asJSON(&lint.Result{Findings: c.findings(t)})
		if strings.Contains(shown, canary) || !strings.Contains(shown, "c/values.yaml") {
			t.Errorf("a value %s should be pointed at, and masked: %s", name, shown)
		}
	}
	repository := renderFixture(t, withHelmBlock("valueFiles: [v.yaml]"), chartPrinting("c", "c", ".Values.a")+"-- c/v.yaml --\npasword: "+canary)
	if shown := asJSON(runGoRules(t, repository.Config(t))); strings.Contains(shown, canary) || !strings.Contains(shown, "pasword") {
		t.Errorf("the value of an unread key should be masked: %s", shown)
	}
}

func TestAKeyInAFileThatIsListedTwiceIsUnreadOnce(t *testing.T) {
	files := chartPrinting("c", "c", ".Values.a") + "-- c/v.yaml --\nspare: 1"
	config := renderFixture(t, withHelmBlock("valueFiles: [v.yaml, v.yaml]"), files).Config(t)
	config.ArgoCDVersion = "3.3"
	var unread []lint.UnreadValue
	probe := &lint.Rule{ID: "probe", Run: func(pass *lint.Pass) error {
		unread = pass.UnreadValues()
		return nil
	}}
	_, err := lint.Run(t.Context(), config, []*lint.Rule{probe})
	succeed(t, err)
	if len(unread) != 1 {
		t.Errorf("got %v, want one key", unread)
	}
}
