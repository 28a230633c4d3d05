package lint_test

import "testing"

func TestRenderOCI(t *testing.T) {
	source := func(fields string) string { return "source: {targetRevision: 1.0.0, " + fields + "}" }
	const artifact = "repoURL: 'oci://registry.example/charts/web'"
	const uncached = "chart gap: oci://registry.example/charts/web at 1.0.0 is not cached"
	runRenderTable(t, renderedApplication, "", "", []renderCase{
		{name: "path", given: source(artifact + ", path: ."), argoCD: "3.1", want: uncached},
		{name: "no path", given: source(artifact), want: "root.yaml:6: the source has neither a path nor a chart"},
		{name: "before 3.1", given: source(artifact + ", path: ."), argoCD: "3.0", want: uncached + "; root.yaml:6: ...needs 3.1"},
		{name: "chart in the URL too", given: source(artifact + ", chart: web"), want: uncached},
		{name: "a dot for a chart", given: source(artifact + ", chart: ."), want: uncached},
		{
			name: "chart below the URL", given: source("repoURL: 'oci://registry.example/charts', chart: web"),
			want: `chart gap: ...; root.yaml:6: with oci:// Argo CD ignores the chart "web"...`,
		},
		{name: "no scheme", given: source("repoURL: registry.example/charts, chart: web"), argoCD: "3.0", want: "chart gap: ..."},
	})
}

func TestRenderNullPatches(t *testing.T) {
	const patch = "patches: [{target: {kind: ConfigMap}, patch: '- {op: add, path: /data, value: {a: b}}'}]"
	files := "-- k/kustomization.yaml --\nresources: [a.yaml]\npatches:\n-- k/a.yaml --\n" + namedMap("a")
	runRenderTable(t, renderedApplication, files, "/data/a", []renderCase{
		{name: "added to", given: "path: k, kustomize: {" + patch + "}", want: `k/kustomization.yaml:2: ...has "patches:" with nothing...`},
		{name: "left alone", given: "path: k", want: "a"},
		{name: "dropped by an earlier edit", given: "path: k, kustomize: {namePrefix: x-, " + patch + "}", want: "x-a b"},
		{
			name: "an empty list", given: "path: k, kustomize: {" + patch + "}", want: "a b",
			files: "-- k/kustomization.yaml --\n{resources: [a.yaml], patches: []}",
		},
	})
}

func TestRenderSetMerges(t *testing.T) {
	const own = "{list: {elements: [{id: a}], template: {metadata: {finalizers: [one]}, " +
		"spec: {source: {helm: {valuesObject: {image: {name: x}, ports: [1], size: 1}}}}}}} => a -\n"
	values := func(text string) string {
		return own + "templatePatch: '{spec: {source: {helm: {valuesObject: " + text + "}}}}'"
	}
	const chart = "-- empty/Chart.yaml --\n{apiVersion: v2, name: empty, version: 1.0.0}"
	runRenderTable(t, setPrinting("true"), setFiles+chart, "/spec/source/helm/valuesObject", []renderCase{
		{name: "new keys and scalars", given: values("{size: 2, more: {a: b}}"), want: "a {image:{name:x},more:{a:b},ports:[1],size:2}"},
		{name: "null", given: values("{image: null, ports: none}"), want: "a {ports:none,size:1}"},
		{name: "two maps", given: values("{image: {tag: y}}"), want: `root.yaml:13: ... at "image" in valuesObject...`},
		{name: "two lists", given: values("{ports: [2]}"), want: `root.yaml:13: ... at "ports" in valuesObject...`},
		{
			name: "finalizers are joined", given: own + "templatePatch: '{metadata: {finalizers: [two]}}'",
			show: "/metadata/finalizers", want: "a [two,one]",
		},
	})
}

func TestRenderSetSelectorsByVersion(t *testing.T) {
	const byLabel = "{clusters: {}, selector: {matchLabels: {metadata.labels.env: test}}}"
	const byValue = "{clusters: {values: {k: v}}, selector: {matchLabels: {values.k: v, name: test}}}"
	runRenderTable(t, setPrinting("true"), setFiles, "", []renderCase{
		{name: "label in 3.4", given: byLabel + " => {{.name}} -", argoCD: "3.4", want: "test"},
		{name: "label in 3.3", given: byLabel + " => {{.name}} -", argoCD: "3.3", want: ""},
		{name: "value in 3.4", given: byValue + " => {{.name}} -", argoCD: "3.4", want: "test"},
		{name: "value in 3.3", given: byValue + " => {{.name}} -", argoCD: "3.3", want: ""},
	})
	runRenderTable(t, setPrinting("false"), setFiles, "", []renderCase{
		{name: "label in 3.3 without Go templates", given: byLabel + " => {{name}} -", argoCD: "3.3", want: "test"},
	})
}

func TestRenderSetHiddenDirectories(t *testing.T) {
	given := gitGenerator("directories: [{path: 'apps/*'}]") + " => {{path.basenameNormalized}} -"
	const setting = "-- .synclint.yaml --\n{version: 1, argocd: {params: {reposerver.include.hidden.directories: 'true'}}}"
	runRenderTable(t, setPrinting("false"), setFiles, "", []renderCase{
		{name: "default", given: given, want: "a-b; c"},
		{name: "included", given: given, files: setting, want: "hidden; a-b; c"},
		{name: "before the setting", given: given, files: setting, argoCD: "2.11", want: "a-b; c"},
	})
}

func TestRenderRefRevisions(t *testing.T) {
	sources := func(chartRevision, files string, refRevisions ...string) string {
		text := "sources:\n  - {repoURL: HERE, path: c, targetRevision: '" + chartRevision + "', helm: {valueFiles: [" + files + "]}}"
		for i, revision := range refRevisions {
			text += "\n  - {repoURL: HERE, ref: " + string(rune('a'+i)) + ", targetRevision: '" + revision + "'}"
		}
		return text
	}
	const files = "-- c/Chart.yaml --\n{apiVersion: v2, name: c, version: 1.0.0}\n-- v.yaml --\n{}"
	runRenderTable(t, renderedApplication, files, "", []renderCase{
		{name: "one revision", given: sources("main", "$a/v.yaml", "main"), want: ""},
		{name: "HEAD and the default branch", given: sources("HEAD", "$a/v.yaml", "main"), want: ""},
		{name: "a tag", given: sources("v1", "$a/v.yaml", "main"), want: `repository gap: ...; root.yaml:8: $a is at "main" and the chart at "v1"...`},
		{name: "two spellings of a tag", given: sources("v1", "$a/v.yaml", "refs/tags/v1"), want: "repository gap: ..."},
		{name: "an unused ref", given: sources("main", "$a/v.yaml", "main", "v1"), want: ""},
		{name: "two refs", given: sources("main", "$a/v.yaml, $b/v.yaml", "main", "HEAD"), want: `root.yaml:9: $a is at "main" and $b at "HEAD"...`},
	})
}
