package derive

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/synclint/synclint/lint/internal/catalogue/store"
)

const healthSource = `package health
func other(k K) { switch k.Group { case "other": if k.Kind == "Other" {} } }
func GetHealthCheckFunc(k K) F {
	switch k.Group {
	case "":
		switch k.Kind { case "Bolt", kube.NutKind: return f }
	case "tools":
		if k.Kind == kube.NutKind { return f }
	}
	return nil
}`

// checkout writes a tree like Argo CD's, with a script in each of the folders.
func checkout(t *testing.T, health string, folders ...string) string {
	t.Helper()
	files := fstest.MapFS{
		"gitops-engine/pkg/health/health.go":                      {Data: []byte(health)},
		"gitops-engine/pkg/utils/kube/kube.go":                    {Data: []byte(`package kube; const NutKind = "Nut"`)},
		"resource_customizations/a.io/Idle/actions/discovery.lua": {},
	}
	for _, folder := range folders {
		files["resource_customizations/"+folder+"/health.lua"] = &fstest.MapFile{}
	}
	root := t.TempDir()
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestHealthInAnyOrder(t *testing.T) {
	data := t.TempDir()
	newest := checkout(t, healthSource, "a.io/Back", "_.b.io/_", "Core")
	for _, args := range [][]string{
		{"-version", "3.1.4", newest},
		{"-version", "3.0", newest},
		{"-version", "2.14", "-engine", filepath.Join(newest, "gitops-engine"), checkout(t, "", "a.io/Back", "a.io/Gone")},
		{"-version", "3.0.1", checkout(t, healthSource, "a.io/Gone")},
	} {
		if err := Run(append([]string{"health", "-data", data}, args...), io.Discard); err != nil {
			t.Fatal(err)
		}
	}
	const want = `versions 2.14 3.0 3.1
built-in Bolt 2.14 3.1
built-in Nut 2.14 3.1
built-in tools/Nut 2.14 3.1
bundled *.b.io/* 3.1 3.1
bundled Core 3.1 3.1
bundled a.io/Back 2.14 2.14
bundled a.io/Back 3.1 3.1
bundled a.io/Gone 2.14 3.0
`
	if got := read(t, data, store.HealthFile); got != want {
		t.Errorf("wrote:\n%s", got)
	}
}

func TestHealthRefusals(t *testing.T) {
	data := t.TempDir()
	for want, args := range map[string][]string{
		"usage":           {},
		"no health.lua":   {checkout(t, healthSource)},
		"kube.go":         {"-engine", t.TempDir(), checkout(t, healthSource, "Core")},
		"does not switch": {checkout(t, "package health", "Core")},
		"kube.GearKind":   {checkout(t, strings.ReplaceAll(healthSource, "NutKind", "GearKind"), "Core")},
	} {
		err := Run(append([]string{"health", "-data", data, "-version", "3.0"}, args...), io.Discard)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if entries, _ := os.ReadDir(data); len(entries) != 0 {
		t.Errorf("a refused run wrote files: %v", entries)
	}
}
