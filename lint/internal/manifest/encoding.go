package manifest

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// Encoding is how a file stores its text.
type Encoding int

// The encodings that Argo CD reads: UTF-8 unless a byte order mark says otherwise.
const (
	UTF8 Encoding = iota
	UTF8WithBOM
	UTF16LE
	UTF16BE
)

var marks = [...][]byte{UTF8WithBOM: {0xEF, 0xBB, 0xBF}, UTF16LE: {0xFF, 0xFE}, UTF16BE: {0xFE, 0xFF}}

// DecodeText returns a file's text as UTF-8 without a byte order mark. Line ends stay as they are.
func DecodeText(data []byte) ([]byte, Encoding) {
	for _, encoding := range []Encoding{UTF8WithBOM, UTF16LE, UTF16BE} {
		rest, marked := bytes.CutPrefix(data, marks[encoding])
		if !marked {
			continue
		}
		if encoding == UTF8WithBOM {
			return rest, encoding
		}
		units := make([]uint16, len(rest)/2)
		for i := range units {
			units[i] = encoding.order().Uint16(rest[2*i:])
		}
		return []byte(string(utf16.Decode(units))), encoding
	}
	return data, UTF8
}

// Encode is the inverse of DecodeText.
func (e Encoding) Encode(text []byte) []byte {
	data := bytes.Clone(marks[e])
	if e == UTF8 || e == UTF8WithBOM {
		return append(data, text...)
	}
	for _, unit := range utf16.Encode(bytes.Runes(text)) {
		data = append(data, 0, 0)
		e.order().PutUint16(data[len(data)-2:], unit)
	}
	return data
}

func (e Encoding) order() binary.ByteOrder {
	if e == UTF16BE {
		return binary.BigEndian
	}
	return binary.LittleEndian
}
