package docs

import (
	_ "embed"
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

// rulesIndex has {rows} where the rules are listed.
//
//go:embed rules_index.md
var rulesIndex string

// generated returns the text of each generated file, by its path under docs.
func generated(t *testing.T) map[string]string {
	t.Helper()
	inRego, err := rego.Rules("", nil)
	if err != nil {
		t.Fatal(err)
	}
	all := slices.Concat(rules.All(), inRego)
	slices.SortFunc(all, func(a, b *lint.Rule) int { return strings.Compare(a.ID, b.ID) })
	files := map[string]string{"synclint.schema.json": string(lint.ConfigSchema())}
	var rows []string
	for _, rule := range all {
		files["rules/"+rule.ID+".md"] = mark + strings.TrimSpace(rule.Page()) + "\n"
		summary := strings.ReplaceAll(rule.Summary, "|", `\|`)
		rows = append(rows, fmt.Sprintf("| [`%s`](%[1]s.md) | %s | %s | %s |", rule.ID, rule.Severity, rule.Effect, summary))
	}
	files["rules/README.md"] = mark + strings.Replace(rulesIndex, "{rows}", strings.Join(rows, "\n"), 1)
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
