package lint_test

import (
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/rules"
)

func gapsOf(t *testing.T, repository *fixture.Repository) []lint.Gap {
	t.Helper()
	var gaps []lint.Gap
	for _, application := range repository.Lint(t, nil).Applications {
		gaps = append(gaps, application.Gaps...)
	}
	return gaps
}

// Each case has one gap. The test pastes the gap's advice into the configuration, as a user would.
func TestAdviceClosesItsGap(t *testing.T) {
	application := func(source string) string { return "-- root.yaml --\n" + renderedApplication(source) }
	set := func(generator string) string { return "-- root.yaml --\n" + setPrinting("false")(generator+" => a -") }
	base := func(url string) string {
		return application("path: k") + "-- k/kustomization.yaml --\nresources: ['" + url + "']\n"
	}
	for name, test := range map[string]struct{ files, value string }{
		"a word for a URL":     {application("source: {repoURL: changeme, path: other}"), "far"},
		"a local path":         {application("source: {repoURL: 'file:///srv/git/a.git', path: other}"), "far"},
		"a host in a cluster":  {application("source: {repoURL: 'http://git.git.svc:3000/a.git', path: other}"), "far"},
		"a prompt":             {application("source: {repoURL: 'https://git.example/<your org>/a', path: other}"), "far"},
		"a variable in a base": {base("https://git.example/${ORG}/a//other"), "far"},
		"a variable":           {application("path: '${DIR}'"), "empty"},
		"a template":           {application("path: '{{ dir }}'"), ""},
		"a Jinja variable":     {"-- root.yaml.j2 --\n" + renderedApplication("path: '{{ dir }}'"), "empty"},
		"a Jinja include":      {"-- root.yaml.j2 --\n" + renderedApplication("path: empty") + "{% include 'more' %}\n", ""},
		"a plugin":             {application("path: empty, plugin: {name: vault}"), ""},
		"a live generator":     {set("{pullRequest: {}}"), "a"},
		"a generator's URL":    {set("{git: {repoURL: '${REPO}', directories: [{path: other}]}}"), fixture.URL},
	} {
		t.Run(name, func(t *testing.T) {
			files := strings.ReplaceAll(test.files, "HERE", fixture.URL)
			repository := fixture.Parse(t, files+"-- empty/README --\n-- far/other/kustomization.yaml --\nresources: []\n")
			gaps := gapsOf(t, repository)
			if len(gaps) != 1 {
				t.Fatalf("want one gap, got %v", gaps)
			}
			_, entry, isConfig := strings.Cut(gaps[0].Remedy, "add to .synclint.yaml: ")
			if !isConfig {
				t.Fatalf("the advice is %q", gaps[0].Remedy)
			}
			entry = strings.NewReplacer("VALUE", test.value, "PATH", test.value).Replace(entry)
			repository.Put(t, ".synclint.yaml", "version: 1\n"+entry+"\n")
			if left := gapsOf(t, repository); len(left) > 0 {
				t.Errorf("%s leaves %v", entry, left)
			}
		})
	}
}

func TestAdviceToFetch(t *testing.T) {
	for _, source := range []string{
		"repoURL: 'git@git.example:a/b.git', path: other",
		"repoURL: registry.example/charts, chart: web, targetRevision: '<2 >1'",
		"repoURL: 'localhost:5000', chart: web, targetRevision: 1.0.0",
	} {
		base := "-- root.yaml --\n" + renderedApplication("source: {"+source+"}")
		gaps := gapsOf(t, fixture.Parse(t, base))
		if len(gaps) != 1 || gaps[0].Remedy != "run synclint fetch" {
			t.Errorf("%s: got %v", source, gaps)
		}
	}
}

func TestAGapIsExplainedOnlyByAFindingThatIsShown(t *testing.T) {
	root := "-- root.yaml --\n" + strings.ReplaceAll(renderedApplication("path: gone"), "HERE", fixture.URL)
	for level, want := range map[string]bool{"error": true, "warning": true, "note": false, "off": false} {
		repository := fixture.Parse(t, root+"-- .synclint.yaml --\n{version: 1, rules: {render-error: '"+level+"'}}\n")
		gaps := repository.Lint(t, rules.All()).Applications[0].Gaps
		if len(gaps) != 1 || gaps[0].Explained != want {
			t.Errorf("with the level %s, the gaps are %+v", level, gaps)
		}
	}
}

func TestAdviceForAnotherBranchOfThisRepository(t *testing.T) {
	base := "-- web/a.yaml --\n" + configMap + "-- root.yaml --\n" +
		renderedApplication("source: {repoURL: '"+fixture.URL+"', path: web, targetRevision: release}")
	gaps := gapsOf(t, fixture.Parse(t, base))
	if len(gaps) != 1 {
		t.Fatalf("got %v", gaps)
	}
	_, entry, _ := strings.Cut(gaps[0].Remedy, "add to .synclint.yaml: ")
	if left := gapsOf(t, fixture.Parse(t, base+"\n-- .synclint.yaml --\nversion: 1\n"+entry)); len(left) > 0 {
		t.Errorf("%q leaves %v", gaps[0].Remedy, left)
	}
}
