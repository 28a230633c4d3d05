package lint_test

import "testing"

const kustomizeBase = `
-- base/kustomization.yaml --
resources: [web.yaml]
-- base/web.yaml --
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {}}
  template:
    spec:
      containers: [{name: web, image: "web:1"}]
-- extra/kustomization.yaml --
kind: Component
resources: [extra.yaml]
-- extra/extra.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: extra}}
-- k/kustomization.yaml --
resources: [../base]
`

func withKustomizeBlock(given string) string {
	return renderedApplication("path: k, kustomize: {" + given + "}")
}

// overBase replaces k/kustomization.yaml. more starts on line 2.
func overBase(more string) string {
	return "-- k/kustomization.yaml --\nresources: [../base]\n" + more + "\n"
}

func TestRenderKustomizeOverrides(t *testing.T) {
	const image, labels = "/spec/template/spec/containers/0/image", "/metadata/labels /spec/template/metadata/labels /spec/selector/matchLabels"
	renamed := overBase("images: [{name: web, newName: mirror/web, newTag: '2'}]")
	runRenderTable(t, withKustomizeBlock, kustomizeBase, "", []renderCase{
		{name: "no destination namespace, no origin mark", show: "/metadata", want: "web {name:web}"},
		{name: "affixes replace", given: "namePrefix: p-, nameSuffix: -s", files: overBase("namePrefix: old-"), want: "p-web-s"},
		{name: "namespace", given: "namespace: own", files: overBase("namespace: old"), show: "/metadata/namespace", want: "web own"},
		{name: "tag", given: "images: ['web:$ARGOCD_APP_NAME']", show: image, want: "web web:app"},
		{name: "new name with a port", given: "images: ['web=host:5000/web']", show: image, want: "web host:5000/web:1"},
		{name: "digest", given: "images: ['web=new@sha256:ab']", show: image, want: "web new@sha256:ab"},
		{name: "image replaces the entry", given: "images: ['web:3']", files: renamed, show: image, want: "web web:3"},
		{name: "star keeps the entry's name", given: "images: ['web=*:3']", files: renamed, show: image, want: "web mirror/web:3"},
		{name: "bare image", given: "images: [web]", want: `root.yaml:6: image "web" changes nothing...`},
		{name: "replicas", given: "replicas: [{name: web, count: '4'}]", files: overBase("replicas: [{name: web, count: 2}]"), show: "/spec/replicas", want: "web 4"},
		{name: "replicas not a number", given: "replicas: [{name: web, count: many}]", want: "root.yaml:6: ... is not a number"},
		{name: "labels", given: "commonLabels: {a: $ARGOCD_APP_NAME}", show: labels, want: "web {a:app} {a:app} {a:app}"},
		{name: "labels without selector", given: "commonLabels: {a: b}, labelWithoutSelector: true", show: labels, want: "web {a:b} {}"},
		{name: "labels in templates", given: "commonLabels: {a: b}, labelWithoutSelector: true, labelIncludeTemplates: true", show: labels, want: "web {a:b} {a:b} {}"},
		{name: "templates need no selector", given: "commonLabels: {a: b}, labelIncludeTemplates: true", want: "root.yaml:6: labelIncludeTemplates needs labelWithoutSelector"},
		{name: "label clashes", given: "commonLabels: {a: b}", files: overBase("commonLabels: {a: old}"), want: `root.yaml:6: "a" is already among...`},
		{name: "label without selector clashes", given: "commonLabels: {a: b}, labelWithoutSelector: true", files: overBase("labels: [{pairs: {a: old}}]"), want: `root.yaml:6: "a" is already among...`},
		{name: "forced label", given: "commonLabels: {a: b}, forceCommonLabels: true", files: overBase("commonLabels: {a: old}"), show: "/metadata/labels", want: "web {a:b}"},
		{name: "annotations", given: "commonAnnotations: {a: $ARGOCD_APP_NAME}", show: "/metadata/annotations", want: "web {a:$ARGOCD_APP_NAME}"},
		{name: "annotation clashes", given: "commonAnnotations: {a: b}", files: overBase("commonAnnotations: {a: old}"), want: `root.yaml:6: "a" is already among...`},
		{
			name: "forced and substituted annotation", given: "commonAnnotations: {a: $ARGOCD_APP_NAME}, commonAnnotationsEnvsubst: true, forceCommonAnnotations: true",
			files: overBase("commonAnnotations: {a: old}"), show: "/metadata/annotations", want: "web {a:app}",
		},
		{
			name: "patches come last", given: "patches: [{target: {kind: Deployment}, patch: '- {op: replace, path: /spec/replicas, value: 3}'}]",
			files: overBase("patches: [{patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}'}]"), show: "/spec/replicas", want: "web 3",
		},
		{name: "component", given: "components: [../extra]", want: "extra; web"},
		{name: "component that is listed already", given: "components: [../extra]", files: overBase("components: [../extra]"), want: "extra; web"},
		{name: "missing component", given: "components: [../gone]", want: `root.yaml:6: component "../gone" does not exist`},
		{name: "missing component ignored", given: "components: [../gone, ../extra], ignoreMissingComponents: true", want: "extra; web"},
	})
}

func TestRenderKustomizeBuild(t *testing.T) {
	const top, far = "-- k/kustomization.yaml --\n", "-- k/kustomization.yaml --\nresources: [../base, 'https://git.example.com/org/far//base?ref=v1']\n"
	const farGap = "repository gap: https://git.example.com/org/far at v1 is not cached"
	const patchOf = "patches:\n- patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}'\n- patch: '{apiVersion: v1, kind: Service, metadata: {name: gone}}'"
	runRenderTable(t, withKustomizeBlock, kustomizeBase, "/spec/replicas", []renderCase{
		{name: "generator", files: top + "configMapGenerator: [{name: m, literals: [a=b]}]", show: "/data", want: "m-4h2mbtbbt6 {a:b}"},
		{name: "deprecated bases", files: top + "bases: [../base]", want: "web 1"},
		{name: "origin marks that were asked for", files: overBase("buildMetadata: [originAnnotations]"), show: "/metadata/annotations", want: "web {...path: ../base/web.yaml...}"},
		{name: "missing resource", files: top + "resources:\n- ../base\n- gone.yaml", want: `k/kustomization.yaml:3: ... lists "gone.yaml", which does not exist`},
		{name: "folder without a kustomization", files: top + "resources:\n- folder\n-- k/folder/a.yaml --\n" + namedMap("a"), want: "k/kustomization.yaml:2: kustomize: k/folder has no kustomization.yaml"},
		{name: "empty base", files: "-- base/kustomization.yaml --\nkind: Kustomization", want: "base/kustomization.yaml:1: kustomize: kustomization.yaml is empty"},
		{name: "file starts with a separator", files: top + "# Note\n---\nresources:\n- gone.yaml", want: "k/kustomization.yaml:4: ...does not exist"},
		{name: "field of the wrong type", files: overBase("namePrefix: [a]"), want: "k/kustomization.yaml:2: ...namePrefix..."},
		{name: "unknown field", files: overBase("namePrefx: a"), want: `k/kustomization.yaml:2: ...unknown field "namePrefx"`},
		{name: "broken resource in a base", files: "-- base/web.yaml --\nkind: A\nb: c: d", want: "base/web.yaml:2: ..."},
		{name: "missing patch", files: overBase("patches:\n- path: gone.yaml"), want: "k/kustomization.yaml:3: ...gone.yaml..."},
		{name: "patch without a match", files: overBase(patchOf), want: "k/kustomization.yaml:4: ...no resource matches...Service..."},
		{
			name: "JSON patch that does not apply", want: "k/kustomization.yaml:4: .../spec/gone...",
			files: overBase("patches:\n- {target: {kind: Deployment}, patch: '- {op: remove, path: /spec/replicas}'}\n- {target: {kind: Deployment}, path: p.yaml}") + "-- k/p.yaml --\n- {op: replace, path: /spec/gone/x, value: 1}",
		},
		{name: "patch that is none", files: overBase("patches:\n- path: p.yaml") + "-- k/p.yaml --\nspec: {}", want: "k/kustomization.yaml:3: ...unable to parse SM or JSON patch..."},
		{name: "missing file of a generator", files: overBase("configMapGenerator:\n- name: m\n  files:\n  - key=gone.txt"), want: "k/kustomization.yaml:5: ...gone.txt..."},
		{name: "failure in a base", files: "-- base/kustomization.yaml --\nresources: [web.yaml]\nreplicas:\n- name: other\n  count: 1", want: "base/kustomization.yaml:3: ...other..."},
		{name: "component listed as a resource", files: top + "resources:\n- ../base\n- ../extra", want: "k/kustomization.yaml:3: kustomize: expected kind != 'Component' for path 'extra'"},
		{name: "cycle", files: top + "resources:\n- ../base\n-- base/kustomization.yaml --\nresources:\n- ../k", want: "base/kustomization.yaml:2: kustomize: cycle detected..."},
		{name: "repeated resource", files: top + "resources:\n- ../base\n- ../twin\n-- twin/kustomization.yaml --\nresources: [../base]", want: "k/kustomization.yaml:3: ...already registered id..."},
		{name: "file outside the folder", files: top + "resources:\n- ../base/web.yaml", want: "web 1; k/kustomization.yaml:2: ...outside its own directory..."},
		{
			name: "file outside the folder, allowed", want: "web 1",
			files: top + "resources: [../base/web.yaml]\n-- .synclint.yaml --\n{version: 1, argocd: {cm: {kustomize.buildOptions: --load-restrictor LoadRestrictionsNone}}}",
		},
		{name: "remote base", files: far, want: "web 1; " + farGap},
		{name: "patch for a remote base", files: far + patchOf, want: "web 2; " + farGap},
		{name: "generator that merges into a remote base", files: far + "configMapGenerator: [{name: m, behavior: merge}]", want: "web 1; " + farGap},
		{name: "remote file", files: top + "resources: ['https://files.example/a.yaml']", want: "repository gap: https://files.example/a.yaml is not cached"},
		{name: "remote base in this repository", files: top + "resources: ['HERE//base']", want: "web 1"},
		{name: "plugin", files: overBase("generators: [sops.yaml]") + "-- k/sops.yaml --\n{apiVersion: x.example/v1, kind: Sops}", want: "web 1; plugin gap: sops.yaml ... does not run"},
		{
			name: "built-in plugin with a URL as text", show: "/metadata/annotations/a", want: "web https://docs.example",
			files: overBase("transformers: [t.yaml]") + "-- k/t.yaml --\napiVersion: builtin\nkind: AnnotationsTransformer\nmetadata: {name: t}\n" +
				"annotations: {a: 'https://docs.example'}\nfieldSpecs: [{path: metadata/annotations, create: true}]",
		},
		{
			name: "built-in transformer", want: "p-web 1",
			files: overBase("transformers: [t.yaml]") + "-- k/t.yaml --\n{apiVersion: builtin, kind: PrefixTransformer, metadata: {name: t}, prefix: p-, fieldSpecs: [{path: metadata/name}]}",
		},
	})
}

func TestRenderKustomizeCharts(t *testing.T) {
	files := chartPrinting("k/charts/c", "c", ".Values") + "-- k/charts/c/values.yaml --\n{a: chart, b: chart}\n-- k/one.yaml --\n{a: one, c: one}\n-- k/two.yaml --\n{a: two}\n"
	entry := func(more string) string {
		return "-- k/kustomization.yaml --\nhelmCharts:\n- {name: c, " + more + "}\n"
	}
	release := templatePrinting("k/charts/c", "list .Release.Name .Release.Namespace")
	capabilities := templatePrinting("k/charts/c", `list .Capabilities.KubeVersion.Minor (.Capabilities.APIVersions.Has "a/v1") (.Capabilities.APIVersions.Has "b/v1")`)
	const inNamespace = "/v /metadata/namespace /metadata/annotations"
	extras := "-- k/charts/c/crds/x.yaml --\n" + namedMap("crd") + "-- k/charts/c/templates/h.yaml --\n" + namedMap("hook, annotations: {helm.sh/hook: pre-install}")
	runRenderTable(t, withKustomizeBlock, files, "/v", []renderCase{
		{name: "inline over file", files: entry("valuesFile: one.yaml, valuesInline: {a: inline}"), want: "c {a:inline,b:chart,c:one}"},
		{name: "merge under file", files: entry("valuesFile: one.yaml, valuesInline: {a: inline, d: inline}, valuesMerge: merge"), want: "c {a:one,b:chart,c:one,d:inline}"},
		{name: "merge under defaults", files: entry("valuesInline: {a: inline, c: inline}, valuesMerge: merge"), want: "c {a:chart,b:chart,c:inline}"},
		{name: "replace", files: entry("valuesFile: one.yaml, valuesInline: {a: inline}, valuesMerge: replace"), want: "c {a:inline,b:chart}"},
		{name: "inline null leaves the default", files: entry("valuesInline: {a: null}"), want: "c {a:chart,b:chart}"},
		{name: "additional files are last", files: entry("valuesInline: {a: inline}, additionalValuesFiles: [two.yaml]"), want: "c {a:two,b:chart}"},
		{name: "missing values", files: entry("valuesFile: gone.yaml"), want: "k/kustomization.yaml:2: ...gone.yaml..."},
		{name: "values outside the folder", files: entry("valuesFile: ../v.yaml") + "-- v.yaml --\na: up", want: "c {a:up,b:chart}; k/kustomization.yaml:1: ...outside its own directory..."},
		{name: "default release", files: entry("") + release, want: "c [release-name,default]"},
		{name: "namespace passes over charts", files: entry("releaseName: r, namespace: own") + "namespace: k\n" + release, show: inNamespace, want: "c [r,own]"},
		{name: "namespace before 3.3", files: entry("releaseName: r, namespace: own") + "namespace: k\n" + release, argoCD: "3.2", show: inNamespace, want: "c [r,own] k"},
		{
			name: "namespace from above", want: "c [release-name,top]",
			files: "-- k/kustomization.yaml --\n{namespace: top, resources: [in]}\n-- k/in/kustomization.yaml --\nhelmCharts: [{name: c}]\n" + chartPrinting("k/in/charts/c", "c", "list .Release.Name .Release.Namespace"),
		},
		{name: "the Application's capabilities", given: "kubeVersion: '1.30', apiVersions: [a/v1]", files: entry("") + capabilities, want: "c [30,true,false]"},
		{name: "the entry's capabilities win", given: "kubeVersion: '1.30', apiVersions: [a/v1]", files: entry("kubeVersion: '1.29', apiVersions: [b/v1]") + capabilities, want: "c [29,false,true]"},
		{name: "hooks but no CRDs", files: entry("") + extras, show: "/none", want: "c; hook"},
		{name: "CRDs but no hooks", files: entry("includeCRDs: true, skipHooks: true") + extras, show: "/none", want: "c; crd"},
		{name: "patched", files: entry("") + "patches: [{target: {name: c}, patch: '- {op: remove, path: /v/a}'}]", want: "c {b:chart}"},
		{name: "pulled copy", files: entry("repo: 'https://charts.example', version: 1.0.0") + chartPrinting("k/charts/c-1.0.0/c", "c", "2"), want: "c 2"},
		{name: "not at hand", files: entry("repo: 'https://charts.example', version: 2.0.0") + "resources: [m.yaml]\n-- k/m.yaml --\n" + namedMap("m"), want: "m; chart gap: chart c 2.0.0 ..."},
		{name: "no such chart", files: entry("") + "helmGlobals: {chartHome: gone}", want: "k/kustomization.yaml:2: chart c has no repo and is not at k/gone/c"},
		{
			name: "dependency is not vendored", want: "k/kustomization.yaml:2: dependency far of chart c is not in its charts folder...",
			files: entry("") + "-- k/charts/c/Chart.yaml --\n{apiVersion: v2, name: c, version: 1.0.0, dependencies: [{name: far, version: 1.0.0, repository: 'https://charts.example'}]}",
		},
		{
			name: "without --enable-helm", files: entry("") + "-- .synclint.yaml --\n{version: 1, argocd: {cm: {}}}",
			want: "c {a:chart,b:chart}; k/kustomization.yaml:1: helmCharts needs --enable-helm...",
		},
	})
}
