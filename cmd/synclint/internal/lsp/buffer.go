package lsp

import (
	"errors"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/lint"
)

// content is what a file is taken to hold. The zero content is whatever is on disk.
type content struct {
	isUnsaved bool
	text      string
}

// buffer is an open file, and how it stands to the disk.
type buffer struct {
	*document
	// latest is its text, if that has edits which are not saved.
	latest content
	// sound is the last content that was not half-typed.
	sound content
	// isBehind is set if it has no edits, and the disk has another text that the editor has yet to load. The disk then
	// counts, or a branch switch would leave a mixture of two branches.
	isBehind bool
}

// compare looks at the disk again, after an edit or a change there.
func (b *buffer) compare(disk lint.Files, path string, wasEdited bool) {
	saved, err := readText(disk, path)
	isSaved := err == nil && saved == strings.TrimPrefix(b.text, protocol.BOM)
	// An editor shows a file that does not exist yet as empty.
	isUnborn := errors.Is(err, fs.ErrNotExist) && strings.TrimSpace(b.text) == ""
	b.isBehind = false
	switch {
	case isSaved || isUnborn || b.isTooLarge:
		b.latest = content{}
	case wasEdited:
		b.latest = content{isUnsaved: true, text: b.text}
	case !b.latest.isUnsaved:
		b.isBehind = err == nil
	}
	if !b.latest.isUnsaved {
		b.sound = content{}
	}
}

// readText returns a file as an editor shows it: in UTF-8, and without a byte order mark.
func readText(files lint.Files, path string) (string, error) {
	data, err := files.Read(path)
	if err != nil {
		return "", err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	return text, err
}
