package gitdir

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// What a record of a reftable holds.
const (
	deletedRef = iota
	plainRef
	peeledRef
	symbolicRef
)

// refInTables looks a ref up in a stack of reftables, newest first.
func (r *Repository) refInTables(dir, name string) (Ref, error) {
	list, err := os.ReadFile(filepath.Join(dir, "reftable", "tables.list"))
	if err != nil {
		return Ref{}, err
	}
	for _, file := range slices.Backward(strings.Fields(string(list))) {
		table, err := os.ReadFile(filepath.Join(dir, "reftable", filepath.Base(file)))
		if err != nil {
			return Ref{}, err
		}
		if ref, found, err := r.refInTable(table, name); found || err != nil {
			return ref, err
		}
	}
	return Ref{}, nil
}

// refInTable reads the blocks of refs, with which a table starts. A ref that was deleted is found, as the zero Ref.
func (r *Repository) refInTable(table []byte, name string) (ref Ref, found bool, err error) {
	// The file's header counts as part of the first block.
	var headerSize int
	switch {
	case bytes.HasPrefix(table, []byte("REFT\x01")):
		headerSize = 24
	case bytes.HasPrefix(table, []byte("REFT\x02")):
		headerSize = 28
	default:
		return Ref{}, false, errDamaged
	}
	for rest := table; ; headerSize = 0 {
		block := cursor{data: rest}
		block.take(headerSize)
		if kind := block.number(1); kind != 'r' && !block.failed {
			return Ref{}, false, nil
		}
		size := block.number(3)
		if block.failed || size < headerSize+6 || size > len(rest) {
			return Ref{}, false, errDamaged
		}
		// The records are followed by three bytes for each restart point, and the number of those.
		restarts := (&cursor{data: rest[size-2:]}).number(2)
		records := block.take(size - headerSize - 4 - 3*restarts - 2)
		if block.failed {
			return Ref{}, false, errDamaged
		}
		if ref, found, err = r.refInRecords(records, name); found || err != nil {
			return ref, found, err
		}
		rest = bytes.TrimLeft(rest[size:], "\x00") // Blocks may be padded.
	}
}

func (r *Repository) refInRecords(data []byte, wanted string) (ref Ref, found bool, err error) {
	var name []byte
	for records := (cursor{data: data}); len(records.data) > 0; {
		shared := records.varint()
		sizeAndKind := records.varint()
		if shared > len(name) {
			return Ref{}, false, errDamaged
		}
		name = append(name[:shared], records.take(sizeAndKind>>3)...)
		records.varint() // When it was updated.
		switch sizeAndKind & 7 {
		case deletedRef:
			ref = Ref{}
		case plainRef:
			ref = Ref{ID: ID(records.take(r.idSize))}
		case peeledRef:
			ref = Ref{ID: ID(records.take(r.idSize))}
			records.take(r.idSize)
		case symbolicRef:
			ref = Ref{Target: string(records.take(records.varint()))}
		default:
			records.failed = true
		}
		if records.failed {
			return Ref{}, false, errDamaged
		}
		if string(name) == wanted {
			return ref, true, nil
		}
	}
	return Ref{}, false, nil
}
