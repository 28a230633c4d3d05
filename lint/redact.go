package lint

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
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
	secrets := shapedSecrets{}
	for i := range result.Findings {
		f := &result.Findings[i]
		scrub(&f.Message, &f.Label, &f.Remedy)
		for j := range f.Related {
			scrub(&f.Related[j].Message)
		}
		if masked := secrets.mask(f); masked != f.Snippet {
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

// shapedSecrets remembers, for each Application, the values of its Secrets by the file that may give them. The path ""
// stands for the Application's own manifest.
type shapedSecrets map[*Application]map[string]*secret.Values

func (known shapedSecrets) of(application *Application) map[string]*secret.Values {
	if byFile, ok := known[application]; ok {
		return byFile
	}
	byFile := map[string]*secret.Values{}
	for _, object := range application.app.Objects {
		if object.Render == nil || object.Body.GroupKind() != manifest.Secret {
			continue
		}
		for _, layer := range object.Render.Layers {
			if byFile[layer.Path] == nil {
				byFile[layer.Path] = &secret.Values{}
			}
			byFile[layer.Path].AddObject(object.Body)
		}
	}
	known[application] = byFile
	return byFile
}

// mask returns a finding's snippet without the values that its file gives to a Secret.
func (known shapedSecrets) mask(f *Finding) string {
	snippet, seen := f.Snippet, map[*Report]bool{}
	for _, o := range f.occurrences {
		if seen[o.Report] {
			continue
		}
		seen[o.Report] = true
		applications := o.Applications
		if o.Object != nil && o.Object.defines != nil {
			applications = append(slices.Clip(applications), o.Object.defines)
		}
		for _, application := range applications {
			byFile := known.of(application)
			if values := byFile[f.Location.Path]; values != nil {
				snippet = values.Redact(snippet)
			}
			// Inline values may stand in any file but the object's own.
			if values := byFile[""]; values != nil && (o.Object == nil || o.Object.Application != application || o.Object.object.Origin.Path != f.Location.Path) {
				snippet = values.Redact(snippet)
			}
		}
	}
	return snippet
}
