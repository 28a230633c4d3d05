package rules_test

import (
	"os"
	"path/filepath"
	"regexp"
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

func isQuiet(archive string) bool { return strings.HasPrefix(filepath.Base(archive), "quiet-") }

func TestFixtures(t *testing.T) {
	all := builtIn(t)
	for _, archive := range slices.Concat(archives(t, "rules/*/*"), archives(t, "catalogue/*/*")) {
		t.Run(caseName(archive), func(t *testing.T) {
			t.Parallel()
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

// expects reports whether a fixture has an expectation that ends in suffix, such as "[ttl-job]".
func expects(t *testing.T, archive, suffix string) bool {
	t.Helper()
	text, err := os.ReadFile(archive)
	if err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(`# want .*` + regexp.QuoteMeta(suffix)).Match(text)
}

func TestEachRuleFiresAndStaysQuiet(t *testing.T) {
	for _, rule := range builtIn(t) {
		fixtures, mark := archives(t, "rules/"+rule.ID+"/*"), "["+rule.ID+"]"
		if !slices.ContainsFunc(fixtures, func(archive string) bool { return expects(t, archive, mark) }) {
			t.Errorf("%s fires in none of its fixtures", rule.ID)
		}
		if !slices.ContainsFunc(fixtures, isQuiet) {
			t.Errorf("%s has no fixture named quiet-*", rule.ID)
		}
		for _, archive := range fixtures {
			if isQuiet(archive) && expects(t, archive, mark) {
				t.Errorf("%s is named quiet, but expects its rule to fire", caseName(archive))
			}
		}
	}
}

func TestEachRuleIsDocumented(t *testing.T) {
	want := []string{"Symptom", "Cause", "Bad", "Good", "Fix", "Versions"}
	for _, rule := range builtIn(t) {
		var headings []string
		for _, section := range strings.Split("\n"+rule.Doc, "\n## ")[1:] {
			heading, text, _ := strings.Cut(section, "\n")
			if headings = append(headings, heading); strings.TrimSpace(text) == "" {
				t.Errorf("%s has nothing under %s", rule.ID, heading)
			}
		}
		if !slices.Equal(headings, want) {
			t.Errorf("%s has the headings %v, want %v", rule.ID, headings, want)
		}
		if !strings.HasSuffix(rule.Summary, ".") || rule.Severity == "" || rule.Effect == "" {
			t.Errorf("%s needs a summary of one sentence, a severity and an effect", rule.ID)
		}
	}
}
