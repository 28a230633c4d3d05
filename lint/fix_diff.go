package lint

import (
	"encoding/base64"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/secret"
)

// Diff returns the fixes as a unified diff in UTF-8. It shows less context to keep a secret value out, and masks those
// that are left. It quotes the repository, so it must be escaped for a terminal.
func (f *Fixes) Diff() string {
	var diff strings.Builder
	shaped := f.original.secretsShapedBy()
	for _, path := range f.Files() {
		data, _ := f.original.workspace.Local.Read(path) // It was read to be edited.
		before, _ := manifest.DecodeText(data)
		after, _ := manifest.DecodeText(f.files[path])
		diff.WriteString(diffOf(path, string(before), string(after), secretsOf(before, shaped[path])))
	}
	return diff.String()
}

// secretsOf collects the values that are secret although their own line does not show it: the value of a variable or
// parameter with a telling name, and what a values file gives to a chart's Secret.
func secretsOf(text []byte, shaped []*Object) *secret.Values {
	values := &secret.Values{}
	for _, document := range manifest.Split(text) {
		body, _ := manifest.ParseMap(document.Text) // A template is masked line by line.
		values.AddMap(body)
	}
	for _, object := range shaped {
		for _, key := range []string{"data", "stringData"} {
			for _, value := range manifest.StringMap(object.Body, key) {
				if decoded, err := base64.StdEncoding.DecodeString(value); key == "data" && err == nil {
					value = string(decoded)
				}
				for line := range strings.SplitSeq(value, "\n") {
					values.AddMap(manifest.Map{"secret": line})
				}
			}
		}
	}
	return values
}

// secretsShapedBy returns the rendered Secrets, by the files that give values to their source.
func (r *Repository) secretsShapedBy() map[string][]*Object {
	secrets := map[string][]*Object{}
	for _, application := range r.applications {
		for _, object := range application.Objects {
			if rendered := object.object.Render; rendered != nil && object.object.Body.GroupKind() == manifest.Secret {
				for _, layer := range rendered.Layers {
					path := layer.Path
					if path == "" {
						path = r.spot(Place{Object: application.Manifest, Field: rendered.Field + layer.Field}).Path
					}
					secrets[path] = append(secrets[path], object)
				}
			}
		}
	}
	return secrets
}

func diffOf(path, before, after string, secrets *secret.Values) string {
	edits := udiff.Lines(before, after)
	linesBefore, linesAfter := strings.Split(before, "\n"), strings.Split(after, "\n")
	var text string
	for context, masked := udiff.DefaultContextLines, true; masked && context > 0; context-- {
		diff, _ := udiff.ToUnifiedDiff("a/"+path, "b/"+path, before, edits, context) // The edits are the library's own.
		masked = false
		shift := 0
		for _, hunk := range diff.Hunks {
			number := hunk.FromLine
			for i, line := range hunk.Lines {
				var shown string
				if line.Kind == udiff.Insert {
					shown = secret.MaskLine(path, linesAfter, number+shift)
					shift++
				} else {
					shown = secret.MaskLine(path, linesBefore, number)
					if number++; line.Kind == udiff.Delete {
						shift--
					}
				}
				if shown = secrets.Redact(shown); shown != strings.TrimSuffix(line.Content, "\n") {
					hunk.Lines[i].Content, masked = shown+"\n", true
				}
			}
		}
		text = diff.String()
	}
	return text
}
