package rules

import (
	"fmt"

	"github.com/synclint/synclint/lint"
)

var projectDenied = &lint.Rule{
	ID:       "project-denied",
	Summary:  "A source, destination or kind that the Application's AppProject refuses.",
	Severity: lint.Error,
	Effect:   lint.AppError,
	Doc: doc(`
## Symptom

For a repository or destination, the status is Unknown with "is not permitted in project". For a kind, or an object's own
namespace, the whole sync fails before anything is applied.

## Cause

The AppProject does not list it. Cluster-scoped kinds are refused unless ´clusterResourceWhitelist´ has them. In
´sourceRepos´, ´*´ does not cross a slash, and the ssh and https spellings of a repository are different.

Only projects that are in the repository are checked. Repositories and clusters that a Secret scopes to a project are not seen.

## Bad

´´´yaml
kind: AppProject
spec:
  sourceRepos: [https://git.example.com/org/other.git]
´´´

## Good

´´´yaml
kind: AppProject
spec:
  sourceRepos: [https://git.example.com/org/*]
´´´

## Fix

Add the entry that the finding gives to the project, or move the Application to another. No ´--fix´ widens a project.

## Versions

All.
`),
	Run: func(pass *lint.Pass) error {
		for _, application := range pass.Applications() {
			reported := map[string]bool{}
			for _, denial := range application.Denials() {
				if !reported[denial.What] {
					reported[denial.What] = true
					pass.Report(denied(application, denial))
				}
			}
		}
		return nil
	},
}

func denied(application *lint.Application, denial lint.Denial) lint.Report {
	project := denial.Project
	report := lint.Report{
		Object: denial.Object, Applications: []*lint.Application{application}, Fields: []string{denial.Field}, Cause: denial.List, Label: "not allowed",
		Message: fmt.Sprintf("{apps} will be refused: project %s does not allow %s", project.Name, denial.What),
		Remedy:  fmt.Sprintf("take it off the %s of project %s, or use another project", denial.List, project.Name),
		Related: []lint.Place{{Object: project, Field: "/spec/" + denial.List, Message: "the project's " + denial.List}},
	}
	if denial.Object != application.Manifest || denial.Field == syncOptions {
		report.Effect = lint.SyncFails
		report.Message = fmt.Sprintf("{apps} will fail to sync: project %s does not allow %s", project.Name, denial.What)
	}
	if denial.Entry != nil {
		report.Remedy = fmt.Sprintf("add to the spec of project %s:\n%s:\n  - %s", project.Name, denial.List, lint.InlineYAML(denial.Entry))
	}
	doubt(&report, denial.Doubt)
	return report
}
