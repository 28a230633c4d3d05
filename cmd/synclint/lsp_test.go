package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/lsptest"
	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/internal/fixture"
)

// startServer runs synclint lsp in a process of its own, on a repository.
func startServer(t testing.TB, repository *fixture.Repository) (*lsptest.Client, *exec.Cmd) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	server := exec.Command(program, "lsp")
	server.Env = append(os.Environ(), "SYNCLINT_CACHE_DIR="+t.TempDir())
	started := make(chan struct{})
	client := lsptest.Connect(t, func(_ context.Context, in io.Reader, out io.Writer) error {
		server.Stdout = out
		server.Stderr = os.Stderr
		pipe, _ := server.StdinPipe() // Start would fail too.
		err := server.Start()
		close(started)
		if err != nil {
			return err
		}
		go func() { // Wait would wait for this copy, if it were its own.
			_, _ = io.Copy(pipe, in)
			_ = pipe.Close()
		}()
		return server.Wait()
	})
	<-started
	var can protocol.ClientCapabilities
	can.Window.ShowDocument.Support = true
	client.Initialize(can, protocol.URIOf(repository.Dir))
	return client, server
}

// toldToAnEditor opens and renders each manifest, and returns all that the server sends for them but their edits.
func toldToAnEditor(t *testing.T, repository *fixture.Repository) string {
	client, _ := startServer(t, repository)
	var told []string
	for name, text := range repository.Files {
		if filepath.Ext(name) != ".yaml" {
			continue
		}
		uri := protocol.URIOf(filepath.Join(repository.Dir, name))
		client.Open(uri, text)
		told = append(told, client.Render(uri))
		for _, shown := range client.Heard().Diagnostics[uri] {
			for _, action := range client.Actions(uri, shown.Range.Start.Line+1) {
				told = append(told, action.Title)
			}
		}
		client.Type(uri, strings.TrimSpace(text)+": [")
		client.Settled(uri)
		client.Close(uri)
	}
	return strings.Join(append(told, client.Heard().Transcript...), "\n")
}

func TestExitWithoutShutdownGivesOne(t *testing.T) {
	client, _ := startServer(t, fleetOf(t, 1))
	client.Notify("exit", nil)
	exit, hasFailed := errors.AsType[*exec.ExitError](client.Ended())
	if !hasFailed || exit.ExitCode() != 1 {
		t.Errorf("got %v", client.Ended())
	}
}

// TestNeovim uses the set-up that the manual gives, and nothing else.
func TestNeovim(t *testing.T) {
	nvim, err := exec.LookPath("nvim")
	if err != nil {
		t.Skip("nvim is not on PATH")
	}
	program, _ := os.Executable() // The link would fail.
	script, _ := filepath.Abs("testdata/neovim.lua")
	setUp := regexp.MustCompile("(?s)```lua\n(.*?)```").FindStringSubmatch(fileText(t, "../../docs/editors.md"))[1]
	home := t.TempDir()
	initFile := filepath.Join(home, "init.lua")
	err = errors.Join(os.Symlink(program, filepath.Join(home, "synclint")), os.WriteFile(initFile, []byte(setUp), 0o644))
	if err != nil {
		t.Fatal(err)
	}
	const saved = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web, namespace: argocd}
spec:
  project: default
  source:
    repoURL: ` + fixture.URL + `
    path: web
  destination: {server: "https://kubernetes.default.svc", namespace: default}
`
	repository := fixture.Write(t, map[string]string{
		"root.yaml":        fixture.Application("root", "my apps"),
		"my apps/web.yaml": saved,
		"web/secret.yaml":  "{apiVersion: v1, kind: Secret, metadata: {name: web}, stringData: {key: " + canary + "}}\n",
	})

	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	editor := exec.CommandContext(ctx, nvim, "--headless", "-u", initFile, "-i", "NONE", "-n", "my apps/web.yaml", "-S", script)
	editor.Dir = repository.Dir
	editor.Env = append(os.Environ(), "PATH="+home+string(os.PathListSeparator)+os.Getenv("PATH"))
	editor.Env = append(editor.Env, "SYNCLINT_CACHE_DIR="+home)
	for _, kind := range []string{"CONFIG", "DATA", "STATE", "CACHE"} {
		editor.Env = append(editor.Env, "XDG_"+kind+"_HOME="+home)
	}
	var complaints strings.Builder
	editor.Stderr = &complaints
	output, err := editor.Output()
	var seen struct{ Diagnostic, Marked, Hover, Fixed, Render string }
	if err := errors.Join(err, json.Unmarshal(output, &seen)); err != nil {
		t.Fatalf("%v\n%s\n%s", err, output, &complaints)
	}
	for _, c := range [][2]string{
		{seen.Diagnostic, "10 default-value-field root will stay OutOfSync"},
		{seen.Hover, "Argo CD rewrites an Application through its Go types"},
		{seen.Render, "key: '***'"},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("%q is not in %q", c[1], c[0])
		}
	}
	if seen.Marked != "recurse: false" {
		t.Errorf("the diagnostic marks %q", seen.Marked)
	}
	if seen.Fixed != saved+"# Not saved.\n" {
		t.Errorf("after the fix the buffer has:\n%s", seen.Fixed)
	}
	if onDisk := fileText(t, filepath.Join(repository.Dir, "my apps/web.yaml")); onDisk != saved {
		t.Errorf("the file was written:\n%s", onDisk)
	}
}
