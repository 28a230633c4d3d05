package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/gather"
	"github.com/synclint/synclint/lint"
)

var waveDeadlock = &lint.Rule{
	ID:       "wave-deadlock",
	Summary:  "A wave or hook that waits for something which the same sync applies later.",
	Severity: lint.Error,
	Effect:   lint.SyncHangs,
	Doc:      page("wave-deadlock"),
	Run:      checkDeadlocks,
}

func checkDeadlocks(pass *lint.Pass) error {
	waiter := func(d lint.Deadlock) *lint.Object { return d.Object }
	for _, application := range pass.Applications() {
		// Moving an object up for its earliest user serves the later ones too.
		moved := map[*lint.Object]bool{}
		for _, group := range gather.By(application.Deadlocks(), waiter) {
			group = slices.DeleteFunc(group, func(d lint.Deadlock) bool { return moved[d.Later] })
			if len(group) > 0 {
				pass.Report(deadlockReport(application, group, moved))
			}
		}
	}
	return nil
}

const hookKey = "argocd.argoproj.io/hook"

// deadlockReport reports all that one object waits for, and notes in moved what its remedy moves up.
func deadlockReport(application *lint.Application, group []lint.Deadlock, moved map[*lint.Object]bool) lint.Report {
	d := group[max(0, slices.IndexFunc(group, func(d lint.Deadlock) bool { return d.Doubt == "" }))]
	report := describeDeadlock(d)
	report.Applications = []*lint.Application{application}
	if !slices.ContainsFunc(group, func(d lint.Deadlock) bool { return !d.Met }) {
		report.Spared = report.Applications
	}
	var later []*lint.Object
	for _, each := range group {
		if object := each.Later; object != nil && !slices.Contains(later, object) {
			later = append(later, object)
			report.Related = append(report.Related, waveOf(object, object.String()+" comes in "+stepName(object)))
		}
	}
	isClaim := d.Object.Kind == "PersistentVolumeClaim"
	followsPreSync := func(object *lint.Object) bool { return firstPhase(object) != "PreSync" }
	switch {
	case d.Switch != "":
		report.Remedy = "leave the hook out; add to the chart's values:" + nestedYAML(d.Switch, "false")
	case isClaim && firstPhase(d.Later) == "PostSync":
		moveInto(&report, []*lint.Object{d.Later}, d.Object)
	case isClaim:
		moveInto(&report, []*lint.Object{d.Object}, d.Later)
	case firstPhase(d.Object) == "PreSync" && slices.ContainsFunc(later, followsPreSync):
		moveInto(&report, []*lint.Object{d.Object}, slices.MaxFunc(later, compareSteps))
		// Only their author knows what the order of the hooks must become.
		if isOrderedAmongHooks(d.Object, application) {
			report.Edits = nil
			report.Remedy += "\n# and keep the order of the other PreSync hooks, by moving them too"
		}
	default:
		moveInto(&report, later, d.Object)
		for _, object := range later {
			moved[object] = true
		}
	}
	return report
}

func describeDeadlock(d lint.Deadlock) lint.Report {
	report := lint.Report{
		Object: d.Object, Fields: []string{d.Field}, Cause: "deadlock", Doubts: []string{d.Doubt}, Unsafe: true,
		At: lint.Place{Key: true},
	}
	var why string
	switch {
	case d.Later == nil:
		why = fmt.Sprintf("Argo CD runs the upgrade hook %s before it applies %s, which the hook needs", d.Waiter, d.Needs)
	case d.Object.Kind == "PersistentVolumeClaim":
		why = fmt.Sprintf("%s waits for %s, which binds only when %s of %s uses it",
			stepName(d.Object), d.Waiter, d.Needs, stepName(d.Later))
		report.At = waveOf(d.Object, "")
		report.Label = "its StorageClass is WaitForFirstConsumer"
	default:
		comes := "which comes"
		if d.Later.String() != d.Needs {
			comes = "which " + d.Later.String() + " makes"
		}
		why = fmt.Sprintf("%s waits for %s, and that needs %s, %s only in %s",
			stepName(d.Object), d.Waiter, d.Needs, comes, laterStepName(d))
		report.Label = "not there yet"
	}
	report.Symptom = "{apps} will hang on a first sync"
	report.Message = why
	if d.Later != nil {
		report.Topic = report.Label + " " + d.Later.Kind
	}
	return report
}

// isOrderedAmongHooks reports whether a PreSync hook has others of its kind in other waves.
func isOrderedAmongHooks(hook *lint.Object, application *lint.Application) bool {
	return slices.ContainsFunc(application.Objects, func(o *lint.Object) bool {
		return o.IsApplied() && firstPhase(o) == "PreSync" && o.Kind == hook.Kind && o.Wave != hook.Wave
	})
}

func laterStepName(d lint.Deadlock) string {
	if firstPhase(d.Later) == "Sync" && firstPhase(d.Object) != "Sync" {
		return "the Sync phase"
	}
	return stepName(d.Later)
}

// moveInto gives a report the remedy of moving objects into the phase and wave of another.
func moveInto(report *lint.Report, objects []*lint.Object, target *lint.Object) {
	var names, remedies []string
	byPhase := gather.By(objects, func(o *lint.Object) bool { return firstPhase(o) == firstPhase(target) })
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
				report.Edits = append(report.Edits, setAnnotation(object, hookKey, firstPhase(target)))
			}
			if changesWave {
				report.Edits = append(report.Edits, setWave(object, target.Wave))
			}
		}
		names = append(names, strings.Join(own, ", "))
		remedies = append(remedies, annotationsYAML(lines...))
	}
	report.Remedy = fmt.Sprintf("apply it together with %s; set on %s:%s",
		target, strings.Join(names, ", and the second part on "), strings.Join(remedies, "\n---"))
}
