package mutator

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/catalogue/store"
)

var update = flag.Bool("update", false, "rewrite the tables in docs/catalogue.md")

const tablesMark = "<!-- The rest is generated: go test ./lint/internal/catalogue/mutator -update -->\n"

func TestDocsListTheCatalogue(t *testing.T) {
	name := filepath.Join("..", "..", "..", "..", "docs", "catalogue.md")
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	prose, tables, found := strings.Cut(string(text), tablesMark)
	want := mutatorTable() + hazardTable() + schemaTable(t)
	switch {
	case !found:
		t.Fatalf("%s lacks the line %s", name, tablesMark)
	case *update:
		if err := os.WriteFile(name, []byte(prose+tablesMark+want), 0o644); err != nil {
			t.Fatal(err)
		}
	case tables != want:
		t.Errorf("%s is out of date: run this test with -update", name)
	}
}

func heading(title string, columns ...string) string {
	return "\n## " + title + "\n\n" + row(columns...) + strings.Repeat("|---", len(columns)) + "|\n"
}

func row(cells ...string) string {
	var line strings.Builder
	for _, cell := range cells {
		line.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	return line.String() + "|\n"
}

func code(words ...string) string { return "`" + strings.Join(words, "`, `") + "`" }

func link(text, url string) string { return "[" + text + "](" + url + ")" }

func mutatorTable() string {
	table := heading("Mutators", "Entry and source", "Kinds", "What happens", "Only")
	for _, m := range BuiltIn().Mutators {
		var bounds []string
		if m.Platform != "" {
			bounds = append(bounds, "on "+code(m.Platform))
		}
		if m.Versions != "" {
			bounds = append(bounds, "with "+m.Product+" "+code(m.Versions))
		}
		if m.Doubt != "" && m.Certain == "" {
			bounds = append(bounds, "if "+m.Doubt)
		}
		table += row(link(m.ID, m.Source), code(m.Kinds...), m.Cause, strings.Join(bounds, "; "))
	}
	return table
}

func hazardTable() string {
	table := heading("Hazards", "Entry and source", "Chart", "Versions", "Remedy")
	for _, h := range BuiltIn().Hazards {
		table += row(link(h.ID, h.Source), code(h.Charts...), code(cmp.Or(h.Versions, "*")), cmp.Or(h.Remedy, "ignore the field"))
	}
	return table
}

func schemaTable(t *testing.T) string {
	t.Helper()
	table := heading("Products with schemas", "Name in `operators`", "Product", "Versions", "Assumed where none is shown")
	for _, product := range catalogue.Products() {
		text, err := os.ReadFile(filepath.Join("..", "data", store.HistoryFile(product.Name)))
		if os.IsNotExist(err) {
			continue
		}
		history, parseErr := store.ReadHistory(string(text))
		if err := cmp.Or(err, parseErr); err != nil {
			t.Fatal(err)
		}
		title, versions := product.Title, history.Versions
		if len(product.Repositories) > 0 {
			title = link(title, "https://"+product.Repositories[0])
		}
		table += row(code(product.Name), title, fmt.Sprintf("%s to %s", versions[0], versions[len(versions)-1]), fmt.Sprintf("%s and later", versions[history.Recent]))
	}
	return table
}
