package derive

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/catalogue/store"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// crdFile writes a CRD with the given properties of spec, and returns its path.
func crdFile(t *testing.T, group, kind, properties string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "crd.yaml")
	write(t, path, fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: %s
  names: {kind: %s}
  scope: Namespaced
  versions:
    - {name: v0, served: false}
    - name: v1
      schema:
        openAPIV3Schema:
          description: prose
          properties:
            spec: {properties: {%s}}
            status: {properties: {phase: {type: string}}}
`, group, kind, properties))
	return path
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, directory, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(directory, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func generate(t *testing.T, data, version string, args ...string) {
	t.Helper()
	if err := Run(append([]string{"-data", data, "-product", "kyverno", "-version", version}, args...), io.Discard); err != nil {
		t.Fatal(err)
	}
}

func TestReleasesInAnyOrder(t *testing.T) {
	data := t.TempDir()
	plain := crdFile(t, "kyverno.io", "Policy", "size: {type: integer}")
	defaulted := crdFile(t, "kyverno.io", "Policy", "size: {type: integer, default: 0}")
	generate(t, data, "1.1.0", defaulted)
	generate(t, data, "v1.2.0", "-approximate", filepath.Dir(defaulted),
		crdFile(t, "wgpolicyk8s.io", "PolicyReport", "results: {}"), crdFile(t, "example.com", "Bundled", ""))
	generate(t, data, "1.0.0", plain)
	generate(t, data, "1.1.0", plain)

	const want = `versions 1.0.0 1.1.0 1.2.0
recent 1.1.0
approximate 1.2.0
serves kyverno.io Policy v1 1.0.0 1.1.0 4
serves kyverno.io Policy v1 1.2.0 1.2.0 7
{"type":"integer"}
{"properties":{"size":1}}
{"open":true}
{"embedded":true,"properties":{"spec":2,"status":3}}
{"type":"integer","default":0}
{"properties":{"size":5}}
{"embedded":true,"properties":{"spec":6,"status":3}}
`
	if got := read(t, data, "kyverno.schemas"); got != want {
		t.Errorf("wrote:\n%s", got)
	}
	if got := read(t, data, store.KindsFile); got != "kyverno kyverno.io Policy Namespaced\nkyverno wgpolicyk8s.io PolicyReport Namespaced\n" {
		t.Errorf("indexed:\n%s", got)
	}
	generate(t, data, "1.3.0", "-recent", "1.1.5", plain)
	if got := read(t, data, "kyverno.schemas"); !strings.Contains(got, "\nrecent 1.2.0\n") {
		t.Errorf("the recent mark has not moved:\n%s", got)
	}
}

func TestExperimentalAddsFieldsButNoDefaults(t *testing.T) {
	data := t.TempDir()
	standard := crdFile(t, "kyverno.io", "Policy", "a: {default: 1}, list: {items: {properties: {b: {}}}}")
	experimental := crdFile(t, "kyverno.io", "Policy",
		"a: {default: 2}, list: {items: {properties: {b: {default: 3}, c: {default: {}, properties: {d: {default: 4}}}}}}")
	generate(t, data, "1.0.0", "-experimental", experimental, standard)

	releases, err := loadReleases(filepath.Join(data, "kyverno.schemas"))
	if err != nil {
		t.Fatal(err)
	}
	spec := releases[0].Schemas[store.API{GroupKind: manifest.GroupKind{Group: "kyverno.io", Kind: "Policy"}, Version: "v1"}].Field("spec")
	item := spec.Field("list").Items
	got := []any{spec.Field("a").Default, item.Field("b").Default, item.Field("c").Default, item.Field("c").Field("d").Default}
	if want := []any{1, nil, nil, 4}; !manifest.Equal(got, want) {
		t.Errorf("defaults %v, want %v", got, want)
	}
}

func TestRefusals(t *testing.T) {
	data := t.TempDir()
	policy := crdFile(t, "kyverno.io", "Policy", "")
	broken := filepath.Join(t.TempDir(), "broken.yaml")
	write(t, broken, "a: 1\n---\nb: [")
	write(t, filepath.Join(data, store.KindsFile), "other kyverno.io Policy Cluster\n")
	for want, args := range map[string][]string{
		"usage":               {"-product", "kyverno", policy},
		"products.yaml":       {"-product", "nothing", "-version", "1.0.0", policy},
		"not a final release": {"-product", "kyverno", "-version", "1.0.0-rc1", policy},
		"no CRD":              {"-product", "keda", "-version", "1.0.0", policy},
		"broken.yaml:3":       {"-product", "kyverno", "-version", "1.0.0", broken},
		"missing.yaml":        {"-product", "kyverno", "-version", "1.0.0", filepath.Join(data, "missing.yaml")},
		"belongs to other":    {"-product", "kyverno", "-version", "1.0.0", policy},
	} {
		if err := Run(append([]string{"-data", data}, args...), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if entries, _ := os.ReadDir(data); len(entries) != 1 {
		t.Errorf("a refused run wrote files: %v", entries)
	}
}
