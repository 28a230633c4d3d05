package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	yaml "go.yaml.in/yaml/v3"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

// inert is, for each part of the catalogue, the rest of an entry that replaces a built-in one and does nothing.
var inert = map[string]string{
	"mutators": "kinds: [Nothing], change: empty, cause: nothing",
	"hazards":  "charts: [nothing], objects: empty",
}

// entryIDs reads the catalogue's own files, as its package is internal to lint. The keys are those of inert.
func entryIDs(t *testing.T) map[string][]string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join("..", "lint", "internal", "cluster", "mutator", "*.yaml"))
	if err != nil || len(names) == 0 {
		t.Fatalf("the catalogue has no files: %v", err)
	}
	ids := map[string][]string{}
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		var parts map[string][]struct{ ID string }
		if err := yaml.Unmarshal(text, &parts); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for part, entries := range parts {
			for _, entry := range entries {
				ids[part] = append(ids[part], entry.ID)
			}
		}
	}
	return ids
}

func TestCatalogueFixtures(t *testing.T) {
	all := builtIn(t)
	for _, archive := range archives(t, "catalogue/*/*") {
		t.Run(caseName(archive), func(t *testing.T) {
			repository := fixture.Load(t, archive)
			if quiet := strings.HasPrefix(filepath.Base(archive), "quiet-"); quiet != (len(repository.Wants()) == 0) {
				t.Error("a fixture must expect no finding if its name starts with quiet-, and some finding otherwise")
			}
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

func TestEachEntryIsWhyItsFixtureFires(t *testing.T) {
	all := builtIn(t)
	for part, ids := range entryIDs(t) {
		for _, id := range ids {
			t.Run(part+"/"+id, func(t *testing.T) {
				archives(t, "catalogue/"+part+"/quiet-"+id)
				repository := fixture.Load(t, archives(t, "catalogue/"+part+"/"+id)[0])
				without := fmt.Sprintf("catalogue: {%s: [{id: %s, %s}]}\n", part, id, inert[part])
				repository.Put(t, ".synclint.yaml", repository.Files[".synclint.yaml"]+without)
				for _, finding := range repository.Lint(t, all).Findings {
					t.Errorf("without the entry there is still %s[%s] %s", finding.Severity, finding.Rule, finding.Message)
				}
			})
		}
	}
}

func TestCatalogueAdvisesIgnoresThatWork(t *testing.T) {
	all, tried := builtIn(t), 0
	for _, id := range entryIDs(t)["mutators"] {
		t.Run(id, func(t *testing.T) {
			repository := fixture.Load(t, archives(t, "catalogue/mutators/"+id)[0])
			for _, finding := range repository.Lint(t, all).Findings {
				_, advice, _ := strings.Cut(finding.Remedy, "\n")
				if !strings.HasPrefix(advice, "ignoreDifferences:") {
					return
				}
				tried++
				advice, _, _ = strings.Cut(advice, "\nsyncPolicy:")
				const application = "roots/web.yaml"
				repository.Put(t, application, repository.Files[application]+"  "+strings.ReplaceAll(advice, "\n", "\n  ")+"\n")
			}
			for _, finding := range repository.Lint(t, all).Findings {
				if finding.Effect != lint.NoEffect {
					t.Errorf("after pasting the advice there is %s[%s] %s", finding.Severity, finding.Rule, finding.Message)
				}
			}
		})
	}
	if tried == 0 {
		t.Error("no finding advised ignoreDifferences")
	}
}
