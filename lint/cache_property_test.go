package lint_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/rego"
	"github.com/synclint/synclint/rules"
)

// job has a finding from a Go rule and one from a Rego rule, which is cached apart from the render.
func job(name, ttl string) string {
	return "apiVersion: batch/v1\nkind: Job\nmetadata: {name: " + name + "}\nspec: {ttlSecondsAfterFinished: " + ttl + ", paralelism: 1}\n"
}

// contentsByFile lists what each file of a repository may hold. A content that starts with "->" is a link. Many have one
// size, and the first is the one to start with.
func contentsByFile() map[string][]string {
	jobs := func(name string) []string {
		return []string{job(name+"1", "1"), job(name+"2", "2"), job("same", "3"), job(name, "[")}
	}
	set := func(name, generator, path string) string {
		return strings.NewReplacer("name: subject", "name: "+name, "app-{{a}}-{{b}}", name+"-{{path.basename}}", "{{a}}-{{b}}", name, "path: app}", "path: '"+path+"'}").
			Replace(applicationSet("git: {repoURL: " + fixture.URL + ", revision: main, " + generator + "}"))
	}
	return map[string][]string{
		".synclint.yaml": {"version: 1", "version: 1\nkubernetesVersion: '1.31'", "version: 1\nkubernetesVersion: '1.32'", "version: 1\nargocd: {version: '3.0'}",
			"version: 1\nrules: {ttl-job: note}", "version: 1\nexclude: [roots/helm.yaml]", "version: 1\napiVersions: [example.com/v1]"},
		"roots/plain.yaml":          {fixture.Application("plain", "plain"), fixture.Application("plain", "plain, directory: {recurse: true}"), fixture.Application("plain", "plain", "ServerSideApply=true")},
		"roots/helm.yaml":           {fixture.Application("helm", "chart, helm: {valueFiles: [/extra.yaml], ignoreMissingValueFiles: true}"), fixture.Application("hull", "chart")},
		"roots/kustomize.yaml":      {fixture.Application("kustomize", "overlay"), fixture.Application("kustomize", "overlay, kustomize: {namePrefix: a-}")},
		"roots/folders.yaml":        {set("folders", "directories: [{path: 'teams/*'}]", "{{path}}")},
		"roots/files.yaml":          {set("files", "files: [{path: 'envs/*/config.json'}]", "{{target}}")},
		"plain/a.yaml":              jobs("a"),
		"plain/deep/b.yaml":         jobs("b"),
		"plain/link.yaml":           {"->../base/job.yaml", "->../teams/x/job.yaml", "->deep/b.yaml"},
		"plain/c.jsonnet":           {`{apiVersion: "v1", kind: "ConfigMap", metadata: {name: import "name.libsonnet"}, dta: 1}`},
		"plain/name.libsonnet":      {`"one"`, `"two"`},
		"plain/.argocd-source.yaml": {"{}", "directory: {exclude: a.yaml}"},
		"chart/Chart.yaml":          {chartYAML, chartYAML + "dependencies: [{name: lib, version: 1.0.0, repository: 'file://../lib'}]"},
		"chart/values.yaml":         {"name: v1", "name: v2"},
		"chart/.helmignore":         {"# nothing", "second.yaml"},
		"chart/files/a.txt":         {"f1", "f2"},
		"chart/templates/job.yaml": {job(`"{{ .Values.name }}-{{ .Files.Get "files/a.txt" }}-{{ .Capabilities.KubeVersion.Minor }}"`, "1"),
			job(`"{{ .Release.Name }}-{{ .Capabilities.APIVersions.Has "example.com/v1" }}"`, "1")},
		"chart/templates/second.yaml": jobs("s"),
		"extra.yaml":                  {"name: e1", "name: e2"},
		"lib/Chart.yaml":              {"apiVersion: v2\nname: lib\nversion: 1.0.0"},
		"lib/templates/job.yaml":      jobs("l"),
		"base/kustomization.yaml":     {"resources: [job.yaml]", "resources: [job.yaml]\nnameSuffix: -b"},
		"base/job.yaml":               jobs("k"),
		"overlay/kustomization.yaml":  {"resources: [../base]\npatches: [{path: patch.yaml, target: {kind: Job}}]", "resources: [../base]\nconfigMapGenerator: [{name: m, envs: [a.env]}]"},
		"overlay/patch.yaml":          {"[{op: add, path: /spec/aaa, value: 1}]", "[{op: add, path: /spec/bbb, value: 1}]"},
		"overlay/a.env":               {"A=1", "A=2"},
		"teams/x/job.yaml":            jobs("x"),
		"teams/y/job.yaml":            jobs("y"),
		"teams/y/kustomization.yaml":  {"resources: [job.yaml]\nnamePrefix: y-"},
		"envs/one/config.json":        {`{"target": "teams/x"}`, `{"target": "teams/y"}`},
		"envs/two/config.json":        {`{"target": "teams/y"}`, `{"target": "teams/z"}`},
	}
}

// replace gives a file new content, or for "" deletes it, and leaves no trace of that in its time.
func replace(t *testing.T, repository *fixture.Repository, name, content string) {
	t.Helper()
	path := filepath.Join(repository.Dir, name)
	succeed(t, os.RemoveAll(path))
	if target, isLink := strings.CutPrefix(content, "->"); isLink {
		symlink(t, repository, name, target)
	} else if content != "" {
		repository.Put(t, name, content)
		succeed(t, os.Chtimes(path, time.Unix(1e9, 0), time.Unix(1e9, 0)))
	} else {
		// As in git, a folder goes with its last file.
		for dir := filepath.Dir(path); os.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
	}
}

// outcome is all that a run gives, and how many renders it took.
func outcome(t *testing.T, repository *fixture.Repository, cacheDir string, all []*lint.Rule) (shown string, renders int) {
	t.Helper()
	config, rendered := repository.Config(t), make(chan int, 1000)
	config.CacheDir, config.Progress = cacheDir, func(n int) { rendered <- n }
	result, err := lint.Run(t.Context(), config, all)
	succeed(t, err)
	renders = len(rendered)
	return allThatIsShown(t, config, result), renders
}

func TestWarmRunEqualsColdRun(t *testing.T) {
	all, err := rego.Rules("", nil)
	succeed(t, err)
	all = append(all, rules.All()...)
	byFile := contentsByFile()
	// The later ones change verdicts, which the cache holds too, through files that their Application does not read.
	for seed, contents := range []map[string][]string{
		byFile, byFile, byFile, contentsAcrossApplications(), admissionContents(), kyvernoContents(),
	} {
		names := slices.Sorted(maps.Keys(contents))
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random, repository, cacheDir := rand.New(rand.NewPCG(uint64(seed), 0)), fixture.Write(t, nil), t.TempDir()
			for _, name := range names {
				replace(t, repository, name, contents[name][0])
			}
			outcome(t, repository, cacheDir, all)
			if _, renders := outcome(t, repository, cacheDir, all); renders > 0 {
				t.Fatalf("%d renders ran again with nothing changed", renders)
			}
			var edits []string
			outcomes := map[string]bool{}
			// Each file gets its turn. A deleted one comes back two steps later, so that the rest still matter.
			order, deleted := random.Perm(len(names)), map[int]string{}
			for step, i := range order {
				if name := deleted[step-2]; name != "" {
					replace(t, repository, name, contents[name][0])
				}
				name := names[i]
				content := slices.Concat(contents[name][1:], []string{""})[random.IntN(len(contents[name]))]
				if replace(t, repository, name, content); content == "" || strings.Contains(content, ": [,") {
					deleted[step] = name
				}
				edits = append(edits, fmt.Sprintf("%s: %q", name, content))
				warm, _ := outcome(t, repository, cacheDir, all)
				if cold, _ := outcome(t, repository, "", all); warm != cold {
					t.Fatalf("after\n%s\nwarm: %s\ncold: %s", strings.Join(edits, "\n"), warm, cold)
				}
				outcomes[warm] = true
			}
			if len(outcomes) < len(names)/2 {
				t.Errorf("%d edits gave only %d outcomes", len(names), len(outcomes))
			}
		})
	}
}
