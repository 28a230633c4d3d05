package gitdir

import (
	"bufio"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
)

var (
	// ErrMissing is the error for an object that the clone does not have.
	ErrMissing = errors.New("it is not in this clone")
	// ErrTooLarge is the error for an object that is larger than its reader allows.
	ErrTooLarge = errors.New("it is too large")
)

// maxObjectSize bounds commits, trees and the bases of deltas. Git makes no delta of anything larger.
const maxObjectSize = 512 << 20

type object struct {
	kind plumbing.ObjectType
	data []byte
}

// objectStore reads the loose and packed objects of a directory and of those that it borrows from. A multi-pack index
// only speeds up what the packs' own indexes answer, so it is not read.
type objectStore struct {
	dir    string
	idSize int

	lock  sync.Mutex
	dirs  []string
	packs []*pack
	// scanFailure is why some pack cannot be searched.
	scanFailure error
	bases       baseCache
}

// scan finds the directories and packs as they are now.
func (s *objectStore) scan() {
	known := s.packs
	s.dirs = withAlternates(nil, s.dir)
	s.packs = nil
	s.scanFailure = nil
	for _, dir := range s.dirs {
		entries, err := os.ReadDir(filepath.Join(dir, "pack"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			s.scanFailure = withoutPath(err)
		}
		for _, entry := range entries {
			if stem, isIndex := strings.CutSuffix(entry.Name(), ".idx"); isIndex {
				s.addPack(filepath.Join(dir, "pack", stem), known)
			}
		}
	}
}

func (s *objectStore) addPack(stem string, known []*pack) {
	if _, err := os.Stat(stem + ".pack"); errors.Is(err, fs.ErrNotExist) {
		return // Git is writing or removing it.
	}
	if i := slices.IndexFunc(known, func(p *pack) bool { return p.stem == stem }); i >= 0 {
		s.packs = append(s.packs, known[i])
		return
	}
	opened, err := openPack(stem, s.idSize)
	if err != nil {
		s.scanFailure = fmt.Errorf("%s.idx: %w", filepath.Base(stem), withoutPath(err))
		return
	}
	s.packs = append(s.packs, opened)
}

// withAlternates adds dir, and each directory from which it borrows objects.
func withAlternates(dirs []string, dir string) []string {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil || slices.Contains(dirs, dir) {
		return dirs
	}
	dirs = append(dirs, dir)
	text, _ := os.ReadFile(filepath.Join(dir, "info", "alternates")) // Most clones have none.
	for line := range strings.Lines(string(text)) {
		line = strings.TrimRight(line, "\r\n")
		if unquoted, err := strconv.Unquote(line); err == nil {
			line = unquoted
		}
		if line != "" && line[0] != '#' {
			dirs = withAlternates(dirs, resolvePath(dir, line))
		}
	}
	return dirs
}

// read returns an object of at most limit bytes.
func (s *objectStore) read(id ID, limit int) (object, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	found, err := s.find(id, limit)
	if errors.Is(err, ErrMissing) || errors.Is(err, fs.ErrNotExist) {
		s.scan() // Git may have fetched or repacked since the last look.
		found, err = s.find(id, limit)
	}
	if errors.Is(err, ErrMissing) && s.scanFailure != nil {
		return object{}, s.scanFailure
	}
	return found, withoutPath(err)
}

func (s *objectStore) find(id ID, limit int) (object, error) {
	if len(id) != s.idSize {
		return object{}, ErrMissing
	}
	for _, p := range s.packs {
		if offset, ok := p.offsetOf(id); ok {
			return p.read(offset, limit, &s.bases)
		}
	}
	name := id.String()
	for _, dir := range s.dirs {
		found, err := readLoose(filepath.Join(dir, name[:2], name[2:]), limit)
		if !errors.Is(err, fs.ErrNotExist) {
			return found, err
		}
	}
	return object{}, ErrMissing
}

// withPrefix returns the objects whose names start with two or more hexadecimal digits.
func (s *objectStore) withPrefix(prefix string) []string {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.scan()
	var names []string
	for _, p := range s.packs {
		names = append(names, p.withPrefix(prefix)...)
	}
	for _, dir := range s.dirs {
		entries, _ := os.ReadDir(filepath.Join(dir, prefix[:2])) // It is there only if it holds something.
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), prefix[2:]) {
				names = append(names, prefix[:2]+entry.Name())
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func readLoose(name string, limit int) (object, error) {
	file, err := os.Open(name)
	if err != nil {
		return object{}, err
	}
	defer file.Close()
	unzipped, err := zlib.NewReader(file)
	if err != nil {
		return object{}, errDamaged
	}
	stream := bufio.NewReader(unzipped)
	header, headerErr := stream.ReadSlice(0)
	kindName, digits, _ := strings.Cut(strings.TrimSuffix(string(header), "\x00"), " ")
	kind, kindErr := plumbing.ParseObjectType(kindName)
	size, sizeErr := strconv.Atoi(digits)
	if errors.Join(headerErr, kindErr, sizeErr) != nil {
		return object{}, errDamaged
	}
	data, err := readExactly(stream, size, limit)
	return object{kind, data}, err
}

// readExactly reads a zlib stream to its end, where its checksum is verified.
func readExactly(stream io.Reader, size, limit int) ([]byte, error) {
	switch {
	case size < 0:
		return nil, errDamaged
	case size > limit:
		return nil, ErrTooLarge
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(stream, data); err != nil {
		return nil, errDamaged
	}
	if n, err := stream.Read(make([]byte, 1)); n > 0 || !errors.Is(err, io.EOF) {
		return nil, errDamaged
	}
	return data, nil
}

// withoutPath keeps this machine's directories out of messages.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
