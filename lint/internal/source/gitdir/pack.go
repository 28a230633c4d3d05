package gitdir

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"math"
	"os"
	"sort"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	pooled "github.com/go-git/go-git/v5/utils/sync"
)

const (
	packIndexHeader = "\xFFtOc\x00\x00\x00\x02"
	// maxDeltaChain is above git's own limit of 4095, and ends a cycle.
	maxDeltaChain = 5000
	// maxEntryHeader has room for an entry's type and size, and for the name of its base.
	maxEntryHeader = 64
	maxCachedBases = 32 << 20
)

// pack is a pack file and its index. The file is open only while it is read, as Windows could not repack otherwise.
type pack struct {
	stem   string
	idSize int
	count  int
	// These are the tables of the index.
	ids, offsets, largeOffsets []byte
}

func openPack(stem string, idSize int) (*pack, error) {
	data, err := os.ReadFile(stem + ".idx")
	if err != nil {
		return nil, err
	}
	index := cursor{data: data}
	if string(index.take(len(packIndexHeader))) != packIndexHeader {
		return nil, errors.New("it is not a pack index of version 2")
	}
	index.take(255 * 4) // The last entry of the fan-out table counts all objects.
	p := &pack{stem: stem, idSize: idSize, count: index.number(4)}
	p.ids = index.take(p.count * idSize)
	index.take(p.count * 4) // Checksums.
	p.offsets = index.take(p.count * 4)
	p.largeOffsets = index.data
	if index.failed {
		return nil, errDamaged
	}
	return p, nil
}

func (p *pack) id(i int) []byte { return p.ids[i*p.idSize : (i+1)*p.idSize] }

// search returns the position of the first name that is not below start.
func (p *pack) search(start ID) int {
	return sort.Search(p.count, func(i int) bool { return string(p.id(i)) >= string(start) })
}

func (p *pack) offsetOf(id ID) (int64, bool) {
	i := p.search(id)
	if i == p.count || string(p.id(i)) != string(id) {
		return 0, false
	}
	const isLarge = 1 << 31
	offset := binary.BigEndian.Uint32(p.offsets[4*i:])
	if offset&isLarge == 0 {
		return int64(offset), true
	}
	table := cursor{data: p.largeOffsets}
	table.take(8 * int(offset&^isLarge))
	return int64(table.number(8)), !table.failed
}

func (p *pack) withPrefix(prefix string) []string {
	start, _ := hex.DecodeString((prefix + "0")[:(len(prefix)+1)&^1]) // The caller has checked the digits.
	var names []string
	for i := p.search(ID(start)); i < p.count; i++ {
		name := hex.EncodeToString(p.id(i))
		if !strings.HasPrefix(name, prefix) {
			break
		}
		names = append(names, name)
	}
	return names
}

func (p *pack) read(offset int64, limit int, bases *baseCache) (object, error) {
	file, err := os.Open(p.stem + ".pack")
	if err != nil {
		return object{}, err
	}
	defer file.Close()
	found, err := packReader{p, file, bases}.object(offset, limit, 0)
	if len(found.data) > limit {
		return object{}, ErrTooLarge
	}
	return found, err
}

type packReader struct {
	*pack
	file  io.ReaderAt
	bases *baseCache
}

// object reads the entry at offset, and applies it to its base if it is a delta.
func (r packReader) object(offset int64, limit, depth int) (object, error) {
	if known, ok := r.bases.objects[packPlace{r.pack, offset}]; ok {
		return known, nil
	}
	entry, baseOffset, err := r.entry(offset, limit)
	if err != nil || !entry.kind.IsDelta() {
		return entry, err
	}
	if depth == maxDeltaChain {
		return object{}, errDamaged
	}
	// A delta starts with the sizes of its base and of its result.
	_, width := binary.Uvarint(entry.data)
	if size, _ := binary.Uvarint(entry.data[max(width, 0):]); size > uint64(limit) {
		return object{}, ErrTooLarge
	}
	base, err := r.object(baseOffset, maxObjectSize, depth+1)
	if err != nil {
		return object{}, err
	}
	r.bases.add(packPlace{r.pack, baseOffset}, base)
	data, err := packfile.PatchDelta(base.data, entry.data)
	if err != nil {
		return object{}, errDamaged
	}
	return object{base.kind, data}, nil
}

// entry returns what is stored at offset and, for a delta, where its base is.
func (r packReader) entry(offset int64, limit int) (stored object, baseOffset int64, err error) {
	if offset <= 0 {
		return object{}, 0, errDamaged
	}
	stream := bufio.NewReader(io.NewSectionReader(r.file, offset, math.MaxInt64-offset))
	start, _ := stream.Peek(maxEntryHeader) // The last entry may be shorter.
	header := cursor{data: start}
	next := header.number(1)
	stored.kind = plumbing.ObjectType(next >> 4 & 7)
	size := next & 0xF
	for shift := 4; next&0x80 != 0; shift += 7 {
		next = header.number(1)
		size |= (next & 0x7F) << shift
	}
	switch stored.kind {
	case plumbing.OFSDeltaObject:
		baseOffset = offset - int64(header.varint())
	case plumbing.REFDeltaObject:
		baseOffset, _ = r.offsetOf(ID(header.take(r.idSize))) // A pack on disk holds its own bases.
	}
	_, _ = stream.Discard(len(start) - len(header.data)) // It has been peeked at.
	unzipped, err := pooled.GetZlibReader(stream)
	if err != nil || header.failed {
		return object{}, 0, errDamaged
	}
	defer pooled.PutZlibReader(unzipped)
	stored.data, err = readExactly(unzipped.Reader, size, limit)
	return stored, baseOffset, err
}

type packPlace struct {
	pack   *pack
	offset int64
}

// baseCache keeps the bases of deltas, which similar files share. It starts afresh when it is full.
type baseCache struct {
	objects map[packPlace]object
	size    int
}

func (c *baseCache) add(place packPlace, base object) {
	if _, known := c.objects[place]; known {
		return
	}
	if c.objects == nil || c.size > maxCachedBases {
		*c = baseCache{objects: map[packPlace]object{}}
	}
	c.objects[place] = base
	c.size += len(base.data)
}
