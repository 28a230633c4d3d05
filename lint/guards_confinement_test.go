package lint_test

import (
	"archive/tar"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/rules"
)

// allThatIsShown returns the report, and all that was rendered.
func allThatIsShown(t *testing.T, config *lint.Config, result *lint.Result) string {
	t.Helper()
	repository, err := lint.Open(t.Context(), config)
	succeed(t, err)
	shown := asJSON(result)
	for _, application := range repository.Applications() {
		shown += application.Name
		for _, object := range application.Objects {
			shown += lint.InlineYAML(object.Body)
		}
	}
	return shown
}

func isFullyChecked(result *lint.Result) bool {
	return !slices.ContainsFunc(result.Applications, func(a lint.Checked) bool { return a.Coverage != lint.FullCoverage })
}

func TestNothingOutsideTheRepositoryIsRead(t *testing.T) {
	const marker, showValues = "from-outside", configMap + "data: {all: {{ toJson .Values | quote }}}\n"
	outside := fixture.Write(t, fileSet{
		"a.yaml": configMap + "data: {a: " + marker + "}\n", "kustomization.yaml": "resources: [a.yaml]\n", "a.libsonnet": `"` + marker + `"`,
		"sub/Chart.yaml": "apiVersion: v2\nname: sub\nversion: 1.0.0\n", "sub/templates/a.yaml": configMap + "data: {a: " + marker + "}\n",
	}).Dir
	helm := func(block string) fileSet {
		return fileSet{"app/Chart.yaml": chartYAML, "app/templates/a.yaml": showValues, "subject.yaml": subjectWith("helm: " + block)}
	}
	kustomize := func(text string) fileSet { return fileSet{"app/kustomization.yaml": text} }
	jsonnet := func(code string) string {
		return `{apiVersion: "v1", kind: "ConfigMap", metadata: {name: "a"}, data: {a: ` + code + `}}`
	}
	// OUT stands for the way from app to the folder outside. A file that starts with "->" is a link.
	cases := map[string]fileSet{
		"linked manifest":   {"app/a.yaml": "->OUT/a.yaml"},
		"linked folder":     {"app": "->OUT"},
		"linked values":     {"app/Chart.yaml": chartYAML, "app/templates/a.yaml": showValues, "app/values.yaml": "->OUT/a.yaml"},
		"linked resource":   {"app/kustomization.yaml": "resources: [a.yaml]", "app/a.yaml": "->OUT/a.yaml"},
		"source path":       {"subject.yaml": fixture.Application("subject", "app/OUT"), "app/keep.txt": ""},
		"values file":       helm("{valueFiles: [OUT/a.yaml]}"),
		"values glob":       helm("{valueFiles: ['OUT/a*.yaml']}"),
		"values as file://": helm("{valueFiles: ['file://OUT/a.yaml']}"),
		"file parameter":    helm("{fileParameters: [{name: a, path: OUT/a.yaml}]}"),
		"dependency":        {"app/Chart.yaml": chartYAML + "dependencies: [{name: sub, version: 1.0.0, repository: 'file://OUT/sub'}]"},
		"resource":          kustomize("resources: [OUT/a.yaml]"),
		"base":              kustomize("resources: [OUT]"),
		"generator file":    kustomize("configMapGenerator: [{name: a, files: [OUT/a.yaml]}]"),
		"chart home":        kustomize("helmGlobals: {chartHome: OUT}\nhelmCharts: [{name: sub}]"),
		"import":            {"app/a.jsonnet": jsonnet(`import "OUT/a.libsonnet"`)},
		"importstr":         {"app/a.jsonnet": jsonnet(`importstr "OUT/a.yaml"`)},
		"Jsonnet library":   {"app/a.jsonnet": jsonnet(`import "a.libsonnet"`), "subject.yaml": subjectWith("directory: {jsonnet: {libs: [app/OUT]}}")},
		"Jinja include":     {"app/a.yaml": configMap, "app/root.yaml.j2": fixture.Application("other", "app") + `{% include "OUT/a.yaml" %}`},
	}
	for name, files := range cases {
		for _, way := range []string{"relative", "absolute"} {
			t.Run(name+"/"+way, func(t *testing.T) {
				repository, out := besideWitness(t, nil), outside
				if way == "relative" {
					out, _ = filepath.Rel(filepath.Join(repository.Dir, "app"), outside)
				}
				for file, text := range files {
					if target, isLink := strings.CutPrefix(strings.ReplaceAll(text, "OUT", filepath.ToSlash(out)), "->"); isLink && file == "app" {
						symlink(t, repository, file, strings.TrimPrefix(target, "../"))
					} else if isLink {
						symlink(t, repository, file, target)
					} else {
						repository.Put(t, file, target)
					}
				}
				config := repository.Config(t)
				result := runWitnessed(t, config)
				if shown := allThatIsShown(t, config, result); strings.Contains(shown, marker) || isFullyChecked(result) {
					t.Errorf("it was read, or passed over in silence: %s", shown)
				}
			})
		}
	}
}

func TestArchiveEntriesStayInTheirArchive(t *testing.T) {
	for name, fill := range map[string]func(*tar.Writer){
		"path": func(entries *tar.Writer) { addEntry(entries, "sub/../../witness/map.yaml", []byte(configMap)) },
		"link": func(entries *tar.Writer) {
			_ = entries.WriteHeader(&tar.Header{Name: "sub/templates/a.yaml", Typeflag: tar.TypeSymlink, Linkname: "../../../../witness/map.yaml"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			repository := besideWitness(t, fileSet{"app/Chart.yaml": chartYAML, "app/charts/sub.tgz": chartArchive(t, fill)})
			if text := asJSON(runWitnessed(t, repository.Config(t))); !strings.Contains(text, "leads outside") {
				t.Errorf("it is not refused: %s", text)
			}
		})
	}
}

func TestConfigurationReadsOutsideOnlyIfTrusted(t *testing.T) {
	outside := fixture.Write(t, fileSet{"app/a.yaml": misspelt, "config.yaml": "version: 1"}).Dir
	const other = "https://git.example.com/org/other.git"
	for _, folder := range []string{outside, "link"} {
		repository := besideWitness(t, fileSet{
			"subject.yaml":   strings.Replace(fixture.Application("subject", "app"), fixture.URL, other, 1),
			".synclint.yaml": fmt.Sprintf("version: 1\nsources: [{url: %q, folder: %q}]", other, folder),
		})
		symlink(t, repository, "link", outside)
		config := repository.Config(t)
		if result := runWitnessed(t, config); !strings.Contains(asJSON(result), `"subject will`) {
			t.Errorf("%s was not read: %s", folder, asJSON(result))
		}
		config.Untrusted = true
		if _, err := lint.Run(t.Context(), config, rules.All()); err == nil || !strings.Contains(err.Error(), "--untrusted forbids") {
			t.Errorf("%s, untrusted: %v", folder, err)
		}
	}
	for _, text := range []string{"policies: [..]", "baseline: ../baseline.json", "policies: [link]", ""} {
		repository := besideWitness(t, nil)
		if symlink(t, repository, "link", outside); text == "" {
			symlink(t, repository, ".synclint.yaml", "link/config.yaml")
		} else {
			repository.Put(t, ".synclint.yaml", "version: 1\n"+text)
		}
		if _, err := lint.LoadConfig(repository.Dir, ""); err == nil || !strings.Contains(err.Error(), "leads outside the repository") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

// A CI job's token is often in .git/config.
func TestGitFolderIsNotRead(t *testing.T) {
	const other, marker = "https://git.example.com/org/other.git", "from-git"
	for name, c := range map[string]struct{ folder, path string }{
		"by its path": {"app", "/.git/config"}, "through a link": {"app", "/link/config"},
		"mapped": {".git", "$other/config"}, "mapped through a link": {"link", "$other/config"}, "mapped above": {".", "$other/.git/config"},
	} {
		t.Run(name, func(t *testing.T) {
			repository := besideWitness(t, fileSet{
				".git/config":    "[remote \"origin\"]\n\turl = " + fixture.URL + "\n# " + marker,
				".synclint.yaml": fmt.Sprintf("version: 1\nsources: [{url: %q, folder: %q}]", other, c.folder),
				"app/Chart.yaml": chartYAML, "app/templates/a.yaml": "{{ fail .Values.a }}",
				"subject.yaml": strings.NewReplacer("source: {", "sources: [{repoURL: '"+other+"', ref: other}, {", "]}}\n", "]}}]\n").
					Replace(subjectWith("helm: {fileParameters: [{name: a, path: " + c.path + "}]}")),
			})
			symlink(t, repository, "link", ".git")
			if text := asJSON(runWitnessed(t, repository.Config(t))); strings.Contains(text, marker) || !strings.Contains(text, "does not exist") && !strings.Contains(text, "part of .git") {
				t.Errorf("it is not refused: %s", text)
			}
		})
	}
}

// countConnections listens on a loopback port.
func countConnections(t *testing.T) (address string, count *atomic.Int64) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	succeed(t, err)
	t.Cleanup(func() { listener.Close() })
	count = new(atomic.Int64)
	go func() {
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			count.Add(1) // Before the client can see the close, and return.
			connection.Close()
		}
	}()
	return listener.Addr().String(), count
}

// plantPrograms makes every program that a renderer might run one that leaves a trace.
func plantPrograms(t *testing.T) (program, trace string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the programs are shell scripts")
	}
	dir := t.TempDir()
	trace = filepath.Join(dir, "trace")
	for _, name := range []string{"git", "helm", "kustomize", "docker", "plugin", "example.com/v1/thing/Thing"} {
		succeed(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		succeed(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\necho \"$0\" >>'"+trace+"'\n"), 0o755))
	}
	t.Setenv("PATH", dir)
	t.Setenv("KUSTOMIZE_PLUGIN_HOME", dir)
	return filepath.Join(dir, "plugin"), trace
}

func TestCheckRunsNoProgramAndOpensNoConnection(t *testing.T) {
	kustomize := func(text string, plugin ...string) fileSet {
		return fileSet{
			"app/kustomization.yaml": "resources: [a.yaml]\n" + text, "app/a.yaml": configMap,
			"app/plugin.yaml": strings.Join(plugin, ""), "app/plugins/kustomization.yaml": "resources: [plugin.yaml]", "app/plugins/plugin.yaml": strings.Join(plugin, ""),
			".synclint.yaml": "version: 1\nargocd: {cm: {kustomize.buildOptions: --enable-helm --enable-alpha-plugins --enable-exec}}",
		}
	}
	const thing, builtin = "apiVersion: example.com/v1\nkind: Thing\nmetadata:\n  name: a\n", "apiVersion: builtin\nmetadata: {name: a}\n"
	source := func(text string) fileSet {
		return fileSet{"subject.yaml": strings.Replace(subjectWith(text), fixture.URL, "http://HOST/other.git", 1)}
	}
	cases := map[string]fileSet{
		"repository":      source("directory: {}"),
		"chart":           source("chart: a"),
		"values URL":      {"app/Chart.yaml": chartYAML, "subject.yaml": subjectWith("helm: {valueFiles: ['http://HOST/values.yaml']}")},
		"dependency":      {"app/Chart.yaml": chartYAML + "dependencies: [{name: a, version: 1.0.0, repository: 'http://HOST'}, {name: b, version: 1.0.0, repository: 'oci://HOST'}]"},
		"schema $ref":     {"app/Chart.yaml": chartYAML, "app/values.schema.json": `{"$ref": "http://HOST/a.json"}`},
		"$schema":         {"app/Chart.yaml": chartYAML, "app/values.schema.json": `{"$schema": "http://HOST/a.json"}`},
		"post-renderer":   {"app/Chart.yaml": chartYAML, "subject.yaml": subjectWith("helm: {postRenderer: PROGRAM}")},
		"Argo CD plugin":  {"app/a.yaml": configMap, "subject.yaml": subjectWith("plugin: {name: plugin}")},
		"pull requests":   {"subject.yaml": applicationSet("pullRequest: {gitea: {api: 'http://HOST', owner: a, repo: b}}")},
		"git generator":   {"subject.yaml": applicationSet("git: {repoURL: 'http://HOST/a.git', revision: main, directories: [{path: '*'}]}")},
		"remote bases":    kustomize("components: ['http://HOST/a/b.git//c?ref=d', 'ssh://git@HOST/a/b', 'git::http://HOST/a/b']"),
		"remote file":     kustomize("bases: ['http://HOST/a.yaml', 'HTTP://HOST/b.yaml']"),
		"patch":           kustomize("patches: [{path: 'http://HOST/a.yaml'}]"),
		"old patches":     kustomize("patchesStrategicMerge: ['http://HOST/a.yaml']\npatchesJson6902: [{path: 'http://HOST/a.yaml', target: {kind: a, name: b}}]"),
		"generator input": kustomize("configMapGenerator: [{name: a, files: ['a=http://HOST/a']}]\nsecretGenerator: [{name: a, envs: ['http://HOST/a']}]"),
		"definitions":     kustomize("crds: ['http://HOST/a']\nconfigurations: ['http://HOST/a']\nreplacements: [{path: 'http://HOST/a'}]"),
		"OpenAPI":         kustomize("openapi: {path: 'http://HOST/a.json'}"),
		"helmCharts":      kustomize("helmCharts: [{name: a, repo: 'http://HOST', version: 1.0.0, valuesFile: 'http://HOST/a'}]"),
		"built-in patch":  kustomize("transformers: [plugin.yaml]", builtin, "kind: PatchTransformer\npath: http://HOST/a"),
		"folded URL":      kustomize("transformers: [plugin.yaml]", builtin, "kind: PatchTransformer\npath: >-\n  http://HOST/a"),
		"second URL":      kustomize("generators: [plugins]", builtin, "kind: ConfigMapGenerator\nfiles:\n- a.yaml\n- b=http://HOST/a"),
		"built-in Helm":   kustomize("generators: [plugins]", builtin, "kind: HelmChartInflationGenerator\nname: a\nrepo: http://HOST"),
		"legacy plugin":   kustomize("generators: [plugin.yaml]\ntransformers: [plugins]", thing),
		"function":        kustomize("generators: [plugin.yaml]\ntransformers: [plugins]", thing, "  annotations: {config.kubernetes.io/function: 'exec: {path: PROGRAM}'}"),
		"container":       kustomize("validators: [plugins]", thing, "  annotations: {config.kubernetes.io/function: 'container: {image: HOST/a}'}"),
	}
	for name, files := range cases {
		t.Run(name, func(t *testing.T) {
			address, connections := countConnections(t)
			program, trace := plantPrograms(t)
			repository := besideWitness(t, nil)
			for file, text := range files {
				repository.Put(t, file, strings.NewReplacer("HOST", address, "PROGRAM", program).Replace(text))
			}
			// A worker has further guards, which must not be the only ones.
			runWitnessed(t, repository.Config(t))
			if ran, _ := os.ReadFile(trace); connections.Load() > 0 || ran != nil {
				t.Errorf("it opened %d connections, and ran %q", connections.Load(), ran)
			}
		})
	}
}

func TestTemplatesSeeNeitherDNSNorTheEnvironment(t *testing.T) {
	t.Setenv("PLANTED", "from-outside")
	for _, action := range []string{"{{ getHostByName `localhost` }}", "{{ env `PLANTED` }}", "{{ expandenv `$PLANTED` }}"} {
		set := strings.NewReplacer("spec:\n  gen", "spec:\n  goTemplate: true\n  gen", "{{a}}-{{b}}", action).Replace(applicationSet("list: {elements: [{a: b}]}"))
		config := besideWitness(t, fileSet{
			"set.yaml": set, "app/Chart.yaml": chartYAML, "app/templates/a.yaml": configMap + "data: {a: '" + action + "', b: '{{ .Values.b }}'}",
			"subject.yaml": subjectWith("helm: {parameters: [{name: b, value: $PLANTED}]}"),
		}).Config(t)
		shown := allThatIsShown(t, config, runWitnessed(t, config))
		if strings.Contains(shown, "from-outside") || strings.Contains(shown, "127.0.0.1") || strings.Contains(shown, "::1") {
			t.Errorf("%s gives %s", action, shown)
		}
	}
}
