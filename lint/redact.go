package lint

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/secret"
	"github.com/synclint/synclint/lint/internal/source"
)

// redact takes out of a result the secrets that no single line gives away: the credentials in any URL that a rule
// quotes, and the values that a chart puts into a Secret.
func (result *Result) redact() {
	scrub := func(texts ...*string) {
		for _, text := range texts {
			*text = source.WithoutCredentials(*text)
		}
	}
	for i := range result.Findings {
		f := &result.Findings[i]
		scrub(&f.Message, &f.Label, &f.Remedy)
		for j := range f.Related {
			scrub(&f.Related[j].Message)
		}
		if masked := secretsBehind(f).Redact(f.Snippet); masked != f.Snippet {
			// The text has moved, and the underline must not give away a length.
			f.Snippet, f.Location.EndColumn = masked, f.Location.Column+1
		}
	}
	for _, application := range result.Applications {
		for i := range application.Gaps {
			scrub(&application.Gaps[i].Reason, &application.Gaps[i].Remedy)
		}
	}
	for i := range result.Assumptions {
		scrub(&result.Assumptions[i])
	}
}

// secretsBehind collects the Secrets that the file of a finding gives values to.
func secretsBehind(f *Finding) *secret.Values {
	var applications []*Application
	seen := map[*Report]bool{}
	for _, o := range f.occurrences {
		if seen[o.Report] {
			continue
		}
		seen[o.Report], applications = true, append(applications, o.Applications...)
		if o.Object != nil && o.Object.defines != nil {
			applications = append(applications, o.Object.defines)
		}
	}
	values := &secret.Values{}
	for _, application := range applications {
		givesValues := func(layer output.Layer) bool {
			return layer.Path == f.Location.Path || layer.Path == "" && !isIn(f.Location.Path, application.Objects)
		}
		for _, object := range application.app.Objects {
			if object.Render != nil && object.Body.GroupKind() == manifest.Secret && slices.ContainsFunc(object.Render.Layers, givesValues) {
				values.AddObject(object.Body)
			}
		}
	}
	return values
}

// isIn reports whether a file is the manifest or template of one of the objects.
func isIn(path string, objects []*Object) bool {
	return slices.ContainsFunc(objects, func(object *Object) bool { return object.object.Origin.Path == path })
}
