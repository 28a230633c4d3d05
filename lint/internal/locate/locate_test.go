package locate

import (
	"testing"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

func TestAVendorsFieldIsInTheValuesOrAtTheSource(t *testing.T) {
	r := newTestRepository(t, map[string]string{
		"app.yaml": `
kind: Application
spec:
  source:
    repoURL: https://charts.example.com
    chart: web # at chart
`,
		"values.yaml": `
other: {cpu: 2}
resources:
  limits:
    cpu: 2 # at values
`,
	})
	pod := r.rendered("{kind: Pod, spec: {hostname: a, resources: {limits: {cpu: 2}}}}",
		output.Origin{Template: true}, layerOf(output.Values, "values.yaml"))
	pod.Render.Holder = r.plain("app.yaml")
	pod.Render.Field = "/spec/source"
	r.expect(pod, "/spec/resources/limits/cpu", "values")
	if !r.expect(pod, "/spec/hostname", "chart").Indirect {
		t.Error("the source is taken for the field")
	}
}

func TestAFieldOfATemplate(t *testing.T) {
	r := newTestRepository(t, map[string]string{"templates/all.yaml": `kind: Service
spec:
  type: ClusterIP
---
kind: Pod
spec:
  {{- if .Values.typed }}
  type: {{ .Values.type }} # at type
  {{- end }}
`})
	r.expect(r.rendered("{kind: Pod, spec: {type: a}}", output.Origin{Path: "templates/all.yaml", Template: true}), "/spec/type", "type")
}

func TestAGeneratedApplicationIsInItsSet(t *testing.T) {
	r := newTestRepository(t, map[string]string{"set.yaml": `
kind: ApplicationSet
spec:
  generators:
    - list:
        template:
          spec:
            project: own # at generator
            source: {path: ""}
  template:
    spec:
      project: shared
      source:
        path: "{{ .path }}" # at template
  templatePatch: |
    spec:
      {{- if .prune }}
      syncPolicy:
        automated:
          prune: true # at patch
      {{- end }}
`})
	application := r.rendered("spec: {project: own, source: {path: web}, syncPolicy: {automated: {prune: true}}}",
		output.Origin{Item: "/spec/generators/0/list"})
	application.Owner = &fleet.App{IsSet: true, Manifest: r.plain("set.yaml")}
	r.expect(application, "/spec/source/path", "template")
	r.expect(application, "/spec/syncPolicy/automated/prune", "patch")

	delete(manifest.MapAt(application.Owner.Manifest.Body, "spec"), "templatePatch")
	r.expect(application, "/spec/project", "generator")
}

func TestOnlyASecretsDataIsSecret(t *testing.T) {
	const fields = "\napiVersion: v1\ntype: a\ndata: {key: a}\nstringData: {key: a}"
	r := newTestRepository(t, map[string]string{"secret.yaml": "kind: Secret" + fields, "map.yaml": "kind: ConfigMap" + fields})
	for _, c := range []struct {
		file, pointer string
		want          bool
	}{
		{"secret.yaml", "/data/key", true},
		{"secret.yaml", "/stringData/key", true},
		{"secret.yaml", "/type", false},
		{"map.yaml", "/data/key", false},
	} {
		if got := r.Field(r.plain(c.file), c.pointer).Secret; got != c.want {
			t.Errorf("%s of %s: got %t", c.pointer, c.file, got)
		}
	}
}

func TestAFileThatCannotBeReadStillGivesALocation(t *testing.T) {
	r := newTestRepository(t, nil)
	got := r.Field(r.rendered("kind: Pod", output.Origin{Path: "gone.yaml", Line: 7}), "/kind")
	if got.File != nil || got.Beginning().Line != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestIsVendored(t *testing.T) {
	r := newTestRepository(t, map[string]string{
		"web/Chart.yaml": `
dependencies:
  - {name: redis, repository: https://charts.example.com}
  - {name: own, repository: file://../own}
`,
		"db/kustomization.yaml": "helmCharts: [{name: pg, version: 1.2.0, repo: https://charts.example.com}]",
	})
	for file, want := range map[string]bool{
		"vendor/lib/a.libsonnet":            true,
		"web/charts/redis/templates/a.yaml": true,
		"db/charts/pg-1.2.0/pg/values.yaml": true,
		"web/charts/own/templates/a.yaml":   false,
		"web/templates/a.yaml":              false,
		"charts/redis/templates/a.yaml":     false,
	} {
		if got := r.IsVendored(file); got != want {
			t.Errorf("%s: got %t", file, got)
		}
	}
}
