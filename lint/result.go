package lint

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/coverage"
	"github.com/synclint/synclint/lint/internal/fix"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/sift"
)

// Result is the outcome of a run. It is the same for the same input, and none of its slices is nil.
type Result struct {
	// Applications holds every selected Application, and every ApplicationSet that could not be expanded in full.
	Applications []Checked `json:"applications"`
	// Findings is sorted by location.
	Findings []Finding `json:"findings"`
	// Assumptions says, once each, what synclint took for granted or passed over.
	Assumptions []string `json:"assumptions"`
	// Unevaluated holds the policies whose verdict on some objects is unknown. Assumptions has a line for each.
	Unevaluated []Unevaluated `json:"unevaluated"`
	Hidden      Hidden        `json:"hidden"`
	// Narrowed is nil without Config.Filter.
	Narrowed *Narrowing `json:"narrowed,omitempty"`
	// PassedOver counts the folders and files that may hold Applications, and could not be read. BaseIncomplete is set if
	// the base revision could not be checked where that matters. Assumptions tells of both.
	PassedOver     int  `json:"-"`
	BaseIncomplete bool `json:"-"`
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
	// Environment is empty unless its root is read for several.
	Environment string `json:"environment,omitempty"`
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
	// Explained is set in a Result if an error or warning among its Findings gives the same reason.
	Explained bool `json:"-"`
}

// Fails reports whether any finding is at least as severe as threshold.
func (r *Result) Fails(threshold Severity) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity.AtLeast(threshold) })
}

// newResult returns nil for a run without a verdict.
func newResult(state fix.State, rules ruleSet) *Result {
	if state.Result == nil {
		return nil
	}
	return &Result{
		Applications:   explained(state.Selection.Account(state.Coverage), state.Findings),
		Findings:       convert(state.Findings, func(f sift.Finding) Finding { return newFinding(f, state.Kinds[f.Fingerprint]) }),
		Assumptions:    append([]string{}, state.Assumptions...),
		Unevaluated:    convert(state.Unknowns, newUnevaluated),
		Hidden:         Hidden(state.Hidden),
		Narrowed:       newNarrowing(state.Selection, state.Tree),
		PassedOver:     len(state.Selection.Files(state.Fleet.PassedOver)),
		BaseIncomplete: state.IsBaseIncomplete,
		Rules:          rules.among(state.Rules),
	}
}

// explained converts the coverage, and marks each gap that is left by a failure which a finding describes.
func explained(entries []coverage.Entry, findings []sift.Finding) []Checked {
	type failure struct{ application, cause string }
	described := map[failure]bool{}
	for _, finding := range findings {
		if finding.Severity != sift.Note {
			described[failure{finding.Application, finding.Cause}] = true
		}
	}
	return convert(entries, func(entry coverage.Entry) Checked {
		checked := newChecked(entry)
		for i, gap := range entry.Gaps {
			checked.Gaps[i].Explained = gap.Key != "" && described[failure{entry.Name, gap.Key}]
		}
		return checked
	})
}

func newChecked(entry coverage.Entry) Checked {
	return Checked{
		Environment: entry.Environment,
		Name:        entry.Name,
		Kind:        entry.Kind,
		Location:    Location(entry.Location),
		Coverage:    Coverage(entry.Degree),
		Gaps:        convert(entry.Gaps, newGap),
	}
}

func newGap(gap output.Gap) Gap {
	return Gap{Kind: string(gap.Kind), Reason: gap.Reason, Remedy: gap.Advice.String()}
}
