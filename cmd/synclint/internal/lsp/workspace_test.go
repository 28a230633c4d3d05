package lsp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/internal/fixture"
)

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skip("there are no symbolic links here:", err)
	}
}

func TestDiagnosticsGoToTheEditorsOwnURIs(t *testing.T) {
	repository := fixture.Write(t, shop(map[string]string{"web/a b#ü%@.yaml": strings.Replace(misspelt, "settings", "a", 1)}))
	shown := filepath.Join(t.TempDir(), "my repo")
	link(t, repository.Dir, shown)
	// The workspace is only a part of the repository.
	root := protocol.URIOf(shown)
	client := connect(t)
	client.Initialize(protocol.ClientCapabilities{}, root+"/apps")
	wantParts(t, string(root), "/my%20repo")
	closed := root + "/web/a%20b%23%C3%BC%25@.yaml"
	client.AwaitCodes(closed, misspeltFinding)

	opened := root + "/web/a%20b%23%c3%bc%25%40.yaml"
	client.Open(opened, "\n"+strings.Replace(misspelt, "settings", "a", 1))
	heard := client.Settled(opened)
	wantEqual(t, "open", heard.Codes(opened), []string{"6:unknown-field"})
	wantEqual(t, "files", len(heard.Diagnostics), 1)

	client.Close(opened)
	heard = client.Settled(opened)
	wantEqual(t, "closed", heard.Codes(closed), []string{misspeltFinding})
	wantEqual(t, "files", len(heard.Diagnostics), 1)
}

func TestAFileThatIsOpenThroughALink(t *testing.T) {
	d := openDesk(t, shop(map[string]string{"shared/map.yaml": strings.Replace(configMap, "settings", "a", 1)}))
	link(t, "../shared/map.yaml", filepath.Join(d.Dir, "web/link.yaml"))
	d.Open(d.uri("web/link.yaml"), strings.Replace(misspelt, "settings", "a", 1))
	d.await("web/link.yaml " + misspeltFinding)
}

func TestSeveralWorkspaceFolders(t *testing.T) {
	first := fixture.Write(t, shop(map[string]string{"web/map.yaml": misspelt}))
	second := fixture.Write(t, shop(map[string]string{"apps/web.yaml": faultyChild}))
	inFirst := protocol.URIOf(filepath.Join(first.Dir, "web/map.yaml"))
	inSecond := protocol.URIOf(filepath.Join(second.Dir, "apps/web.yaml"))
	client := connect(t)
	client.Initialize(protocol.ClientCapabilities{}, protocol.URIOf(first.Dir), protocol.URIOf(first.Dir)+"/web")
	client.AwaitCodes(inFirst, misspeltFinding)

	var change protocol.DidChangeWorkspaceFoldersParams
	change.Event.Added = []protocol.Resource{{URI: protocol.URIOf(second.Dir)}}
	client.Notify("workspace/didChangeWorkspaceFolders", change)
	wantEqual(t, "first", client.AwaitCodes(inSecond, recurseFinding).Codes(inFirst), []string{misspeltFinding})

	change.Event.Removed, change.Event.Added = change.Event.Added, nil
	client.Notify("workspace/didChangeWorkspaceFolders", change)
	wantEqual(t, "first", client.AwaitCodes(inSecond).Codes(inFirst), []string{misspeltFinding})
}

func TestAFileOutsideTheWorkspace(t *testing.T) {
	d := openDesk(t, shop(nil))
	other := fixture.Write(t, shop(map[string]string{"web/map.yaml": misspelt}))
	web := protocol.URIOf(filepath.Join(other.Dir, "apps/web.yaml"))
	closed := protocol.URIOf(filepath.Join(other.Dir, "web/map.yaml"))
	d.Open(web, faultyChild)
	d.AwaitCodes(web, recurseFinding)
	d.AwaitCodes(closed, misspeltFinding)
	d.Close(web)
	d.await()

	// These are in no repository.
	stray := protocol.URIOf(filepath.Join(t.TempDir(), "app.yaml"))
	for _, uri := range []protocol.URI{stray, "untitled:Untitled-1", "file://", "%"} {
		d.Open(uri, child+"  bogus: 1\n")
		d.Type(uri, child+"  bogus: 2\n")
		wantEqual(t, "actions", len(d.Actions(uri, 1)), 0)
	}
	wantEqual(t, "messages", d.want().Messages, nil)
}

func TestAFolderWithoutGitIsCheckedWhenAFileOfItIsOpened(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "app.yaml"), []byte(child), 0o644))
	client := connect(t)
	client.Call("initialize", protocol.InitializeParams{RootURI: protocol.URIOf(dir)}, nil)
	uri := protocol.URIOf(filepath.Join(dir, "app.yaml"))
	client.Open(uri, child+"  bogus: 1\n")
	wantParts(t, strings.Join(client.Settled(uri).Codes(uri), " "), "11:unknown-field")
}

func TestAConfigurationThatIsMendedIntoARootOfItsOwn(t *testing.T) {
	files := map[string]string{"team/.synclint.yaml": "version: 1\nroot: true\nrulez: {}\n"}
	for name, text := range shop(map[string]string{"web/map.yaml": misspelt}) {
		files["team/"+name] = text
	}
	repository := fixture.Write(t, files)
	d := desk{connect(t), repository, t}
	d.Initialize(protocol.ClientCapabilities{}, d.uri("team"))
	wantEqual(t, "messages", len(d.want().Messages), 1)
	d.Put(t, "team/.synclint.yaml", "version: 1\nroot: true\nrepository: {urls: ["+fixture.URL+"]}\n")
	d.await("team/web/map.yaml " + misspeltFinding)
}

func TestAFolderThatBecomesARootOfItsOwn(t *testing.T) {
	files := map[string]string{}
	for name, text := range shop(map[string]string{"web/map.yaml": misspelt}) {
		files["team/"+name] = text
	}
	d := desk{connect(t), fixture.Write(t, files), t}
	d.Initialize(protocol.ClientCapabilities{}, d.uri("team"))
	wantEqual(t, "before", d.settled().Codes(d.uri("team/web/map.yaml")), nil)
	d.Put(t, "team/.synclint.yaml", "version: 1\nroot: true\nrepository: {urls: ["+fixture.URL+"]}\n")
	d.await("team/web/map.yaml " + misspeltFinding)
}
