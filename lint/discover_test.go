package lint_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

func openRepository(t *testing.T, repository *fixture.Repository) *lint.Repository {
	t.Helper()
	opened, err := lint.Open(t.Context(), repository.Config(t))
	if err != nil {
		t.Fatal(err)
	}
	return opened
}

// outlineOf returns such as "web<root full 2" for each Application: its parents, coverage and number of objects.
func outlineOf(repository *lint.Repository) string {
	var lines []string
	for _, application := range repository.Applications() {
		line := application.Name
		for _, parent := range application.Parents {
			line += "<" + parent.Name
		}
		lines = append(lines, fmt.Sprint(line, " ", application.Coverage(), " ", len(application.Objects)))
	}
	slices.Sort(lines)
	return strings.Join(lines, ", ")
}

var webFolder = map[string]string{"web/settings.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n"}

func fromURL(url, name, path string) string {
	return strings.Replace(fixture.Application(name, path), fixture.URL, url, 1)
}

func clusterSet(path string) string {
	return fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: set, namespace: argocd}
spec:
  generators:
    - clusters:
        selector: {matchLabels: {tier: prod}}
  template:
    metadata: {name: "web-{{name}}"}
    spec:
      project: default
      source: {repoURL: %q, path: %q}
      destination: {server: "{{server}}", namespace: web}
`, fixture.URL, path)
}

var bootstrapChart = map[string]string{
	"boot/Chart.yaml":         "apiVersion: v2\nname: boot\nversion: 1.0.0\n",
	"boot/values.yaml":        "url: " + fixture.URL + "\nname: web\n",
	"boot/templates/app.yaml": fromURL("{{ .Values.url }}", `"{{ .Values.name }}"`, "web"),
}

func withFiles(base, more map[string]string) map[string]string {
	files := maps.Clone(base)
	maps.Copy(files, more)
	return files
}

func TestDiscovery(t *testing.T) {
	app, config := fixture.Application, func(text string) string { return "version: 1\n" + text + "\n" }
	for name, c := range map[string]struct {
		files         map[string]string
		want, assumes string
	}{
		"a rendered Application counts once": {
			files: map[string]string{"root.yaml": app("root", "apps"), "apps/web.yaml": app("web", "web")},
			want:  "root full 1, web<root full 1",
		},
		"a cycle ends": {
			files: map[string]string{"a/b.yaml": app("b", "b"), "b/a.yaml": app("a", "a")},
			want:  "a<b full 1, b<a full 1",
		},
		"Applications that keep changing each other": {
			files: map[string]string{"root.yaml": app("a", "a1"), "a1/b.yaml": app("b", "b1"), "b1/a.yaml": app("a", "a2"), "a2/b.yaml": app("b", "b2"), "b2/a.yaml": app("a", "a1")},
			want:  "a<b full 1, b<a full 1",
		},
		"a root that rewrites itself loses what only its first spec rendered": {
			files: map[string]string{
				"root.yaml": app("root", "old"), "old/root.yaml": app("root", "new"), "old/gone.yaml": app("gone", "web"),
				"new/root.yaml": app("root", "new"), "new/web.yaml": app("web", "web"),
			},
			want: "root<root full 2, web<root full 1",
		},
		"a render from made-up input does not replace a root": {
			files: map[string]string{
				"roots.yaml": app("root", "apps, plugin: {name: avp}") + "---\n" + app("web", "web"), "apps/web.yaml": app("web", `"gone"`),
			},
			want: "root partial 1, web<root full 1",
		},
		"the ssh spelling of the remote": {files: map[string]string{"web.yaml": fromURL("git@git.example.com:org/gitops", "web", "web")}, want: "web full 1"},
		"a URL whose paths exist here": {
			files: map[string]string{"web.yaml": fromURL("https://mirror.example.com/x.git", "web", "web")},
			want:  "web full 1", assumes: "https://mirror.example.com/x.git is taken to be this repository",
		},
		"another repository with the same layout": {
			files: map[string]string{"web.yaml": app("a", "web") + "---\n" + app("b", "web") + "---\n" + fromURL("https://git.example.com/team/theirs.git", "c", "web")},
			want:  "a full 1, b full 1, c none 0",
		},
		"another repository on a host with several": {
			files: map[string]string{
				"web.yaml": app("a", "web") + "---\n" + app("b", "web") + "---\n" + fromURL("https://forge.example.com/team/theirs.git", "c", "web"),
				"z.yaml":   fromURL("https://forge.example.com/team/third.git", "d", "other"),
			},
			want: "a full 1, b full 1, c none 0, d none 0",
		},
		"a mirror beside the remote": {
			files: map[string]string{"web.yaml": app("a", "web") + "---\n" + app("b", "web") + "---\n" + fromURL("https://mirror.example.com/gitops.git", "c", "web")},
			want:  "a full 1, b full 1, c full 1", assumes: "https://mirror.example.com/gitops.git is taken to be this repository",
		},
		"a chart whose values file the installer would have chosen": {
			files: withFiles(bootstrapChart, map[string]string{
				"boot/values-a.yaml":       "name: a\n",
				"boot/values-b.yaml":       "name: b\n",
				"first/Chart.yaml":         "apiVersion: v2\nname: first\nversion: 1.0.0\n",
				"first/templates/app.yaml": app("second", `boot, helm: {valueFiles: ["values-{{ .Values.stage }}.yaml"]}`),
			}),
			want: "a full 1, b full 1, second none 0", assumes: "once with each of its values files",
		},
		"a URL whose paths do not": {files: map[string]string{"web.yaml": fromURL("https://mirror.example.com/x.git", "web", "other")}, want: "web none 0"},
		"a configured name": {
			files: map[string]string{"web.yaml": fromURL("https://mirror.example.com/x.git", "web", "web"), ".synclint.yaml": config("repository: {urls: [https://mirror.example.com/x]}")},
			want:  "web full 1",
		},
		"a bootstrap chart": {files: bootstrapChart, want: "web full 1", assumes: "chart boot is rendered with its default values"},
		"a bootstrap chart with values for each environment": {
			files: withFiles(bootstrapChart, map[string]string{"boot/values-a.yaml": "name: a\n", "boot/values-b.yaml": "name: b\n"}),
			want:  "a full 1, b full 1", assumes: "once with each of its values files",
		},
		"a bootstrap chart that leaves the URL to its installer": {
			files: withFiles(bootstrapChart, map[string]string{"boot/values.yaml": "url: ''\nname: web\n"}),
			want:  "web full 1", assumes: "leaves repoURL empty",
		},
		"configured values": {files: withFiles(bootstrapChart, map[string]string{".synclint.yaml": config("roots: [{path: boot, values: {name: shop}}]")}), want: "shop full 1"},
		"Jinja, once for each environment": {
			files: map[string]string{
				"web.yaml.j2":    app("web-{{ env }}", "web"),
				".synclint.yaml": config("roots: [{path: '*.j2', environments: {a: {env: a}, b: {env: b}}}]"),
			},
			want: "web-a full 1, web-b full 1",
		},
		"placeholders":       {files: map[string]string{"web.yaml": app("web", `"${DIR}"`), ".synclint.yaml": config("variables: {DIR: web}")}, want: "web full 1"},
		"an unfilled one":    {files: map[string]string{"web.yaml": app("web", `"${DIR}"`)}, want: "web none 0"},
		"a stand-in cluster": {files: map[string]string{"set.yaml": clusterSet("web")}, want: "web-stand-in<set full 1", assumes: "get a stand-in"},
		"a chart whose path only a cluster's annotations give": {
			files: withFiles(bootstrapChart, map[string]string{
				"set.yaml": strings.Replace(clusterSet("{{metadata.annotations.addons_path}}"), "path:", "helm: {releaseName: a}, path:", 1),
			}),
			want: "web-stand-in<set full 1, web<web-stand-in full 1", assumes: "is taken to be boot",
		},
		"configured clusters": {files: map[string]string{"set.yaml": clusterSet("web"), ".synclint.yaml": config("clusters: [{name: eu, labels: {tier: prod}}, {name: lab}]")}, want: "web-eu<set full 1"},
		"test data":           {files: map[string]string{"web.yaml": app("web", "web"), "tool/testdata/x.yaml": app("x", "web")}, want: "web full 1", assumes: "tool/testdata is taken for test data"},
		"excluded files":      {files: map[string]string{"web.yaml": app("web", "web"), "old/x.yaml": app("x", "web"), ".synclint.yaml": config("exclude: [old]")}, want: "web full 1"},
		"only the listed roots": {
			files: map[string]string{"web.yaml": app("web", "web"), "x.yaml": app("x", "web"), ".synclint.yaml": config("onlyRoots: true\nroots: [{path: web.yaml}]")},
			want:  "web full 1",
		},
		"a plugin": {files: map[string]string{"web.yaml": app("web", "web, plugin: {name: avp}")}, want: "web partial 1"},
		"a mapped plugin": {
			files: map[string]string{"web.yaml": app("web", "web, plugin: {name: avp}"), ".synclint.yaml": config("plugins: [{name: avp, as: directory}]")},
			want:  "web full 1",
		},
		"a template that no source reads": {
			files: map[string]string{"web.yaml": app("web", "web"), "notes/x.yaml": app("x", "web") + "{% endif %}\n"},
			want:  "web full 1", assumes: "not valid YAML",
		},
	} {
		t.Run(name, func(t *testing.T) {
			repository := openRepository(t, fixture.Write(t, withFiles(webFolder, c.files)))
			if got := outlineOf(repository); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			// Each repository here also leaves Argo CD's version and settings to be assumed.
			guesses := slices.DeleteFunc(repository.Assumptions(), func(text string) bool { return strings.HasPrefix(text, "Argo CD") })
			if got := strings.Join(guesses, "\n"); !strings.Contains(got, c.assumes) || c.assumes == "" && got != "" {
				t.Errorf("assumed %q, want %q", got, c.assumes)
			}
			for _, application := range repository.Applications() {
				if application.Manifest.Namespace != "argocd" {
					t.Errorf("%s is in the namespace %q", application.Name, application.Manifest.Namespace)
				}
				for _, gap := range application.Gaps() {
					if gap.Remedy == "" {
						t.Errorf("the gap %q has no remedy", gap.Reason)
					}
				}
			}
		})
	}
}

func TestDraftConfirmsWhatWasInferred(t *testing.T) {
	repository := fixture.Write(t, withFiles(webFolder, map[string]string{
		"web.yaml":    fromURL("https://user:hunter2@mirror.example.com/x.git", "web", "web"),
		"api.yaml.j2": fixture.Application("api-{{ env }}", "web"),
		"set.yaml":    clusterSet("web"),
		"avp.yaml":    fixture.Application("avp", `web, plugin: {name: "a\nversion: 2"}`),
	}))
	draft := string(openRepository(t, repository).DraftConfig())
	for _, want := range []string{"\n  urls: [", "mirror.example.com/x.git", "\n#   env: VALUE\n", "\n# clusters:\n", "\n# plugins:\n", "\n#   version: "} {
		if !strings.Contains(draft, want) {
			t.Errorf("the draft lacks %q:\n%s", want, draft)
		}
	}
	if strings.Contains(draft, "hunter2") {
		t.Errorf("the draft has a password:\n%s", draft)
	}
	repository.Put(t, ".synclint.yaml", draft)
	if assumed := strings.Join(openRepository(t, repository).Assumptions(), "\n"); strings.Contains(assumed, "mirror.example.com") {
		t.Errorf("still assumed: %s", assumed)
	}

	// What is commented out must be valid too, once the comment marks are taken away.
	var uncommented []string
	for line := range strings.SplitSeq(draft, "\n") {
		if rest, isComment := strings.CutPrefix(line, "# "); isComment && (strings.HasPrefix(rest, " ") || strings.HasSuffix(strings.Fields(rest)[0], ":")) {
			line = rest
		}
		uncommented = append(uncommented, line)
	}
	repository.Put(t, ".synclint.yaml", strings.Join(uncommented, "\n"))
	if got := outlineOf(openRepository(t, repository)); !strings.Contains(got, "api-VALUE") {
		t.Errorf("the variables were not used: %s", got)
	}
}

func TestNoMarkOfOriginIsRendered(t *testing.T) {
	repository := openRepository(t, fixture.Load(t, "../testdata/rules/ttl-job/traced-through-kustomize.txtar"))
	for _, application := range repository.Applications() {
		for _, object := range application.Objects {
			if text := lint.InlineYAML(object.Body); strings.Contains(text, "origin") {
				t.Errorf("%s renders %s", application.Name, text)
			}
		}
	}
}

func TestWhatARootChartSwitchesOffIsNamed(t *testing.T) {
	template := func(name string) string {
		return "{{ if .Values." + name + " }}\n" + fixture.Application(name, "web") + "{{ end }}\n"
	}
	for name, c := range map[string]struct {
		values           map[string]string
		applications     string
		assumed, gapSays string
	}{
		"all":  {gapSays: "switch off all"},
		"some": {values: map[string]string{"boot/values.yaml": "blog: true"}, applications: "blog full 1", assumed: "switch off boot/templates/shop.yaml"},
		"none": {
			values:       map[string]string{"boot/values-a.yaml": "blog: true", "boot/staging-values.yaml": "shop: true"},
			applications: "blog full 1, shop full 1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{
				"boot/Chart.yaml": chartYAML, "boot/templates/blog.yaml": template("blog"), "boot/templates/shop.yaml": template("shop"),
			}
			maps.Copy(files, webFolder)
			maps.Copy(files, c.values)
			repository := openRepository(t, fixture.Write(t, files))
			said := fmt.Sprint(repository.Assumptions(), repository.Coverage())
			if got := outlineOf(repository); got != c.applications {
				t.Errorf("got %q", got)
			}
			if want := c.assumed + c.gapSays; !strings.Contains(said, want) || want == "" && strings.Contains(said, "switch off") {
				t.Errorf("want %q in %s", want, said)
			}
		})
	}
}
