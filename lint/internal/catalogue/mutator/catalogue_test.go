package mutator

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	yaml "go.yaml.in/yaml/v3"

	"github.com/synclint/synclint/lint/internal/catalogue"
)

func TestFilesHoldOnlyKnownKeys(t *testing.T) {
	files, err := data.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		text, err := data.ReadFile(file.Name())
		if err != nil {
			t.Fatal(err)
		}
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		if err := decoder.Decode(&Catalogue{}); err != nil {
			t.Errorf("%s: %v", file.Name(), err)
		}
	}
}

func TestEntriesAreComplete(t *testing.T) {
	seen, kebab := map[string]bool{}, regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	require := func(id string, holds bool, what string) {
		if !holds {
			t.Errorf("%s: it needs %s", id, what)
		}
	}
	common := func(id, source string, invalid error) {
		require(id, kebab.MatchString(id) && !seen[id], "an id of its own, in kebab case")
		require(id, strings.HasPrefix(source, "https://"), "a source")
		if seen[id] = true; invalid != nil {
			t.Errorf("%s: %v", id, invalid)
		}
	}
	for _, m := range BuiltIn().Mutators {
		common(m.ID, m.Source, m.Validate())
		require(m.ID, len(m.Kinds) > 0 && m.Change != "" && m.Cause != "", "kinds, a change and a cause")
		require(m.ID, slices.Contains([]Stage{"", Controller, Webhook, Server}, m.By), "a known stage")
		require(m.ID, slices.Contains([]string{"", "openshift", "aks", "gke-autopilot"}, m.Platform), "a known platform")
		known := m.Product == Kubernetes || slices.ContainsFunc(catalogue.Products(), func(p catalogue.Product) bool { return p.Name == m.Product })
		require(m.ID, m.Product == "" || known, "a known product")
	}
	for _, h := range BuiltIn().Hazards {
		common(h.ID, h.Source, h.Validate())
		require(h.ID, len(h.Charts) > 0 && h.Objects != "", "charts and objects")
	}
}

func BenchmarkReadBuiltIn(b *testing.B) {
	for b.Loop() {
		readBuiltIn()
	}
}
