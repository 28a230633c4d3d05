package protocol

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/sourcegraph/jsonrpc2"
)

// MaxMessageSize is the size of the largest message that is read.
const MaxMessageSize = 64 << 20

// ErrFraming is the error after which the next message cannot be found.
var ErrFraming = errors.New("the input is not the Language Server Protocol")

// Codec frames messages. Unlike jsonrpc2's own, it bounds what it holds, and goes on after a message that it refuses.
type Codec struct {
	jsonrpc2.VSCodeObjectCodec
	// Refused is told of each message that is passed over.
	Refused func(error)
	// Ended is told why no more can be read.
	Ended func(error)
}

// ReadObject reads the next message that is JSON-RPC, and within the limit.
func (c Codec) ReadObject(stream *bufio.Reader, message any) error {
	for {
		body, err := readBody(stream)
		if errors.Is(err, errTooLarge) {
			c.Refused(err)
			continue
		}
		if err != nil {
			c.Ended(err)
			return err
		}
		if json.Unmarshal(body, message) == nil {
			return nil
		}
		reflect.ValueOf(message).Elem().SetZero()
		c.Refused(errors.New("it is not one JSON-RPC message")) // The parser's own words may quote a buffer.
	}
}

var errTooLarge = fmt.Errorf("it is over the message size limit of %d MiB", MaxMessageSize>>20)

func readBody(stream *bufio.Reader) ([]byte, error) {
	size, err := readHeader(stream)
	if err != nil {
		return nil, err
	}
	if size > MaxMessageSize {
		if _, err := io.CopyN(io.Discard, stream, size); err != nil {
			return nil, err
		}
		return nil, errTooLarge
	}
	body := make([]byte, size)
	_, err = io.ReadFull(stream, body)
	return body, err
}

// readHeader returns the size of the body that follows.
func readHeader(stream *bufio.Reader) (int64, error) {
	length := ""
	for {
		line, err := stream.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			return 0, fmt.Errorf("%w: a header is over %d bytes", ErrFraming, stream.Size())
		}
		if err != nil {
			return 0, err
		}
		field := strings.TrimSpace(string(line))
		if field == "" {
			break
		}
		name, value, _ := strings.Cut(field, ":")
		if strings.EqualFold(name, "Content-Length") {
			length = strings.TrimSpace(value)
		}
	}
	size, err := strconv.ParseInt(length, 10, 64)
	if err != nil || size < 0 {
		return 0, fmt.Errorf("%w: a message has no valid Content-Length", ErrFraming)
	}
	return size, nil
}
