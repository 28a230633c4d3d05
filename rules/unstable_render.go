package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/synclint/synclint/lint"
)

var unstableRender = &lint.Rule{
	ID:       "unstable-render",
	Summary:  "Output that differs between renders: random values, generated certificates, the time.",
	Severity: lint.Error,
	Effect:   lint.OutOfSync,
	Doc:      page("unstable-render"),
	Run:      checkUnstableValues,
}

func checkUnstableValues(pass *lint.Pass) error {
	// Nobody mends a vendor's objects one by one.
	type vendorChart struct {
		application *lint.Application
		at          lint.Location
		source      string
	}
	byChart := map[vendorChart][]lint.Drift{}
	for _, d := range visibleDrift(pass, lint.UnstableValue) {
		if d.Object.IsEditable() {
			pass.Report(unstable(d))
			continue
		}
		key := vendorChart{d.Object.Application, d.Object.Location(d.Field), d.Source}
		byChart[key] = append(byChart[key], d)
	}
	for _, all := range byChart {
		isRendered := all[0].Source == ""
		if isRendered && len(all) <= maxUnstableApart {
			for _, d := range all {
				pass.Report(unstable(d))
			}
			continue
		}
		// The others tend to follow from a Secret, as its checksums do.
		first := max(0, slices.IndexFunc(all, func(d lint.Drift) bool { return d.Object.Kind == "Secret" }))
		pass.Report(unstable(all[first], slices.Concat(all[:first], all[first+1:])...))
	}
	return nil
}

// maxUnstableApart is how many objects of a vendor's chart that is at hand are reported one by one.
const maxUnstableApart = 3

// unstable describes one object, and others of its Application. Its remedy covers them all.
func unstable(d lint.Drift, others ...lint.Drift) lint.Report {
	what := fmt.Sprintf("each render gives %s of %s a new value, as %s", few(keysOf(d.Fields)), d.Object, d.Why)
	var names []string
	for _, other := range others {
		names = append(names, other.Object.String())
	}
	if len(others) > 0 {
		what += "; likewise in " + few(names)
	}
	report := driftReport(d, what)
	report.Label = "differs at each render"
	report.Cause = cmp.Or(d.Source, "unstable")
	report.Topic = d.Why
	adviseIgnoring(&report, cmp.Or(d.Remedy, "give the chart a fixed value or an existing Secret"), d, others...)
	return report
}
