package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/synclint/synclint/lint"
)

var projectDenied = &lint.Rule{
	ID:       "project-denied",
	Summary:  "A source, destination or kind that the Application's AppProject refuses.",
	Severity: lint.Error,
	Effect:   lint.AppError,
	Doc:      page("project-denied"),
	Run:      checkProjects,
}

func checkProjects(pass *lint.Pass) error {
	type cause struct {
		project *lint.Object
		what    string
	}
	type occurrence struct {
		cause
		application *lint.Application
	}
	// What a project lacks is one finding, on the line of the first Application that needs it.
	places := map[cause]lint.Place{}
	reported := map[occurrence]bool{}
	for _, denial := range pass.Denials() {
		key := cause{denial.Project, denial.What}
		if reported[occurrence{key, denial.Application}] {
			continue
		}
		reported[occurrence{key, denial.Application}] = true
		own := lint.Place{Object: denial.Object, Field: denial.Field}
		places[key] = cmp.Or(places[key], own)
		own.Message = "also for " + denial.Application.Name
		report := denied(denial)
		report.At = places[key]
		report.Related = append(report.Related, own)
		pass.Report(report)
	}
	return nil
}

func denied(denial lint.Denial) lint.Report {
	project, application := denial.Project, denial.Application
	report := lint.Report{
		Object: denial.Object, Applications: []*lint.Application{application}, Fields: []string{denial.Field},
		Label: "not allowed", Doubts: []string{denial.Doubt},
		Topic:   project.Name + " " + denial.List,
		Cause:   strings.Join([]string{project.Name, denial.List, denial.What}, " "),
		Symptom: "{apps} will be refused",
		Message: fmt.Sprintf("project %s does not allow %s", project.Name, denial.What),
		Remedy:  fmt.Sprintf("take it off the %s of project %s, or use another project", denial.List, project.Name),
		Related: []lint.Place{{Object: project, Field: "/spec/" + denial.List, Message: "the project's " + denial.List}},
	}
	switch {
	case denial.List == "":
		report.Message = "the repository has no project " + denial.What
		report.Label = "no such project"
		report.Remedy = "write project: " + project.Name
		report.Related = []lint.Place{nameOf(project, "a project of nearly that name")}
	case denial.Object != application.Manifest || denial.Field == syncOptions:
		report.Effect = lint.SyncFails
		report.Symptom = failsToSync
	case denial.Spelling != "":
		report.Message += ", as it lists it only in the spelling " + denial.Spelling
	}
	if denial.Entry != nil {
		report.Remedy = fmt.Sprintf("add to the spec of project %s:\n%s:\n  - %s",
			project.Name, denial.List, lint.InlineYAML(denial.Entry))
	} else if denial.List == "sourceRepos" || denial.List == "destinations" {
		report.Remedy = fmt.Sprintf("narrow the entry with ! in the %s of project %s, or use another project",
			denial.List, project.Name)
	}
	return report
}
