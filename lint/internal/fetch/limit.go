package fetch

import (
	"errors"
	"fmt"
	"io"

	"github.com/synclint/synclint/lint/internal/source"
)

// The most that is downloaded of each kind.
const (
	maxIndexSize    = 128 << 20
	maxManifestSize = 4 << 20
	maxRefsSize     = 128 << 20
	maxPackSize     = source.MaxRepositorySize
	maxTags         = 1 << 20
)

// sizeError is the limit that a download went over.
type sizeError int64

func (e sizeError) Error() string {
	if e < 1<<20 {
		return fmt.Sprintf("the download is over the size limit of %d bytes", int64(e))
	}
	return fmt.Sprintf("the download is over the size limit of %d MiB", int64(e)>>20)
}

func (f *Fetcher) limit(usual int64) int64 {
	return min(usual, positiveOr(f.options.MaxDownload, usual))
}

// cappedReader fails once more than limit bytes were read. It keeps the first failure, which go-git's decoders would
// report as damaged data.
type cappedReader struct {
	reader      io.Reader
	limit, read int64
	failure     error
}

func (c *cappedReader) Read(buffer []byte) (int, error) {
	if c.failure != nil {
		return 0, c.failure
	}
	n, err := c.reader.Read(buffer)
	if c.read += int64(n); c.read > c.limit {
		n, err = 0, sizeError(c.limit)
	}
	if !errors.Is(err, io.EOF) {
		c.failure = err
	}
	return n, err
}
