package lint_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

// chartPrinting is a chart in dir whose one ConfigMap, named after the chart, has the value of an expression as /v.
func chartPrinting(dir, name, expression string) string {
	return "-- " + dir + "/Chart.yaml --\napiVersion: v2\nname: " + name + "\nversion: 1.0.0\n" + templatePrinting(dir, expression)
}

func templatePrinting(dir, expression string) string {
	return "-- " + dir + "/templates/t.yaml --\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Chart.Name }}\nv: {{ toJson (" + expression + ") }}\n"
}

// chartNeeding replaces c/Chart.yaml. Its first dependency is on line 5.
func chartNeeding(dependencies string) string {
	return "-- c/Chart.yaml --\napiVersion: v2\nname: c\nversion: 1.0.0\ndependencies:\n" + dependencies + "\n"
}

// packedChart turns a txtar archive into a .tgz.
func packedChart(t *testing.T, archive string) []byte {
	t.Helper()
	var data bytes.Buffer
	zipper := gzip.NewWriter(&data)
	files := tar.NewWriter(zipper)
	var err error
	for _, file := range txtar.Parse([]byte(archive)).Files {
		headerErr := files.WriteHeader(&tar.Header{Name: file.Name, Size: int64(len(file.Data)), Mode: 0o644})
		_, writeErr := files.Write(file.Data)
		err = errors.Join(err, headerErr, writeErr)
	}
	if err := errors.Join(err, files.Close(), zipper.Close()); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func withHelmBlock(given string) string { return renderedApplication("path: c, helm: {" + given + "}") }

const helmValueFiles = `
-- c/values.yaml --
{a: chart, b: chart}
-- c/one.yaml --
{a: one, b: one}
-- c/two.yaml --
{a: two}
-- env/app.yaml --
{a: env}
-- env/sub/deep.yaml --
{a: deep}
-- env/z.yaml --
{a: z, b: z}
`

func TestRenderHelmValues(t *testing.T) {
	const twoDocuments, nulls = "-- c/one.yaml --\na: first\n---\nb: second", "-- c/values.yaml --\n{a: null, m: {x: null, z: 1}}"
	runRenderTable(t, withHelmBlock, chartPrinting("c", "c", ".Values")+helmValueFiles, "/v", []renderCase{
		{name: "files in order", given: "valueFiles: [one.yaml, two.yaml]", want: "c {a:two,b:one}"},
		{name: "path from the top", given: "valueFiles: [/env/$ARGOCD_APP_NAME.yaml]", want: "c {a:env,b:chart}"},
		{name: "path upward", given: "valueFiles: [../env/app.yaml]", want: "c {a:env,b:chart}"},
		{name: "path outside", given: "valueFiles: [../../x.yaml]", want: "root.yaml:6: ... leads outside the repository"},
		{name: "missing file", given: "valueFiles: [\n    one.yaml,\n    gone.yaml]", want: "root.yaml:8: values file c/gone.yaml does not exist"},
		{name: "missing file ignored", given: "valueFiles: [gone.yaml, 'gone/*', two.yaml], ignoreMissingValueFiles: true", want: "c {a:two,b:chart}"},
		{name: "broken file", given: "valueFiles: [one.yaml]", files: "-- c/one.yaml --\na: b\nc: d: e", want: "c/one.yaml:2: ..."},
		{name: "broken defaults", files: "-- c/values.yaml --\na: b\nc: d: e", want: "c/values.yaml:2: ..."},
		{name: "glob has files before folders", given: "valueFiles: ['/env/**/*.yaml']", want: "c {a:deep,b:z}"},
		{name: "literal keeps its place", given: "valueFiles: [/env/z.yaml, '/env/*.yaml']", want: "c {a:env,b:z}"},
		{name: "glob before 3.4", given: "valueFiles: ['/env/*.yaml']", argoCD: "3.3", want: "root.yaml:6: ... does not exist"},
		{name: "repeat keeps its first place", given: "valueFiles: [one.yaml, two.yaml, one.yaml]", want: "c {a:two,b:one}"},
		{name: "repeat before 3.4", given: "valueFiles: [one.yaml, two.yaml, one.yaml]", argoCD: "3.3", want: "c {a:one,b:one}"},
		{name: "ref in a single source is a variable", given: "valueFiles: [$values/env/app.yaml]", want: "c {a:env,b:chart}"},
		{name: "URL", given: "valueFiles: ['https://files.example/v.yaml']", want: "repository gap: https://files.example/v.yaml is not cached"},
		{name: "plugin scheme", given: "valueFiles: ['s3://v.yaml']", want: `plugin gap: ... "s3"...`},
		{name: "values beat files", given: "valueFiles: [one.yaml], values: 'a: $X'", want: "c {a:$X,b:one}"},
		{name: "valuesObject discards values", given: "values: 'a: text', valuesObject: {}", want: "c {a:chart,b:chart}"},
		{name: "broken values", given: "values: 'a: b: c'", want: "root.yaml:6: line 1 of helm.values..."},
		{name: "null deletes a default", given: "valuesObject: {a: null}", want: "c {b:chart}"},
		{name: "parameters beat values", given: "valuesObject: {a: x}, parameters: [{name: a, value: p}, {name: a, value: q}]", want: "c {a:q,b:chart}"},
		{name: "forceString wins", given: "parameters: [{name: a, value: s, forceString: true}, {name: a, value: p}]", want: "c {a:s,b:chart}"},
		{name: "commas and lists", given: "parameters: [{name: a, value: 'x,z'}, {name: b, value: '{x,z}'}]", want: "c {a:x,z,b:[x,z]}"},
		{name: "nested parameter", given: `parameters: [{name: 'm.l[0].k\.k', value: $ARGOCD_APP_NAMESPACE$UNSET$$}]`, want: "c {a:chart,b:chart,m:{l:[{k.k:dest$}]}}"},
		{name: "malformed parameter", given: "parameters: [{name: 'a[x]', value: v}]", want: "root.yaml:6: Helm cannot set parameter..."},
		{name: "file parameter wins", given: "fileParameters: [{name: a, path: two.yaml}], parameters: [{name: a, value: p}]", want: `c {a:{a: two}\n,b:chart}`},
		{name: "missing file parameter", given: "fileParameters: [{name: a, path: gone}]", want: "root.yaml:6: file parameter: ..."},
		{
			name: "types", files: templatePrinting("c", "list (typeOf .Values.a) (typeOf .Values.b) (typeOf .Values.c)"), want: "c [float64,int64,string]",
			given: "valuesObject: {a: 1}, parameters: [{name: b, value: '1'}, {name: c, value: '1', forceString: true}]",
		},
		{name: "Helm 4 reads all documents", given: "valueFiles: [one.yaml]", files: twoDocuments, want: "c {a:first,b:second}"},
		{name: "Helm 3 reads the first", given: "valueFiles: [one.yaml]", files: twoDocuments, argoCD: "3.4", want: "c {a:first,b:chart}"},
		{name: "Helm 4 reads all default documents", files: "-- c/values.yaml --\na: 1\n---\nb: 2", want: "c {a:1,b:2}"},
		{name: "Helm 4 hides null defaults", given: "valuesObject: {own: null}", files: nulls, want: "c {m:{z:1},own:null}"},
		{name: "Helm 3 shows null defaults", files: nulls, argoCD: "3.4", want: "c {a:null,m:{x:null,z:1}}"},
	})
}

func TestRenderHelmRefs(t *testing.T) {
	sources := func(helm, others string) string {
		return "sources: [{repoURL: HERE, path: c, helm: {" + helm + "}}, " + others + "]"
	}
	const values = "{repoURL: HERE, ref: values}"
	runRenderTable(t, renderedApplication, chartPrinting("c", "c", ".Values.a")+helmValueFiles, "/v", []renderCase{
		{name: "values file", given: sources("valueFiles: [$values/env/app.yaml]", values), want: "c env"},
		{name: "glob", given: sources("valueFiles: ['$values/env/*.yaml']", values), want: "c z"},
		{name: "file parameter", given: sources("fileParameters: [{name: a, path: $values/env/app.yaml}]", values), want: `c {a: env}\n`},
		{name: "the ref's path does not count", given: sources("valueFiles: [$v/env/app.yaml]", "{repoURL: HERE, ref: v, path: env/sub}"), want: "c env"},
		{name: "unknown ref", given: sources("valueFiles: [$other/x.yaml]", values), want: `root.yaml:6: no source has the ref "other"`},
		{name: "repeated ref", given: sources("", values+", "+values), want: `root.yaml:6: two sources have the ref "values"`},
		{name: "malformed ref", given: sources("", "{repoURL: HERE, ref: a.b}"), want: "root.yaml:6: ref ... has characters..."},
		{
			name: "ref to a chart", given: sources("valueFiles: [$v/x.yaml]", "{repoURL: 'https://charts.example', chart: x, targetRevision: 1.0.0, ref: v}"),
			want: "chart gap: ...; root.yaml:6: ... is a chart",
		},
		{
			name: "ref is not at hand", given: sources("valueFiles: [one.yaml, $v/far.yaml]", "{repoURL: 'https://other.example/r', ref: v}"),
			want: "c one; repository gap: ...",
		},
		{
			name: "values of a missing chart are still checked", want: "chart gap: chart x 1.0.0 from https://charts.example is not cached; root.yaml:6: values file gone.yaml does not exist",
			given: "sources: [{repoURL: 'https://charts.example', chart: x, targetRevision: 1.0.0, helm: {valueFiles: [inside.yaml, $values/gone.yaml]}}, " + values + "]",
		},
	})
}

func TestRenderHelmOptions(t *testing.T) {
	files := chartPrinting("c", "c", "list .Release.Name .Release.Namespace")
	capabilities := templatePrinting("c", `list .Capabilities.KubeVersion.Minor (.Capabilities.APIVersions.Has "x.example/v1") (.Capabilities.APIVersions.Has "apps/v1/Deployment")`)
	const crd = "-- c/crds/x.yaml --\n---\nkind: CustomResourceDefinition\nmetadata: {name: '{{ raw }}'}\n"
	const hooks = `-- c/templates/t.yaml --
{{ range list "pre-install" "test" "crd-install" }}
---
kind: Pod
metadata: {name: {{ . }}, annotations: {helm.sh/hook: {{ . }}}}
{{ end }}
`
	const schema = "-- c/values.schema.json --\n{\"properties\": {\"a\": {\"type\": \"integer\"}}}\n"
	const endsInSpace = "-- c/templates/t.yaml --\nkind: A\nmetadata: {name: c}\nv: |\n  a \n"
	const needsNew = "-- c/Chart.yaml --\n{apiVersion: v2, name: c, version: 1.0.0, kubeVersion: '>=1.99'}"
	runRenderTable(t, withHelmBlock, files, "/v", []renderCase{
		{name: "defaults", want: "c [app,dest]"},
		{name: "release and namespace", given: "releaseName: r, namespace: own, passCredentials: true", want: "c [r,own]"},
		{name: "bad release name", given: "releaseName: A_b", want: "root.yaml:6: Helm refuses the release name..."},
		{name: "v4", given: "version: v4", want: "c [app,dest]"},
		{name: "v4 before 3.5", given: "version: v4", argoCD: "3.4", want: `root.yaml:6: Argo CD 3.4 has no Helm "v4"`},
		{name: "v2", given: "version: v2", want: "root.yaml:6: ...no Helm..."},
		{name: "configured cluster", files: capabilities + "-- .synclint.yaml --\n{version: 1, kubernetesVersion: '1.31', apiVersions: [x.example/v1]}", want: "c [31,true,true]"},
		{name: "API that nothing installs", given: "kubeVersion: 1.29.1", files: capabilities, want: "c [29,false,true]"},
		{name: "own capabilities", given: "kubeVersion: '1.29', apiVersions: [x.example/v1]", files: capabilities, want: "c [29,true,false]"},
		{name: "API that the chart insists on", files: templatePrinting("c", `or (.Capabilities.APIVersions.Has "x.example/v1") (fail "no")`), want: "c true"},
		{name: "assumed cluster is too old", files: needsNew, want: "variable gap: chart c needs Kubernetes >=1.99..."},
		{name: "given cluster is too old", given: "kubeVersion: '1.30'", files: needsNew, want: "root.yaml:6: chart c needs Kubernetes..."},
		{name: "CRDs", files: crd, want: "{{ raw }}; c [app,dest]"},
		{name: "skipCrds", given: "skipCrds: true", files: crd, want: "c [app,dest]"},
		{name: "hooks", files: hooks, want: "pre-install; test"},
		{name: "skipTests", given: "skipTests: true", files: hooks, want: "pre-install"},
		{name: "schema", given: "valuesObject: {a: text}", files: schema, want: "root.yaml:6: the values break the schema of chart c: .a must be integer"},
		{name: "schema is met", given: "valuesObject: {a: 1}", files: schema, want: "c [app,dest]"},
		{name: "skipSchemaValidation", given: "valuesObject: {a: text}, skipSchemaValidation: true", files: schema, want: "c [app,dest]"},
		{name: "helmignore and notes", files: "-- c/.helmignore --\nold.*\n-- c/templates/old.yaml --\n{{ fail 1 }}\n-- c/templates/NOTES.txt --\nHi", want: "c [app,dest]"},
		{name: "files and lookup", files: "-- c/f.txt --\nhi\n" + templatePrinting("c", `list (.Files.Get "f.txt" | trim) (lookup "v1" "Secret" "a" "b")`), want: "c [hi,{}]"},
		{name: "random values repeat", files: templatePrinting("c", "list (randAlphaNum 3) (2 | randNumeric) (now | date `2006` | len)"), want: "c [aaa,01,4]"},
		{
			name: "keys are in order", want: "c [[),a,b,c,d,e],abc]",
			files: templatePrinting("c", `list (keys (dict "e" 1 "d" 1 "c" 1 "b" 1) (dict ")" (len "}}") "a" 1)) (dict "c" 1 "b" 1 "a" 1 | keys | join "")`) + "#{{ keys dict -}}",
		},
		{name: "function of Helm 4", files: templatePrinting("c", "list (mustToYaml 1) .Capabilities.HelmVersion.Version"), want: "c [1,v4...]"},
		{name: "function of Helm 4 before 3.5", files: templatePrinting("c", "mustToYaml 1"), argoCD: "3.4", want: `c/templates/t.yaml:5: ..."mustToYaml" not defined`},
		{name: "required", files: templatePrinting("c", `required "set a" .Values.a`), want: "c/templates/t.yaml:5: ...set a"},
		{
			name: "error in a helper", want: "c/templates/_h.tpl:2: ...nil pointer...",
			files: templatePrinting("c", `include "h" .`) + "-- c/templates/_h.tpl --\n{{ define \"h\" }}\n{{ .Values.a.b }}\n{{ end }}",
		},
		{name: "output is not YAML", files: "-- c/templates/u.yaml --\nkind: A\n{{ if true }}\nbad: {{ \"a: b\" }}\n{{ end }}", want: "c/templates/u.yaml:3: ...cannot be read..."},
		{name: "Helm 4 keeps the space at the end", files: endsInSpace, want: `c a \n`},
		{name: "Helm 3 trims it", files: endsInSpace, argoCD: "3.4", want: `c a\n`},
		{name: "library", files: "-- c/Chart.yaml --\n{apiVersion: v2, name: c, version: 1.0.0, type: library}", want: "root.yaml:6: ...is a library..."},
		{name: "no version", files: "-- c/Chart.yaml --\n{apiVersion: v2, name: c}", want: "c/Chart.yaml:1: ...version is required"},
	})
}

func TestRenderHelmDependencies(t *testing.T) {
	files := chartPrinting("c", "c", "1") + chartPrinting("sub", "sub", ".Values") + "-- sub/values.yaml --\n{a: sub, b: sub}\n"
	local := chartNeeding("- {name: sub, version: 1.x, repository: 'file://../sub', condition: sub.enabled}")
	remote := chartNeeding("- {name: far, version: ^1.0.0, repository: 'https://charts.example', condition: far.enabled}")
	// helm dependency update 4.2.0 wrote this for local.
	const currentLock = `-- c/Chart.lock --
dependencies: [{name: sub, repository: 'file://../sub', version: 1.0.0}]
digest: sha256:f076d4692fe9204ca07ec4c792d88352b21effe32a3901854dc60f767e5c8d17
`
	lock := func(name, version string) string {
		return "-- c/Chart.lock --\ndependencies: [{name: " + name + ", version: " + version + "}]\n"
	}
	runRenderTable(t, withHelmBlock, files, "/v", []renderCase{
		{name: "local", given: "valuesObject: {sub: {a: given}, global: {g: 1}}", files: local, want: "sub {a:given,b:sub,global:{g:1}}; c 1"},
		{name: "condition", given: "valuesObject: {sub: {enabled: false}}", files: local, want: "c 1"},
		{name: "null deletes a subchart's default", given: "valuesObject: {sub: {a: null}}", files: local, want: "sub {b:sub,global:{}}; c 1"},
		{
			name: "aliases", given: "valuesObject: {two: {a: 2}}", show: "/v/a", want: "one sub; two 2; c",
			files: chartNeeding("- {name: sub, alias: one, version: 1.0.0, repository: 'file://../sub'}\n- {name: sub, alias: two, version: 1.0.0, repository: 'file://../sub'}"),
		},
		{name: "wrong path", files: chartNeeding("- {name: sub, version: 1.0.0, repository: 'file://../gone'}"), want: "c/Chart.yaml:5: dependency sub is not at gone"},
		{name: "wrong version", files: chartNeeding("- {name: sub, version: 2.x, repository: 'file://../sub'}"), want: "c/Chart.yaml:5: dependency sub is at version 1.0.0, not 2.x"},
		{name: "no repository", files: chartNeeding("- {name: sub, version: 1.0.0}"), want: "c/Chart.yaml:5: ... is not in charts/"},
		{name: "vendored", files: remote + chartPrinting("c/charts/far", "far", "2"), want: "far 2; c 1"},
		{name: "undeclared subchart", files: chartPrinting("c/charts/far", "far", "2"), want: "far 2; c 1"},
		{name: "a subchart's helmignore is not read", files: chartPrinting("c/charts/far", "far", "2") + "-- c/charts/far/.helmignore --\nt.yaml", want: "far 2; c 1"},
		{name: "the top helmignore covers subcharts", files: chartPrinting("c/charts/far", "far", "2") + "-- c/.helmignore --\ncharts/far/templates/", want: "c 1"},
		{name: "not at hand", files: remote, want: "c 1; chart gap: chart far ^1.0.0 from https://charts.example is not cached"},
		{name: "not at hand, and disabled", given: "valuesObject: {far: {enabled: false}}", files: remote, want: "c 1"},
		{name: "helper is not at hand", files: remote + "-- c/templates/u.yaml --\n{{ include \"far.all\" . }}", want: "c 1; chart gap: ..."},
		{name: "lock pins a range", files: remote + lock("far", "1.2.3"), want: "c 1; chart gap: chart far 1.2.3 ...; c/Chart.lock:1: Chart.lock is out of date..."},
		{name: "current lock", files: local + currentLock, show: "/kind", want: "sub ConfigMap; c ConfigMap"},
		{
			name: "lock of another condition", files: strings.Replace(local, "sub.enabled", "sub.on", 1) + currentLock, show: "/kind",
			want: "sub ConfigMap; c ConfigMap; c/Chart.lock:2: Chart.lock is out of date...",
		},
		{
			name: "no version", files: chartNeeding("- {name: sub, repository: 'file://../sub'}"), show: "/kind",
			want: "sub ConfigMap; c ConfigMap; c/Chart.yaml:5: dependency sub needs a version...",
		},
		{name: "stray file", files: "-- c/charts/README.md --", want: "c 1; c/charts/README.md:1: c/charts/README.md is not a chart..."},
		{name: "stray folder", files: "-- c/charts/x/.gitkeep --", want: "c 1; c/charts/x/.gitkeep:1: c/charts/x is not a chart..."},
		{name: "no strays", files: "-- c/charts/.gitkeep --\n-- c/charts/_old/a --\n-- c/charts/a.tgz.prov --", want: "c 1"},
		{name: "ignored strays", files: "-- c/charts/a.md --\n-- c/charts/x/b.md --\n-- c/.helmignore --\n*.md", want: "c 1"},
		{name: "stale lock", files: local + lock("sub", "0.9.0"), show: "/kind", want: "sub ConfigMap; c ConfigMap; c/Chart.yaml:5: Chart.lock is out of date..."},
		{name: "stale lock is not read if all is vendored", files: remote + lock("far", "0.9.0") + chartPrinting("c/charts/far", "far", "2"), want: "far 2; c 1"},
		{name: "archive in Git LFS", files: remote + "-- c/charts/far-1.0.0.tgz --\nversion https://git-lfs.github.com/spec/v1", want: "chart gap: ...Git LFS pointer"},
	})
	t.Run("a build replaces every archive", func(t *testing.T) {
		const sub = "- {name: sub, version: 1.x, repository: 'file://../sub'}\n"
		const other = "- {name: other, version: 1.x, repository: 'file://../other'}"
		for dependencies, want := range map[string]string{sub: "sub packed; c 1", sub + other: "other 2; sub sub; c 1"} {
			repository := renderFixture(t, withHelmBlock(""), files, chartNeeding(dependencies),
				chartPrinting("other", "other", "2")+templatePrinting("sub", ".Values.a"))
			repository.Put(t, "c/charts/sub-1.0.0.tgz", string(packedChart(t, chartPrinting("sub", "sub", `"packed"`))))
			wantOutcome(t, outcomeOf(t, repository.Config(t), "app", "/v"), want)
		}
	})
	t.Run("vendored archive", func(t *testing.T) {
		repository := renderFixture(t, withHelmBlock("valuesObject: {far: {a: given}}"), files, remote)
		repository.Put(t, "c/charts/far-1.0.0.tgz", string(packedChart(t, chartPrinting("far", "far", ".Values.a")+"-- far/crds/x.yaml --\n"+namedMap("crd"))))
		wantOutcome(t, outcomeOf(t, repository.Config(t), "app", "/v"), "crd; far given; c 1")
	})
}

func TestRenderHelmVersions(t *testing.T) {
	printing := func(expression string) string { return templatePrinting("c", expression) }
	const needsStable = "-- c/Chart.yaml --\n{apiVersion: v2, name: c, version: 1.0.0, kubeVersion: '>=1.25.0'}"
	const utf16 = "\xFF\xFEa\x00:\x00 \x001\x00"
	const suffixed = "kubeVersion: v1.30.4-eks-a737599"
	const schema = "-- c/values.schema.json --\n"
	const hasPolicy = `.Capabilities.APIVersions.Has "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy"`
	const cluster = "-- .synclint.yaml --\nversion: 1\nkubernetesVersion: "
	nested := printing(`include "h" .`) + "-- c/templates/_h.tpl --\n{{ define \"h\" }}\n{{ .Values.a.b }}\n{{ end }}"
	const nilPointer = "c/templates/_h.tpl:2: helm: c/templates/_h.tpl:2: at <.Values.a.b>: nil pointer evaluating interface {}.b"
	runRenderTable(t, withHelmBlock, chartPrinting("c", "c", ".Capabilities.KubeVersion.Version"), "/v", []renderCase{
		{name: "chart is a map in Helm 4", files: printing(`.Chart.appVersion | default "none"`), want: "c none"},
		{name: "and not in Helm 3", files: printing(".Chart.appVersion"), argoCD: "3.4", want: "c/templates/t.yaml:5: ...can't evaluate..."},
		{name: "error in Helm 4", files: nested, want: nilPointer},
		{name: "error in Helm 3", files: nested, argoCD: "3.4", want: nilPointer},
		{name: "defaults in UTF-16", files: "-- c/values.yaml --\n" + utf16, want: "c/values.yaml:1: ...UTF-16..."},
		{name: "values in UTF-16", given: "valueFiles: [v.yaml]", files: "-- c/v.yaml --\n" + utf16, want: "c/v.yaml:1: ...UTF-16..."},
		{name: "function after 4.2", files: printing("or 1 (durationSeconds 1)"), want: `c/templates/t.yaml:5: ..."durationSeconds" not defined`},
		{name: "the same in tpl", files: printing(`tpl "{{ durationDays 1 }}" .`), want: `c/templates/t.yaml:5: ..."durationDays" not defined`},
		{name: "a value of that name", given: "valuesObject: {durationDays: 1}", files: printing(".Values.durationDays"), want: "c 1"},
		{name: "suffix", given: suffixed, files: needsStable, want: "c v1.30.4"},
		{name: "suffix in Helm 3", given: suffixed, files: needsStable, argoCD: "3.1", want: "c v1.30.4"},
		{name: "suffix before 3.1", given: suffixed, files: needsStable, argoCD: "3.0", want: "root.yaml:6: chart c needs Kubernetes..."},
		{name: "suffix of the cluster", files: cluster + "1.30.4-gke.1\n" + needsStable, argoCD: "3.0", want: "c v1.30.4"},
		{name: "kind that is served", given: "kubeVersion: '1.29'", files: cluster + "'1.30'\n" + printing(hasPolicy), want: "c true"},
		{name: "kind that is not yet", files: cluster + "'1.29'\n" + printing(hasPolicy), want: "c false"},
		{name: "schema is not JSON", files: schema + "{\n\"a\": 1,}", argoCD: "3.0", want: "c v...; c/values.schema.json:2: ...not a valid schema..."},
		{name: "schema is empty", files: schema, want: "c v...; c/values.schema.json:1: ...it is empty"},
		{name: "schema is no schema", files: schema + `{"required": true}`, want: "c v...; c/values.schema.json:1: ... .required must be array"},
		{name: "older Helm may accept it", files: schema + `{"required": true}`, argoCD: "3.2", want: "c v..."},
		{name: "broken schema is skipped", given: "skipSchemaValidation: true", files: schema + "{", want: "c v..."},
		{name: "schema needs another", files: schema + `{"$ref": "other.json#/a"}`, want: "c v..."},
	})
}

func TestRenderHelmSecrets(t *testing.T) {
	const secrets = `-- c/s.yaml --
a: ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]
b: ENC[AES256_GCM,data:AQ==,iv:AA==,tag:AA==,type:int]
c_unencrypted: plain
sops: {version: 3.9.0}
`
	const all, encrypted = "c {a:ENC[...],b:1,c_unencrypted:plain}", "valueFiles: ['secrets://s.yaml']"
	const schema = "-- c/values.schema.json --\n"
	runRenderTable(t, withHelmBlock, chartPrinting("c", "c", ".Values")+secrets, "/v", []renderCase{
		{name: "keys and types", given: encrypted, want: all},
		{name: "with a key", given: "valueFiles: ['secrets+age-import:///keys/key.txt?s.yaml']", want: all},
		{name: "with a backend", given: "valueFiles: ['secrets+gpg-import-kubernetes://?sops!argocd/keys#key.asc?../c/s.yaml']", want: all},
		{name: "overridden", given: encrypted + ", valuesObject: {a: x, b: 5}", want: "c {a:x,b:5,c_unencrypted:plain}"},
		{name: "file parameter", given: "fileParameters: [{name: a, path: 'secrets+literal://ref+vault://a'}]", want: "c {a:ENC[...]}"},
		{name: "missing", given: "valueFiles: ['secrets://gone.yaml']", want: "c {}; root.yaml:6: encrypted values file c/gone.yaml does not exist"},
		{name: "optional", given: "valueFiles: ['secrets://?gone.yaml']", want: "c {}"},
		{name: "on the server", given: "valueFiles: ['secrets:///s.yaml']", want: "plugin gap: ...is not in the repository"},
		{name: "outside", given: "valueFiles: ['secrets://../../s.yaml']", want: "plugin gap: ...is not in the repository"},
		{name: "schema", given: encrypted, files: schema + `{"properties": {"a": {"enum": ["x"]}, "b": {"minimum": 9}}}`, want: all},
		{name: "schema lacks a key", given: encrypted, files: schema + `{"required": ["d"]}`, want: "root.yaml:6: ...lacks d"},
		{
			name: "chart refuses what is made up", given: encrypted, files: templatePrinting("c", `or (eq .Values.a "x") (fail "no")`),
			want: "variable gap: it does not render with made-up values...",
		},
		{name: "chart lacks a value", given: encrypted, files: templatePrinting("c", `required "set d" .Values.d`), want: "c/templates/t.yaml:5: ...set d"},
	})
}

func TestALinkOutOfAMappedChartIsAGap(t *testing.T) {
	repository := fixture.Write(t, fileSet{
		".synclint.yaml":                "version: 1\nsources: [{url: 'https://charts.example', folder: upstream}]\n",
		"root.yaml":                     renderedApplication("source: {repoURL: 'https://charts.example', chart: c, targetRevision: 1.0.0}"),
		"LICENSE":                       "Anyone may use it.",
		"upstream/c/Chart.yaml":         "{apiVersion: v2, name: c, version: 1.0.0}",
		"upstream/c/templates/map.yaml": configMap,
	})
	if err := os.Symlink("../../LICENSE", filepath.Join(repository.Dir, "upstream/c/LICENSE")); err != nil {
		t.Skip(err)
	}
	opened := openRepository(t, repository)
	application := opened.Applications()[0]
	if len(opened.Failures()) > 0 || len(application.Objects) != 1 || application.Coverage() != lint.PartialCoverage {
		t.Errorf("got %s with the failures %v", outlineOf(opened), opened.Failures())
	}
}
