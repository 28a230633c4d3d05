package docs

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/rego"
	"github.com/synclint/synclint/rules"
)

var update = flag.Bool("update", false, "rewrite docs/rules and docs/synclint.schema.json")

const (
	top        = "../.."
	regenerate = "go test ./internal/docs ./lint/internal/catalogue/mutator -update"
	mark       = "<!-- Generated from the rules' source: " + regenerate + " -->\n"
)

const indexIntroduction = `# Rules

´synclint rules´ lists them, and ´synclint explain RULE´ prints a rule's page. To add one, see
[Writing rules](../writing-rules.md).

The table gives each rule's usual severity and effect. A finding has its own: an error becomes a warning where it
depends on something that the repository does not show.

| Rule | Severity | Effect | Reports |
|---|---|---|---|
`

const indexLegend = `
## Severities

| Severity | Meaning |
|---|---|
| ´error´ | It follows from the repository that Argo CD will misbehave. |
| ´warning´ | It will, given something unseen that the message names; or a setting cannot do what its author meant. |
| ´note´ | Harmless but needless. |

## Effects

| Effect | What Argo CD shows |
|---|---|
| ´out-of-sync´ | OutOfSync after a successful sync. With self-heal, a sync loop. |
| ´conflict´ | A shared or repeated resource |
| ´sync-fails´ | A failed sync |
| ´sync-hangs´ | A sync that never ends |
| ´app-error´ | The status Unknown: the Application does not render or compare, or its spec is refused |
| ´none´ | Nothing: the Application stays Synced |
`

// generated returns the text of each generated file, by its path under docs.
func generated(t *testing.T) map[string]string {
	t.Helper()
	inRego, err := rego.Rules("", nil)
	if err != nil {
		t.Fatal(err)
	}
	all := slices.Concat(rules.All(), inRego)
	slices.SortFunc(all, func(a, b *lint.Rule) int { return strings.Compare(a.ID, b.ID) })
	files, index := map[string]string{"synclint.schema.json": string(lint.ConfigSchema())}, indexIntroduction
	for _, rule := range all {
		files["rules/"+rule.ID+".md"] = mark + strings.TrimSpace(rule.Page()) + "\n"
		index += fmt.Sprintf("| [´%s´](%[1]s.md) | %s | %s | %s |\n", rule.ID, rule.Severity, rule.Effect, strings.ReplaceAll(rule.Summary, "|", `\|`))
	}
	// A raw string cannot hold a backtick, so ´ stands for one.
	files["rules/README.md"] = mark + strings.ReplaceAll(index+indexLegend, "´", "`")
	return files
}

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, docs := generated(t), filepath.Join(top, "docs")
	if *update {
		rewrite(t, docs, files)
	}
	for name, want := range files {
		if got, err := os.ReadFile(filepath.Join(docs, name)); err != nil || string(got) != want {
			t.Errorf("docs/%s is missing or out of date: run %s", name, regenerate)
		}
	}
	pages, err := os.ReadDir(filepath.Join(docs, "rules"))
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages {
		if files["rules/"+page.Name()] == "" {
			t.Errorf("docs/rules/%s is the page of no rule: delete it", page.Name())
		}
	}
}

func rewrite(t *testing.T, docs string, files map[string]string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Join(docs, "rules"), 0o755); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(docs, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
