package engine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render"
	"github.com/synclint/synclint/lint/internal/render/helm"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// problemOf renders a source in a repository of these files, and returns its only problem.
func problemOf(t *testing.T, spec string, files map[string]string) output.Problem {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		write(t, root, name, text)
	}
	workspace, err := source.Open(source.Spec{Root: root})
	must(t, err)
	parsed, err := manifest.ParseMap([]byte(spec))
	must(t, err)
	request := render.Request{Source: parsed, Name: "a", ArgoCD: argocd.Newest, Cluster: helm.Cluster{KubeVersion: "1.34.0"}}
	result := New(Options{}).Open(workspace).Run(t.Context(), Request{Source: &request})
	if len(result.Problems) != 1 {
		t.Fatalf("want one problem, got %+v and the gaps %+v", result.Problems, result.Gaps)
	}
	return result.Problems[0]
}

func TestNoPartOfAProblemHoldsASecret(t *testing.T) {
	// A key would keep the first word of this password, and drop the second.
	problem := problemOf(t, "{path: c, helm: {valueFiles: [swordfish 42]}}", map[string]string{
		"c/Chart.yaml":          chart,
		"c/.argocd-source.yaml": "helm:\n  valuesObject:\n    password: swordfish 42\n",
	})
	if text := fmt.Sprintf("%q", []any{problem.Message, problem.Key, problem.Cause}); strings.Contains(text, "swordfish") {
		t.Errorf("the password is in %s", text)
	}
}

func TestAProblemNamesWhatIsMissing(t *testing.T) {
	kustomization := func(text string) map[string]string {
		return map[string]string{"k/kustomization.yaml": text, "sub/.keep": ""}
	}
	for name, test := range map[string]struct {
		spec  string
		files map[string]string
	}{
		"path":         {"path: sub/web", nil},
		"chart":        {"{path: sub, helm: {releaseName: a}}", kustomization("")},
		"values file":  {"{path: c, helm: {valueFiles: [../sub/v.yaml]}}", map[string]string{"c/Chart.yaml": chart}},
		"resource":     {"path: k", kustomization("resources: [../sub/a.yaml]")},
		"base":         {"path: k", kustomization("resources: [../sub]")},
		"patch":        {"path: k", kustomization("patches: [{path: ../sub/a.yaml}]")},
		"env file":     {"path: k", kustomization("configMapGenerator: [{name: a, envs: [../sub/a.env]}]")},
		"chart's home": {"path: k", kustomization("{helmGlobals: {chartHome: ../sub}, helmCharts: [{name: a}]}")},
		"import":       {"path: j", map[string]string{"j/a.jsonnet": "import '../sub/a.libsonnet'"}},
		"dependency": {"path: c", map[string]string{
			"c/Chart.yaml": chart + "dependencies: [{name: b, version: 1.0.0, repository: 'file://../sub/b'}]",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			problem := problemOf(t, test.spec, test.files)
			if !problem.LacksWithin("sub") || problem.LacksWithin("su") {
				t.Errorf("%q lacks %q, want a path in sub", problem.Message, problem.Missing)
			}
		})
	}
}
