package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint"
)

var ineffectiveSyncWave = &lint.Rule{
	ID:       "ineffective-sync-wave",
	Summary:  "Sync waves or RollingSync steps that do not make one Application wait for another.",
	Severity: lint.Warning,
	Effect:   lint.NoEffect,
	Doc:      page("ineffective-sync-wave"),
	Run: func(pass *lint.Pass) error {
		unawaited := map[*lint.Application][]lint.Dependency{}
		for _, d := range pass.Dependencies() {
			if d.Order == lint.Unawaited {
				unawaited[d.First.Application] = append(unawaited[d.First.Application], d)
			}
		}
		var constant []lint.Report
		for _, parent := range slices.Concat(pass.Applications(), pass.ApplicationSets()) {
			var report *lint.Report
			switch {
			case !parent.IsSet:
				report = wavesWithoutHealth(parent, unawaited[parent])
			case parent.Manifest.Text("/spec/strategy/type") == "RollingSync":
				report = idleRollingSync(parent)
			case len(generatedWaves(parent)) > 1:
				report = wavesOnGenerated(parent)
			default:
				constant = append(constant, constantWave(parent)...)
			}
			if report != nil {
				pass.Report(withExample(*report, unawaited[parent]))
			}
		}
		for _, report := range foldConstantWaves(constant) {
			pass.Report(report)
		}
		return nil
	},
}

// applicationHealthYAML also asks for Synced, as a child whose sync fails can be Healthy.
const applicationHealthYAML = `
resource.customizations.health.argoproj.io_Application: |
  local status = obj.status or {}
  if status.health == nil or status.sync == nil or status.sync.status ~= "Synced" then
    return {status = "Progressing", message = "waiting for the Application to sync"}
  end
  return {status = status.health.status, message = status.health.message}`

const progressiveSyncsSetting = `applicationsetcontroller.enable.progressive.syncs: "true"`

func wavesWithoutHealth(parent *lint.Application, unawaited []lint.Dependency) *lint.Report {
	var children []*lint.Object
	for _, object := range parent.Objects {
		isChild := object.Group == "argoproj.io" && (object.Kind == "Application" || object.Kind == "ApplicationSet") && object != parent.Manifest
		if isChild && object.IsApplied() && !object.Hook {
			children = append(children, object)
		}
	}
	slices.SortStableFunc(children, compareSteps)
	first := slices.IndexFunc(children, func(child *lint.Object) bool { return child.Kind == "Application" })
	if first < 0 || children[first].Wave == children[len(children)-1].Wave && len(unawaited) == 0 {
		return nil
	}
	awaits, doubt := parent.AwaitsChildren()
	if awaits {
		return nil
	}
	marked := children[first]
	if marked.Wave == 0 {
		marked = children[len(children)-1]
	}
	report := &lint.Report{
		Object: parent.Manifest, At: waveOf(marked, ""), Applications: []*lint.Application{parent}, Cause: "health", Label: "nothing waits for an Application",
		Message: "the waves in {apps} order only the creation of child Applications, not their syncs, as Argo CD has no health check for an Application",
		Remedy:  "add to argocd-cm (configs.cm in the chart's values):" + applicationHealthYAML,
	}
	qualify(report, doubt)
	return report
}

// withExample names a dependency that the waves were meant to order.
func withExample(report lint.Report, unawaited []lint.Dependency) lint.Report {
	if len(unawaited) > 0 {
		report.Message += fmt.Sprintf("; %s may sync before it has %s from %s", unawaited[0].Consumer.Name, unawaited[0], unawaited[0].Provider.Name)
	}
	for _, d := range unawaited {
		report.Related = append(report.Related, lint.Place{Object: d.Objects[0], Field: d.Field, Message: fmt.Sprintf("needs %s from %s", d, d.Provider.Name)})
	}
	return report
}

// generatedWaves returns the waves that a set's Applications ask for, in order.
func generatedWaves(set *lint.Application) []int {
	var waves []int
	for _, object := range set.Objects {
		wave, _ := strconv.Atoi(object.Text(waveField)) // Anything else counts as 0.
		waves = append(waves, wave)
	}
	slices.Sort(waves)
	return slices.Compact(waves)
}

// generatedWavePlace returns where a set gives its Applications a wave.
func generatedWavePlace(set *lint.Application) lint.Place {
	for _, object := range set.Objects {
		if object.Text(waveField) != "" {
			return lint.Place{Object: object, Field: waveField}
		}
	}
	return lint.Place{Object: set.Manifest, Field: "/spec/template" + waveField}
}

func wavesOnGenerated(set *lint.Application) *lint.Report {
	var remedy strings.Builder
	remedy.WriteString("order them by a label with RollingSync")
	if awaits, _ := set.AwaitsChildren(); !awaits {
		remedy.WriteString(", and set " + progressiveSyncsSetting + " in argocd-cmd-params-cm")
	}
	remedy.WriteString(":\nspec:\n  strategy:\n    type: RollingSync\n    rollingSync:\n      steps:")
	for _, wave := range generatedWaves(set) {
		fmt.Fprintf(&remedy, "\n        - matchExpressions: [{key: wave, operator: In, values: [\"%d\"]}]", wave)
	}
	expression := set.Manifest.Text("/spec/template" + waveField)
	if !strings.Contains(expression, "{{") {
		expression = "<the wave, as in the annotation>"
	}
	remedy.WriteString("\n  template:\n    metadata:\n      labels:\n        wave: " + lint.InlineYAML(expression))
	return &lint.Report{
		Object: set.Manifest, At: generatedWavePlace(set), Applications: []*lint.Application{set}, Cause: "generated", Label: "never read", Remedy: remedy.String(),
		Message: "the waves on the Applications of ApplicationSet {apps} order nothing: no sync applies them, so they all start at once",
	}
}

// constantWave reports a set that gives all its Applications the same wave, which is meant to place the whole set.
func constantWave(set *lint.Application) []lint.Report {
	at := generatedWavePlace(set)
	if wave, _ := strconv.Atoi(at.Object.Text(at.Field)); wave == 0 {
		return nil
	}
	return []lint.Report{{
		Object: set.Manifest, At: at, Applications: []*lint.Application{set}, Cause: "generated", Label: "never read",
		Message: "the wave on the Applications generated by {apps} orders nothing: no sync applies them, so each starts as soon as it is generated",
		Remedy:  "delete it; a wave in the ApplicationSet's own metadata says when a parent creates the set",
	}}
}

// maxSetsApart is how many sets with a constant wave are reported one by one. More are a habit, which is one cause.
const maxSetsApart = 3

func foldConstantWaves(reports []lint.Report) []lint.Report {
	if len(reports) <= maxSetsApart {
		return reports
	}
	slices.SortStableFunc(reports, func(a, b lint.Report) int { return cmp.Compare(a.Object.Name, b.Object.Name) })
	folded := reports[0]
	for _, report := range reports[1:] {
		report.At.Message = "likewise"
		folded.Applications, folded.Related = append(folded.Applications, report.Applications...), append(folded.Related, report.At)
	}
	return []lint.Report{folded}
}

func idleRollingSync(set *lint.Application) *lint.Report {
	report := &lint.Report{Object: set.Manifest, Fields: []string{"/spec/strategy/type"}, Applications: []*lint.Application{set}}
	if awaits, doubt := set.AwaitsChildren(); !awaits {
		report.Message = "the RollingSync of ApplicationSet {apps} orders nothing, as progressive syncs are not enabled"
		report.Remedy = "add to argocd-cmd-params-cm (configs.params in the chart's values):\n" + progressiveSyncsSetting
		qualify(report, doubt)
		return report
	}
	steps, selected := set.Steps(), map[*lint.Object]bool{}
	for _, step := range steps {
		for _, object := range step.Objects {
			selected[object] = true
		}
	}
	var left []string
	for _, object := range set.Objects {
		if !selected[object] {
			left = append(left, object.Name)
		}
	}
	if len(steps) == 0 || len(left) == 0 || set.Coverage() != lint.FullCoverage {
		return nil
	}
	report.Fields = []string{"/spec/strategy/rollingSync/steps"}
	report.Message = "no RollingSync step of ApplicationSet {apps} selects " + someOf(left) + ", which will be synced only by hand"
	report.Remedy = "label them for a step, or select them in a further one"
	return report
}
