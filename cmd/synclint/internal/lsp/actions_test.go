package lsp_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

func applied(text string, edits []protocol.TextEdit) string {
	for _, edit := range slices.Backward(edits) {
		text = protocol.NewText(text).Apply(edit)
	}
	return text
}

func (d desk) resolved(action protocol.CodeAction) []protocol.TextDocumentEdit {
	d.t.Helper()
	d.Call("codeAction/resolve", action, &action)
	return action.Edit.DocumentChanges
}

func (d desk) onlyAction(uri protocol.URI, line int, kind string) protocol.CodeAction {
	d.t.Helper()
	actions := d.Actions(uri, line, kind)
	if len(actions) != 1 {
		d.t.Fatalf("line %d has the actions %v", line, actions)
	}
	return actions[0]
}

func TestAQuickFixEditsTheUnsavedBuffer(t *testing.T) {
	const comment = "# 😀 Not saved.\n"
	for name, dress := range map[string]func(string) string{
		"plain":        func(text string) string { return text },
		"BOM and CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"no last end":  func(text string) string { return strings.TrimSuffix(text, "\n") },
	} {
		t.Run(name, func(t *testing.T) {
			d := openDeskWith(t, capable(), shop(nil))
			web := d.open("apps/web.yaml")
			d.Type(web, dress(comment+faultyChild))
			wantEqual(t, "actions on another line", len(d.Actions(web, 2, "quickfix")), 0)
			action := d.onlyAction(web, 11, "quickfix")
			wantParts(t, action.Title, "default-value-field", "delete the directory block")
			wantEqual(t, "preferred", action.IsPreferred, true)

			edits := d.resolved(action)
			wantEqual(t, "file", edits[0].TextDocument, protocol.TextDocument{URI: web, Version: new(d.Version(web))})
			fixed := applied(dress(comment+faultyChild), edits[0].Edits)
			wantEqual(t, "text", fixed, dress(comment+child))
			d.want("apps/web.yaml 11:default-value-field")
			d.Type(web, fixed)
			d.want()

			saved, err := os.ReadFile(filepath.Join(d.Dir, "apps/web.yaml"))
			check(t, err)
			wantEqual(t, "on disk", string(saved), child)
			if err := d.Try("codeAction/resolve", action, nil); err == nil {
				t.Error("a finding that is gone was fixed")
			}
		})
	}
}

func TestAnEditorThatCannotResolveGetsTheEditsAtOnce(t *testing.T) {
	d := openDesk(t, shop(map[string]string{"apps/web.yaml": "\ufeff" + faultyChild}))
	web := d.uri("apps/web.yaml")
	action := d.onlyAction(web, 10, "quickfix")
	wantEqual(t, "text", applied(faultyChild, action.Edit.Changes[web]), child)
}

func TestAQuickFixMendsOneFindingAndFixAllThoseOfOneFile(t *testing.T) {
	const emptyList = "  info: []\n"
	d := openDeskWith(t, capable(), shop(map[string]string{
		"apps/web.yaml": faultyChild + emptyList,
		"apps/db.yaml":  shop(nil)["apps/db.yaml"] + emptyList,
	}))
	web := d.open("apps/web.yaml")
	one := d.resolved(d.onlyAction(web, 10, "quickfix"))
	wantEqual(t, "one", applied(faultyChild+emptyList, one[0].Edits), child+emptyList)
	all := d.resolved(d.onlyAction(web, 1, "source.fixAll"))
	wantEqual(t, "all", applied(faultyChild+emptyList, all[0].Edits), child)
	wantEqual(t, "files", len(one)+len(all), 2)
}

// proposing returns a rule that finds fault with ConfigMap/settings, and proposes an edit to its Application.
func proposing(field string, value any) *lint.Rule {
	return &lint.Rule{ID: "proposing", Severity: lint.Warning, Run: func(pass *lint.Pass) error {
		for _, application := range pass.Applications() {
			if _, isSet := application.Manifest.Get(field); application.Name == "web" && !isSet {
				pass.Report(lint.Report{
					Object: application.Objects[0], Fields: []string{"/kind"}, Message: "m", Remedy: "set it", Unsafe: true,
					Edits: []lint.Edit{{Object: application.Manifest, Field: field, Action: lint.Set, Value: value}},
				})
			}
		}
		return nil
	}}
}

func TestAnUnsafeFixInAnotherFile(t *testing.T) {
	d := openDeskWith(t, capable(), shop(nil), proposing("/spec/revisionHistoryLimit", 3))
	uri := d.open("web/map.yaml")
	wantEqual(t, "fixAll", len(d.Actions(uri, 2, "source.fixAll")), 0)
	action := d.onlyAction(uri, 2, "quickfix")
	wantParts(t, action.Title, "unsafe")
	wantEqual(t, "preferred", action.IsPreferred, false)
	edits := d.resolved(action)
	wantEqual(t, "file", edits[0].TextDocument, protocol.TextDocument{URI: d.uri("apps/web.yaml")})
	wantEqual(t, "text", applied(child, edits[0].Edits), child+"  revisionHistoryLimit: 3\n")

	// The edits would be for another text than the buffer has.
	d.Type(d.open("apps/web.yaml"), "x: [\n"+child)
	err := d.Try("codeAction/resolve", action, nil)
	if err == nil || !strings.Contains(err.Error(), "apps/web.yaml is half-typed") {
		t.Errorf("got %v", err)
	}
}

func TestAFixThatBringsAFindingIsRefused(t *testing.T) {
	rule := proposing("/spec/bogus", 1)
	d := openDeskWith(t, capable(), shop(nil), rule)
	err := d.Try("codeAction/resolve", d.onlyAction(d.uri("web/map.yaml"), 2, "quickfix"), nil)
	if err == nil || !strings.Contains(err.Error(), "would bring unknown-field") {
		t.Errorf("got %v", err)
	}
	d = openDesk(t, shop(nil), rule)
	wantEqual(t, "actions", len(d.Actions(d.uri("web/map.yaml"), 2, "quickfix")), 0)
}

func TestHover(t *testing.T) {
	d := openDesk(t, shop(nil))
	web := d.open("apps/web.yaml")
	d.Type(web, faultyChild+"# 😀 See ttl-job.\n")
	d.settled()
	hover := func(line, character int) string {
		var answer protocol.Hover
		at := protocol.Position{Line: line, Character: character}
		d.Call("textDocument/hover", protocol.HoverParams{TextDocument: protocol.TextDocument{URI: web}, Position: at}, &answer)
		return answer.Contents.Value
	}
	wantParts(t, hover(9, 8), "# default-value-field\n", "## Symptom", "## Fix")
	wantParts(t, hover(12, 9), "# ttl-job\n")
	for _, at := range [][2]int{{9, 2}, {12, 8}, {500, 500}, {-1, -1}} {
		wantEqual(t, "elsewhere", hover(at[0], at[1]), "")
	}
}

func TestTheRenderOfAFilesApplications(t *testing.T) {
	d := openDeskWith(t, capable(), shop(map[string]string{
		"apps/replica.yaml": fixture.Application("replica", "chart, helm: {valueFiles: [own.yaml]}"),
		"chart/own.yaml":    "port: 1\n",
		"README.md":         "Nothing reads this.\n",
		"lists/one.json":    `{"name": "one"}`,
		"apps/set.yaml": `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: set, namespace: argocd}
spec:
  generators: [{git: {repoURL: "` + fixture.URL + `", revision: main, files: [{path: "lists/*.json"}]}}]
  template:
    metadata: {name: "{{name}}"}
    spec:
      project: default
      source: {repoURL: "` + fixture.URL + `", path: web}
      destination: {server: "https://kubernetes.default.svc", namespace: "{{name}}"}
`,
	}))
	for name, want := range map[string][]string{
		"root.yaml":                    {"root"},
		"apps/db.yaml":                 {"db"},
		"values/db.yaml":               {"db"},
		"chart/own.yaml":               {"replica"},
		"chart/templates/_helpers.tpl": {"db", "replica"},
		"web/map.yaml":                 {"one", "web"},
		"apps/set.yaml":                {"one", "set"},
		"lists/one.json":               {"one", "set"},
		"README.md":                    nil,
	} {
		var got []string
		for line := range strings.SplitSeq(d.Render(d.uri(name)), "\n") {
			if application, isHeading := strings.CutPrefix(line, "# Application: "); isHeading {
				got = append(got, application)
			}
		}
		slices.Sort(got)
		wantEqual(t, name, slices.Compact(got), want)
	}
	wantParts(t, strings.Join(d.Heard().Messages, "\n"), "no Application is defined in or rendered from README.md")
}

func TestTheRenderIsOfTheUnsavedTextAndHasNoSecret(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {dsn: {{ .Values.dsn | quote }}}\n" +
		"---\n" + configMap + "data: {copy: {{ .Values.dsn | quote }}}\n"
	d := openDeskWith(t, capable(), shop(map[string]string{"chart/templates/secret.yaml": secret}))
	values := d.open("values/db.yaml")
	d.Type(values, "port: 6543\ndsn: hunter2hunter2\n")
	var text string
	d.Call("workspace/executeCommand", d.onlyAction(values, 1, "source.render").Command, &text)
	wantParts(t, text, "port: 6543", "dsn: '***'", "copy: '***'")

	preview, _ := d.Heard().Shown[0].Path()
	shown, err := os.ReadFile(preview)
	check(t, err)
	wantEqual(t, "the file that is shown", string(shown), text)
	d.Call("shutdown", nil, nil)
	if _, err := os.Stat(preview); err == nil || strings.HasPrefix(preview, d.Dir) {
		t.Errorf("%s is left behind, or is in the repository", preview)
	}
}
