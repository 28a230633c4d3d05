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
	Doc: doc(`
## Symptom

The first sync stays at "waiting for healthy state of" or "waiting for completion of hook", and the later waves are never
applied. Where the objects already exist it works, so the fault often shows only when a cluster is rebuilt.

## Cause

Argo CD starts a wave when the one before is healthy, and the Sync phase when the PreSync hooks have finished. So these
never get there:

- A workload or hook whose ConfigMap, Secret, ServiceAccount or claim comes later. A Secret comes with the ExternalSecret,
  SealedSecret, Certificate or similar resource that makes it.
- A Certificate before its issuer, or an ExternalSecret before its store.
- A claim of a ´WaitForFirstConsumer´ StorageClass in an earlier wave than its first pod.
- A Helm ´pre-upgrade´ hook that relies on the installed release, as Longhorn's does. Argo CD runs it on the first sync too.
- A workload that needs what a ´post-install´ hook creates. Helm does not wait for health before that hook; Argo CD does.

A reference with ´optional: true´, the default ServiceAccount, and an object that another Application provides are no
deadlock. It is a warning where something that synclint could not see may break the circle.

## Bad

´´´yaml
kind: Job
metadata:
  name: migrate
  annotations:
    argocd.argoproj.io/hook: PreSync
spec:
  template:
    spec:
      serviceAccountName: migrator   # An ordinary resource of the same Application.
´´´

## Good

´´´yaml
kind: Job
metadata:
  name: migrate
  annotations:
    argocd.argoproj.io/hook: Sync
spec:
  template:
    spec:
      serviceAccountName: migrator
´´´

## Fix

Bring both into one wave, or put what is needed first. Run a hook in the Sync phase, and give what must follow it a later
wave.

## Versions

All.
`),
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
