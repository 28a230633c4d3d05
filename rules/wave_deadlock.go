package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

var waveDeadlock = &lint.Rule{
	ID:       "wave-deadlock",
	Summary:  "A wave or hook that waits for something which the same sync applies later.",
	Severity: lint.Error,
	Effect:   lint.SyncHangs,
	Doc:      page("wave-deadlock"),
	Run: func(pass *lint.Pass) error {
		for _, application := range pass.Applications() {
			// Moving an object up for its earliest user serves the later ones too.
			moved := map[*lint.Object]bool{}
			for _, group := range groupInOrder(application.Deadlocks(), func(d lint.Deadlock) *lint.Object { return d.Object }) {
				if group = slices.DeleteFunc(group, func(d lint.Deadlock) bool { return moved[d.Later] }); len(group) > 0 {
					pass.Report(deadlockReport(application, group, moved))
				}
			}
		}
		return nil
	},
}

const hookKey = "argocd.argoproj.io/hook"

// deadlockReport reports all that one object waits for, and notes in moved what its remedy moves up.
func deadlockReport(application *lint.Application, group []lint.Deadlock, moved map[*lint.Object]bool) lint.Report {
	d := group[max(0, slices.IndexFunc(group, func(d lint.Deadlock) bool { return d.Doubt == "" }))]
	report := lint.Report{Object: d.Object, Fields: []string{d.Field}, Applications: []*lint.Application{application}, Cause: "deadlock", Unsafe: true}
	var later []*lint.Object
	for _, each := range group {
		if each.Later != nil && !slices.Contains(later, each.Later) {
			later, report.Related = append(later, each.Later), append(report.Related, waveOf(each.Later, each.Later.String()+" comes in "+stepName(each.Later)))
		}
	}
	const hangs = "{apps} will hang on a first sync: "
	switch {
	case d.Later == nil:
		report.Message = fmt.Sprintf(hangs+"Argo CD runs the upgrade hook %s before it applies %s, which the hook needs", d.Waiter, d.Needs)
	case d.Object.Kind == "PersistentVolumeClaim":
		report.Message = fmt.Sprintf(hangs+"%s waits for %s, which binds only when %s of %s uses it", stepName(d.Object), d.Waiter, d.Needs, stepName(d.Later))
		report.At, report.Label = waveOf(d.Object, ""), "its StorageClass is WaitForFirstConsumer"
	default:
		comes := "which comes"
		if d.Later.String() != d.Needs {
			comes = "which " + d.Later.String() + " makes"
		}
		report.Message = fmt.Sprintf(hangs+"%s waits for %s, and that needs %s, %s only in %s", stepName(d.Object), d.Waiter, d.Needs, comes, laterStepName(d))
		report.Label = "not there yet"
	}
	switch {
	case d.Switch != "":
		report.Remedy = "leave the hook out; add to the chart's values:" + nestedYAML(d.Switch, "false")
	case d.Object.Kind == "PersistentVolumeClaim" && firstPhase(d.Later) == "PostSync":
		moveInto(&report, []*lint.Object{d.Later}, d.Object)
	case d.Object.Kind == "PersistentVolumeClaim":
		moveInto(&report, []*lint.Object{d.Object}, d.Later)
	case firstPhase(d.Object) == "PreSync" && slices.ContainsFunc(later, func(o *lint.Object) bool { return firstPhase(o) != "PreSync" }):
		moveInto(&report, []*lint.Object{d.Object}, slices.MaxFunc(later, compareSteps))
		// Only their author knows what the order of the hooks must become.
		if slices.ContainsFunc(application.Objects, func(o *lint.Object) bool {
			return o.IsApplied() && firstPhase(o) == "PreSync" && o.Kind == d.Object.Kind && o.Wave != d.Object.Wave
		}) {
			report.Edits, report.Remedy = nil, report.Remedy+"\n# and keep the order of the other PreSync hooks, by moving them too"
		}
	default:
		moveInto(&report, later, d.Object)
		for _, object := range later {
			moved[object] = true
		}
	}
	qualify(&report, d.Doubt)
	return report
}

func laterStepName(d lint.Deadlock) string {
	if firstPhase(d.Later) == "Sync" && firstPhase(d.Object) != "Sync" {
		return "the Sync phase"
	}
	return stepName(d.Later)
}

// compareSteps orders two objects of one Application by when they are applied.
func compareSteps(a, b *lint.Object) int {
	phases := []string{"PreSync", "Sync", "PostSync"}
	if order := slices.Index(phases, firstPhase(a)) - slices.Index(phases, firstPhase(b)); order != 0 {
		return order
	}
	return cmp.Compare(a.Wave, b.Wave)
}

// moveInto gives a report the remedy of moving objects into the phase and wave of another.
func moveInto(report *lint.Report, objects []*lint.Object, target *lint.Object) {
	var names, remedies []string
	byPhase := groupInOrder(objects, func(o *lint.Object) bool { return firstPhase(o) == firstPhase(target) })
	for _, alike := range byPhase {
		var lines []string
		changesPhase := firstPhase(alike[0]) != firstPhase(target)
		changesWave := slices.ContainsFunc(alike, func(o *lint.Object) bool { return o.Wave != target.Wave })
		if changesPhase {
			lines = append(lines, hookKey+": "+firstPhase(target))
		}
		if changesWave {
			lines = append(lines, waveLine(target.Wave))
		}
		var own []string
		for _, object := range alike {
			own = append(own, object.String())
			if changesPhase {
				report.Edits = append(report.Edits, lint.Edit{Object: object, Field: annotationField(hookKey), Action: lint.Set, Value: firstPhase(target)})
			}
			if changesWave {
				report.Edits = append(report.Edits, setWave(object, target.Wave))
			}
		}
		names, remedies = append(names, strings.Join(own, ", ")), append(remedies, annotationsYAML(lines...))
	}
	report.Remedy = fmt.Sprintf("apply it together with %s; set on %s:%s", target, strings.Join(names, ", and the second part on "), strings.Join(remedies, "\n---"))
}

// nestedYAML returns the lines of a remedy that set a dotted path.
func nestedYAML(path, value string) string {
	var text strings.Builder
	for depth, key := range strings.Split(path, ".") {
		text.WriteString("\n" + strings.Repeat("  ", depth) + key + ":")
	}
	return text.String() + " " + value
}
