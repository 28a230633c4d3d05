package engine

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/synclint/synclint/lint/internal/cachefile"
	"github.com/synclint/synclint/lint/internal/source"
)

const (
	// One edit rewrites one shard, and a run opens no more files than this.
	shardCount = 16
	// A request keeps a result for this many states of its inputs: the working tree, a base revision, one before.
	maxVariants = 3
	// The cache of another repository goes when it has not been written for so long.
	maxIdle = 14 * 24 * time.Hour
	// A shard that grows past this keeps only what the current run used.
	maxShardSize = 16 << 20
)

// Cache keeps results from run to run. A nil Cache keeps nothing. It is safe for concurrent use.
//
// Each result is sealed with a key made from its request and the content of its inputs. So nobody can read a Secret
// from the cache who does not have the files that it came from, and a stale or damaged entry simply fails to open.
type Cache struct {
	dir    string
	build  string
	shards [shardCount]shard
}

type shard struct {
	load    sync.Once
	lock    sync.Mutex
	entries map[source.Digest][]*entry
	changed bool
	// size is about that of its file.
	size int
}

type entry struct {
	// inputs is an encoded []source.Input, sealed with the request alone, as URLs may hold credentials.
	inputs, sealed []byte
	used           bool
}

// OpenCache returns the cache of one repository, or nil if dir is empty or synclint's own build cannot be told.
func OpenCache(dir, repository string) *Cache {
	program, err := os.Executable()
	if err != nil || dir == "" {
		return nil
	}
	info, err := os.Stat(program)
	if err != nil {
		return nil
	}
	build := fmt.Sprint(program, info.Size(), info.ModTime().UnixNano())
	name := sha256.Sum256([]byte(repository))
	return &Cache{dir: filepath.Join(dir, "renders", fmt.Sprintf("%x", name[:8])), build: build}
}

func (c *Cache) derive(purpose string, request, answers source.Digest) cachefile.Key {
	return sha256.Sum256(slices.Concat([]byte(purpose), request[:], answers[:], []byte(c.build)))
}

func (c *Cache) file(number byte) string { return filepath.Join(c.dir, fmt.Sprintf("%x", number)) }

func (c *Cache) header() []byte {
	sum := sha256.Sum256([]byte(c.build))
	return sum[:]
}

// shardOf returns a request's shard, and the name under which it is filed.
func (c *Cache) shardOf(request source.Digest) (*shard, source.Digest) {
	name := source.Digest(sha256.Sum256(request[:]))
	s := &c.shards[name[0]%shardCount]
	s.load.Do(func() {
		s.entries = map[source.Digest][]*entry{}
		data, _ := os.ReadFile(c.file(name[0] % shardCount)) // Without the file, everything is a miss.
		s.size = len(data)
		header, data := cutField(data)
		for slices.Equal(header, c.header()) {
			var name []byte
			e := &entry{}
			name, data = cutField(data)
			e.inputs, data = cutField(data)
			if e.sealed, data = cutField(data); len(name) != sha256.Size || e.sealed == nil {
				break
			}
			s.entries[source.Digest(name)] = append(s.entries[source.Digest(name)], e)
		}
	})
	return s, name
}

func appendField(data, field []byte) []byte {
	return append(binary.AppendUvarint(data, uint64(len(field))), field...)
}

func cutField(data []byte) (field, rest []byte) {
	length, size := binary.Uvarint(data)
	if size <= 0 || length > uint64(len(data)-size) {
		return nil, nil
	}
	return data[size : size+int(length)], data[size+int(length):]
}

// find offers the results of a request that open with the answers to their inputs, and reports whether one was taken.
func (c *Cache) find(request source.Digest, answersTo func(inputs []byte) (source.Digest, bool), take func([]byte) bool) bool {
	if c == nil {
		return false
	}
	s, name := c.shardOf(request)
	s.lock.Lock()
	variants := s.entries[name]
	s.lock.Unlock()
	for _, e := range variants {
		if answers, ok := answersTo(e.inputs); ok {
			if data, ok := c.derive("result", request, answers).Open(e.sealed); ok && take(data) {
				s.lock.Lock()
				defer s.lock.Unlock()
				e.used = true
				return true
			}
		}
	}
	return false
}

func (c *Cache) store(request, answers source.Digest, inputs, result []byte) {
	e := &entry{inputs: inputs, sealed: c.derive("result", request, answers).Seal(result), used: true}
	s, name := c.shardOf(request)
	s.lock.Lock()
	defer s.lock.Unlock()
	older := s.entries[name]
	s.entries[name] = append([]*entry{e}, older[:min(len(older), maxVariants-1)]...)
	s.changed = true
	s.size += len(name) + len(e.inputs) + len(e.sealed) + 3*binary.MaxVarintLen32
}

func (c *Cache) render(request source.Digest, workspace *source.Workspace) (cached reply, found bool) {
	found = c.find(request, func(sealed []byte) (source.Digest, bool) {
		encoded, ok := c.derive("inputs", request, source.Digest{}).Open(sealed)
		if !ok || decoding.Unmarshal(encoded, &cached.Inputs) != nil {
			return source.Digest{}, false
		}
		cached.Answers = cached.Inputs.answers(workspace)
		return cached.Answers, true
	}, func(result []byte) bool {
		cached.Result = result
		return true
	})
	return cached, found
}

func (c *Cache) putRender(request source.Digest, finished reply) {
	if c == nil || finished.Answers == (source.Digest{}) {
		return
	}
	if encoded, err := encoding.Marshal(finished.Inputs); err == nil {
		c.store(request, finished.Answers, c.derive("inputs", request, source.Digest{}).Seal(encoded), finished.Result)
	}
}

// Find offers what was stored under a key, in this run or an earlier one, and reports whether any of it was taken.
func (c *Cache) Find(key source.Digest, take func(data []byte) bool) bool {
	return c.find(key, func([]byte) (source.Digest, bool) { return source.Digest{}, true }, take)
}

// Load returns what was last stored under a key.
func (c *Cache) Load(key source.Digest) (data []byte, found bool) {
	found = c.Find(key, func(stored []byte) bool {
		data = stored
		return true
	})
	return data, found
}

// Store keeps data under a key, which must sum up all that it depends on.
func (c *Cache) Store(key source.Digest, data []byte) {
	if c != nil {
		c.store(key, source.Digest{}, nil, data)
	}
}

// Save writes what has changed. A cache that cannot be written only makes the next run slower.
func (c *Cache) Save() error {
	if c == nil {
		return nil
	}
	if _, err := os.Stat(c.dir); err != nil {
		c.removeIdleCaches()
	}
	for number := range c.shards {
		if s := &c.shards[number]; s.changed {
			data := s.encode(c.header(), false)
			if len(data) > maxShardSize {
				data = s.encode(c.header(), true)
			}
			if err := cachefile.Write(c.file(byte(number)), data); err != nil {
				return err
			}
			s.changed = false
		}
	}
	return nil
}

func (s *shard) encode(header []byte, onlyUsed bool) []byte {
	data := appendField(make([]byte, 0, s.size), header)
	for name, variants := range s.entries {
		for _, e := range variants {
			if e.used || !onlyUsed {
				data = appendField(appendField(appendField(data, name[:]), e.inputs), e.sealed)
			}
		}
	}
	return data
}

func (c *Cache) removeIdleCaches() {
	others, _ := os.ReadDir(filepath.Dir(c.dir)) // There may be none yet.
	for _, other := range others {
		if info, err := other.Info(); err == nil && time.Since(info.ModTime()) > maxIdle {
			_ = os.RemoveAll(filepath.Join(filepath.Dir(c.dir), other.Name())) // The next new repository tries again.
		}
	}
}
