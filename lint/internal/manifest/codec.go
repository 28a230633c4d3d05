package manifest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// The binary form exists because a warm run decodes every object of every Application: its strings all share one
// allocation, and it keeps ints apart from floats.
const (
	tagNull byte = iota
	tagFalse
	tagTrue
	tagInt
	tagFloat
	tagString
	tagList
	tagMap
)

var errDamaged = errors.New("damaged object")

// MarshalBinary writes the object. Equal objects give equal bytes.
func (o Object) MarshalBinary() ([]byte, error) { return o.AppendBinary(make([]byte, 0, 512)) }

// AppendBinary is MarshalBinary onto the end of data.
func (o Object) AppendBinary(data []byte) ([]byte, error) {
	if o == nil {
		return append(data, tagNull), nil
	}
	return appendValue(data, Map(o))
}

func appendText(data []byte, text string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(text))), text...)
}

func appendValue(data []byte, value any) (_ []byte, err error) {
	switch value := value.(type) {
	case nil:
		return append(data, tagNull), nil
	case bool:
		if value {
			return append(data, tagTrue), nil
		}
		return append(data, tagFalse), nil
	case int:
		return binary.AppendUvarint(append(data, tagInt), uint64(value)), nil
	case float64:
		return binary.AppendUvarint(append(data, tagFloat), math.Float64bits(value)), nil
	case string:
		return appendText(append(data, tagString), value), nil
	case []any:
		data = binary.AppendUvarint(append(data, tagList), uint64(len(value)))
		for _, item := range value {
			if data, err = appendValue(data, item); err != nil {
				return nil, err
			}
		}
		return data, nil
	case Map:
		data = binary.AppendUvarint(append(data, tagMap), uint64(len(value)))
		for _, key := range SortedKeys(value) {
			if data, err = appendValue(appendText(data, key), value[key]); err != nil {
				return nil, err
			}
		}
		return data, nil
	}
	return nil, fmt.Errorf("%T is not a JSON value", value)
}

// UnmarshalBinary is the inverse of MarshalBinary.
func (o *Object) UnmarshalBinary(data []byte) error {
	d := decoder{data: data, text: string(data), items: len(data)}
	*o, _ = d.value().(Map)
	if d.damaged || d.at < len(data) {
		return errDamaged
	}
	return nil
}

type decoder struct {
	data []byte
	text string
	at   int
	// items is how many more the data could hold, which bounds what a wrong length can allocate.
	items   int
	damaged bool
}

func (d *decoder) number() uint64 {
	number, size := binary.Uvarint(d.data[d.at:])
	if size <= 0 {
		d.damaged = true
		return 0
	}
	d.at += size
	return number
}

func (d *decoder) length() int {
	length := d.number()
	if d.damaged || length > uint64(len(d.data)-d.at) {
		d.damaged = true
		return 0
	}
	return int(length)
}

func (d *decoder) count() int {
	count := d.length()
	if d.items -= count; d.items < 0 {
		d.damaged = true
		return 0
	}
	return count
}

func (d *decoder) string() string {
	length := d.length()
	d.at += length
	return d.text[d.at-length : d.at]
}

func (d *decoder) value() any {
	switch tag := d.number(); byte(tag) {
	case tagNull:
	case tagFalse, tagTrue:
		return byte(tag) == tagTrue
	case tagInt:
		return int(d.number())
	case tagFloat:
		return math.Float64frombits(d.number())
	case tagString:
		return d.string()
	case tagList:
		list := make([]any, d.count())
		for i := range list {
			list[i] = d.value()
		}
		return list
	case tagMap:
		length := d.count()
		entries := make(Map, length)
		for range length {
			key := d.string()
			entries[key] = d.value()
		}
		return entries
	default:
		d.damaged = true
	}
	return nil
}
