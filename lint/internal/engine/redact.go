package engine

import (
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/secret"
	"github.com/synclint/synclint/lint/internal/source"
)

// redact keeps secret values out of error messages, which libraries and templates build from whatever they read.
func redact(result *output.Result, request Request, recorder *source.Recorder) {
	var messages []*string
	for i := range result.Problems {
		messages = append(messages, &result.Problems[i].Message)
	}
	for i, gap := range result.Gaps {
		// The other gaps are in synclint's own words.
		if gap.Kind == output.ErrorGap || gap.Kind == output.VariableGap {
			messages = append(messages, &result.Gaps[i].Reason)
		}
	}
	if len(messages) == 0 {
		return
	}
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
	for _, message := range messages {
		*message = source.WithoutCredentials(values.Redact(*message))
	}
}
