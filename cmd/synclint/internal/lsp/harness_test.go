package lsp_test

import (
	"context"
	"io"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp"
	"github.com/synclint/synclint/cmd/synclint/internal/lsp/lsptest"
	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/rego"
	"github.com/synclint/synclint/rules"
)

// child is an Application whose line 9 is the one after its path.
const child = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web, namespace: argocd}
spec:
  project: default
  source:
    repoURL: https://git.example.com/org/gitops.git
    path: web
  destination: {server: "https://kubernetes.default.svc", namespace: web}
  syncPolicy: {syncOptions: [CreateNamespace=true]}
`

var faultyChild = strings.Replace(child, "path: web\n", "path: web\n    directory:\n      recurse: false\n", 1)

const (
	// recurseFinding is that of faultyChild.
	recurseFinding = "10:default-value-field"

	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n"
	misspelt  = configMap + "dta: {a: b}\n"
	// misspeltFinding is that of misspelt.
	misspeltFinding = "5:unknown-field"
)

// shop returns a root with two Applications, plain and Helm, that has no findings until more files replace its own.
func shop(more map[string]string) map[string]string {
	files := map[string]string{
		"root.yaml":                    fixture.Application("root", "apps"),
		"apps/web.yaml":                child,
		"web/map.yaml":                 configMap,
		"apps/db.yaml":                 fixture.Application("db", "chart, helm: {valueFiles: [/values/db.yaml]}"),
		"values/db.yaml":               "port: 5432\n",
		"chart/Chart.yaml":             "apiVersion: v2\nname: db\nversion: 1.0.0\n",
		"chart/templates/_helpers.tpl": `{{ define "name" }}db{{ end }}` + "\n",
		"chart/templates/service.yaml": "apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ include \"name\" . }}\n" +
			"spec:\n  ports:\n    - port: {{ required \"a port\" .Values.port }}\n",
	}
	for name, text := range more {
		files[name] = text
	}
	return files
}

// connect starts a server with the built-in rules, those of the repository, and some more.
func connect(t *testing.T, more ...*lint.Rule) *lsptest.Client {
	options := lsp.Options{
		Log: io.Discard,
		Load: func(dir string) (*lint.Config, error) {
			config, err := lint.LoadConfig(dir, "")
			if err == nil {
				config.CacheDir = ""
			}
			return config, err
		},
		Rules: func(config *lint.Config, files lint.Files) ([]*lint.Rule, error) {
			inRego, err := rego.RulesIn(files, config.Policies())
			return slices.Concat(rules.All(), inRego, more), err
		},
	}
	return lsptest.Connect(t, func(ctx context.Context, in io.Reader, out io.Writer) error {
		return lsp.Serve(ctx, in, out, options)
	})
}

// desk is an editor with one repository open.
type desk struct {
	*lsptest.Client
	*fixture.Repository
	t *testing.T
}

func openDesk(t *testing.T, files map[string]string, more ...*lint.Rule) desk {
	return openDeskWith(t, protocol.ClientCapabilities{}, files, more...)
}

func openDeskWith(t *testing.T, can protocol.ClientCapabilities, files map[string]string, more ...*lint.Rule) desk {
	repository := fixture.Write(t, files)
	d := desk{connect(t, more...), repository, t}
	d.Initialize(can, protocol.URIOf(d.Dir))
	d.settled()
	return d
}

// capable is an editor such as Neovim or VS Code.
func capable() (can protocol.ClientCapabilities) {
	can.Workspace.WorkspaceEdit.DocumentChanges = true
	can.TextDocument.CodeAction.DataSupport = true
	can.TextDocument.CodeAction.ResolveSupport.Properties = []string{"edit"}
	can.Window.ShowDocument.Support = true
	return can
}

func (d desk) uri(name string) protocol.URI { return protocol.URIOf(filepath.Join(d.Dir, name)) }

// open opens a file as it is saved.
func (d desk) open(name string) protocol.URI {
	d.Open(d.uri(name), d.Files[name])
	return d.uri(name)
}

func (d desk) settled() lsptest.Heard { return d.Settled(d.uri("root.yaml")) }

// want compares all diagnostics, given as "FILE LINE:CODE", once the server has taken in all that it was sent.
func (d desk) want(wanted ...string) lsptest.Heard {
	d.t.Helper()
	heard := d.settled()
	if got := d.listed(heard); !slices.Equal(got, wanted) {
		d.t.Fatalf("got %q, want %q\n%v\n%q", got, wanted, heard.Diagnostics, heard.Messages)
	}
	return heard
}

// await is want, for a change on disk that the server must notice by itself.
func (d desk) await(wanted ...string) lsptest.Heard {
	d.t.Helper()
	return d.Await(strings.Join(wanted, ", "), func(h lsptest.Heard) bool { return slices.Equal(d.listed(h), wanted) })
}

func (d desk) listed(heard lsptest.Heard) []string {
	var listed []string
	for uri := range heard.Diagnostics {
		path, _ := uri.Path()
		name, _ := filepath.Rel(d.Dir, path)
		for _, code := range heard.Codes(uri) {
			listed = append(listed, filepath.ToSlash(name)+" "+code)
		}
	}
	slices.Sort(listed)
	return listed
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func span(line, start, end int) protocol.Range {
	return protocol.Range{
		Start: protocol.Position{Line: line, Character: start},
		End:   protocol.Position{Line: line, Character: end},
	}
}
