package lint_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

func TestAFindingOfARenamedApplicationIsNotNew(t *testing.T) {
	repository := withMaps(t, badMap("old", "error"), badMap("data", "error"))
	repository.Commit(t)

	repository.Put(t, "a.yaml", fixture.Application("shop", "app"))
	wantSifted(t, since(t, repository, "HEAD"), lint.Hidden{Existing: 2})

	repository.Put(t, "app/more.yaml", badMap("new", "error"))
	wantSifted(t, since(t, repository, "HEAD"), lint.Hidden{Existing: 2}, "bad:new:shop")
}

// withEnvironments has the Application a twice, from the folders prod and staging. Only prod has a finding.
func withEnvironments(t *testing.T) *fixture.Repository {
	t.Helper()
	return fixture.Write(t, map[string]string{
		".synclint.yaml":   "version: 1\nroots: [{path: a.yaml.j2, environments: {prod: {env: prod}, staging: {env: staging}}}]\n",
		"a.yaml.j2":        fixture.Application("a", `"{{ env }}"`),
		"prod/map.yaml":    badMap("x", "error"),
		"staging/map.yaml": badMap("x", ""),
	})
}

func moveToStaging(t *testing.T, repository *fixture.Repository) {
	t.Helper()
	repository.Put(t, "prod/map.yaml", badMap("x", ""))
	repository.Put(t, "staging/map.yaml", badMap("x", "error"))
}

func TestSinceTellsEnvironmentsApart(t *testing.T) {
	repository := withEnvironments(t)
	repository.Commit(t)
	moveToStaging(t, repository)

	result := wantSifted(t, since(t, repository, "HEAD"), lint.Hidden{}, "bad:x:a")
	if f := result.Findings[0]; !slices.Equal(f.Environments, []string{"staging"}) || !strings.Contains(f.Message, "staging") {
		t.Errorf("the finding does not name its environment: %+v", f)
	}
	if result.Applications[0].Environment != "prod" || result.Applications[1].Environment != "staging" {
		t.Errorf("the Applications are %+v", result.Applications)
	}
}

func TestBaselineTellsEnvironmentsApart(t *testing.T) {
	repository := withEnvironments(t)
	config := repository.Config(t)
	config.Baseline = filepath.Join(repository.Dir, "known.json")
	if _, err := lint.WriteBaseline(t.Context(), config, siftRules, config.Baseline); err != nil {
		t.Fatal(err)
	}
	wantSifted(t, config, lint.Hidden{Baselined: 1})
	moveToStaging(t, repository)
	wantSifted(t, config, lint.Hidden{}, "stale-suppression::", "bad:x:a")

	// An entry without an environment serves them all.
	text, _ := os.ReadFile(config.Baseline)
	repository.Put(t, "known.json", strings.Replace(string(text), `"environment":"prod",`, "", 1))
	wantSifted(t, config, lint.Hidden{Baselined: 1})
}
