package live_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// observation is what a real Argo CD showed for the objects in live.json.
type observation struct {
	ArgoCD       string
	Applications map[string]struct {
		OutOfSync []struct {
			Kind, Name string
			Fields     []string
		}
	}
}

func TestRealExportsDifferWhereArgoCDSaidSo(t *testing.T) {
	archives, _ := filepath.Glob("../../../testdata/conformance/live/*.txtar")
	if len(archives) == 0 {
		t.Fatal("there are no cases")
	}
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			repository := fixture.Load(t, archive)
			var observed observation
			if err := json.Unmarshal([]byte(repository.Files["observed.json"]), &observed); err != nil {
				t.Fatal(err)
			}
			again := func() *lint.LiveDiff {
				config := repository.Config(t)
				config.ArgoCDVersion = observed.ArgoCD
				return compareFile(t, config, filepath.Join(repository.Dir, "live.json"))
			}
			found := again()
			var got, want []string
			for _, d := range found.Differences {
				for _, field := range d.Fields {
					got = append(got, d.Application+"/"+d.Resource.String()+field)
				}
			}
			for name, app := range observed.Applications {
				for _, object := range app.OutOfSync {
					for _, field := range object.Fields {
						want = append(want, name+"/"+object.Kind+"/"+object.Name+field)
					}
				}
			}
			// The record names a list where its length differs.
			if !slices.EqualFunc(got, want, manifest.Within) || found.Compared != 1 || len(found.Notes) > 0 {
				t.Errorf("got %q, want %q: %+v", got, want, found)
			}
			checkPastes(t, repository, "bootstrap.yaml", again)
		})
	}
}
