package engine

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/secret"
	"github.com/synclint/synclint/lint/internal/source"
)

// redact keeps secret values out of error messages, which libraries and templates build from whatever they read.
func redact(result *output.Result, request Request, recorder *source.Recorder) {
	if len(result.Problems) == 0 && !slices.ContainsFunc(result.Gaps, quotesInput) {
		return
	}
	values := secretsOf(request, recorder)
	mask := func(text string) string { return source.WithoutCredentials(values.Redact(text)) }
	for i := range result.Problems {
		problem := &result.Problems[i]
		isOwnWording := problem.Message == problem.Cause.Message()
		for j, subject := range problem.Cause.Subjects {
			problem.Cause.Subjects[j] = mask(subject)
		}
		problem.Message = mask(problem.Message)
		if isOwnWording {
			// A secret such as "value" is not to be found in synclint's own words.
			problem.Message = problem.Cause.Message()
		}
		problem.Remedy = problem.Cause.Remedy()
		// A key keeps only parts of a subject, in which a secret could no longer be recognised.
		problem.Key = mask(problem.Cause.Key())
	}
	for i := range result.Gaps {
		gap := &result.Gaps[i]
		if quotesInput(*gap) {
			gap.Reason = mask(gap.Reason)
		}
		if mask(gap.Advice.Variable) != gap.Advice.Variable {
			gap.Advice.Variable = ""
		}
	}
}

// quotesInput reports whether a gap's reason may hold a library's words. The other gaps are in synclint's own.
func quotesInput(gap output.Gap) bool {
	return gap.Kind == output.ErrorGap || gap.Kind == output.VariableGap
}

// secretsOf collects the secret values in a request and in the files that its render read.
func secretsOf(request Request, recorder *source.Recorder) *secret.Values {
	var files []secret.File
	for name, data := range recorder.Files() {
		text, _ := manifest.DecodeText(data)
		files = append(files, secret.File{Name: name, Text: text})
	}
	var values secret.Values
	values.AddFiles(files...)
	switch {
	case request.Source != nil:
		values.AddMap(request.Source.Source)
	case request.Set != nil:
		values.AddMap(request.Set.Set)
	case request.File != nil:
		values.AddMap(request.File.Variables)
	}
	return &values
}
