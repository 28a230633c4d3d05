package lint_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/synclint/synclint/lint"
)

const enforcing = "version: 1\nenforce: [bad]\n"

// wantTold wants the finding of the rule bad to point at a file, and to say why that does not hide it.
func wantTold(t *testing.T, result *lint.Result, path, why string) {
	t.Helper()
	for _, finding := range result.Findings {
		for _, related := range finding.Related {
			if finding.Rule == "bad" && related.Path == path && strings.Contains(related.Message, why) {
				return
			}
		}
	}
	t.Errorf("nothing says of %s that %s: %s", path, why, asJSON(result))
}

func TestNothingHidesAnEnforcedRule(t *testing.T) {
	const stale, bad = "stale-suppression::", "bad:m:a"
	plain := badMap("m", "error")
	for name, c := range map[string]struct {
		manifest, settings, told string
		want                     []string
	}{
		"a comment above": {
			strings.Replace(plain, "\ndata:", "\n# synclint:ignore bad it is fine\ndata:", 1), "", "app/maps.yaml", []string{stale, bad},
		},
		"a comment beside": {
			strings.TrimSpace(plain) + " # synclint:ignore bad it is fine\n", "", "app/maps.yaml", []string{bad, stale},
		},
		"an entry":          {plain, "ignore: [{rule: bad}]", ".synclint.yaml", []string{stale, bad}},
		"an entry for all":  {plain, "ignore: [{path: app}]", ".synclint.yaml", []string{stale, bad}},
		"a silenced review": {plain, "ignore: [{rule: bad}]\nrules: {stale-suppression: off}", ".synclint.yaml", []string{bad}},
	} {
		t.Run(name, func(t *testing.T) {
			repository := withMaps(t, c.manifest)
			repository.Put(t, ".synclint.yaml", "version: 1\n"+c.settings)
			wantSifted(t, repository.Config(t), lint.Hidden{Suppressed: 1})
			repository.Put(t, ".synclint.yaml", enforcing+c.settings)
			wantTold(t, wantSifted(t, repository.Config(t), lint.Hidden{}, c.want...), c.told, "the rule is enforced")
		})
	}
}

func TestABaselineNeitherHidesNorRecordsAnEnforcedRule(t *testing.T) {
	repository := withMaps(t, badMap("m", "error"))
	file := filepath.Join(repository.Dir, "b.json")
	_, err := lint.WriteBaseline(t.Context(), repository.Config(t), siftRules, file)
	succeed(t, err)
	repository.Put(t, ".synclint.yaml", enforcing+"baseline: b.json\n")
	result := wantSifted(t, repository.Config(t), lint.Hidden{}, "bad:m:a", "stale-suppression::")
	wantTold(t, result, "b.json", "the rule is enforced")

	result, err = lint.WriteBaseline(t.Context(), repository.Config(t), siftRules, file)
	succeed(t, err)
	text, err := os.ReadFile(file)
	succeed(t, err)
	if len(result.Findings) != 1 || result.Hidden.Baselined != 0 || strings.Contains(string(text), "bad") {
		t.Errorf("got %s\nand the baseline %s", asJSON(result), text)
	}
}

func TestAnEnforcedRuleStillHasOldFindings(t *testing.T) {
	repository := withMaps(t, badMap("old", "error"))
	repository.Put(t, ".synclint.yaml", enforcing)
	repository.Commit(t)
	repository.Put(t, "app/new.yaml", badMap("new", "error"))
	config := repository.Config(t)
	config.Since = "HEAD"
	wantSifted(t, config, lint.Hidden{Existing: 1}, "bad:new:a")
}

func TestEnforcingAnUnknownRuleIsRefused(t *testing.T) {
	repository := withMaps(t)
	repository.Put(t, ".synclint.yaml", "version: 1\nenforce: [bda]\n")
	_, err := lint.Run(t.Context(), repository.Config(t), siftRules)
	if err == nil || !strings.Contains(err.Error(), `there is no rule "bda"`) {
		t.Errorf("got %v", err)
	}
}

func TestASessionNoticesThatAnEntryHasExpired(t *testing.T) {
	repository := withMaps(t, badMap("m", "error"))
	repository.Put(t, ".synclint.yaml", "version: 1\nignore:\n  - rule: bad\n    expires: 2031-03-31\n")
	// It is April already in this zone, but not in UTC.
	now := time.Date(2031, time.April, 1, 8, 59, 59, 0, time.FixedZone("east", 9*60*60))
	config := repository.Config(t)
	config.SetClock(func() time.Time { return now })
	session, err := lint.NewSession(config)
	succeed(t, err)
	defer session.Close()

	result, err := session.Run(t.Context(), siftRules)
	succeed(t, err)
	if len(result.Findings) != 0 || result.Hidden.Suppressed != 1 {
		t.Errorf("on its last day: %s", asJSON(result))
	}
	now = now.Add(time.Second)
	result, err = session.Run(t.Context(), siftRules)
	succeed(t, err)
	wantTold(t, result, ".synclint.yaml", "expired after 2031-03-31")
	if entry := result.Findings[0]; entry.Location.Line != 4 || !strings.Contains(entry.Message, "expired after 2031-03-31") {
		t.Errorf("the entry is not reported: %s", asJSON(result))
	}
}
