package view

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
)

// Plan writes the steps of each Application's first sync, and what it needs from others.
func Plan(w io.Writer, applications []*lint.Application, dependencies []lint.Dependency) error {
	out, needs := bufio.NewWriter(w), map[*lint.Application][]string{}
	for _, d := range dependencies {
		provider := d.Provider.Name
		if d.Provider == d.Consumer && d.Source.Object != d.Provider.Manifest {
			provider = d.Source.Object.String()
		}
		needs[d.Consumer] = append(needs[d.Consumer], fmt.Sprintf("  needs %s from %s: %s", d, provider, d.Order))
	}
	if len(applications) == 0 {
		fmt.Fprintln(out, "No Application was found.")
	}
	rolled := rolledOut(applications)
	for i, application := range applications {
		if i > 0 {
			fmt.Fprintln(out)
		}
		slices.Sort(needs[application])
		for _, line := range slices.Concat([]string{planHeading(application, rolled)},
			slices.Compact(needs[application]), stepLines(application)) {
			fmt.Fprintln(out, report.Printable(line))
		}
	}
	return out.Flush()
}

// rolledOut says, for each Application below a RollingSync, whether a step selects it. That then decides whether it is
// synced unasked.
func rolledOut(applications []*lint.Application) map[*lint.Object]bool {
	rolled, seen := map[*lint.Object]bool{}, map[*lint.Application]bool{nil: true}
	for _, application := range applications {
		set := application.Manifest.Application
		if seen[set] {
			continue
		}
		if seen[set] = true; !rollsOut(set) {
			continue
		}
		for _, object := range set.Objects {
			rolled[object] = false
		}
		for _, step := range set.Steps() {
			for _, object := range step.Objects {
				rolled[object] = true
			}
		}
	}
	return rolled
}

func planHeading(application *lint.Application, rolled map[*lint.Object]bool) string {
	isAutomated, isRolled := rolled[application.Manifest]
	if !isRolled {
		isAutomated = application.Automated()
	}
	how := "synced by hand"
	switch count, pauses := application.Retries(); {
	case application.IsSet:
		how = "ApplicationSet"
	case !isAutomated:
	case count < 0:
		how = "automated, retries without limit"
	case count == 0:
		how = "automated, no retry"
	case count == 1:
		how = fmt.Sprintf("automated, 1 retry after %s", pauses)
	default:
		how = fmt.Sprintf("automated, %d retries over %s", count, pauses)
	}
	if application.Coverage() != lint.FullCoverage {
		how += ", not rendered in full"
	}
	return application.Name + " (" + how + ")"
}

// rollsOut reports whether a parent is an ApplicationSet whose RollingSync is in force.
func rollsOut(parent *lint.Application) bool {
	if parent.Manifest.Text("/spec/strategy/type") != "RollingSync" {
		return false
	}
	awaits, _ := parent.AwaitsChildren()
	return awaits
}

func stepLines(application *lint.Application) []string {
	var lines []string
	steps, rest, unit := application.Steps(), "never applied", "wave"
	if application.IsSet {
		if rest, unit = "in no step: synced by hand", "step"; !rollsOut(application) {
			steps, rest = nil, "all at once"
		}
	}
	planned := map[*lint.Object]bool{}
	for _, step := range steps {
		lines = append(lines, fmt.Sprintf("  %s, %s %d", step.Phase, unit, step.Wave))
		awaited := map[*lint.Object]bool{}
		for _, object := range step.Waits {
			awaited[object] = true
		}
		for _, object := range step.Objects {
			planned[object], lines = true, append(lines, "    "+object.String()+role(object, awaited[object]))
		}
	}
	left := slices.DeleteFunc(slices.Clone(application.Objects), func(object *lint.Object) bool { return planned[object] })
	if len(left) > 0 {
		lines = append(lines, "  "+rest)
	}
	for _, object := range left {
		lines = append(lines, "    "+object.String()+whyLeftOut(object))
	}
	return lines
}

func whyLeftOut(object *lint.Object) string {
	switch {
	case object.IsApplied():
		return ""
	case object.IsSuperseded():
		return " (repeated later)"
	case len(object.Phases()) == 0:
		return " (a hook of no phase)"
	}
	return " (excluded by Argo CD's settings)"
}

func role(object *lint.Object, isAwaited bool) string {
	switch {
	case object.Hook && isAwaited:
		return " (hook, awaited)"
	case object.Hook:
		return " (hook)"
	case isAwaited:
		return " (awaited)"
	}
	return ""
}
