package rules_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

// observation is what a real Argo CD did with a conformance case.
type observation struct {
	ArgoCD       string
	Applications map[string]observedApplication
	Rendered     map[string]renderedApplication
}

type observedApplication struct {
	Sync, Operation string
	Conditions      []string
	OutOfSync       []observedDrift
	// Health is recorded only where it is not Healthy.
	Health string
}

type observedDrift struct {
	Kind, Name string
	Fields     []string
}

type renderedApplication struct {
	Labels, Destination map[string]any
	Manifests           []map[string]any
}

// conformanceCase is an unpacked case.
type conformanceCase struct {
	*fixture.Repository
	observed observation
	config   *lint.Config
}

func loadCase(t *testing.T, name string) conformanceCase {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	var c conformanceCase
	if err := json.Unmarshal([]byte(files["observed.json"]), &c.observed); err != nil {
		t.Fatalf("observed.json: %v", err)
	}
	delete(files, "observed.json")
	c.Repository = fixture.Write(t, files)
	c.Commit(t)
	c.config = c.Config(t)
	c.config.ArgoCDVersion = c.observed.ArgoCD
	return c
}

// conformanceTable returns the rows of a tab-separated file, without its heading, by the case that each starts with.
func conformanceTable(t *testing.T, name string) map[string][][]string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "testdata", "conformance", name))
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string][][]string{}
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		cells := strings.Split(line, "\t")
		archives(t, "conformance/"+cells[0])
		rows[cells[0]] = append(rows[cells[0]], cells[1:])
	}
	return rows
}

func TestConformance(t *testing.T) {
	all, pinned, unmet := builtIn(t), conformanceTable(t, "pinned.tsv"), conformanceTable(t, "unmet.tsv")
	for _, archive := range archives(t, "conformance/*") {
		name := filepath.Base(caseName(archive))
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var disagreements []string
			if c := loadCase(t, archive); c.observed.Rendered != nil {
				disagreements = c.judgeRender(t)
			} else {
				findings := run(t, c.config, all).Findings
				disagreements = slices.Concat(c.judgePlaces(findings, pinned[name]), c.observed.judge(findings))
			}
			switch {
			case unmet[name] != nil && len(disagreements) == 0:
				t.Error("the case agrees with Argo CD: take it off unmet.tsv")
			case unmet[name] == nil && len(disagreements) > 0:
				t.Error(strings.Join(disagreements, "\n"))
			}
		})
	}
}

func (c conformanceCase) judgeRender(t *testing.T) (disagreements []string) {
	t.Helper()
	repository, err := lint.Open(t.Context(), c.config)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, application := range repository.Applications() {
		names = append(names, application.Name)
		got := renderedApplication{}
		labels, _ := application.Manifest.Get("/metadata/labels")
		got.Labels, _ = labels.(map[string]any)
		got.Destination, _ = application.Spec()["destination"].(map[string]any)
		for _, object := range application.Objects {
			got.Manifests = append(got.Manifests, object.Body)
		}
		if got, want := got.canonical(t), c.observed.Rendered[application.Name].canonical(t); !slices.Equal(got, want) {
			disagreements = append(disagreements,
				fmt.Sprintf("%s is\n%s\nwant\n%s", application.Name, strings.Join(got, "\n"), strings.Join(want, "\n")))
		}
	}
	if want := slices.Sorted(maps.Keys(c.observed.Rendered)); !slices.Equal(slices.Sorted(slices.Values(names)), want) {
		disagreements = append(disagreements, fmt.Sprintf("the Applications are %v, want %v", names, want))
	}
	return disagreements
}

// canonical returns lines of JSON that are equal for equal Applications, whatever the order of their manifests.
func (a renderedApplication) canonical(t *testing.T) []string {
	t.Helper()
	var lines []string
	for _, part := range slices.Concat([]map[string]any{a.Labels, a.Destination}, a.Manifests) {
		if part == nil {
			part = map[string]any{}
		}
		line, err := json.Marshal(part)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, string(line))
	}
	slices.Sort(lines[2:])
	return lines
}

// judgePlaces checks that each finding is on a line that exists, and that each pin is met.
func (c conformanceCase) judgePlaces(findings []lint.Finding, pins [][]string) (disagreements []string) {
	lineOf := func(f lint.Finding) (string, bool) {
		lines := slices.Collect(strings.Lines(c.Files[f.Location.Path]))
		if f.Location.Line < 1 || f.Location.Line > len(lines) {
			return "", false
		}
		return lines[f.Location.Line-1], true
	}
	for _, f := range findings {
		if _, exists := lineOf(f); !exists {
			disagreements = append(disagreements,
				fmt.Sprintf("%s points at %s:%d, which does not exist", f.Rule, f.Location.Path, f.Location.Line))
		}
	}
	for _, pin := range pins {
		rule, severity, path, text := pin[0], lint.Severity(pin[1]), pin[2], regexp.MustCompile(pin[3])
		if !slices.ContainsFunc(findings, func(f lint.Finding) bool {
			line, _ := lineOf(f)
			return f.Rule == rule && f.Severity == severity && f.Location.Path == path && text.MatchString(line)
		}) {
			disagreements = append(disagreements, fmt.Sprintf("want %s[%s] on the line of %s that matches %q", severity, rule, path, text))
		}
	}
	return disagreements
}
