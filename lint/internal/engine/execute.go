package engine

import (
	"fmt"

	"github.com/synclint/synclint/lint/internal/jq"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render"
	"github.com/synclint/synclint/lint/internal/render/appset"
	"github.com/synclint/synclint/lint/internal/render/loose"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// Request is one of three kinds of render.
type Request struct {
	Source *render.Request
	Set    *appset.Request
	File   *loose.Request
	// Query and Workspace are no renders. Only the sandbox sends the one, and only the pool the other.
	Query     *jq.Query    `cbor:",omitempty"`
	Workspace *source.Spec `cbor:",omitempty"`
}

// subject is the same for all requests that run the same templates. It is empty if no other request does.
func (r Request) subject() string {
	if r.Source == nil {
		return ""
	}
	return r.Source.From.String() + " " + manifest.String(r.Source.Source, "path")
}

// reply is a finished render.
type reply struct {
	// Result is an encoded output.Result.
	Result []byte
	Inputs inputs
	// Answers sums up what the inputs said. It is zero for a result that must not be cached.
	Answers source.Digest
	// Spent is set by a worker that holds so many charts that its next render might be blamed for their memory.
	Spent bool
}

func failed(cause any) *output.Result {
	reason := fmt.Sprintf("the renderer failed: %v", cause)
	gap := output.NewGap(output.ErrorGap, reason, output.Advice{Action: output.ReportBug})
	return &output.Result{Gaps: []output.Gap{gap}}
}

func uncached(result *output.Result) reply {
	data, _ := encoding.Marshal(result) // It holds only strings.
	return reply{Result: data}
}

// executor renders in this process.
type executor struct {
	workspace *source.Workspace
	renderer  render.Renderer
}

func (x *executor) execute(request Request) (finished reply) {
	recorder := x.workspace.Record()
	defer func() {
		if cause := recover(); cause != nil { // The libraries panic on some malformed input.
			result := failed(cause)
			redact(result, request, recorder)
			finished = uncached(result)
		}
	}()
	var result *output.Result
	switch {
	case request.Source != nil:
		result = x.renderer.Render(*request.Source, recorder)
	case request.Set != nil:
		result = appset.Generate(*request.Set, recorder)
	default:
		result = loose.Read(*request.File, recorder)
	}
	result.AddUnseen(recorder.Unseen())
	finished.Inputs = recorder.Inputs()
	redact(result, request, recorder)
	result.Finish()
	var err error
	if finished.Result, err = encoding.Marshal(result); err != nil {
		return uncached(failed(err))
	}
	if !recorder.Unrepeatable {
		finished.Answers = finished.Inputs.answers(x.workspace)
	}
	return finished
}
