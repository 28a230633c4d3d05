package source

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/synclint/synclint/lint/internal/cachefile"
)

// Format is the form of fetched content.
type Format string

// The forms in which content is stored.
const (
	// ChartArchive is a gzipped tar with the chart in one top directory.
	ChartArchive Format = "chart"
	// TreeArchive is a gzipped tar of files and links, from the root.
	TreeArchive Format = "tree"
	// CommitArchive is a TreeArchive that also records the commit of each submodule.
	CommitArchive Format = "commit"
	// PlainFile is one file's content.
	PlainFile Format = "file"
)

// Fetched is remote content and what its version turned out to be.
type Fetched struct {
	Format Format
	// Resolved is the exact version, commit or digest.
	Resolved string
	Data     []byte
}

// Store keeps fetched content, addressed by its digest. Fetched repositories can hold Secrets, so content is sealed
// with a key that only the Remote's name unlocks. A damaged entry reads as a missing one.
type Store struct{ Dir string }

// pointer is what a Remote resolved to.
type pointer struct {
	Format   Format
	Resolved string
	Digest   string
	// Absence is set in place of the rest.
	Absence *Absence `json:",omitempty"`
}

// Absence is a server's word that a Remote does not exist.
type Absence struct {
	// Remote is not stored, as it may hold credentials.
	Remote Remote `json:"-"`
	Answer string
	// FromMirror is set if the server that was asked is not the one that Argo CD asks.
	FromMirror bool
}

func (a *Absence) Error() string { return a.Remote.String() + " does not exist: " + a.Answer }

func (s Store) file(kind, secret string) (string, cachefile.Key) {
	name := sha256.Sum256([]byte("name\x00" + secret))
	return filepath.Join(s.Dir, "fetched", kind, hex.EncodeToString(name[:])), sha256.Sum256([]byte("key\x00" + secret))
}

func (s Store) write(kind, secret string, data []byte) error {
	name, key := s.file(kind, secret)
	return cachefile.Write(name, key.Seal(data))
}

func (s Store) read(kind, secret string) ([]byte, bool) {
	name, key := s.file(kind, secret)
	sealed, err := os.ReadFile(name)
	if err != nil || s.Dir == "" {
		return nil, false
	}
	return key.Open(sealed)
}

// Put stores content for a Remote, replacing what it had. It refuses content that cannot be unpacked.
func (s Store) Put(remote Remote, content Fetched) error {
	if _, err := content.tree(); err != nil {
		return err
	}
	if s.Dir == "" {
		return errors.New("there is no cache directory; set SYNCLINT_CACHE_DIR")
	}
	sum := sha256.Sum256(content.Data)
	digest := hex.EncodeToString(sum[:])
	if err := s.write("content", digest, content.Data); err != nil {
		return fmt.Errorf("cannot write to the cache: %w", err)
	}
	return s.point(remote, pointer{Format: content.Format, Resolved: content.Resolved, Digest: digest})
}

// PutAbsence records that a Remote does not exist, in place of what it had. A later Put replaces that in turn.
func (s Store) PutAbsence(remote Remote, absence Absence) error {
	return s.point(remote, pointer{Absence: &absence})
}

func (s Store) point(remote Remote, to pointer) error {
	record, err := json.Marshal(to)
	if err == nil {
		err = s.write("names", remote.key(), record)
	}
	if err != nil {
		return fmt.Errorf("cannot write to the cache: %w", err)
	}
	return nil
}

func (s Store) pointer(remote Remote) (pointer, bool) {
	var found pointer
	record, ok := s.read("names", remote.key())
	return found, ok && json.Unmarshal(record, &found) == nil
}

func (s Store) identity(remote Remote) identity {
	found, ok := s.pointer(remote)
	if found.Absence != nil {
		return identity{text: fmt.Sprint("absent ", found.Absence.FromMirror, found.Absence.Answer)}
	}
	return identity{string(found.Format) + found.Digest, ok}
}

// whyNot returns the error for a Remote that Get does not find.
func (s Store) whyNot(remote Remote) error {
	found, _ := s.pointer(remote)
	if found.Absence == nil {
		return fmt.Errorf("%s is %w", remote, ErrNotCached)
	}
	found.Absence.Remote = remote
	return found.Absence
}

// Get returns what is stored for a Remote.
func (s Store) Get(remote Remote) (Fetched, bool) {
	found, ok := s.pointer(remote)
	if !ok || found.Absence != nil {
		return Fetched{}, false
	}
	data, ok := s.read("content", found.Digest)
	return Fetched{found.Format, found.Resolved, data}, ok
}

func (f Fetched) tree() (*Tree, error) {
	switch f.Format {
	case ChartArchive:
		return UnpackChart(f.Data)
	case TreeArchive, CommitArchive:
		return UnpackRepository(f.Data)
	}
	return InMemory(map[string][]byte{RemoteFileName: f.Data}), nil
}
