package source

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

const (
	// MaxChartSize is the most that a chart archive may unpack to. It is Helm's own limit.
	MaxChartSize = 100 << 20
	// MaxRepositorySize is the most that a fetched repository may unpack to.
	MaxRepositorySize = 1 << 30
	// archiveEntryCost makes empty entries count toward those limits.
	archiveEntryCost = 512
	// maxPathLength is Linux's. Indexing a path takes time that grows with the square of its depth.
	maxPathLength = 4096
)

// ErrUnpackLimit marks an archive that unpacks to too much.
var ErrUnpackLimit = errors.New("over the decompression limit")

// memory is a tree held in memory.
type memory struct {
	dirs     map[string][]Entry
	kinds    map[string]Kind
	contents map[string][]byte
	// submodules holds the commit that is recorded for each of those directories.
	submodules map[string]string
}

func newMemory() *memory {
	return &memory{
		dirs: map[string][]Entry{}, kinds: map[string]Kind{".": Dir},
		contents: map[string][]byte{}, submodules: map[string]string{},
	}
}

func (m *memory) add(name string, kind Kind, data []byte) {
	if m.kinds[name] == Missing {
		m.add(path.Dir(name), Dir, nil)
		m.kinds[name] = kind
		m.dirs[path.Dir(name)] = append(m.dirs[path.Dir(name)], Entry{path.Base(name), kind})
	}
	if kind != Dir {
		m.contents[name] = data
	}
}

func (m *memory) list(dir string) ([]Entry, error) { return slices.Clone(m.dirs[dir]), nil }

func (m *memory) read(name string, _ Kind) ([]byte, error) {
	data := m.contents[name]
	if data == nil {
		return nil, ErrTooLarge
	}
	return data, nil
}

// InMemory returns a tree of the given files.
func InMemory(files map[string][]byte) *Tree {
	content := newMemory()
	for name, data := range files {
		content.add(name, File, append([]byte{}, data...))
	}
	return &Tree{storage: content}
}

// UnpackChart reads a chart archive. The tree's root is the chart's directory.
func UnpackChart(archive []byte) (*Tree, error) { return unpack(archive, MaxChartSize, true) }

// UnpackRepository reads a gzipped tar of a repository's files.
func UnpackRepository(archive []byte) (*Tree, error) {
	return unpack(archive, MaxRepositorySize, false)
}

// submoduleRecord marks a directory in a CommitArchive as a submodule, and holds its commit.
const submoduleRecord = "SYNCLINT.submodule"

// SubmoduleHeader returns the entry of a CommitArchive for a submodule.
func SubmoduleHeader(dir, commit string) *tar.Header {
	return &tar.Header{Typeflag: tar.TypeDir, Name: dir, Mode: 0o755, PAXRecords: map[string]string{submoduleRecord: commit}}
}

func unpack(archive []byte, limit int64, dropTopDir bool) (*Tree, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, fmt.Errorf("not a gzipped archive: %w", err)
	}
	content, entries, total := newMemory(), tar.NewReader(unzipped), int64(0)
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return &Tree{storage: content}, nil
		}
		if err != nil {
			return nil, fmt.Errorf("damaged archive: %w", err)
		}
		if total += min(header.Size, limit) + archiveEntryCost; total > limit {
			return nil, fmt.Errorf("the archive is %w of %d MiB", ErrUnpackLimit, limit>>20)
		}
		commit, isSubmodule := header.PAXRecords[submoduleRecord]
		if header.Typeflag != tar.TypeReg && header.Typeflag != tar.TypeSymlink && !isSubmodule {
			continue
		}
		if len(header.Name) > maxPathLength {
			return nil, fmt.Errorf("an archive entry has a path of over %d bytes", maxPathLength)
		}
		name := path.Clean(strings.ReplaceAll(header.Name, `\`, "/"))
		if !fs.ValidPath(name) {
			return nil, fmt.Errorf("archive entry %q leads outside the archive", header.Name)
		}
		if dropTopDir {
			_, name, _ = strings.Cut(name, "/")
		}
		switch {
		case name == "" || name == ".":
		case isSubmodule:
			content.add(name, Dir, nil)
			content.submodules[name] = commit
		case header.Typeflag == tar.TypeSymlink:
			content.add(name, Link, []byte(header.Linkname))
		default:
			data, err := readSized(entries, header.Size)
			if err != nil && !errors.Is(err, ErrTooLarge) {
				return nil, fmt.Errorf("damaged archive: %w", err)
			}
			content.add(name, File, data)
		}
	}
}

func readSized(reader io.Reader, size int64) ([]byte, error) {
	if size > MaxFileSize {
		return nil, ErrTooLarge
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(reader, data); err != nil {
		return nil, WithoutPath(err)
	}
	return data, nil
}
