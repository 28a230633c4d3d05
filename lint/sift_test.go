package lint_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

// siftRules report each ConfigMap whose data has the key "bad", with that value as the severity.
var siftRules = []*lint.Rule{{ID: "stale-suppression"}, {ID: "bad", Run: func(pass *lint.Pass) error {
	for _, application := range pass.Applications() {
		for _, object := range application.Objects {
			if severity := object.Text("/data/bad"); severity != "" {
				pass.Report(lint.Report{Object: object, Fields: []string{"/data/bad"}, Severity: lint.Severity(severity), Message: "bad"})
			}
		}
	}
	return nil
}}}

func badMap(name, severity string) string {
	return fmt.Sprintf("---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: %q}\ndata:\n  bad: %q\n", name, severity)
}

func withMaps(t *testing.T, maps ...string) *fixture.Repository {
	t.Helper()
	return fixture.Write(t, map[string]string{"a.yaml": fixture.Application("a", "app"), "app/maps.yaml": strings.Join(maps, "")})
}

// wantSifted checks the findings, each written as rule:name:applications, and what is hidden.
func wantSifted(t *testing.T, config *lint.Config, hidden lint.Hidden, want ...string) *lint.Result {
	t.Helper()
	result, err := lint.Run(t.Context(), config, siftRules)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range result.Findings {
		got = append(got, f.Rule+":"+f.Resource.Name+":"+strings.Join(f.Applications, ","))
	}
	if !slices.Equal(got, want) || result.Hidden != hidden {
		t.Fatalf("got %q and %+v, want %q and %+v", got, result.Hidden, want, hidden)
	}
	return result
}

func since(t *testing.T, repository *fixture.Repository, revision string) *lint.Config {
	t.Helper()
	config := repository.Config(t)
	config.Since = revision
	return config
}

func TestIgnoreEntriesMatchByEachKey(t *testing.T) {
	for entry, want := range map[string][]string{
		"rule: bad":                          nil,
		"path: app":                          nil,
		"path: '**/*.yaml', application: b*": {"bad:x:a", "bad:y:a"},
		"resource: ConfigMap/x":              {"bad:y:a,b"},
		"resource: '*/b/y'":                  {"bad:x:a,b", "bad:y:a"},
	} {
		t.Run(entry, func(t *testing.T) {
			repository := withMaps(t, badMap("x", "error"), badMap("y", "error"))
			repository.Put(t, "b.yaml", fixture.Application("b", "app"))
			repository.Put(t, ".synclint.yaml", "version: 1\nignore: [{"+entry+"}]\n")
			hidden := lint.Hidden{Suppressed: 2}
			if strings.HasPrefix(entry, "resource") {
				hidden.Suppressed = 1
			}
			wantSifted(t, repository.Config(t), hidden, want...)
		})
	}
}

func TestSinceReportsOnlyWhatIsNew(t *testing.T) {
	repository := withMaps(t, badMap("old", "error"), badMap("worse", "note"), "# synclint:ignore bad long stale\n")
	wantSifted(t, since(t, repository, "HEAD"), lint.Hidden{}, "bad:old:a", "bad:worse:a", "stale-suppression::")
	base := repository.Commit(t)
	wantSifted(t, since(t, repository, "HEAD"), lint.Hidden{Existing: 3})

	repository.Put(t, "app/maps.yaml", "# synclint:ignore bad long stale\n"+badMap("new", "error")+badMap("worse", "error"))
	repository.Put(t, "app/moved.yaml", "\n\n"+badMap("old", "warning"))
	wantSifted(t, since(t, repository, "HEAD"), lint.Hidden{Existing: 2}, "bad:new:a", "bad:worse:a")

	repository.Commit(t)
	wantSifted(t, since(t, repository, base), lint.Hidden{Existing: 2}, "bad:new:a", "bad:worse:a")
	repository.Put(t, "b.yaml", fixture.Application("b", "app"))
	wantSifted(t, since(t, repository, "main"), lint.Hidden{Existing: 4}, "bad:new:b", "bad:worse:b", "bad:old:b")
}

func TestSinceSurvivesABaseThatLacksThings(t *testing.T) {
	repository := withMaps(t, badMap("x", "error"))
	repository.Put(t, "a.yaml", strings.Replace(fixture.Application("a", "x"), "path: x", "plugin: {name: p}, path: app", 1))
	repository.Commit(t)
	repository.Put(t, "a.yaml", fixture.Application("a", "app"))
	says := func(text string) {
		t.Helper()
		if result := wantSifted(t, since(t, repository, "HEAD"), lint.Hidden{}, "bad:x:a"); !strings.Contains(strings.Join(result.Assumptions, "\n"), text) {
			t.Errorf("%q does not say %q", result.Assumptions, text)
		}
	}
	says("a could not be checked in full at the base revision")
	repository.Put(t, "roots/new.yaml", fixture.Application("a", "app"))
	repository.Put(t, ".synclint.yaml", "version: 1\nonlyRoots: true\nroots: [{path: roots/new.yaml}]\n")
	says("The base revision could not be checked")
}

func TestSinceNamesTheCureForAShallowClone(t *testing.T) {
	repository := withMaps(t)
	repository.Put(t, ".git/shallow", repository.Commit(t)+"\n")
	if _, err := lint.Run(t.Context(), since(t, repository, "origin/trunk"), siftRules); err == nil || !strings.Contains(err.Error(), "fetch-depth: 0") {
		t.Errorf("got %v", err)
	}
}

func TestBaseline(t *testing.T) {
	repository := withMaps(t, badMap("x", "error"), badMap("y", "error"))
	config := repository.Config(t)
	// Here Argo CD would read it as a manifest, but for its marker.
	config.Baseline = filepath.Join(repository.Dir, "app", "known.json")
	if _, err := lint.Run(t.Context(), config, siftRules); err == nil || !strings.Contains(err.Error(), "app/known.json does not exist") {
		t.Errorf("without the file: %v", err)
	}
	write := func() string {
		t.Helper()
		if result, err := lint.WriteBaseline(t.Context(), config, siftRules, config.Baseline); err != nil || len(result.Findings) > 0 {
			t.Fatal(result, err)
		}
		text, _ := os.ReadFile(config.Baseline)
		return string(text)
	}
	if text := write(); !strings.Contains(text, `{"application":"a","rule":"bad","resource":"ConfigMap/a/x","cause":"/data/bad"},`) {
		t.Errorf("the baseline is\n%s", text)
	}
	if result := wantSifted(t, config, lint.Hidden{Baselined: 2}); result.Applications[0].Coverage != lint.FullCoverage {
		t.Errorf("the baseline breaks its folder: %v", result.Applications)
	}

	repository.Put(t, "app/maps.yaml", badMap("new", "error")+badMap("x", "error"))
	result := wantSifted(t, config, lint.Hidden{Baselined: 1}, "stale-suppression::", "bad:new:a")
	if f := result.Findings[0]; f.Location.Path != "app/known.json" || f.Location.Line != 6 || !strings.Contains(f.Message, "ConfigMap/a/y in a") {
		t.Errorf("the stale entry is %+v", f)
	}

	repository.Put(t, "a.yaml", strings.Replace(fixture.Application("a", "x"), "path: x", "plugin: {name: p}, path: app", 1))
	wantSifted(t, config, lint.Hidden{})
	if text := write(); !strings.Contains(text, "ConfigMap/a/y") {
		t.Errorf("an entry that could not be checked is dropped:\n%s", text)
	}

	repository.Put(t, "app/known.json", `{"version": 2}`)
	_, errRun := lint.Run(t.Context(), config, siftRules)
	_, errWrite := lint.WriteBaseline(t.Context(), config, siftRules, config.Baseline)
	if text := fmt.Sprint(errRun, errWrite); strings.Count(text, "upgrade synclint") != 2 {
		t.Errorf("a later version gives %s", text)
	}
}
