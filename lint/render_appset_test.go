package lint_test

import (
	"strings"
	"testing"
)

// setPrinting returns a maker of ApplicationSets. It takes "GENERATORS => NAME TEXT", optionally with more lines of spec
// after it. The generators are on line 6, and TEXT, on line 8, becomes the annotation v.
func setPrinting(goTemplate string) func(string) string {
	return func(given string) string {
		generators, rest, _ := strings.Cut(given, " => ")
		rest, more, _ := strings.Cut(rest, "\n")
		name, text, _ := strings.Cut(rest, " ")
		return `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: app, namespace: argocd}
spec:
  goTemplate: ` + goTemplate + `
  generators: [` + generators + `]
  template:
    metadata: {name: '` + name + `', annotations: {v: '` + text + `'}}
    spec:
      project: default
      source: {repoURL: HERE, path: empty}
      destination: {name: in-cluster, namespace: dest}
  ` + strings.ReplaceAll(more, "\n", "\n  ") + "\n"
	}
}

const (
	setAnnotation = "/metadata/annotations/v"
	setFiles      = `
-- .synclint.yaml --
version: 1
onlyRoots: true
roots: [{path: root.yaml}]
clusters:
  - {name: Prod_1, server: "https://prod.example", labels: {env: prod}, annotations: {team: a}}
  - {name: test, server: "https://test.example", labels: {env: test}}
generators: [{type: pullRequest, parameters: [{number: "7"}]}]
-- empty/README --
-- apps/A_b/config.json --
{"id": "ab", "size": 1000000, "in": {"list": ["x"]}}
-- apps/c/config.json --
[{"id": "c1"}, {"id": "c2"}]
-- apps/c/deep/config.json --
{"id": "deep"}
-- apps/.hidden/README --
`
	oneElement = "{list: {elements: [{id: a}]}}"
)

func gitGenerator(fields string) string {
	return "{git: {repoURL: HERE, revision: HEAD, " + fields + "}}"
}

func matrixOf(children ...string) string {
	return "{matrix: {generators: [" + strings.Join(children, ", ") + "]}}"
}

func mergeOf(key string, children ...string) string {
	return "{merge: {mergeKeys: [" + key + "], generators: [" + strings.Join(children, ", ") + "]}}"
}

func TestRenderLegacySets(t *testing.T) {
	runRenderTable(t, setPrinting("false"), setFiles, setAnnotation, []renderCase{
		{name: "list", given: "{list: {elements: [{id: a, values: {k: v}}]}} => {{id}} {{ values.k }} {{other}} {{.id}}", want: "a v {{other}} {{.id}}"},
		{name: "list with a number", given: "{list: {elements: [{id: 1}]}} => {{id}}", want: `root.yaml:6: "id" is not a string...`},
		{name: "unknown parameter in the name", given: oneElement + " => {{.id}} -", want: "{{.id}} -; root.yaml:8: no generator gives {{.id}}..."},
		{
			name: "directories", given: gitGenerator("directories: [{path: 'apps/*'}]") + " => {{path.basenameNormalized}} {{path}} {{path[0]}} {{path.basename}}",
			want: "a-b apps/A_b apps A_b; c apps/c apps c",
		},
		{
			name: "files", given: gitGenerator("files: [{path: apps/A_b/config.json}], pathParamPrefix: p, values: {k: '{{id}}!'}") + " => {{id}} {{in.list.0}} {{size}} {{p.path.filename}} {{values.k}}",
			want: "ab x 1e+06 config.json ab!",
		},
		{name: "clusters", given: "{clusters: {selector: {matchLabels: {env: prod}}}} => {{nameNormalized}} {{server}} {{metadata.labels.env}} {{metadata.annotations.team}}", want: "prod-1 https://prod.example prod a"},
		{name: "matrix", given: matrixOf("{list: {elements: [{env: test}]}}", "{clusters: {selector: {matchLabels: {env: '{{env}}'}}}}") + " => {{name}} {{env}}", want: "test test"},
		{name: "matrix makes strings", given: matrixOf(oneElement, "{list: {elements: [], elementsYaml: '[{size: 2}]'}}") + " => {{id}} {{size}}", want: "a 2"},
		{name: "matrix with a clash", given: matrixOf(oneElement, "{list: {elements: [{id: b}]}}") + " => {{id}}", want: `root.yaml:6: both generators of the matrix give "id"...`},
		{
			name: "merge on a dotted key", want: "prod-1 1; test 2; in-cluster 1",
			given: mergeOf("name", "{clusters: {values: {k: '1'}}}", "{clusters: {selector: {matchLabels: {env: test}}, values: {k: '2'}}}") + " => {{nameNormalized}} {{values.k}}",
		},
	})
}

func TestRenderSetGenerators(t *testing.T) {
	const two, prod = "{list: {elements: [{id: a, m: {k: 1}}, {id: b, m: {k: 2}}]}", "{clusters: {selector: {matchLabels: {env: prod}}"
	nested := matrixOf(matrixOf(two+", selector: {matchLabels: {id: a}}}", "{list: {elements: [{k: v}]}}"), "{list: {elements: [{l: v}]}}") + " => {{.id}} -"
	const noClusters = "-- .synclint.yaml --\nversion: 1"
	runRenderTable(t, setPrinting("true"), setFiles, setAnnotation, []renderCase{
		{name: "elementsYaml", given: "{list: {elements: [{id: a}], elementsYaml: '- id: b'}} => {{.id}} -", want: "a -; b -"},
		{name: "exclude wins", given: gitGenerator("directories: [{path: apps/c, exclude: true}, {path: 'apps/*'}, {path: 'apps/*/*'}]") + " => {{.path.basenameNormalized}} {{.path.segments}}", want: "a-b [apps A_b]; deep [apps c deep]"},
		{name: "directory patterns are literal", given: gitGenerator("directories: [{path: './apps/*'}, {path: 'apps/*/'}]") + " => x", want: ""},
		{name: "star crosses slashes in files", given: gitGenerator("files: [{path: 'apps/*/config.json'}]") + " => {{.id}} {{.path.path}}", want: "ab apps/A_b; c1 apps/c; c2 apps/c; deep apps/c/deep"},
		{name: "two stars need a folder", given: gitGenerator("files: [{path: 'apps/c/**/config.json'}]") + " => {{.id}} -", want: "deep -"},
		{
			name: "new globbing", given: gitGenerator("files: [{path: 'apps/*/config.json'}]") + " => {{.id}} -", want: "ab -; c1 -; c2 -",
			files: "-- .synclint.yaml --\n{version: 1, argocd: {params: {applicationsetcontroller.enable.new.git.file.globbing: 'true'}}}",
		},
		{name: "excluded files", given: gitGenerator("files: [{path: '*.json'}, {path: 'apps/c/*', exclude: true}]") + " => {{.id}} -", want: "ab -"},
		{name: "empty file", given: gitGenerator("files: [{path: empty/README}], pathParamPrefix: p") + " => {{.p.path.filenameNormalized}} -", want: "readme -"},
		{name: "broken file", given: gitGenerator("files: [{path: bad.yaml}]") + " => x", files: "-- bad.yaml --\na: b\nc: d: e", want: "bad.yaml:2: ..."},
		{name: "git without patterns", given: gitGenerator("") + " => x", want: "root.yaml:6: ...neither directories nor files"},
		{name: "other repository", given: "{git: {repoURL: 'https://other.example/r', directories: [{path: 'far/*'}]}}, " + oneElement + " => {{.id}} -", want: "a -; repository gap: ..."},
		{name: "all clusters", given: "{clusters: {}} => {{.nameNormalized}} {{.server}}", want: "prod-1 https://prod.example; test https://test.example; in-cluster https://kubernetes.default.svc"},
		{name: "expressions", given: "{clusters: {selector: {matchExpressions: [{key: env, operator: NotIn, values: [prod]}]}}} => {{.name}} -", want: "test -"},
		{name: "absent label is empty", given: prod + `}} => a [{{ index .metadata.labels "none" }}]`, want: "a []"},
		{name: "labels are no dict", given: prod + `}} => a {{ hasKey .metadata.labels "env" }}`, want: "root.yaml:8: ...wrong type for value; ...; got map[string]string"},
		{name: "flatList", given: "{clusters: {flatList: true}} => a {{ range .clusters }}{{ .name }},{{ end }}", want: "a Prod_1,test,in-cluster,"},
		{name: "stand-in cluster", given: prod + "}} => {{.name}} {{.metadata.labels.env}}", files: noClusters, want: "stand-in prod"},
		{
			name: "cluster from a Secret", given: prod + "}} => {{.name}} {{.server}}", want: "edge https://edge.example",
			files: noClusters + "\n-- edge.yaml --\napiVersion: v1\nkind: Secret\nmetadata: {name: s, labels: {argocd.argoproj.io/secret-type: cluster, env: prod}}\nstringData: {name: edge, server: 'https://edge.example'}",
		},
		{name: "selector", given: two + ", selector: {matchLabels: {m.k: '2'}}} => {{.id}} -", want: "b -"},
		{name: "nested selector", given: nested, want: "a -"},
		{name: "nested selector in 2.x", given: nested, argoCD: "2.14", want: "a -; b -"},
		{name: "nested selector asked for in 2.x", given: nested + "\napplyNestedSelectors: true", argoCD: "2.14", want: "a -"},
		{name: "first of a matrix wins", given: matrixOf(two+"}", "{list: {elements: [{m: {k: 9, l: '{{.id}}'}}]}}") + " => {{.id}} {{.m.k}}{{.m.l}}", want: "a 1a; b 2b"},
		{
			name: "values of both sides", want: "a from git a",
			given: matrixOf(gitGenerator("directories: [{path: empty}], values: {g: from git}"), prod+", values: {c: '{{ .metadata.annotations.team }}'}}}") + " => a {{.values.g}} {{.values.c}}",
		},
		{name: "values wait for their own generator", given: matrixOf(oneElement, prod+`, values: {k: '{{ .name | default "none" }}', l: '{{.id}}'}}}`) + " => a {{.values.k}} {{.values.l}}", want: "a Prod_1 a"},
		{name: "values did not wait before 3.4", given: matrixOf(oneElement, prod+", values: {k: '{{ .name }}'}}}") + " => a {{.values.k}}", argoCD: "3.3", want: "a <no value>"},
		{name: "nested values wait too", given: matrixOf(oneElement, matrixOf("{list: {elements: [{k: v}]}}", prod+", values: {k: '{{.name}}'}}}")) + " => a {{.values.k}}", want: "a Prod_1"},
		{name: "matrix of three", given: matrixOf(oneElement, oneElement, oneElement) + " => a", want: "root.yaml:6: a matrix needs exactly two generators, not 3"},
		{name: "three levels", given: matrixOf(oneElement, matrixOf(oneElement, matrixOf(oneElement, oneElement))) + " => a", want: "root.yaml:6: ...only one level deep"},
		{name: "merge", given: mergeOf("id", two+"}", "{list: {elements: [{id: b, m: {l: 3}}, {id: c}]}}") + " => {{.id}} {{toJson .m}}", want: "a {k:1}; b {k:2,l:3}"},
		{name: "merge key repeats", given: mergeOf("m.k", two+"}", oneElement) + " => {{.id}}", want: "root.yaml:6: two sets of parameters have the merge key..."},
		{name: "merge of one", given: mergeOf("id", oneElement) + " => a", want: "root.yaml:6: a merge needs..."},
		{name: "two generators in one entry", given: "{list: {elements: [{name: a}]}, clusters: {selector: {matchLabels: {env: test}}}} => {{.name}} -", want: "a -; test -"},
		{name: "two generators in one child", given: matrixOf("{list: {elements: []}, clusters: {}}", oneElement) + " => a", want: "root.yaml:6: one entry holds both..."},
		{name: "empty generator stops no other", given: "{clusters: null}, " + oneElement + " => {{.id}} -", want: "a -; root.yaml:6: the generator is empty..."},
		{name: "slot for an operator", given: "{} => a", want: ""},
		{name: "live generator", given: "{scmProvider: {}} => a", want: "generator gap: the scmProvider generator needs a live system"},
		{name: "live generator with a stand-in", given: "{pullRequest: {}} => pr-{{.number}} -", want: "pr-7 -"},
	})
}

func TestRenderSetTemplates(t *testing.T) {
	patched := func(patch string) string {
		return oneElement + " => a -\ntemplatePatch: |\n  " + strings.ReplaceAll(patch, "\n", "\n  ")
	}
	const repeated = "{list: {elements: [{id: a, k: 1}, {id: a, k: 2}, {id: b, k: 3}]}} => {{.id}} {{.k}}"
	runRenderTable(t, setPrinting("true"), setFiles, setAnnotation, []renderCase{
		{name: "missing key", given: oneElement + " => a {{.gone}}", want: "a <no value>"},
		{name: "missing key is an error", given: oneElement + " => a {{.gone}}\ngoTemplateOptions: [missingkey=error]", want: `root.yaml:8: ...no entry for key "gone"`},
		{name: "legacy placeholder", given: oneElement + " => {{id}}", want: `root.yaml:8: ...function "id" not defined`},
		{name: "one error stops the set", given: `{list: {elements: [{id: a}, {id: b}]}} => {{.id}} {{ if eq .id "b" }}{{ fail "no" }}{{ end }}`, want: "root.yaml:8: ...no"},
		{name: "numbers are floats", given: "{list: {elements: [{k: 2000000}]}} => a {{.k}} {{ gt .k 1.5 }} {{ int .k }}", want: "a 2e+06 true 2000000"},
		{name: "functions", given: oneElement + ` => a {{ normalize "_A/b_" }} {{ slugify 8 "one two three" }} {{ slugify 5 false "one two" }} {{ fromYaml "k: [1]" | toYaml }} {{ fromYamlArray "[x]" | first }}`, want: `a a-b one-two one-t k:\n- 1 x`},
		{name: "no environment", given: oneElement + ` => a {{ env "HOME" }}`, want: `root.yaml:8: ..."env" not defined`},
		{name: "namespace and finalizer", given: oneElement + " => a", show: "/metadata/namespace /metadata/finalizers", want: "a argocd [resources-finalizer.argocd.argoproj.io]"},
		{name: "no finalizer", given: oneElement + " => a\nsyncPolicy: {preserveResourcesOnDeletion: true}", show: "/metadata/finalizers", want: "a"},
		{
			name: "the generator's template wins", given: "{list: {elements: [{id: a}], template: {metadata: {labels: {'{{.id}}': k}}, spec: {destination: {namespace: own}}}}} => a",
			show: "/metadata/labels /spec/destination", want: "a {a:k} {name:in-cluster,namespace:own}",
		},
		{
			name: "null is lost from valuesObject", given: "{list: {elements: [{id: a}], template: {spec: {source: {path: c, helm: {valuesObject: {k: null, l: '{{.id}}'}}}}}}} => a",
			files: chartPrinting("c", "c", "1"), show: "/spec/source/helm/valuesObject", want: "a {l:a}",
		},
		{name: "repeated name", given: repeated, want: `b 3; root.yaml:8: ...more than one Application named "a"`},
		{name: "repeated name before 3.2", given: repeated, argoCD: "3.1", want: `a 1; b 3; root.yaml:8: ...`},
		{name: "patch", given: patched("spec:\n  project: other\n  syncPolicy: {automated: {prune: {{ eq .id \"a\" }}}}"), show: "/spec/project /spec/syncPolicy", want: "a default {automated:{prune:true}}"},
		{name: "empty patch", given: patched("{{ if .gone }}spec: {}{{ end }}"), want: "a -"},
		{name: "patch that deletes the spec", given: patched("spec:\n{{ if .gone }}  info: []{{ end }}"), want: "root.yaml:13: ...deletes the whole spec"},
		{name: "patch is not YAML", given: patched("a: b: c"), want: "root.yaml:13: templatePatch does not render..."},
		{name: "patch with a number for text", given: patched("metadata: {annotations: {wave: {{ 1 }}}}"), want: "root.yaml:13: ... /metadata/annotations/wave a value that is not a quoted string"},
		{name: "patch with text for a switch", given: patched("spec: {syncPolicy: {automated: {prune: 'true'}}}"), want: "root.yaml:13: ...not true or false..."},
		{name: "patch with any values", given: patched("spec: {source: {path: c, helm: {valuesObject: {name: 1, enabled: 'no'}}}}"), files: chartPrinting("c", "c", "1"), want: "a -"},
	})
}
