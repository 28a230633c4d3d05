package fix

import (
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/secret"
	"github.com/synclint/synclint/lint/internal/sift"
)

// Diff returns the fixes as a unified diff in UTF-8. It shows less context to keep a secret value out, and masks those
// that are left.
func (o *Outcome) Diff() string {
	var text strings.Builder
	shaped := secretsShapedBy(o.Before.Tree)
	for _, path := range o.Files() {
		before, after := o.Text(path)
		text.WriteString(diffOf(path, string(before), string(after), secretsOf(before, shaped[path])))
	}
	return text.String()
}

// Text returns one of Files as it was linted and as it is fixed, in UTF-8 and without a byte order mark.
func (o *Outcome) Text(path string) (before, after []byte) {
	before, _ = manifest.DecodeText(o.original(path))
	after, _ = manifest.DecodeText(o.After.edited[path])
	return before, after
}

// secretsOf collects the values that are secret although their own line does not show it: the value of a variable or
// parameter with a telling name, and what a values file gives to a chart's Secret.
func secretsOf(text []byte, shaped []manifest.Object) *secret.Values {
	values := &secret.Values{}
	for _, part := range manifest.Split(text) {
		body, _ := manifest.ParseMap(part.Text) // A template is masked line by line.
		values.AddMap(body)
	}
	for _, body := range shaped {
		values.AddObject(body)
	}
	return values
}

// secretsShapedBy returns the rendered Secrets, by the files that give values to their source.
func secretsShapedBy(tree *sift.Tree) map[string][]manifest.Object {
	secrets := map[string][]manifest.Object{}
	for _, app := range tree.Fleet.Apps {
		for object := range app.ShapedSecrets() {
			for _, layer := range object.Render.Layers {
				path := layer.Path
				if path == "" {
					path = tree.Locator.Field(app.Manifest, object.Render.Field+layer.Field).Path
				}
				secrets[path] = append(secrets[path], object.Body)
			}
		}
	}
	return secrets
}

func diffOf(path, before, after string, secrets *secret.Values) string {
	edits := udiff.Lines(before, after)
	linesOf := func(text string) *secret.Lines { return secret.NewLines(path, strings.Split(text, "\n")) }
	m := masker{linesOf(before), linesOf(after), secrets}
	for context := udiff.DefaultContextLines; ; context-- {
		diff, _ := udiff.ToUnifiedDiff("a/"+path, "b/"+path, before, edits, context) // The edits are the library's own.
		if !m.mask(diff) || context == 1 {
			return diff.String()
		}
	}
}

// masker masks the lines of one file's diff.
type masker struct {
	before, after *secret.Lines
	secrets       *secret.Values
}

// mask reports whether there was anything to mask.
func (m masker) mask(diff udiff.UnifiedDiff) (masked bool) {
	// shift is how far the edits so far have moved the lines.
	shift := 0
	for _, hunk := range diff.Hunks {
		number := hunk.FromLine
		for i, line := range hunk.Lines {
			var shown string
			switch line.Kind {
			case udiff.Insert:
				shown = m.after.At(number + shift)
				shift++
			case udiff.Delete:
				shift--
				fallthrough
			default:
				shown = m.before.At(number)
				number++
			}
			shown = m.secrets.Redact(shown)
			if shown != strings.TrimSuffix(line.Content, "\n") {
				hunk.Lines[i].Content = shown + "\n"
				masked = true
			}
		}
	}
	return masked
}
