package gitdir

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

const (
	extendedFlag     = 1 << 14
	skipWorktreeFlag = 1 << 14
)

// Index returns what git tracks, in no fixed order. In a sparse index, one entry may stand for a whole directory.
func (r *Repository) Index() ([]Entry, error) {
	entries, link, err := r.readIndex("index")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil // Nothing was added yet.
	}
	if err == nil && link != nil {
		entries, err = r.joinSplitIndex(entries, link)
	}
	if err != nil {
		return nil, fmt.Errorf("git's index cannot be read: %w", withoutPath(err))
	}
	return entries, nil
}

// readIndex returns a file's entries and, if it is split, its link to the shared part.
func (r *Repository) readIndex(name string) (entries []Entry, link []byte, err error) {
	data, err := os.ReadFile(filepath.Join(r.Dir, name))
	if err != nil {
		return nil, nil, err
	}
	index := &cursor{data: data}
	signature := string(index.take(4))
	version := index.number(4)
	if signature != "DIRC" || version < 2 || version > 4 {
		return nil, nil, errors.New("it is not an index of version 2, 3 or 4")
	}
	previous := ""
	for count := index.number(4); count > 0 && !index.failed; count-- {
		entry := r.indexEntry(index, version, previous)
		previous = entry.Name
		entry.Name = strings.TrimSuffix(entry.Name, "/")
		entries = append(entries, entry)
	}
	for len(index.data) > r.idSize { // The file ends with its checksum.
		extension := string(index.take(4))
		content := index.take(index.number(4))
		if extension == "link" {
			link = content
		}
	}
	if index.failed || len(index.data) != r.idSize {
		return nil, nil, errDamaged
	}
	return entries, link, nil
}

func (r *Repository) indexEntry(index *cursor, version int, previous string) Entry {
	before := len(index.data)
	index.take(24) // Times, device and inode.
	entry := Entry{Mode: filemode.FileMode(index.number(4))}
	index.take(12) // Owner, group and size.
	entry.ID = ID(index.take(r.idSize))
	if index.number(2)&extendedFlag != 0 {
		entry.SkipWorktree = index.number(2)&skipWorktreeFlag != 0
	}
	if version == 4 { // A name says how much to drop from the end of the one before it.
		kept := len(previous) - index.varint()
		index.failed = index.failed || kept < 0
		entry.Name = previous[:max(kept, 0)] + string(index.until(0))
		return entry
	}
	entry.Name = string(index.until(0))
	index.take((len(index.data) - before) & 7) // Entries are padded to a multiple of eight bytes.
	return entry
}

// joinSplitIndex applies changes to the shared index. The first of them replace entries, and the rest are new.
func (r *Repository) joinSplitIndex(changes []Entry, data []byte) ([]Entry, error) {
	link := &cursor{data: data}
	sharedID := ID(link.take(r.idSize))
	if strings.Trim(string(sharedID), "\x00") == "" {
		return changes, nil
	}
	shared, _, err := r.readIndex("sharedindex." + sharedID.String())
	if err != nil {
		return nil, err
	}
	if len(link.data) == 0 {
		return append(shared, changes...), nil
	}
	deleted := readBitmap(link, len(shared))
	replaced := readBitmap(link, len(shared))
	var entries []Entry
	for i, entry := range shared {
		if replaced[i] {
			if len(changes) == 0 {
				return nil, errDamaged
			}
			changes[0].Name = entry.Name
			entry = changes[0]
			changes = changes[1:]
		}
		if !deleted[i] {
			entries = append(entries, entry)
		}
	}
	if link.failed {
		return nil, errDamaged
	}
	return append(entries, changes...), nil
}

// readBitmap returns the first size bits of an EWAH bitmap. Each of its marker words stands for a run of words whose
// bits are all alike, and says how many literal words follow.
func readBitmap(from *cursor, size int) []bool {
	from.take(4) // The number of bits.
	words := from.take(8 * from.number(4))
	from.take(4) // Where the last marker is.
	bits := make([]bool, 0, size)
	for literals := uint64(0); len(words) > 0; words = words[8:] {
		word := binary.BigEndian.Uint64(words)
		if literals > 0 {
			literals--
			for i := range 64 {
				bits = append(bits, word>>i&1 == 1)
			}
			continue
		}
		literals = word >> 33
		for run := (word >> 1 & 0xFFFFFFFF) * 64; run > 0 && len(bits) < size; run-- {
			bits = append(bits, word&1 == 1)
		}
	}
	return append(bits, make([]bool, max(0, size-len(bits)))...)
}
