// Package gitdir reads a clone's .git directory: its refs, objects and index. It never writes.
//
// go-git does not serve here. Version 5 knows one hash function for each build, and neither it nor version 6 reads the
// packs that "git maintenance" writes, relative alternates, reftables, or a split or sparse index.
package gitdir

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // Only the size of git's names is used.
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"
)

// ID is an object's name, as raw bytes.
type ID string

func (id ID) String() string { return hex.EncodeToString([]byte(id)) }

// Repository is a git directory. It is safe for concurrent use.
type Repository struct {
	// Dir holds what belongs to one working tree, and CommonDir what linked working trees share.
	Dir, CommonDir string
	Config         *config.Config
	idSize         int
	objects        *objectStore
}

// At opens the git directory of the working tree whose top is dir. It returns nil if dir has no .git.
func At(dir string) *Repository {
	gitDir := follow(dir, ".git", "gitdir:")
	if gitDir == "" {
		return nil
	}
	return Open(gitDir)
}

// Open opens a git directory. Whatever is wrong with it shows when it is read.
func Open(dir string) *Repository {
	r := &Repository{Dir: dir, CommonDir: dir, idSize: sha1.Size}
	if common := follow(dir, "commondir", ""); common != "" {
		r.CommonDir = common
	}
	text, _ := os.ReadFile(filepath.Join(r.CommonDir, "config")) // Without it, all has its default.
	r.Config = ParseConfig(text)
	if r.extension("objectFormat") == "sha256" {
		r.idSize = sha256.Size
	}
	r.objects = &objectStore{dir: filepath.Join(r.CommonDir, "objects"), idSize: r.idSize}
	return r
}

// ParseConfig reads a file in git's configuration format, up to its first error.
func ParseConfig(text []byte) *config.Config {
	settings := config.New()
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	_ = config.NewDecoder(bytes.NewReader(text)).Decode(settings)
	// Asking for a section adds it, which must not happen once the settings are shared.
	settings.Section("extensions")
	settings.Section("remote")
	return settings
}

func (r *Repository) extension(name string) string {
	return r.Config.Section("extensions").Option(name)
}

// follow returns dir/name if that is a directory, else the directory that the file names, else "".
func follow(dir, name, prefix string) string {
	name = filepath.Join(dir, name)
	info, err := os.Stat(name)
	if err == nil && info.IsDir() {
		return name
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return ""
	}
	return resolvePath(dir, strings.TrimSpace(strings.TrimPrefix(string(text), prefix)))
}

// resolvePath joins as the system does: ".." leaves the directory that dir really is.
func resolvePath(dir, target string) string {
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return filepath.Join(dir, target)
}

// ParseID reads a whole object name in hexadecimal.
func (r *Repository) ParseID(text string) (ID, bool) {
	raw, err := hex.DecodeString(text)
	return ID(raw), err == nil && len(raw) == r.idSize
}

// IsSparse reports whether the working tree may lack files because of a sparse checkout.
func (r *Repository) IsSparse() bool {
	_, err := os.Stat(filepath.Join(r.Dir, "info", "sparse-checkout"))
	return err == nil
}

// IsPartial reports whether the clone has left objects on its server.
func (r *Repository) IsPartial() bool {
	for _, remote := range r.Config.Section("remote").Subsections {
		if remote.Option("promisor") == "true" {
			return true
		}
	}
	return r.extension("partialClone") != ""
}

// Shallow returns the commits at which a shallow clone's history is cut off.
func (r *Repository) Shallow() map[ID]bool {
	text, _ := os.ReadFile(filepath.Join(r.CommonDir, "shallow")) // A whole clone has none.
	ends := map[ID]bool{}
	for field := range strings.FieldsSeq(string(text)) {
		if id, ok := r.ParseID(field); ok {
			ends[id] = true
		}
	}
	return ends
}
