package rules_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/rego"
	"github.com/synclint/synclint/rules"
)

type baselineEntry struct{ Application, Rule, Resource, Path, Cause string }

type baselineRecord struct {
	baselineEntry
	// Count is left out where it is 1.
	Count int
}

// recordBaseline returns the count of each entry in a baseline of the repository.
func recordBaseline(t *testing.T, config *lint.Config, all []*lint.Rule) map[baselineEntry]int {
	t.Helper()
	name := filepath.Join(t.TempDir(), "baseline.json")
	if _, err := lint.WriteBaseline(t.Context(), config, all, name); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	counts := map[baselineEntry]int{}
	for _, record := range decode[struct{ Findings []baselineRecord }](t, string(text)).Findings {
		counts[record.baselineEntry] = max(record.Count, 1)
	}
	return counts
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// Findings that the file does not list are TestFixtures' to judge.
func TestReleasedFindingsKeepTheirIdentity(t *testing.T) {
	pinned, err := txtar.ParseFile(archives(t, "release/findings")[0])
	if err != nil || len(pinned.Files) == 0 {
		t.Fatalf("nothing is pinned: %v", err)
	}
	all := builtIn(t)
	for _, section := range pinned.Files {
		t.Run(section.Name, func(t *testing.T) {
			t.Parallel()
			repository := fixture.Load(t, archives(t, section.Name)[0])
			var fingerprints []string
			for _, finding := range repository.Lint(t, all).Findings {
				fingerprints = append(fingerprints, finding.Fingerprint+" "+finding.Rule)
			}
			counts := recordBaseline(t, repository.Config(t), all)
			for line := range strings.SplitSeq(strings.TrimSpace(string(section.Data)), "\n") {
				if strings.HasPrefix(line, "{") {
					want := decode[baselineRecord](t, line)
					if counts[want.baselineEntry] < max(want.Count, 1) {
						t.Errorf("the baseline has lost %s\nit has %+v", line, counts)
					}
				} else if !slices.Contains(fingerprints, line) {
					t.Errorf("the fingerprint %s is gone; there are %q", line, fingerprints)
				}
			}
		})
	}
}

func TestReleasedConfigurationsAndBaselinesOpen(t *testing.T) {
	for name, want := range map[string]struct {
		applications string
		hidden       lint.Hidden
	}{
		"every-key": {"jobs-blue-ops preview-7 scaler shop web-prod-eu", lint.Hidden{Suppressed: 1, Baselined: 7}},
		"init":      {"jobs-stand-in previews", lint.Hidden{Baselined: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			repository := fixture.Load(t, archives(t, "release/"+name)[0])
			config := repository.Config(t)
			config.Baseline = filepath.Join(repository.Dir, "baseline.json")
			inRego, err := rego.Rules(config.Root(), config.Policies())
			if err != nil {
				t.Fatal(err)
			}
			result, err := lint.Run(t.Context(), config, slices.Concat(rules.All(), inRego))
			if err != nil {
				t.Fatal(err)
			}
			var names []string
			for _, application := range result.Applications {
				names = append(names, application.Name)
			}
			slices.Sort(names)
			if got := strings.Join(names, " "); got != want.applications {
				t.Errorf("the Applications are %s, want %s", got, want.applications)
			}
			if result.Hidden != want.hidden {
				t.Errorf("hidden are %+v, want %+v", result.Hidden, want.hidden)
			}
			// A later rule may well find more, but not one that these files name.
			files := repository.Files[".synclint.yaml"] + repository.Files["baseline.json"]
			for _, finding := range result.Findings {
				if finding.Rule == "stale-suppression" || strings.Contains(files, finding.Rule) {
					t.Errorf("%s[%s] shows: %s", finding.Severity, finding.Rule, finding.Message)
				}
			}
		})
	}
}
