package lint_test

import (
	"errors"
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

// notAtHand is the Application a, with a chart that is not cached.
var notAtHand = strings.NewReplacer(fixture.URL, "https://charts.example.com", "targetRevision: main, path: x", "targetRevision: 1.0.0, chart: x").Replace(fixture.Application("a", "x"))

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
	repository.Put(t, "a.yaml", notAtHand)
	repository.Commit(t)
	repository.Put(t, "a.yaml", fixture.Application("a", "app"))
	says := func(text string) {
		t.Helper()
		if result := wantSifted(t, since(t, repository, "HEAD"), lint.Hidden{}, "bad:x:a"); !strings.Contains(strings.Join(result.Assumptions, "\n"), text) {
			t.Errorf("%q does not say %q", result.Assumptions, text)
		}
	}
	says("a could not be checked in full at the base revision")

	repository.Put(t, "a.yaml", fixture.Application("a", "children"))
	repository.Put(t, "children/b.yaml", fixture.Application("b", "app"))
	if result := wantSifted(t, since(t, repository, "HEAD"), lint.Hidden{}, "bad:x:b"); !strings.Contains(fmt.Sprint(result.Assumptions), "a could not be checked") {
		t.Errorf("%q does not name the parent", result.Assumptions)
	}

	repository.Put(t, "roots/new.yaml", fixture.Application("a", "app"))
	repository.Put(t, ".synclint.yaml", "version: 1\nonlyRoots: true\nroots: [{path: roots/new.yaml}]\n")
	wantSifted(t, since(t, repository, "HEAD"), lint.Hidden{}, "bad:x:a")
}

func TestSinceSaysWhenARuleFailsOnTheBase(t *testing.T) {
	repository := withMaps(t, badMap("x", "error"))
	repository.Commit(t)
	fussy := &lint.Rule{ID: "fussy", Run: func(pass *lint.Pass) error {
		if pass.Base() == nil {
			return errors.New("too old")
		}
		return nil
	}}
	result, err := lint.Run(t.Context(), since(t, repository, "HEAD"), append(slices.Clip(siftRules), fussy))
	if err != nil || !strings.Contains(fmt.Sprint(result.Assumptions), "old findings may count as new: too old") {
		t.Errorf("got %+v, %v", result, err)
	}
}

// repeatRules report each false flag in a list, so that one object has several findings of one identity.
var repeatRules = []*lint.Rule{{ID: "stale-suppression"}, {ID: "flag", Run: func(pass *lint.Pass) error {
	for _, object := range pass.Applications()[0].Objects {
		items, _ := object.Get("/spec/items")
		for i := range items.([]any) {
			pass.Report(lint.Report{Object: object, Fields: []string{fmt.Sprintf("/spec/items/%d/flag", i)}})
		}
	}
	return nil
}}}

func withItems(names ...string) string {
	text := widget + "  items:\n"
	for _, name := range names {
		text += "  - name: " + name + "\n    flag: false\n    after: " + name + "\n"
	}
	return text
}

// wantRepeats checks the findings, each written as rule:line.
func wantRepeats(t *testing.T, config *lint.Config, want ...string) {
	t.Helper()
	result, err := lint.Run(t.Context(), config, repeatRules)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range result.Findings {
		got = append(got, fmt.Sprint(f.Rule, ":", f.Location.Line))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSinceReportsTheRepeatOfAnOldMistake(t *testing.T) {
	repository := withMaps(t, withItems("a", "b"))
	repository.Commit(t)
	for names, want := range map[string][]string{"b a": nil, "b": nil, "c d": nil, "new a b": {"flag:8"}, "a new b": {"flag:11"}, "a b new": {"flag:14"}} {
		t.Run(names, func(t *testing.T) {
			repository.Put(t, "app/maps.yaml", withItems(strings.Fields(names)...))
			wantRepeats(t, since(t, repository, "HEAD"), want...)
		})
	}
}

func TestBaselineCountsRepeats(t *testing.T) {
	repository := withMaps(t, withItems("a", "b"))
	config := repository.Config(t)
	config.Baseline = filepath.Join(repository.Dir, "known.json")
	if _, err := lint.WriteBaseline(t.Context(), config, repeatRules, config.Baseline); err != nil {
		t.Fatal(err)
	}
	for names, want := range map[string][]string{"b a": nil, "a": {"stale-suppression:5"}, "a b c": {"flag:8", "flag:11", "flag:14"}} {
		t.Run(names, func(t *testing.T) {
			repository.Put(t, "app/maps.yaml", withItems(strings.Fields(names)...))
			wantRepeats(t, config, want...)
		})
	}
}

func TestAVersionOrHashInANameDoesNotMakeAFindingNew(t *testing.T) {
	for _, c := range []struct {
		before, after string
		isNew         bool
	}{
		{"migrate-1.2.3", "migrate-1.10.0", false},
		{"web-v1-2-3-migrate", "web-v2-0-0-migrate", false},
		{"settings-7h9k2mb4tg", "settings-fc5d86bhkm", false},
		{"migrate-0a1b2c3d", "migrate-9f8e7d6c", false},
		{"shard-1", "shard-2", true},
		{"a-1.2.3", "b-1.2.3", true},
	} {
		t.Run(c.before, func(t *testing.T) {
			repository := withMaps(t, badMap(c.before, "error"))
			repository.Commit(t)
			repository.Put(t, "app/maps.yaml", badMap(c.after, "error"))
			if c.isNew {
				wantSifted(t, since(t, repository, "HEAD"), lint.Hidden{}, "bad:"+c.after+":a")
			} else {
				wantSifted(t, since(t, repository, "HEAD"), lint.Hidden{Existing: 1})
			}
		})
	}
}

func TestWritingABaselineReplacesOnlyABaseline(t *testing.T) {
	for text, isReplaced := range map[string]bool{"": true, "{\"findings\": [\n<<<<<<< HEAD\n": true, "kind: ConfigMap\n": false, `{"version": 1}`: false} {
		repository := withMaps(t)
		repository.Put(t, "file", text)
		_, err := lint.WriteBaseline(t.Context(), repository.Config(t), siftRules, filepath.Join(repository.Dir, "file"))
		if now, _ := os.ReadFile(filepath.Join(repository.Dir, "file")); (err == nil) != isReplaced || (string(now) != text) != isReplaced {
			t.Errorf("%q became %q: %v", text, now, err)
		}
	}
}

func TestAStaleCommentIsUnderlinedRatherThanItsField(t *testing.T) {
	repository := withMaps(t, widget+"  other: 2 # synclint:ignore bad old\n")
	at := wantSifted(t, repository.Config(t), lint.Hidden{}, "stale-suppression::").Findings[0].Location
	if at.Line != 6 || at.Column != 12 || at.EndColumn != 37 {
		t.Errorf("it is at %+v", at)
	}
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

	repository.Put(t, "a.yaml", notAtHand)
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
