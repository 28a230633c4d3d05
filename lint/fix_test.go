package lint_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// fixRule reports each object with a field of some value, and offers edits of that object.
func fixRule(id, field string, value any, unsafe bool, edits ...lint.Edit) *lint.Rule {
	return &lint.Rule{ID: id, Run: func(pass *lint.Pass) error {
		for _, application := range pass.Applications() {
			for _, object := range application.Objects {
				if got, _ := object.Get(field); got == value {
					pass.Report(lint.Report{Object: object, Fields: []string{field}, Message: id, Edits: edits, Unsafe: unsafe})
				}
			}
		}
		return nil
	}}
}

var dropsFalse = fixRule("zero", "/spec/block/flag", false, false, lint.Edit{Field: "/spec/block/flag", Action: lint.Delete})

const widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nspec:\n  size: 1\n"

const zeroBlock = "  block:\n    flag: false\n"

func fixAll(t *testing.T, repository *fixture.Repository, kind lint.FixKind, rules ...*lint.Rule) *lint.Fixes {
	t.Helper()
	fixes, err := lint.Fix(t.Context(), repository.Config(t), rules, kind)
	if err == nil {
		err = fixes.Write()
	}
	if err != nil {
		t.Fatal(err)
	}
	if again, err := lint.Fix(t.Context(), repository.Config(t), rules, kind); err != nil || len(again.Files()) > 0 {
		t.Fatalf("a second run does more, or fails: %v", err)
	}
	return fixes
}

func wantFile(t *testing.T, repository *fixture.Repository, name, want string) {
	t.Helper()
	if got, _ := os.ReadFile(filepath.Join(repository.Dir, name)); string(got) != want {
		t.Errorf("%s is\n%s\nwant\n%s", name, got, want)
	}
}

func TestFixEditsTheFileThatAFieldComesFrom(t *testing.T) {
	const chart = "{apiVersion: v2, name: c, version: 1.0.0}"
	const fromValues = widget + "  block:\n    {{- toYaml .Values.block | nindent 4 }}\n"
	const patch = "resources: [w.yaml]\npatches:\n  - patch: |\n      apiVersion: example.com/v1\n      kind: Widget\n      metadata: {name: w}\n      spec:\n        size: 2\n"
	for name, c := range map[string]struct {
		files map[string]string
		// after is the new text of edited, or "" if the finding has no fix.
		edited, after string
	}{
		"the second document": {map[string]string{"w.yaml": "# a\n--- # b\n" + widget + zeroBlock + "---\n# c"}, "w.yaml", "# a\n--- # b\n" + widget + "---\n# c"},
		"JSON": {
			map[string]string{"w.json": `{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}, "spec": {"block": {"flag": false}}}`},
			"w.json", `{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}, "spec": {}}`,
		},
		"UTF-16 and CRLF": {
			map[string]string{"w.yaml": string(manifest.UTF16LE.Encode([]byte(strings.ReplaceAll(widget+zeroBlock+"# é\n", "\n", "\r\n"))))},
			"w.yaml", string(manifest.UTF16LE.Encode([]byte(strings.ReplaceAll(widget+"# é\n", "\n", "\r\n")))),
		},
		"an inline patch": {map[string]string{"w.yaml": widget, "kustomization.yaml": patch + "        block: {flag: false}\n"}, "kustomization.yaml", patch},
		"a values file": {
			map[string]string{"Chart.yaml": chart, "templates/w.yaml": fromValues, "values.yaml": "block:\n  flag: false\n  other: 1\n"}, "values.yaml", "block:\n  other: 1\n",
		},
		"a template": {
			map[string]string{"Chart.yaml": chart, "templates/w.yaml": "{{- if true }}\n---\n" + widget + "  a: {{ 1 }}\n" + zeroBlock + "{{- end }}\n"},
			"templates/w.yaml", "{{- if true }}\n---\n" + widget + "  a: {{ 1 }}\n{{- end }}\n",
		},
		"flow style in a template": {map[string]string{"Chart.yaml": chart, "templates/w.yaml": widget + "  block: {flag: false}\n"}, "templates/w.yaml", widget},
		"not an action":            {files: map[string]string{"Chart.yaml": chart, "templates/w.yaml": widget + "  block:\n    flag: {{ false }}\n"}},
		"not an anchor":            {files: map[string]string{"w.yaml": widget + "  block: &b {flag: false}\n  other: *b\n"}},
		"not a vendor folder":      {files: map[string]string{"kustomization.yaml": "resources: [vendor/w.yaml]", "vendor/w.yaml": widget + zeroBlock}},
		"not a vendored chart's values": {files: map[string]string{
			"Chart.yaml":          "{apiVersion: v2, name: top, version: 1.0.0, dependencies: [{name: c, version: 1.0.0, repository: 'https://charts.example.com'}]}",
			"charts/c/Chart.yaml": chart, "charts/c/templates/w.yaml": fromValues, "charts/c/values.yaml": "block:\n  flag: false\n  other: 1\n",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			repository := fixture.Parse(t, "app app\n")
			for name, text := range c.files {
				repository.Put(t, "app/"+name, text)
			}
			fixes := fixAll(t, repository, lint.SafeFix, dropsFalse)
			if found := fixes.Before.Findings; len(found) != 1 || (found[0].Fix == lint.SafeFix) != (c.edited != "") {
				t.Errorf("the findings are %+v", found)
			}
			for name, text := range c.files {
				if name == c.edited {
					text = c.after
				}
				wantFile(t, repository, "app/"+name, text)
			}
		})
	}
}

func set(field string, value any) lint.Edit {
	return lint.Edit{Field: field, Action: lint.Set, Value: value}
}

func asNote(rule *lint.Rule) *lint.Rule {
	rule.Severity = lint.Note
	return rule
}

func TestFixMayBringANoteOrNeedASequel(t *testing.T) {
	first := fixRule("size", "/spec/size", 1, false, set("/spec/size", 2))
	for want, second := range map[string]*lint.Rule{
		"size: 2": asNote(fixRule("two", "/spec/size", 2, false)),
		"size: 3": fixRule("two", "/spec/size", 2, false, set("/spec/size", 3)),
	} {
		repository := fixture.Parse(t, "app app\n-- app/w.yaml --\n"+widget)
		fixAll(t, repository, lint.SafeFix, first, second)
		wantFile(t, repository, "app/w.yaml", strings.Replace(widget, "size: 1", want, 1))
	}
}

func TestFixCorrectsBeforeItAdds(t *testing.T) {
	const wrong = widget + "  options: [wrong]\n"
	repository := fixture.Parse(t, "app app\n-- app/w.yaml --\n"+wrong)
	fixAll(t, repository, lint.SafeFix,
		fixRule("add", "/spec/options/0", "wrong", false, lint.Edit{Field: "/spec/options", Action: lint.Append, Value: "other"}),
		fixRule("correct", "/spec/options/0", "wrong", false, set("/spec/options/0", "right")))
	wantFile(t, repository, "app/w.yaml", strings.Replace(wrong, "wrong", "right", 1))
}

func TestFixIsNotBlamedForRewordingANeighbour(t *testing.T) {
	quotesSize := &lint.Rule{ID: "neighbour", Run: func(pass *lint.Pass) error {
		object := pass.Applications()[0].Objects[0]
		pass.Report(lint.Report{Object: object, Fields: []string{"/kind"}, Cause: object.Text("/spec/size")})
		return nil
	}}
	repository := fixture.Parse(t, "app app\n-- app/w.yaml --\n"+widget)
	fixAll(t, repository, lint.SafeFix, quotesSize, fixRule("size", "/spec/size", 1, false, set("/spec/size", 2)))
	wantFile(t, repository, "app/w.yaml", strings.Replace(widget, "size: 1", "size: 2", 1))
}

func TestFixPutsFilesBackIfOneCannotBeWritten(t *testing.T) {
	repository := fixture.Parse(t, "app a\napp b\n-- a/w.yaml --\n"+widget+zeroBlock+"-- b/w.yaml --\n"+widget+zeroBlock)
	fixes, err := lint.Fix(t.Context(), repository.Config(t), []*lint.Rule{dropsFalse}, lint.SafeFix)
	locked := filepath.Join(repository.Dir, "b")
	if err := cmp.Or(err, os.Chmod(locked, 0o555)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.Chmod(locked, 0o755) }) // Removing the folder reports a failure.
	if os.WriteFile(filepath.Join(locked, "probe"), nil, 0o644) == nil {
		t.Skip("this user can write anywhere")
	}
	if err := fixes.Write(); err == nil {
		t.Error("no error")
	}
	wantFile(t, repository, "a/w.yaml", widget+zeroBlock)
}

func TestFixKeepsNoEditThatDoesHarmOrNothing(t *testing.T) {
	for name, rules := range map[string][]*lint.Rule{
		"it clears nothing":    {fixRule("size", "/spec/size", 1, false, set("/spec/other", 1))},
		"it brings a finding":  {fixRule("size", "/spec/size", 1, false, set("/spec/size", 2)), fixRule("two", "/spec/size", 2, false)},
		"two undo each other":  {fixRule("size", "/spec/size", 1, false, set("/spec/size", 2)), fixRule("two", "/spec/size", 2, false, set("/spec/size", 1))},
		"its sequel is unsafe": {fixRule("size", "/spec/size", 1, false, set("/spec/size", 2)), fixRule("two", "/spec/size", 2, true, set("/spec/size", 3))},
		"a note for a note":    {asNote(fixRule("size", "/spec/size", 1, false, set("/spec/size", 2))), asNote(fixRule("two", "/spec/size", 2, false))},
		"it loses the object":  {fixRule("size", "/spec/size", 1, false, lint.Edit{Field: "/kind", Action: lint.Delete})},
		"it breaks the render": {fixRule("size", "/spec/size", 1, false, set("/kind", 1))},
	} {
		t.Run(name, func(t *testing.T) {
			// Enough of them that the blame is first laid by Application.
			files := map[string]string{}
			for i := range 6 {
				files[fmt.Sprint(i, ".yaml")], files[fmt.Sprint("app", i, "/w.yaml")] = fixture.Application(fmt.Sprint("app", i), fmt.Sprint("app", i)), widget+zeroBlock
			}
			repository := fixture.Write(t, files)
			fixes := fixAll(t, repository, lint.SafeFix, append(rules, dropsFalse)...)
			for i := range 6 {
				wantFile(t, repository, fmt.Sprint("app", i, "/w.yaml"), widget)
			}
			if left := fixes.After.Findings; len(fixes.Fixed) != 6 || len(left) != 6 || left[0].Fix != lint.NoFix || len(fixes.Declined) != 6 {
				t.Errorf("fixed %d, and left %+v", len(fixes.Fixed), left)
			}
		})
	}
}

// The value comes from another patch, where only a second run finds it.
func TestFixDoesNotUncoverAnotherValue(t *testing.T) {
	repository := fixture.Write(t, map[string]string{
		"a.yaml": fixture.Application("a", "app"), "app/w.yaml": widget,
		"app/kustomization.yaml": "resources: [w.yaml]\npatches: [{path: first.yaml}, {path: patch.yaml}]",
		"app/first.yaml":         widget + "  block: {flag: true}\n", "app/patch.yaml": widget + zeroBlock,
	})
	if fixes := fixAll(t, repository, lint.SafeFix, dropsFalse); len(fixes.Files()) > 0 || len(fixes.After.Findings) != 1 {
		t.Errorf("it changes the flag:\n%s", fixes.Diff())
	}
}

func TestFixTakesNoValueFromAnObjectWithoutTheFinding(t *testing.T) {
	const values = "spec:\n  size: 1\n  colour: red\n"
	template := strings.Replace(widget, "  size: 1\n", "  {{- toYaml .Values.spec | nindent 2 }}\n", 1)
	repository := fixture.Parse(t, "app a\n-- .synclint.yaml --\nversion: 1\nignore: [{resource: Widget/other}]\n")
	repository.Put(t, "a/Chart.yaml", chartYAML)
	repository.Put(t, "a/values.yaml", values)
	repository.Put(t, "a/templates/w.yaml", template)
	repository.Put(t, "a/templates/other.yaml", strings.Replace(template, "name: w", "name: other", 1))
	dropsSize := fixRule("size", "/spec/size", 1, false, lint.Edit{Field: "/spec/size", Action: lint.Delete})
	fixes := fixAll(t, repository, lint.SafeFix, dropsSize)
	wantFile(t, repository, "a/values.yaml", values)
	if why := fmt.Sprint(fixes.Declined); !strings.Contains(why, "also take the field from Widget/other of a") {
		t.Errorf("declined %s", why)
	}
}

func TestUnsafeFixesWaitToBeAskedForAndMayShareEdits(t *testing.T) {
	edits := []lint.Edit{{Field: "/spec/size", Action: lint.Delete}, {Field: "/spec/options", Action: lint.Append, Value: []string{"x"}}}
	rules := []*lint.Rule{fixRule("one", "/spec/size", 1, true, edits...), fixRule("twin", "/spec/size", 1, true, edits...)}
	repository := fixture.Parse(t, "app app\n-- app/w.yaml --\n"+widget)
	fixAll(t, repository, lint.SafeFix, rules...)
	wantFile(t, repository, "app/w.yaml", widget)
	fixAll(t, repository, lint.UnsafeFix, rules...)
	wantFile(t, repository, "app/w.yaml", strings.Replace(widget, "size: 1", "options:\n    - - x", 1))
}

func TestFixWritesNothingOverANewerFile(t *testing.T) {
	repository := fixture.Parse(t, "app app\n-- app/w.yaml --\n"+widget+zeroBlock)
	fixes, err := lint.Fix(t.Context(), repository.Config(t), []*lint.Rule{dropsFalse}, lint.SafeFix)
	if err != nil {
		t.Fatal(err)
	}
	repository.Put(t, "app/w.yaml", "# newer\n")
	if err := fixes.Write(); err == nil {
		t.Error("no error")
	}
	wantFile(t, repository, "app/w.yaml", "# newer\n")
}

func TestDiffShowsNoSecret(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  a: hunter22\n---\n"
	for name, c := range map[string]struct{ files, want string }{
		"less context": {"-- app/w.yaml --\n" + widget + zeroBlock + "  a: 1\n  password: hunter22\n", "@@ -5,4 +5,2 @@\n   size: 1\n-  block:\n-    flag: false\n   a: 1\n"},
		"a Secret":     {"-- app/w.yaml --\n" + secret + "spec: {block: {flag: false}}\n" + strings.TrimSuffix(widget, "spec:\n  size: 1\n"), "+spec: {}\n"},
		"a variable":   {"-- app/w.yaml --\n" + widget + "  env:\n  - name: DB_PASSWORD\n    value: hunter22\n" + zeroBlock, "value: ***\n"},
		"a chart's value": {
			"-- app/Chart.yaml --\n{apiVersion: v2, name: c, version: 1.0.0}\n-- app/values.yaml --\nblock:\n  flag: false\nword: hunter22\n-- app/templates/w.yaml --\n" +
				strings.Replace(secret, "hunter22", "{{ .Values.word }}", 1) + widget + "  block: {{ toJson .Values.block }}\n", " word: ***\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			diff := fixAll(t, fixture.Parse(t, "app app\n"+c.files), lint.SafeFix, dropsFalse).Diff()
			if strings.Contains(diff, "hunter22") || !strings.Contains(diff, c.want) {
				t.Errorf("got\n%s\nwant within it\n%s", diff, c.want)
			}
		})
	}
}
