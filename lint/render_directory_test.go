package lint_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRenderDirectory(t *testing.T) {
	files := "-- d/a.yaml --\n" + namedMap("a") + "-- d/.hidden.yml --\n" + namedMap("hidden") + "-- d/sub/b.yaml --\n" + namedMap("b") +
		"-- d/upper.YAML --\n" + namedMap("upper") + `
-- d/z.json --
{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "z"}}
-- d/values.yaml --
replicas: 2
`
	runRenderTable(t, renderedApplication, files, "", []renderCase{
		{name: "own files", given: "path: d", want: "hidden; a; z"},
		{name: "recurse", given: "path: ./d/, directory: {recurse: true}", want: "hidden; a; b; z"},
		{name: "star crosses slashes", given: "path: d, directory: {recurse: true, include: '*.yaml'}", want: "a; b"},
		{name: "two stars need a slash", given: "path: d, directory: {recurse: true, include: '**/*.yaml'}", want: "b"},
		{name: "include does not recurse", given: "path: d, directory: {include: 'sub/*'}", want: ""},
		{name: "exclude wins", given: "path: d, directory: {recurse: true, include: '{a.yaml,sub/*}', exclude: 'a.*'}", want: "b"},
		{name: "a folder's name excludes nothing", given: "path: d, directory: {recurse: true, exclude: sub}", want: "hidden; a; b; z"},
		{name: "missing path", given: "path: gone", want: `root.yaml:6: path "gone" does not exist`},
		{name: "path is a file", given: "path: d/a.yaml", want: "root.yaml:6: ... is not a directory"},
		{name: "absolute path", given: "path: /d", want: "root.yaml:6: ... is absolute"},
		{name: "path leaves the repository", given: "path: ../d", want: "root.yaml:6: ... leads outside the repository"},
	})
}

func TestRenderDirectoryFiles(t *testing.T) {
	const skipped = "-- d/f.yaml --\n# +argocd:skip-file-rendering\n"
	cases := []renderCase{
		{name: "empty documents", files: "-- d/f.yaml --\n---\n# nothing\n--- # a\n" + namedMap("a") + "---\n", want: "a"},
		{name: "broken values file", files: "-- d/f.yaml --\na: [\n", want: ""},
		{name: "broken manifest", files: "-- d/f.yaml --\napiVersion: v1\nkind: A\nmetadata: a: b\n-- d/g.yaml --\n" + namedMap("g"), want: "g; d/f.yaml:3: d/f.yaml cannot be read: ..."},
		{name: "later document without a kind", files: "-- d/f.yaml --\nkind: A\nmetadata: {name: a}\n---\nb: c\n", want: "a; d/f.yaml:4: ... has no kind"},
		{name: "text after a separator", files: "-- d/f.yaml --\n" + namedMap("a") + "--- " + namedMap("b"), want: "d/f.yaml:2: ...only a comment may follow..."},
		{name: "skip marker", files: skipped + namedMap("a"), want: ""},
		{name: "skip marker before 3.1", files: skipped + namedMap("a"), argoCD: "3.0", want: "a"},
		{name: "list", files: "-- d/f.yaml --\nkind: List\nitems:\n- " + namedMap("a") + "- " + namedMap("b") + "---\nkind: List\nitems:\n", want: "a; b"},
		{name: "byte order mark", files: "-- d/f.yaml --\n\uFEFF" + namedMap("a"), want: "a"},
		{name: "JSON array", files: "-- d/f.json --\n[]\n", want: "d/f.json:1: ..."},
		{name: "two JSON values", files: "-- d/f.json --\n{\"kind\": \"A\"} {}\n", want: "d/f.json:1: ..."},
		{name: "JSON syntax", files: "-- d/f.json --\n{\n\"kind\": \"A\",\n}\n", want: "d/f.json:3: ..."},
		{name: "empty JSON", files: "-- d/f.json --\n", want: "d/f.json:1: ..."},
	}
	runRenderTable(t, func(string) string { return renderedApplication("path: d") }, "", "", cases)
}

func TestRenderDirectoryFollowsOnlyLinksToFiles(t *testing.T) {
	repository := renderFixture(t, renderedApplication("path: d, directory: {recurse: true}"), "-- d/notes.txt --\n-- other/a.yaml --\n"+namedMap("a"))
	for name, target := range map[string]string{"file.yaml": "../other/a.yaml", "dangling.yaml": "gone", "folder": "../other"} {
		if err := os.Symlink(target, filepath.Join(repository.Dir, "d", name)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	wantOutcome(t, outcomeOf(t, repository.Config(t), "app", ""), "a")
}

func TestRenderJsonnet(t *testing.T) {
	const files = `
-- lib/map.libsonnet --
function(name, data={}) {apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: name}, data: data}
`
	const main, plain = "-- d/main.jsonnet --\nlocal map = import '../lib/map.libsonnet';\n", "path: d"
	runRenderTable(t, renderedApplication, files, "/data/v", []renderCase{
		{name: "object", given: plain, files: main + "map('a')", want: "a"},
		{name: "list with a null", given: plain, files: main + "[map('a'), if false then map('b'), map('c')]", want: "a; c"},
		{
			name: "variables", files: main + "function(t, n) map('a', {v: [t, n + 1, std.extVar('e'), std.extVar('c').x]})", want: "a [app,3,dest,true]",
			given: `path: d, directory: {jsonnet: {tlas: [{name: t, value: $ARGOCD_APP_NAME}, {name: "n", value: "2", code: true}],
    extVars: [{name: e, value: "${ARGOCD_APP_NAMESPACE}"}, {name: c, value: "{x: true}", code: true}]}}`,
		},
		{name: "libs start at the top", given: "path: d, directory: {jsonnet: {libs: [lib]}}", files: "-- d/m.jsonnet --\n(import 'map.libsonnet')('a')", want: "a"},
		{name: "missing import", given: plain, files: "-- d/m.jsonnet --\n\nimport 'map.libsonnet'", want: "d/m.jsonnet:2: ...map.libsonnet..."},
		{name: "error in a library", given: plain, files: "-- d/m.jsonnet --\nimport 'l.libsonnet'\n-- d/l.libsonnet --\n\n\nerror 'no'", want: "d/l.libsonnet:3: ...no"},
		{name: "no kind", given: plain, files: "-- d/m.jsonnet --\n{a: 1}", want: "d/m.jsonnet:1: ...object with a kind..."},
	})
}

func TestRenderChoosesSourceAndTool(t *testing.T) {
	files := "-- d/plain.yaml --\n" + namedMap("plain") + "-- d/listed.txt --\n" + namedMap("listed") + "-- e/e.yaml --\n" + namedMap("e")
	const chart = "-- d/Chart.yaml --\n{apiVersion: v2, name: c, version: 1.0.0}\n-- d/templates/t.yaml --\nkind: ConfigMap\nmetadata: {name: '{{ .Release.Name }}'}\n"
	const kustomization = "-- d/kustomization.yml --\nresources: [listed.txt]\n"
	const override = chart + "-- d/.argocd-source.yaml --\n{path: e, helm: {releaseName: shared}}\n"
	runRenderTable(t, renderedApplication, files, "", []renderCase{
		{name: "chart", given: "path: d", files: chart, want: "app"},
		{name: "kustomization beats chart", given: "path: d", files: chart + kustomization, want: "listed"},
		{name: "block beats files", given: "path: d, helm: {releaseName: r}", files: chart + kustomization, want: "r"},
		{name: "directory block", given: "path: d, directory: {recurse: true}", files: kustomization, want: "plain"},
		{name: "empty block is deleted", given: "path: d, directory: {recurse: false}", files: kustomization, want: "listed"},
		{name: "empty block stays in sources", given: "sources: [{repoURL: HERE, path: d, directory: {}}]", files: kustomization, want: "plain"},
		{name: "two blocks", given: "path: d, helm: {releaseName: r}, directory: {recurse: true}", want: "root.yaml:6: the source has both..."},
		{name: "helm block without a chart", given: "path: d, helm: {releaseName: r}", want: "root.yaml:6: d has no Chart.yaml"},
		{name: "kustomize block without a file", given: "path: d, kustomize: {namePrefix: p}", want: "root.yaml:6: d has no kustomization.yaml"},
		{
			name: "disabled tool", given: "path: d", want: "plain",
			files: kustomization + "-- .synclint.yaml --\n{version: 1, argocd: {cm: {kustomize.enable: 'false'}}}",
		},
		{name: "override file cannot move the path", given: "path: d, helm: {releaseName: r}", files: override, want: "shared"},
		{name: "own override file is last", given: "path: d", files: override + "-- d/.argocd-source-app.yaml --\nhelm: {releaseName: own}", want: "own"},
		{name: "other's override file", given: "path: d", files: override + "-- d/.argocd-source-x.yaml --\nhelm: {releaseName: x}", want: "shared"},
		{name: "broken override file", given: "path: d", files: "-- d/.argocd-source.yaml --\na: b\nc: d: e", want: "d/.argocd-source.yaml:2: ..."},
		{name: "plugin in an override file", given: "path: d", files: "-- d/.argocd-source.yaml --\nplugin: {name: p}", want: "plugin gap: ...names a plugin..."},
		{name: "plugin", given: "path: d, plugin: {name: p}", want: "plain; plugin gap: plugin p cannot run offline"},
		{name: "sources beat source", given: "source: {repoURL: HERE, path: d}\n  sources: [{repoURL: HERE, path: e}]", want: "e"},
		{name: "sources add up", given: "sources: [{repoURL: HERE, path: e, ref: r}, {repoURL: HERE, ref: s}, {repoURL: HERE, path: d}]", want: "e; plain"},
		{
			name: "one source is not at hand", given: "sources: [{repoURL: 'https://other.example/r.git', path: far}, {repoURL: HERE, path: e}]",
			want: "e; repository gap: https://other.example/r.git at HEAD is not cached",
		},
		{
			name: "hydrator renders its dry source", want: "e",
			given: "sourceHydrator: {drySource: {repoURL: HERE, path: e, targetRevision: HEAD}, syncSource: {targetBranch: env, path: out}}\n  source: {repoURL: HERE, path: d}",
		},
		{name: "hydrator without a branch", given: "sourceHydrator: {drySource: {repoURL: HERE, path: e}, syncSource: {path: out}}", want: "root.yaml:6: syncSource has no targetBranch"},
	})
}
