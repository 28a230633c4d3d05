package lint_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/internal/engine"
	"github.com/synclint/synclint/lint/internal/source"
)

// chartArchive packs a chart named sub. fill writes the entries that follow its Chart.yaml.
func chartArchive(t *testing.T, fill func(*tar.Writer)) string {
	t.Helper()
	var packed bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	entries := tar.NewWriter(zipped)
	addEntry(entries, "sub/Chart.yaml", []byte("apiVersion: v2\nname: sub\nversion: 1.0.0\n"))
	fill(entries)
	succeed(t, entries.Close())
	succeed(t, zipped.Close())
	return packed.String()
}

func addEntry(entries *tar.Writer, name string, data []byte) {
	_ = entries.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(data))}) // Close reports a failure.
	_, _ = entries.Write(data)
}

// placesOfYAML returns repositories that have the same YAML in each place where it is parsed.
func placesOfYAML(text string) map[string]fileSet {
	return map[string]fileSet{
		"manifest":         {"app/a.yaml": configMap + text},
		"root":             {"subject.yaml": fixture.Application("subject", "app") + text, "app/a.yaml": configMap},
		"resource":         {"app/kustomization.yaml": "resources: [a.yaml]\n", "app/a.yaml": configMap + text},
		"template":         {"app/Chart.yaml": chartYAML, "app/templates/a.yaml": configMap + text},
		"chart values":     {"app/Chart.yaml": chartYAML, "app/values.yaml": text},
		"values file":      {"app/Chart.yaml": chartYAML, "app/more.yaml": text, "subject.yaml": subjectWith("helm: {valueFiles: [more.yaml]}")},
		"inline values":    {"app/Chart.yaml": chartYAML, "subject.yaml": subjectWith(fmt.Sprintf("helm: {values: %q}", text))},
		"CRD of a chart":   {"app/Chart.yaml": chartYAML, "app/crds/a.yaml": configMap + text},
		"generator's file": {"app/a.yaml": text, "subject.yaml": applicationSet("git: {repoURL: " + fixture.URL + ", revision: main, files: [{path: app/a.yaml}]}")},
	}
}

func applicationSet(generator string) string {
	return `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: subject, namespace: argocd}
spec:
  generators: [{` + generator + `}]
  template:
    metadata: {name: "app-{{a}}-{{b}}"}
    spec:
      project: default
      source: {repoURL: "` + fixture.URL + `", path: app}
      destination: {server: "https://kubernetes.default.svc", namespace: "{{a}}-{{b}}"}
`
}

func TestParserLimits(t *testing.T) {
	doubling := "k0: &k0 [x, x]\n"
	for i := range 40 {
		doubling += fmt.Sprintf("k%d: &k%[1]d [*k%d, *k%[2]d]\n", i+1, i)
	}
	for limit, text := range map[string]string{
		"nesting limit": "deep: " + strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000) + "\n", "alias expansion limit": doubling,
	} {
		for place, files := range placesOfYAML(text) {
			t.Run(limit+"/"+place, func(t *testing.T) {
				wantLimit(t, runWitnessed(t, withWorkers(t, besideWitness(t, files).Config(t))), limit)
			})
		}
	}
}

func TestFileSizeLimit(t *testing.T) {
	const padding = "# padding\n"
	for place, files := range placesOfYAML(padding) {
		if place == "inline values" {
			continue
		}
		t.Run(place, func(t *testing.T) {
			repository := besideWitness(t, files)
			for name, text := range files {
				if strings.HasSuffix(text, padding) {
					succeed(t, os.Truncate(filepath.Join(repository.Dir, name), source.MaxFileSize+1))
				}
			}
			result := runWitnessed(t, repository.Config(t))
			if place != "root" {
				wantLimit(t, result, "file size limit of 32 MiB")
			} else if !strings.Contains(strings.Join(result.Assumptions, "\n"), "subject.yaml: it is over the file size limit of 32 MiB") {
				t.Errorf("it was passed over in silence: %q", result.Assumptions)
			}
		})
	}
}

func TestChartLimits(t *testing.T) {
	t.Run("decompression", func(t *testing.T) {
		archive := chartArchive(t, func(entries *tar.Writer) { addEntry(entries, "sub/zeros", make([]byte, source.MaxChartSize+1)) })
		repository := besideWitness(t, fileSet{"app/Chart.yaml": chartYAML, "app/charts/sub.tgz": archive})
		wantLimit(t, runWitnessed(t, repository.Config(t)), "decompression limit of 100 MiB")
	})
	t.Run("a loop of links", func(t *testing.T) {
		repository := besideWitness(t, fileSet{"app/Chart.yaml": chartYAML})
		symlink(t, repository, "app/templates/again", "..")
		wantLimit(t, runWitnessed(t, repository.Config(t)), "links form a loop")
	})
	t.Run("archives in archives", func(t *testing.T) {
		archive := chartArchive(t, func(*tar.Writer) {})
		for range 41 {
			archive = chartArchive(t, func(entries *tar.Writer) { addEntry(entries, "sub/charts/sub.tgz", []byte(archive)) })
		}
		repository := besideWitness(t, fileSet{"app/Chart.yaml": chartYAML, "app/charts/sub.tgz": archive})
		wantLimit(t, runWitnessed(t, repository.Config(t)), "nest deeper than the limit of 40")
	})
}

func listGenerator(key string, length int) string {
	var elements []string
	for i := range length {
		elements = append(elements, fmt.Sprintf("{%s: n%d}", key, i))
	}
	return "{list: {elements: [" + strings.Join(elements, ", ") + "]}}"
}

func TestGeneratedApplicationsLimit(t *testing.T) {
	repository := besideWitness(t, fileSet{"subject.yaml": applicationSet("matrix: {generators: [" + listGenerator("a", 150) + ", " + listGenerator("b", 150) + "]}"), "app/a.yaml": configMap})
	wantLimit(t, runWitnessed(t, repository.Config(t)), "limit of 20000 Applications")
}

func TestAppOfAppsDepthLimit(t *testing.T) {
	repository := besideWitness(t, fileSet{"app/Chart.yaml": chartYAML, "app/templates/a.yaml": fixture.Application("{{ .Release.Name | sha1sum | printf `a%s` }}", "app")})
	wantLimit(t, runWitnessed(t, repository.Config(t)), "nest deeper than the limit of 50")
}

func TestRenderTimeLimit(t *testing.T) {
	const loop = "{{ range until 9999 }}{{ range until 9999 }}{{ range until 9999 }}{{ end }}{{ end }}{{ end }}"
	for tool, files := range map[string]fileSet{
		"Helm":           {"app/Chart.yaml": chartYAML, "app/templates/a.yaml": loop},
		"Jsonnet":        {"app/a.jsonnet": "local f(n) = if n == 0 then 0 else f(n - 1) + f(n - 1); f(99)"},
		"ApplicationSet": {"subject.yaml": strings.NewReplacer("spec:\n  gen", "spec:\n  goTemplate: true\n  gen", "{{a}}-{{b}}", loop).Replace(applicationSet("list: {elements: [{a: b}]}"))},
	} {
		t.Run(tool, func(t *testing.T) {
			// The witness is in the cache before the limit gets too short for a slow machine.
			repository := besideWitness(t, nil)
			config := withWorkers(t, repository.Config(t))
			config.CacheDir = t.TempDir()
			runWitnessed(t, config)
			for name, text := range files {
				repository.Put(t, name, text)
			}
			lowerLimits(t, engine.Limits{Time: 500 * time.Millisecond, Memory: 1 << 30})
			wantLimit(t, runWitnessed(t, config), "time limit of 500ms")
		})
	}
}

func TestRenderMemoryLimit(t *testing.T) {
	lowerLimits(t, engine.Limits{Time: time.Minute, Memory: 96 << 20})
	for tool, files := range map[string]fileSet{
		"Helm":       {"app/Chart.yaml": chartYAML, "app/templates/a.yaml": `{{ $s := "x" }}{{ range until 99 }}{{ $s = cat $s $s }}{{ end }}`},
		"Helm stack": {"app/Chart.yaml": chartYAML, "app/templates/a.yaml": `{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ print $d }}`},
		"Jsonnet":    {"app/a.jsonnet": `std.foldl(function(s, i) s + s, std.range(1, 99), "x")`},
		"Jinja":      {"app/a.yaml": configMap, "root.yaml.j2": fixture.Application("other", "app") + `# {{ "x" * 4000000000 }}`},
		"dense YAML": {"app/a.yaml": configMap, "root.yaml": fixture.Application("other", "app") + "list: [" + strings.Repeat("a,", 1<<20) + "]"},
	} {
		t.Run(tool, func(t *testing.T) {
			wantLimit(t, runWitnessed(t, withWorkers(t, besideWitness(t, files).Config(t))), "memory limit of 96 MiB")
		})
	}
}

func TestJQLimits(t *testing.T) {
	for name, expression := range map[string]string{
		"loop":           ".data[last(repeat(1))]",
		"one large step": `.data[reduce range(40) as $i (1; [., .]) | tojson]`,
	} {
		t.Run(name, func(t *testing.T) {
			ignore := fmt.Sprintf("  ignoreDifferences: [{kind: ConfigMap, jqPathExpressions: [%q]}]\n", expression)
			repository := besideWitness(t, fileSet{
				"subject.yaml": fixture.Application("subject", "app") + ignore, "app/a.yaml": configMap,
				".synclint.yaml": "version: 1\nargocd: {params: {controller.ignore.normalizer.jq.timeout: 100ms}}",
			})
			if text := asJSON(runWitnessed(t, withWorkers(t, repository.Config(t)))); !strings.Contains(text, "was stopped: it ran past the time limit of 100ms") {
				t.Errorf("the limit is not named: %s", text)
			}
		})
	}
}

func TestApplicationsOfOneRootLimit(t *testing.T) {
	repository := besideWitness(t, nil)
	for _, name := range []string{"a", "b", "c"} {
		set := applicationSet("matrix: {generators: [" + listGenerator("a", 130) + ", " + listGenerator("b", 130) + "]}")
		repository.Put(t, "app/"+name+".yaml", strings.NewReplacer("name: subject", "name: "+name, "app-{{", name+"-{{", "path: app", "path: witness").Replace(set))
	}
	opened, err := lint.Open(t.Context(), repository.Config(t))
	succeed(t, err)
	var gaps []lint.Gap
	for _, set := range opened.ApplicationSets() {
		gaps = append(gaps, set.Gaps()...)
	}
	if len(gaps) != 1 || !strings.Contains(gaps[0].Reason, "limit of 50000 Applications") {
		t.Errorf("got %+v", gaps)
	}
}
