package gitdir

import (
	"bytes"
	"encoding/binary"
	"errors"
)

var errDamaged = errors.New("it is damaged")

// cursor reads git's binary formats. Past the end of its data it gives zeros, and sets failed.
type cursor struct {
	data   []byte
	failed bool
}

func (c *cursor) take(size int) []byte {
	if size < 0 || size > len(c.data) {
		c.data = nil
		c.failed = true
		return nil
	}
	taken := c.data[:size]
	c.data = c.data[size:]
	return taken
}

// number reads a big-endian number of up to 8 bytes.
func (c *cursor) number(size int) int {
	var padded [8]byte
	copy(padded[8-size:], c.take(size))
	return int(binary.BigEndian.Uint64(padded[:]))
}

// until reads up to a delimiter, and drops that.
func (c *cursor) until(delimiter byte) []byte {
	taken := c.take(bytes.IndexByte(c.data, delimiter))
	c.take(1)
	return taken
}

// varint reads the encoding that git has for offsets, in which each further byte also adds one.
func (c *cursor) varint() int {
	value := 0
	for range 8 {
		next := c.number(1)
		value = value<<7 | next&0x7F
		if next&0x80 == 0 {
			return value
		}
		value++
	}
	c.failed = true
	return 0
}
