package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/cmd/synclint/internal/view"
)

// renderCommand takes a file's URI, shows what its Applications render, and returns that text.
const renderCommand = "synclint.render"

func (s *server) execute(ctx context.Context, command protocol.Command) (string, error) {
	if command.Command != renderCommand || len(command.Arguments) != 1 {
		const usage = "the only command is " + renderCommand + ", which takes the URI of a file"
		return "", &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: usage}
	}
	path, _ := command.Arguments[0].Path()
	_, repositories := s.workspace.find(command.Arguments[0])
	for _, r := range repositories {
		name, _ := pathIn(r.root, realPath(path))
		text, err := ask(ctx, r, func(ctx context.Context, c *checker) (string, error) { return c.render(ctx, name) })
		if err != nil {
			return "", err
		}
		if text == "" {
			continue
		}
		preview, err := s.previews.write(filepath.Base(path), text)
		if err != nil {
			return "", fmt.Errorf("the render cannot be shown: %w", err)
		}
		s.editor.showFile(preview)
		return text, nil
	}
	s.editor.show(protocol.MessageInfo, "no Application is defined in or rendered from "+filepath.Base(path))
	return "", nil
}

// render returns what a file's Applications render, with secrets masked, or "" if it has none.
func (c *checker) render(ctx context.Context, name string) (string, error) {
	if err := c.ready(); err != nil {
		return "", err
	}
	repository, err := c.session.Open(ctx)
	if err != nil {
		return "", err
	}
	applications := repository.MadeFrom(name)
	if len(applications) == 0 {
		return "", nil
	}
	var header, text strings.Builder
	fmt.Fprintf(&header, "What the Applications of %s render, with secret values masked.\n", name)
	for _, broken := range slices.Sorted(maps.Keys(c.halfTyped)) {
		fmt.Fprintf(&header, "%s is half-typed, so its last sound text was used.\n", broken)
	}
	view.Gaps(&header, applications)
	for line := range strings.SplitSeq(printable(header.String()), "\n") {
		fmt.Fprintln(&text, "#", line)
	}
	err = view.MaskedManifests(&text, applications)
	return text.String(), err
}

// previews holds renders in files that only this user can read, as most editors can be shown nothing but a file.
type previews struct {
	lock sync.Mutex
	// dir is made when it is first needed.
	dir      string
	isClosed bool
}

// write gives each text a new name, or an editor would show the buffer that it has for the last.
func (p *previews) write(source, text string) (path string, err error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.isClosed {
		return "", errors.New("the server has shut down")
	}
	if p.dir == "" {
		if p.dir, err = os.MkdirTemp("", "synclint-"); err != nil {
			return "", err
		}
	}
	dir, err := os.MkdirTemp(p.dir, "")
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, strings.TrimSuffix(source, filepath.Ext(source))+".rendered.yaml")
	return path, os.WriteFile(path, []byte(text), 0o600)
}

func (p *previews) close() {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.isClosed = true
	_ = os.RemoveAll(p.dir) // The system clears what is left.
}
