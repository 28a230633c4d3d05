package rules_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/rego"
	"github.com/synclint/synclint/rules"
)

func builtIn(t testing.TB) []*lint.Rule {
	t.Helper()
	inRego, err := rego.Rules("", nil)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Concat(rules.All(), inRego)
}

func archives(t testing.TB, pattern string) []string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join("..", "testdata", pattern+".txtar"))
	if err != nil || len(names) == 0 {
		t.Fatalf("no fixture matches %s: %v", pattern, err)
	}
	return names
}

func caseName(archive string) string {
	return filepath.Base(filepath.Dir(archive)) + "/" + strings.TrimSuffix(filepath.Base(archive), ".txtar")
}

func TestFixtures(t *testing.T) {
	all := builtIn(t)
	for _, archive := range slices.Concat(archives(t, "rules/*/*")) {
		t.Run(caseName(archive), func(t *testing.T) {
			repository := fixture.Load(t, archive)
			result := repository.Lint(t, all)
			if len(result.Applications) == 0 {
				t.Error("the fixture has no Application")
			}
			for _, mismatch := range repository.Mismatches(result) {
				t.Error(mismatch)
			}
		})
	}
}
