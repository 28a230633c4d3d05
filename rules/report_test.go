package rules_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
	"github.com/synclint/synclint/rules"
)

var headlinePattern = regexp.MustCompile(`(?m)^(error|warning|note)[\[:].*`)

// textReport returns the text for a result, and the headline of each entry.
func textReport(t *testing.T, result *lint.Result) (text string, headlines []string) {
	t.Helper()
	var out strings.Builder
	if err := report.Write(&out, "text", result, report.Options{}); err != nil {
		t.Fatal(err)
	}
	return out.String(), headlinePattern.FindAllString(out.String(), -1)
}

// lintChange commits a repository, replaces text in one file, and lints what is new.
func lintChange(t *testing.T, archive, file string, oldNew ...string) *lint.Result {
	t.Helper()
	repository := fixture.Parse(t, archive)
	repository.Commit(t)
	repository.Put(t, file, strings.NewReplacer(oldNew...).Replace(repository.Files[file]))
	config := repository.Config(t)
	config.Since = "HEAD"
	result, err := lint.Run(t.Context(), config, rules.All())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

const bumpedApplication = `-- roots/bumped.yaml --
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: bumped, namespace: argocd}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: bumped}
  syncPolicy: {automated: {}, syncOptions: [CreateNamespace=true, ServerSideApply=true]}
  source:
`

func chartIn(dir, template string) string {
	const chart = "-- %s/Chart.yaml --\n{apiVersion: v2, name: c, version: 1.0.0}\n-- %[1]s/templates/all.yaml --\n%s"
	return fmt.Sprintf(chart, dir, template)
}

// users returns six Applications, each with one object.
func users(object string) (header, files string) {
	for i := range 6 {
		header += fmt.Sprintf("app user%d\n", i)
		files += fmt.Sprintf("-- user%d/object.yaml --\n%s\n", i, object)
	}
	return header, files
}

func TestABumpIsOneEntryAtTheChangedLine(t *testing.T) {
	const ownPath = "    repoURL: " + fixture.URL + "\n    path: v1\n"
	const services = `{{ range until 6 }}
---
apiVersion: v1
kind: Service
metadata: {name: s{{ . }}}
spec:
  ports: [{port: %s}]
  %s
{{ end }}
`
	const crd = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: %s, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`
	header, widgets := users("{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}")
	_, stores := users("{apiVersion: external-secrets.io/v1alpha1, kind: SecretStore, metadata: {name: s}, spec: {provider: {fake: {data: []}}}}")
	const remote = "    repoURL: https://charts.external-secrets.io\n    targetRevision: 0.10.0\n    chart: external-secrets\n"
	for name, c := range map[string]struct{ archive, old, next, want string }{
		"its own objects, in two ways": {
			bumpedApplication + ownPath + chartIn("v1", fmt.Sprintf(services, "80", "")) +
				chartIn("v2", fmt.Sprintf(services, "70000", "bogus: 1")),
			"path: v1", "path: v2", "error: one changed line brings 2 errors",
		},
		"the users of its CRD": {
			header + bumpedApplication + ownPath + widgets +
				chartIn("v1", fmt.Sprintf(crd, "v1")) + chartIn("v2", fmt.Sprintf(crd, "v2")),
			"path: v1", "path: v2", "error: one changed line brings 7 errors",
		},
		"the users of a chart that is not at hand": {
			header + bumpedApplication + remote + stores,
			"0.10.0", "1.0.0", "warning[unserved-kind]: user0, user1, user2 and 3 more will fail to sync (6 places)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := lintChange(t, c.archive, "roots/bumped.yaml", c.old, c.next)
			text, headlines := textReport(t, result)
			_, firstPlace, _ := strings.Cut(text, "--> ")
			if !slices.Equal(headlines, []string{c.want}) || !strings.HasPrefix(firstPlace, "roots/bumped.yaml:10:5\n") {
				t.Errorf("got\n%s", text)
			}
			for _, f := range result.Findings {
				if f.Location.Path == "roots/bumped.yaml" || f.Related[0].Location != f.Gist.Change {
					t.Errorf("%s should keep its place, and relate the change: %v", f.Message, f.Related)
				}
			}
		})
	}
}

const switchedService = "{{ if .Values.on }}\napiVersion: v1\nkind: Service\nmetadata: {name: s}\nspec: {ports: [{port: 70000}]}\n{{ end }}\n"

func TestNoLineIsBlamedAmongSeveral(t *testing.T) {
	archive := "app c\n" + chartIn("c", strings.ReplaceAll(switchedService, ".on", ".shown")) +
		"-- c/values.yaml --\nfirst: 1\nbetween: 0\nshown: false\n"
	for line, edits := range map[int][]string{3: {"false", "true"}, 0: {"false", "true", "first: 1", "first: 2"}} {
		result := lintChange(t, archive, "c/values.yaml", edits...)
		if len(result.Findings) != 1 || result.Findings[0].Gist.Change.Line != line {
			t.Errorf("%q should be traced to line %d: %+v", edits, line, result.Findings)
		}
	}
}

func TestAChangedLineShowsNoSecret(t *testing.T) {
	const canary = "zq7Xcanary2Kw9"
	const secret = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {a: {{ .Values.dsn | quote }} }\n"
	archive := "app c\n" + chartIn("c", strings.ReplaceAll(switchedService, ".on", ".dsn")+secret) + "-- c/values.yaml --\ndsn: ''\n"
	text, _ := textReport(t, lintChange(t, archive, "c/values.yaml", "''", canary))
	if strings.Contains(text, canary) || !strings.Contains(text, "--> c/values.yaml:1:1") {
		t.Errorf("got\n%s", text)
	}
}

func TestRacesAreOneEntryThatNamesTheKey(t *testing.T) {
	repository := fixture.Load(t, "../testdata/rules/missing-sync-wave/race-without-retries.txtar")
	second := strings.NewReplacer("operator", "maker", "widget", "gadget", "Widget", "Gadget", "example.com/v1", "example.org/v1",
		"s.example.com", "s.example.org", "group: example.com", "group: example.org", ", retry: {backoff: {duration: 5s}}", "")
	repository.Put(t, "apps/more.yaml", second.Replace(repository.Files["apps/apps.yaml"]))
	for _, name := range []string{"operator/crd.yaml", "widgets/widget.yaml"} {
		repository.Put(t, second.Replace(name), second.Replace(repository.Files[name]))
	}
	text, headlines := textReport(t, repository.Lint(t, rules.All()))
	if len(headlines) != 1 || !strings.HasSuffix(headlines[0], "(2 places)") || !strings.Contains(text, "clustersRunning: true") {
		t.Errorf("got\n%s", text)
	}
	for settings, want := range map[string]lint.Severity{
		"clustersRunning: true": lint.Note,
		"clustersRunning: true\nrules: {missing-sync-wave: error}": lint.Error,
	} {
		repository.Put(t, ".synclint.yaml", "version: 1\n"+settings)
		findings := repository.Lint(t, rules.All()).Findings
		if len(findings) != 2 || findings[0].Severity != want || findings[0].Gist.FirstInstall {
			t.Errorf("%q gave %+v", settings, findings)
		}
	}
}
