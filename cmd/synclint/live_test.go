package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

const liveCases = "../../testdata/conformance/live/"

func TestDiffLive(t *testing.T) {
	repository := fixture.Load(t, liveCases+"live-scaled-csa.txtar")
	scaled := repository.Files["live.json"]
	elsewhere := fixture.Write(t, map[string]string{
		"same.json":    strings.Replace(scaled, `"replicas": 4`, `"replicas": 2`, 1),
		"other.json":   strings.Replace(scaled, `"name": "web"`, `"name": "other"`, 1),
		"version.json": strings.Replace(scaled, `"apps/v1"`, `"apps/v2"`, 1),
		"empty.yaml":   "apiVersion: v1\nitems: []\nkind: List\n",
		"app.yaml": repository.Files["bootstrap.yaml"] + "status:\n  resources:\n" +
			"    - {group: apps, version: v1, kind: Deployment, namespace: live-scaled-csa, name: web, status: OutOfSync}\n",
	})
	t.Chdir(repository.Dir)
	for _, c := range []struct {
		arguments string
		code      int
		text      string
	}{
		{"--live live.json", exitFindings, "/spec/replicas\n- live: 4\n+ Git:  2\n  written by: kubectl-edit"},
		{"--live live.json --app live-* --project default", exitFindings, "1 object OutOfSync"},
		{"--live live.json --project other", exitTrouble, "other"},
		{"--live @same.json", exitClean, "No difference in 1 compared object"},
		{"--live @same.json --live @other.json", exitClean, "Deployment/other: not rendered by any Application"},
		{"--live @other.json", exitTrouble, "holds nothing that the repository renders"},
		{"--live @version.json", exitTrouble, "run kubectl get -n live-scaled-csa Deployment.v1.apps/web"},
		{"--live @empty.yaml", exitTrouble, "holds no object"},
		{"--live @app.yaml", exitFindings, "kubectl get -n live-scaled-csa Deployment.v1.apps/web -o yaml --show-managed-fields"},
		{"--live absent.yaml", exitTrouble, "absent.yaml"},
		{"--live app/manifests.yaml", exitTrouble, "is a manifest of live-scaled-csa"},
		{"live.json", exitTrouble, "use --live live.json"},
		{"--live @same.json live.json app/manifests.yaml", exitTrouble, "use --live live.json"},
		{"--format json", exitTrouble, "needs --live"},
	} {
		arguments := strings.Fields("diff " + c.arguments)
		for i, argument := range arguments {
			if name, isElsewhere := strings.CutPrefix(argument, "@"); isElsewhere {
				arguments[i] = filepath.Join(elsewhere.Dir, name)
			}
		}
		if code, output := execute(t, arguments...); code != c.code || !strings.Contains(output, c.text) {
			t.Errorf("%s: want status %d and %q, got %d:\n%s", c.arguments, c.code, c.text, code, output)
		}
	}
}

func TestDiffLiveReadsStandardInputAndWritesJSON(t *testing.T) {
	repository := fixture.Load(t, liveCases+"live-scaled-ssa.txtar")
	t.Setenv("SYNCLINT_CACHE_DIR", t.TempDir())
	var out strings.Builder
	root := newRootCommand()
	root.SetIn(strings.NewReader(repository.Files["live.json"]))
	root.SetOut(&out)
	root.SetArgs([]string{"diff", "--live", "-", "--format", "json", repository.Dir})
	err := root.ExecuteContext(t.Context())
	var got struct {
		Version     int
		Differences []struct {
			Application, Cause, Remedy string
			Resource                   lint.Resource
			Fields, Managers           []string
		}
	}
	if json.Unmarshal([]byte(out.String()), &got) != nil || got.Version != 1 || len(got.Differences) != 1 {
		t.Fatalf("%v:\n%s", err, &out)
	}
	d := got.Differences[0]
	isWhole := d.Application == "live-scaled-ssa" && d.Resource.String() == "Deployment/web" && d.Cause != "" && d.Remedy != ""
	isRight := slices.Equal(d.Fields, []string{"/spec/replicas"}) && slices.Equal(d.Managers, []string{"kubectl-edit"})
	if !isWhole || !isRight || strings.Contains(out.String(), "null") {
		t.Errorf("got:\n%s", &out)
	}
}
