package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Result is the outcome of a run. It is the same for the same input, and none of its slices is nil.
type Result struct {
	// Applications holds every Application, and every ApplicationSet that could not be expanded in full.
	Applications []Checked `json:"applications"`
	// Findings is sorted by location.
	Findings []Finding `json:"findings"`
	// Assumptions says, once each, what synclint took for granted or passed over.
	Assumptions []string `json:"assumptions"`
	Hidden      Hidden   `json:"hidden"`
	// Rules holds the rules that ran, sorted by ID.
	Rules []*Rule `json:"-"`
}

// Hidden counts the findings that are left out of a Result.
type Hidden struct {
	Suppressed int `json:"suppressed"`
	Baselined  int `json:"baselined"`
	// Existing counts those that the base revision has too.
	Existing int `json:"existing"`
}

// Coverage is how much of an Application was checked.
type Coverage string

// The degrees of coverage.
const (
	FullCoverage    Coverage = "full"
	PartialCoverage Coverage = "partial"
	NoCoverage      Coverage = "none"
)

// Checked says how far one Application was checked.
type Checked struct {
	Name string `json:"name"`
	// Kind is Application or ApplicationSet.
	Kind     string   `json:"kind"`
	Location Location `json:"location"`
	Coverage Coverage `json:"coverage"`
	Gaps     []Gap    `json:"gaps"`
}

// Gap is something that synclint could not see.
type Gap struct {
	// Kind is chart, repository, plugin, generator, variable, limit or error.
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
	// Remedy is the command, or the line of configuration, that closes the gap.
	Remedy string `json:"remedy"`
}

// Fails reports whether any finding is at least as severe as threshold.
func (r *Result) Fails(threshold Severity) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity.AtLeast(threshold) })
}

var gapPhrases = map[string][2]string{
	"chart":      {"chart is not cached", "charts are not cached"},
	"repository": {"remote source is not cached", "remote sources are not cached"},
	"plugin":     {"plugin was not run", "plugins were not run"},
	"generator":  {"generator lacks its input", "generators lack their input"},
	"variable":   {"value is not known", "values are not known"},
	"limit":      {"input is over a limit", "inputs are over a limit"},
	"error":      {"source does not render", "sources do not render"},
}

// CoverageSummary returns a line such as "57 Applications: 41 checked, 4 in part, 12 not (9 charts are not cached)".
func (r *Result) CoverageSummary() string {
	if len(r.Applications) == 0 {
		return "No Applications found: nothing was checked"
	}
	degrees, reasons := map[Coverage]int{}, map[string]map[string]bool{}
	for _, application := range r.Applications {
		degrees[application.Coverage]++
		for _, gap := range application.Gaps {
			if reasons[gap.Kind] == nil {
				reasons[gap.Kind] = map[string]bool{}
			}
			reasons[gap.Kind][gap.Reason] = true
		}
	}
	summary := fmt.Sprintf("%s: %d checked", count(len(r.Applications), "Application", "Applications"), degrees[FullCoverage])
	if degrees[PartialCoverage] > 0 {
		summary += fmt.Sprintf(", %d in part", degrees[PartialCoverage])
	}
	if degrees[NoCoverage] > 0 {
		summary += fmt.Sprintf(", %d not", degrees[NoCoverage])
	}
	var causes []string
	for _, kind := range slices.SortedFunc(maps.Keys(reasons), func(a, b string) int { return cmp.Or(len(reasons[b])-len(reasons[a]), strings.Compare(a, b)) }) {
		causes = append(causes, count(len(reasons[kind]), gapPhrases[kind][0], gapPhrases[kind][1]))
	}
	if len(causes) > 0 {
		summary += " (" + strings.Join(causes, ", ") + ")"
	}
	return summary
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
