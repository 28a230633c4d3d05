package rules_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

// loadToFix unpacks a fixture, or a conformance case without its observations.
func loadToFix(t *testing.T, name string) *lint.Config {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	var observed struct{ ArgoCD string }
	archive := txtar.Parse(text)
	archive.Files = slices.DeleteFunc(archive.Files, func(file txtar.File) bool {
		return file.Name == "observed.json" && json.Unmarshal(file.Data, &observed) == nil
	})
	config := fixture.Parse(t, string(txtar.Format(archive))).Config(t)
	config.ArgoCDVersion = observed.ArgoCD
	return config
}

func TestOfferedFixesClearTheirFindingsAndBringNoOthers(t *testing.T) {
	all := builtIn(t)
	for _, archive := range slices.Concat(archives(t, "conformance/*"), archives(t, "rules/*/*")) {
		t.Run(caseName(archive), func(t *testing.T) {
			config := loadToFix(t, archive)
			before := run(t, config, all)
			// The unsafe fixes start from what the safe ones leave.
			for _, kind := range []lint.FixKind{lint.SafeFix, lint.UnsafeFix} {
				if slices.ContainsFunc(before.Findings, func(f lint.Finding) bool { return f.Fix == kind }) {
					before = checkFix(t, config, all, kind, before)
				}
			}
		})
	}
}

func run(t *testing.T, config *lint.Config, rules []*lint.Rule) *lint.Result {
	t.Helper()
	result, err := lint.Run(t.Context(), config, rules)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func checkFix(t *testing.T, config *lint.Config, rules []*lint.Rule, kind lint.FixKind, before *lint.Result) *lint.Result {
	t.Helper()
	fixes, err := lint.Fix(t.Context(), config, rules, kind)
	if err == nil {
		err = fixes.Write()
	}
	if err != nil {
		t.Fatal(err)
	}
	after := run(t, config, rules)
	for _, f := range after.Findings {
		if f.Fix == kind {
			t.Errorf("--fix=%s leaves %s:%d: %s: %s", kind, f.Location.Path, f.Location.Line, f.Rule, f.Message)
		}
		if !slices.ContainsFunc(before.Findings, func(old lint.Finding) bool { return old.Rule == f.Rule && old.Resource == f.Resource }) {
			t.Errorf("--fix=%s brings %s: %s\n%s", kind, f.Rule, f.Message, fixes.Diff())
		}
	}
	if again, err := lint.Fix(t.Context(), config, rules, kind); err != nil || len(again.Files()) > 0 {
		t.Errorf("a second --fix=%s does more, or fails: %v", kind, err)
	}
	return after
}
