package rules

import (
	"cmp"

	"github.com/synclint/synclint/lint"
)

var renderError = &lint.Rule{
	ID:       "render-error",
	Summary:  "A source or ApplicationSet that Argo CD cannot render, or an Application that it refuses.",
	Severity: lint.Error,
	Effect:   lint.AppError,
	Doc:      page("render-error"),
	Run: func(pass *lint.Pass) error {
		for _, failure := range pass.Failures() {
			report := lint.Report{
				Object: failure.Object, Applications: failure.Applications, At: failure.At,
				Symptom: "{apps} cannot be rendered", Message: failure.Message,
				Remedy: cmp.Or(failure.Remedy, "correct the source"),
				Cause:  failure.Cause,
			}
			if len(failure.Applications) == 0 {
				report.Symptom = "this root cannot be applied"
			}
			if failure.At.Path == "" && failure.At.Field != "" {
				report.Fields = []string{failure.At.Field}
			} else if failure.At.Path != "" && failure.Object != nil {
				report.Related = []lint.Place{nameOf(failure.Object, "rendered for this "+failure.Object.Kind)}
			}
			// A field of an Application shows what is wrong with it. A line of a source says little without the message.
			if failure.At.Path != "" {
				report.Topic = failure.Message
			}
			// That it does not even render confirms that nobody applies it.
			if failure.IsShelved {
				report.Severity = lint.Note
			}
			report.Doubts = []string{failure.Doubt}
			pass.Report(report)
		}
		return nil
	},
}
