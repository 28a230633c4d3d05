package sift

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/locate"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/memo"
	"github.com/synclint/synclint/lint/internal/secret"
)

// redact takes out of a result the secrets that no single line gives away: the credentials in any URL that a rule
// quotes, and the values that a chart puts into a Secret.
func (r *Result) redact() {
	scrub := func(texts ...*string) {
		for _, text := range texts {
			*text = secret.Text(*text)
		}
	}
	secrets := shapedSecrets{fleet: r.Fleet}
	for i := range r.Findings {
		f := &r.Findings[i]
		scrub(&f.Message, &f.Headline, &f.Detail, &f.Label, &f.Remedy)
		for j := range f.Related {
			scrub(&f.Related[j].Message)
		}
		if masked := secrets.mask(f); masked != f.Snippet {
			f.Snippet = masked
			// The text has moved, and the underline must not give away a length.
			f.Location.EndColumn = f.Location.Column + 1
		}
		if masked := secrets.maskChange(f); masked != f.ChangeSnippet {
			f.ChangeSnippet = masked
			f.Change.EndColumn = f.Change.Column + 1
		}
		f.relateChange()
		f.quoteValue()
	}
	for _, entry := range r.Coverage {
		for i := range entry.Gaps {
			scrub(&entry.Gaps[i].Reason) // Its advice does that for itself.
		}
	}
	for i := range r.Assumptions {
		scrub(&r.Assumptions[i])
	}
}

// maxQuoted is the length of the longest value that a message repeats.
const maxQuoted = 60

// quoteValue adds to a finding's message the value that it is shown at, if the masked line still gives that away. The
// detail does without, as it stands above that line.
func (f *Finding) quoteValue() {
	text := manifest.Text(f.value)
	if f.Blame != nil || text == "" || len(text) > maxQuoted || !strings.Contains(f.Snippet, text) {
		return
	}
	if !f.shown.Secret && f.Snippet == f.shown.File.Lines[f.Location.Line-1] {
		f.Message += "; the values make it " + manifest.Inline(f.value)
	}
}

// shapedSecrets knows the values of each Application's Secrets.
type shapedSecrets struct {
	fleet *fleet.Fleet
	byApp memo.Table[*fleet.App, map[string]*secret.Values]
	// changes holds the masked text of changed lines, which many findings may share.
	changes memo.Table[locate.Location, string]
}

// ownManifest stands for the path of values that are written in the Application itself.
const ownManifest = ""

// of returns the values by the file that may give them.
func (s *shapedSecrets) of(app *fleet.App) map[string]*secret.Values {
	return s.byApp.Get(app, func() map[string]*secret.Values {
		byFile := map[string]*secret.Values{}
		for object := range app.ShapedSecrets() {
			for _, layer := range object.Render.Layers {
				if byFile[layer.Path] == nil {
					byFile[layer.Path] = &secret.Values{}
				}
				byFile[layer.Path].AddObject(object.Body)
			}
		}
		return byFile
	})
}

// mask returns a finding's snippet without the values that its file gives to a Secret.
func (s *shapedSecrets) mask(f *Finding) string {
	snippet := f.Snippet
	for _, report := range f.Reports() {
		apps := report.Apps
		if defined := s.fleet.DefinedBy(report.Object); defined != nil {
			apps = append(slices.Clip(apps), defined)
		}
		for _, app := range apps {
			byFile := s.of(app)
			if values := byFile[f.Location.Path]; values != nil {
				snippet = values.Redact(snippet)
			}
			// Inline values may stand in any file but the object's own.
			isOwnFile := report.Object != nil && report.Object.Owner == app && report.Object.Origin.Path == f.Location.Path
			if values := byFile[ownManifest]; values != nil && !isOwnFile {
				snippet = values.Redact(snippet)
			}
		}
	}
	return snippet
}

// maskChange returns a finding's changed line without what it gives to a Secret. The line may serve any Application.
func (s *shapedSecrets) maskChange(f *Finding) string {
	if f.ChangeSnippet == "" {
		return ""
	}
	return s.changes.Get(f.Change, func() string {
		snippet := f.ChangeSnippet
		for _, app := range s.fleet.Apps {
			for _, path := range []string{f.Change.Path, ownManifest} {
				if values := s.of(app)[path]; values != nil {
					snippet = values.Redact(snippet)
				}
			}
		}
		return snippet
	})
}
