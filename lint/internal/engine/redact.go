package engine

import (
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/secret"
	"github.com/synclint/synclint/lint/internal/source"
)

// redact keeps secret values out of error messages, which libraries and templates build from whatever they read.
func redact(result *output.Result, request Request, inputs []source.Input, workspace *source.Workspace) {
	if len(result.Problems) == 0 {
		return
	}
	var values secret.Values
	for _, input := range inputs {
		if tree, err := workspace.Tree(input.Remote); err == nil && input.Question == source.AskRead {
			data, _ := tree.Read(input.Path) // What cannot be read cannot leak.
			text, _ := manifest.DecodeText(data)
			values.AddFile(input.Path, text)
		}
	}
	if request.Source != nil {
		values.AddMap(request.Source.Source)
	}
	for i := range result.Problems {
		result.Problems[i].Message = source.WithoutCredentials(values.Redact(result.Problems[i].Message))
	}
}
