package rules

import (
	"fmt"
	"slices"

	"github.com/synclint/synclint/lint"
)

var ineffectiveSyncWave = &lint.Rule{
	ID:       "ineffective-sync-wave",
	Summary:  "Sync waves or RollingSync steps that do not make one Application wait for another.",
	Severity: lint.Warning,
	Effect:   lint.NoEffect,
	Doc:      page("ineffective-sync-wave"),
	Run:      checkWaves,
}

func checkWaves(pass *lint.Pass) error {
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
}

// applicationHealthYAML also asks for Synced, as a child whose sync fails can be Healthy.
const applicationHealthYAML = `
resource.customizations.health.argoproj.io_Application: |
  local status = obj.status or {}
  if status.health == nil or status.sync == nil or status.sync.status ~= "Synced" then
    return {status = "Progressing", message = "waiting for the Application to sync"}
  end
  return {status = status.health.status, message = status.health.message}`

func wavesWithoutHealth(parent *lint.Application, unawaited []lint.Dependency) *lint.Report {
	var children []*lint.Object
	for _, object := range parent.Objects {
		isApplication := object.Group == "argoproj.io" && (object.Kind == "Application" || object.Kind == "ApplicationSet")
		if isApplication && object != parent.Manifest && object.IsApplied() && !object.Hook {
			children = append(children, object)
		}
	}
	slices.SortStableFunc(children, compareSteps)
	first := slices.IndexFunc(children, func(child *lint.Object) bool { return child.Kind == "Application" })
	if first < 0 {
		return nil
	}
	hasLaterWave := children[first].Wave != children[len(children)-1].Wave
	if !hasLaterWave && len(unawaited) == 0 {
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
		Object: parent.Manifest, At: waveOf(marked, ""), Applications: []*lint.Application{parent}, Cause: "health",
		Label:    "nothing waits for an Application",
		Headline: "the waves in {apps} wait for no Application",
		Message: "the waves in {apps} order only the creation of child Applications, not their syncs, " +
			"as Argo CD has no health check for an Application",
		Remedy: "add to argocd-cm (configs.cm in the chart's values):" + applicationHealthYAML,
	}
	report.Doubts = []string{doubt}
	return report
}

// withExample names a dependency that the waves were meant to order.
func withExample(report lint.Report, unawaited []lint.Dependency) lint.Report {
	if len(unawaited) > 0 {
		d := unawaited[0]
		report.Message += fmt.Sprintf("; %s may sync before it has %s from %s", d.Consumer.Name, d, d.Provider.Name)
	}
	for _, d := range unawaited {
		needs := fmt.Sprintf("needs %s from %s", d, d.Provider.Name)
		report.Related = append(report.Related, lint.Place{Object: d.Objects[0], Field: d.Field, Message: needs})
	}
	return report
}
