package lint_test

import (
	"strings"
	"testing"
)

func TestTooManyDocumentsAreAGapWithEveryTool(t *testing.T) {
	const want = "limit gap: ...a.yaml: it is over the limit of 100000 documents"
	inYAML := strings.Repeat("---\n"+namedMap("a"), 100_001)
	inJSON := strings.Repeat(`{"apiVersion": "v1", "kind": "ConfigMap"}`+"\n", 100_001)
	runRenderTable(t, renderedApplication, "", "", []renderCase{
		{name: "directory", given: "path: web", files: "-- web/a.yaml --\n" + inYAML, want: want},
		{name: "JSON", given: "path: web", files: "-- web/a.yaml --\n" + inJSON, want: want},
		{
			name: "Kustomize", given: "path: web", want: want,
			files: "-- web/kustomization.yaml --\nresources: [a.yaml]\n-- web/a.yaml --\n" + inYAML,
		},
		{
			name: "Helm", given: "path: web", want: want,
			files: "-- web/Chart.yaml --\n{apiVersion: v2, name: web, version: 1.0.0}\n-- web/templates/a.yaml --\n" +
				"{{ range until 100001 }}\n---\n" + namedMap("a") + "{{ end }}\n",
		},
	})
}
