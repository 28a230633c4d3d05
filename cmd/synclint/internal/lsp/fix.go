package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/lint"
)

var errFindingGone = errors.New("cannot fix it: the finding is gone, or its file is half-typed")

// fix returns the edits that --fix would make for some findings. It writes nothing.
func (c *checker) fix(ctx context.Context, wanted protocol.FixData) ([]protocol.TextDocumentEdit, error) {
	if err := c.ready(); err != nil {
		return nil, err
	}
	upTo := lint.SafeFix
	if wanted.Unsafe {
		upTo = lint.UnsafeFix
	}
	fixes, err := c.session.Fix(ctx, c.rules, upTo, wanted.Fingerprints...)
	if err != nil {
		return nil, err
	}
	if len(fixes.Fixed) == 0 && len(fixes.Declined) > 0 {
		return nil, errors.New("cannot fix it: " + slices.Min(slices.Collect(maps.Values(fixes.Declined))))
	}
	if len(fixes.Fixed) == 0 {
		return nil, errFindingGone
	}
	var edits []protocol.TextDocumentEdit
	for _, name := range fixes.Files() {
		before, after := fixes.Text(name)
		shown := c.textOf(name)
		isAsLinted := len(shown.EditsTo(before)) == 0
		if !isAsLinted {
			return nil, fmt.Errorf("cannot fix it: %s is half-typed, or has changed on disk", name)
		}
		edits = append(edits, protocol.TextDocumentEdit{TextDocument: c.identify(name), Edits: shown.EditsTo(after)})
	}
	return edits, nil
}
