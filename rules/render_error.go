package rules

import (
	"cmp"
	"regexp"

	"github.com/synclint/synclint/lint"
)

var renderError = &lint.Rule{
	ID:       "render-error",
	Summary:  "A source or ApplicationSet that Argo CD cannot render, or an Application that it refuses.",
	Severity: lint.Error,
	Effect:   lint.AppError,
	Doc: doc(`
## Symptom

The Application's status is Unknown, with a ComparisonError or InvalidSpecError, and nothing syncs. An ApplicationSet
shows an error condition and creates no Application.

## Cause

The path or a values file does not exist, a file is not valid YAML, Helm or Kustomize fails, a template uses a parameter
that no generator gives, two generated Applications have one name, or the spec lacks something that it needs.

It is a warning where synclint had to infer something to get that far, or where a setting that is not in the repository
could make it work. The message says which.

## Bad

´´´yaml
source:
  repoURL: https://git.example.com/org/gitops.git
  path: apps/gone
´´´

## Good

´´´yaml
source:
  repoURL: https://git.example.com/org/gitops.git
  path: apps/web
´´´

## Fix

The finding gives the renderer's own message, at the line that caused it. ´synclint render --app NAME´ repeats the render.

## Versions

All. Up to 3.1 the first of several generated Applications with one name survives; from 3.2 none does.
`),
	Run: func(pass *lint.Pass) error {
		for _, failure := range pass.Failures() {
			report := lint.Report{
				Object: failure.Object, Applications: failure.Applications, At: failure.At,
				Message: "{apps} cannot be rendered: " + failure.Message, Remedy: cmp.Or(failure.Remedy, "correct the source"),
				Cause: particulars.ReplaceAllString(failure.Message, ""),
			}
			if failure.At.Path == "" && failure.At.Field != "" {
				report.Fields = []string{failure.At.Field}
			} else if failure.At.Path != "" && failure.Object != nil {
				report.Related = []lint.Place{{Object: failure.Object, Field: "/metadata/name", Message: "rendered for this " + failure.Object.Kind}}
			}
			if failure.Doubt != "" {
				report.Severity = lint.Warning
				report.Message += " (" + failure.Doubt + ")"
			}
			pass.Report(report)
		}
		return nil
	},
}

// particulars matches the names and numbers in which two messages about one cause may differ.
var particulars = regexp.MustCompile(`(?s)"[^"]*"|\S*[/\d]\S*|: .*`)
