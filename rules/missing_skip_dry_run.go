package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/gather"
	"github.com/synclint/synclint/lint"
)

var missingSkipDryRun = &lint.Rule{
	ID:       "missing-skip-dry-run",
	Summary:  "A resource whose kind appears only once its own Application has been synced.",
	Severity: lint.Error,
	Effect:   lint.SyncFails,
	Doc:      page("missing-skip-dry-run"),
	Run:      checkDryRuns,
}

func checkDryRuns(pass *lint.Pass) error {
	var unserved []lint.Dependency
	for _, d := range pass.Dependencies() {
		if d.Order == lint.Unserved {
			unserved = append(unserved, d)
		}
	}
	for _, group := range gather.By(unserved, consumerOf) {
		reports := skipDryRunOnResources(group)
		application := group[0].Consumer
		hasOption := application.ArgoCD().AtLeast(3, 1)
		if hasOption && (len(reports) > maxDryRunsApart || !allEditable(reports)) {
			reports = []lint.Report{skipDryRunOnApplication(application, reports)}
		}
		for _, report := range reports {
			report.Spared = spared(group)
			pass.Report(report)
		}
	}
	return nil
}

const (
	skipDryRunOption = "SkipDryRunOnMissingResource=true"
	// maxDryRunsApart is how many resources of one Application are reported one by one.
	maxDryRunsApart = 10
)

func skipDryRunOnResources(dependencies []lint.Dependency) []lint.Report {
	var reports []lint.Report
	// One manifest may be rendered into several namespaces.
	seen := map[lint.Location]bool{}
	for _, d := range dependencies {
		for _, object := range d.Objects {
			if at := object.Location(d.Field); !seen[at] {
				seen[at] = true
				reports = append(reports, skipDryRunOnResource(d, object))
			}
		}
	}
	return reports
}

func skipDryRunOnResource(d lint.Dependency, object *lint.Object) lint.Report {
	options := strings.TrimPrefix(object.Text(annotationField(syncOptionsKey))+","+skipDryRunOption, ",")
	lines := []string{syncOptionsKey + ": " + options}
	edits := []lint.Edit{setAnnotation(object, syncOptionsKey, options)}
	after := 0
	if d.First != nil {
		after = d.First.Wave
	}
	areInSyncPhase := firstPhase(object) == "Sync" && (d.First == nil || firstPhase(d.First) == "Sync")
	if areInSyncPhase && object.Wave <= after {
		lines = append(lines, waveLine(after+1))
		edits = append(edits, setWave(object, after+1))
	}
	source := d.Source
	source.Message = "this brings the kind, but only once it is applied"
	report := lint.Report{
		Object: object, Fields: []string{d.Field}, Applications: []*lint.Application{d.Consumer},
		Symptom: failsOnNewCluster,
		Message: fmt.Sprintf("Argo CD looks up %s before any wave, "+
			"and that kind exists only after %s has been applied", d.Name, sourceName(d)),
		Label: "not served yet", Related: []lint.Place{source},
		Remedy: "add to " + object.String() + ":" + annotationsYAML(lines...), Edits: edits, Unsafe: true,
	}
	if object == d.Consumer.Manifest {
		report.Remedy = "move the chart to an Application of its own, in a later wave"
		report.Edits = nil
	}
	if d.Doubt != "" {
		report.Doubts = []string{d.Doubt}
	}
	return report
}

func allEditable(reports []lint.Report) bool {
	for _, report := range reports {
		if !report.Object.IsEditable() || report.Edits == nil {
			return false
		}
	}
	return true
}

// skipDryRunOnApplication sums up an Application's reports in the surest of them.
func skipDryRunOnApplication(application *lint.Application, reports []lint.Report) lint.Report {
	isSure := func(report lint.Report) bool { return len(report.Doubts) == 0 }
	summary := reports[max(0, slices.IndexFunc(reports, isSure))]
	for _, report := range reports {
		place := lint.Place{Object: report.Object, Field: report.Fields[0], Message: "likewise"}
		summary.Related = append(summary.Related, place)
	}
	if len(reports) > 1 {
		summary.Message += fmt.Sprintf("; likewise %d more resources", len(reports)-1)
	}
	summary.Remedy = "add to Application " + application.Name + ":" + syncOptionYAML(skipDryRunOption)
	summary.Edits = []lint.Edit{addSyncOption(application, skipDryRunOption)}
	return summary
}
