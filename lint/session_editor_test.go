package lint_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/rules"
)

func TestCancelledRunsDoNotEmptyTheMemory(t *testing.T) {
	computed := 0
	remembering := []*lint.Rule{{ID: "remembering", Run: func(pass *lint.Pass) error {
		_, err := pass.Remember(pass.Applications()[0], nil, func() ([]byte, error) {
			computed++
			return nil, nil
		})
		return err
	}}}
	session := startSession(t, fleetOnOneChart(t, 1).Config(t))
	redo(t, session, remembering)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for range 5 {
		if _, err := session.Run(cancelled, remembering); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
	}
	if redo(t, session, remembering); computed != 1 {
		t.Errorf("it was computed %d times", computed)
	}
}

func TestASessionShowsItsUnsavedConfiguration(t *testing.T) {
	session := startSession(t, fleetOnOneChart(t, 1).Config(t))
	session.Edit(".synclint.yaml", []byte("version: 1\npolicies: [house]\nbaseline: known.json\n"))
	config, err := session.Config()
	if err != nil || !slices.Equal(config.Policies(), []string{"house"}) || !strings.HasSuffix(config.Baseline, "known.json") {
		t.Fatalf("got %+v and %v", config, err)
	}
	session.Edit(".synclint.yaml", []byte("version: 1\npolicie"))
	if _, err := session.Config(); err == nil {
		t.Error("a broken configuration was read")
	}
}

func TestASessionFixesTheFindingsThatItIsGiven(t *testing.T) {
	repository := fleetOnOneChart(t, 2)
	session := startSession(t, repository.Config(t))
	const fault = "  info: []\n"
	for _, name := range []string{"apps/app-0.yaml", "apps/app-1.yaml"} {
		session.Edit(name, []byte(repository.Files[name]+fault))
	}
	result, err := session.Run(t.Context(), rules.All())
	if err != nil || len(result.Findings) != 2 {
		t.Fatalf("got %+v and %v", result, err)
	}
	fixes, err := session.Fix(t.Context(), rules.All(), lint.SafeFix, result.Findings[1].Fingerprint)
	if err != nil || !slices.Equal(fixes.Files(), []string{"apps/app-1.yaml"}) {
		t.Fatalf("got %+v and %v", fixes, err)
	}
	saved := repository.Files["apps/app-1.yaml"]
	if before, after := fixes.Text("apps/app-1.yaml"); before != saved+fault || after != saved {
		t.Errorf("it makes\n%s\ninto\n%s", before, after)
	}
	if fixes.Write() == nil {
		t.Error("a text that is not saved was written")
	}
}
