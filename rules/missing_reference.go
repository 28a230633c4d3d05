package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

var missingReference = &lint.Rule{
	ID:       "missing-reference",
	Summary:  "A namespace, project, CRD or object that is needed, and that a change removes or the repository forgets.",
	Severity: lint.Error,
	Effect:   lint.SyncFails,
	Doc:      page("missing-reference"),
	Run: func(pass *lint.Pass) error {
		for _, missing := range pass.MissingReferences() {
			report := lint.Report{
				Object: missing.Object, Applications: []*lint.Application{missing.Application}, Fields: []string{missing.Field},
				Effect: missing.Effect, Cause: missing.To.String(), Doubts: []string{missing.Doubt},
			}
			switch {
			case missing.Cause != "":
				describeRemoved(&report, missing, pass.Base())
			case missing.Maker == nil:
				describeUncreatedNamespace(&report, missing)
			default:
				describeNearMiss(&report, missing)
			}
			pass.Report(report)
		}
		return nil
	},
}

var referenceOutcomes = map[lint.Effect]string{
	lint.AppError:  "{apps} will be refused",
	lint.SyncFails: failsToSync,
	lint.SyncHangs: "the deletion of {apps} will hang",
	lint.Unhealthy: "{apps} will turn unhealthy",
	lint.NoEffect:  "{apps} could not be installed on a new cluster",
}

func describeRemoved(report *lint.Report, missing lint.Reference, base *lint.Repository) {
	report.At, report.Label = missing.At, "this removes "+missing.To.String()
	report.Headline = referenceOutcomes[missing.Effect]
	report.Message = fmt.Sprintf("%s, as %s needs %s: %s", referenceOutcomes[missing.Effect], missing.Object, missing.To, missing.Cause)
	report.Remedy = fmt.Sprintf("keep %s until nothing needs it, and remove it in a later merge", missing.To)
	if missing.Effect == lint.NoEffect {
		report.Severity = lint.Warning
	}
	// An Application that is deleted has no line any more.
	if !slices.Contains(base.Applications(), missing.Application) {
		report.Related = []lint.Place{{Object: missing.Object, Field: missing.Field, Message: missing.Object.String() + " needs it"}}
	}
}

func describeUncreatedNamespace(report *lint.Report, missing lint.Reference) {
	report.Label = "nothing creates this namespace"
	report.Symptom = failsToSync
	report.Message = fmt.Sprintf("%s goes to the namespace %s, which nothing creates, as CreateNamespace=true makes only %s",
		missing.Object, missing.To.Name, missing.Meant)
	report.Remedy = fmt.Sprintf("use one namespace for the destination and the objects, or add a Namespace named %s", missing.To.Name)
	report.Related = []lint.Place{{Object: missing.Application.Manifest, Field: "/spec/destination/namespace", Message: "the one that is created"}}
}

func describeNearMiss(report *lint.Report, missing lint.Reference) {
	report.Label = "nothing makes this"
	report.Symptom = referenceOutcomes[missing.Effect]
	report.Message = fmt.Sprintf("%s needs %s, which nothing makes", missing.Object, missing.To)
	report.Remedy = fmt.Sprintf("did you mean %q?", missing.Meant)
	if strings.HasPrefix(missing.Meant, missing.To.Name+"-") {
		report.Remedy = fmt.Sprintf("generate it in the same kustomization and namespace, so that Kustomize writes %s here", missing.Meant)
	}
	report.Related = []lint.Place{nameOf(missing.Maker, "an object of nearly that name")}
}
