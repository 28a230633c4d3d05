//go:build unix

package integration

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestAChartHostThatIsDownDoesNotFailTheJob(t *testing.T) {
	r := newRunner(t)
	r.env["STANDIN_FETCH_EXIT"], r.env["STANDIN_CHART"] = "1", "from-another-host"
	j := r.runExpecting("")
	j.wantAnnotation(t, "warning", "Not everything could be fetched")
	if j.summary == "" || !slices.Contains(j.ran, "save-charts") {
		t.Errorf("the steps were %q, and the summary %q", j.ran, j.summary)
	}
}

func TestChartsAreSavedOnlyWhenTheyChange(t *testing.T) {
	r := newRunner(t)
	// Findings fail each job, which must not keep it from saving.
	r.env["STANDIN_CHECK_EXIT"] = "1"
	for i, want := range []struct {
		chart string
		saved bool
	}{{"", false}, {"first", true}, {"first", false}, {"second", true}} {
		r.env["STANDIN_CHART"] = want.chart
		if j := r.runExpecting("finish"); slices.Contains(j.ran, "save-charts") != want.saved {
			t.Errorf("job %d ran %q", i, j.ran)
		}
	}
	if got := read(t, filepath.Join(r.temp, "synclint/cache/fetched/first")); got != "chart\n" {
		t.Errorf("the last job restored %q", got)
	}
}

func TestFetchingAndCachingCanBeTurnedOff(t *testing.T) {
	for input, want := range map[string][]string{"fetch": nil, "cache": {"fetch"}} {
		t.Run(input, func(t *testing.T) {
			r := newRunner(t)
			r.inputs[input], r.env["STANDIN_CHART"] = "false", "private"
			got := slices.DeleteFunc(r.runExpecting("").ran, func(id string) bool {
				return id != "restore-charts" && id != "fetch" && id != "save-charts"
			})
			if !slices.Equal(got, want) {
				t.Errorf("ran %q, want %q", got, want)
			}
		})
	}
}
