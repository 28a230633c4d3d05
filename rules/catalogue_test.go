package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	yaml "go.yaml.in/yaml/v3"

	"github.com/synclint/synclint/internal/fixture"
)

// inert is, for each part of the catalogue, the rest of an entry that replaces a built-in one and does nothing.
var inert = map[string]string{
	"mutators": "kinds: [Nothing], change: empty, cause: nothing",
	"hazards":  "charts: [nothing], objects: empty",
}

// entryIDs reads the catalogue's own files, as its package is internal to lint. The keys are those of inert.
func entryIDs(t *testing.T) map[string][]string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join("..", "lint", "internal", "catalogue", "mutator", "*.yaml"))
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

func TestEachEntryIsWhyItsFixtureFires(t *testing.T) {
	all := builtIn(t)
	for part, ids := range entryIDs(t) {
		for _, id := range ids {
			t.Run(part+"/"+id, func(t *testing.T) {
				t.Parallel()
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

func TestCatalogueFixturesAreNamedForTheirVerdict(t *testing.T) {
	for _, archive := range archives(t, "catalogue/*/*") {
		if isQuiet(archive) == expects(t, archive, "]") {
			t.Errorf("%s must expect no finding if its name starts with quiet-, and some finding otherwise", caseName(archive))
		}
	}
}
