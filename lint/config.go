package lint

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/source"
)

// Config says what to lint, and how. It comes from LoadConfig.
type Config struct {
	// ArgoCDVersion, such as 3.2, wins over the configuration file and what the repository shows.
	ArgoCDVersion string
	// CacheDir holds what was fetched and rendered. Empty means no cache.
	CacheDir string
	// Worker is a command that calls ServeRenders. Without one, renders run in this process, where nothing can limit
	// their time or memory.
	Worker []string
	// Since is a git revision. With it, Run reports only what its merge base with HEAD does not have.
	Since string
	// Baseline is a file of findings to leave out. LoadConfig sets it if the configuration names one.
	Baseline string
	// Unreached also checks the manifests that no Application renders.
	Unreached bool
	// Untrusted refuses a configuration that reads outside the repository.
	Untrusted bool
	// Progress is called, from any goroutine, with the number of renders so far. It may be nil.
	Progress func(renders int)
	// Timing is called, from any goroutine, as each stage and each rule ends. It may be nil.
	Timing func(stage string, took time.Duration)

	root string
	git  *source.Git
	// file is where settings came from, or "".
	file     string
	settings *config.Config
}

// LoadConfig finds the repository that holds path, and reads its configuration: from file if that is not empty, else
// from the nearest .synclint.yaml.
func LoadConfig(path, file string) (*Config, error) {
	dir, err := folderOf(cmp.Or(path, "."))
	if err != nil {
		return nil, err
	}
	c := &Config{git: source.FindGit(dir), settings: &config.Config{Version: config.Version}, CacheDir: defaultCacheDir(), root: dir}
	if c.file = file; file == "" {
		c.file = c.nearestFile(dir)
	}
	if c.file != "" {
		if err := c.read(file == ""); err != nil {
			return nil, err
		}
	}
	home, _ := folderOf(c.file) // It has just been read.
	switch {
	case c.file != "" && (c.settings.Root || c.git == nil) && isWithin(home, dir):
		c.root = home
	case c.git != nil:
		c.root = c.git.Root
	}
	if name := c.settings.Baseline; name != "" {
		if c.Baseline, err = c.inside(name); err != nil {
			return nil, fmt.Errorf("%s: baseline: %w", c.file, err)
		}
	}
	for _, name := range c.settings.Policies {
		if _, err := c.inside(name); err != nil {
			return nil, fmt.Errorf("%s: policies: %w", c.file, err)
		}
	}
	return c, nil
}

// Root returns the top of the repository.
func (c *Config) Root() string { return c.root }

// File returns the configuration file, or "" if there is none.
func (c *Config) File() string { return c.file }

// Policies returns the folders of the user's Rego rules, as slash-separated paths from Root.
func (c *Config) Policies() []string { return slices.Clone(c.settings.Policies) }

// ConfigSchema returns the JSON Schema of .synclint.yaml.
func ConfigSchema() []byte { return config.JSONSchema() }

func folderOf(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, plain(err))
	}
	if info, err := os.Stat(absolute); err == nil && !info.IsDir() {
		return filepath.Dir(absolute), nil
	}
	return absolute, nil
}

// plain drops the name of the system call.
func plain(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

func isWithin(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// inside resolves a path of the configuration, which must not leave the repository.
func (c *Config) inside(name string) (string, error) {
	path := filepath.Join(c.root, filepath.FromSlash(name))
	resolved, err := filepath.EvalSymlinks(path)
	if filepath.IsAbs(name) || !isWithin(c.root, path) || err == nil && !isWithin(c.root, resolved) {
		return "", fmt.Errorf("%s: %w", name, source.ErrOutside)
	}
	return path, nil
}

func (c *Config) nearestFile(dir string) string {
	for {
		name := filepath.Join(dir, config.FileName)
		if _, err := os.Lstat(name); err == nil {
			return name
		}
		if c.git != nil && dir == c.git.Root || dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

func (c *Config) read(found bool) error {
	shown := c.file
	if cwd, err := folderOf("."); err == nil && found {
		if relative, err := filepath.Rel(cwd, c.file); err == nil {
			shown = relative
		}
	}
	top := filepath.Dir(c.file)
	if c.git != nil {
		top = c.git.Root
	}
	if resolved, err := filepath.EvalSymlinks(c.file); found && err == nil && !isWithin(top, resolved) {
		return fmt.Errorf("%s: %w", shown, source.ErrOutside)
	}
	if info, err := os.Stat(c.file); err == nil && info.Size() > source.MaxFileSize {
		return fmt.Errorf("%s: %w", shown, source.ErrTooLarge)
	}
	data, err := os.ReadFile(c.file)
	if err != nil {
		return fmt.Errorf("%s: %w", shown, plain(err))
	}
	c.settings, err = config.Read(shown, data)
	return err
}

func defaultCacheDir() string {
	if dir := os.Getenv("SYNCLINT_CACHE_DIR"); dir != "" {
		absolute, _ := filepath.Abs(dir) // Without a working directory there is no cache.
		return absolute
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "synclint")
	}
	return ""
}

// spec describes the working tree.
func (c *Config) spec() (source.Spec, error) {
	if c.settings == nil {
		return source.Spec{}, errors.New("a lint.Config must come from LoadConfig")
	}
	if c.ArgoCDVersion != "" {
		if _, err := argocd.ParseVersion(c.ArgoCDVersion); err != nil {
			return source.Spec{}, err
		}
	}
	spec := source.Spec{Root: c.root, CacheDir: c.CacheDir, URLs: slices.Clone(c.settings.Repository.URLs)}
	spec.Revisions = slices.Concat([]string{"main", "master"}, c.settings.Repository.Revisions, c.branches())
	// A pull request is meant for its base branch.
	for _, base := range []string{os.Getenv("GITHUB_BASE_REF"), os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"), c.Since} {
		if base != "" && !strings.ContainsAny(base, "0123456789~^") || strings.Contains(base, "/") {
			spec.Revisions = append(spec.Revisions, strings.TrimPrefix(strings.TrimPrefix(base, "refs/remotes/"), "origin/"))
		}
	}
	if c.git != nil && c.git.Root == c.root {
		spec.URLs = append(spec.URLs, c.git.Remotes()...)
	}
	for _, given := range c.settings.Sources {
		mapping := source.Mapping{URL: given.URL, Mirror: given.Mirror, Folder: filepath.FromSlash(given.Folder)}
		if _, err := c.inside(given.Folder); err != nil && c.Untrusted {
			return spec, fmt.Errorf("%s: sources: %w, which --untrusted forbids", filepath.Base(c.file), err)
		}
		if given.Folder != "" && !filepath.IsAbs(mapping.Folder) {
			mapping.Folder = filepath.Join(c.root, mapping.Folder)
		}
		spec.Mappings = append(spec.Mappings, mapping)
	}
	return spec, nil
}

func (c *Config) branches() []string {
	if c.git == nil {
		return nil
	}
	return c.git.Branches()
}

// timed returns a function that reports how long a stage took.
func (c *Config) timed(stage string) func() {
	start := time.Now()
	return func() {
		if c.Timing != nil {
			c.Timing(stage, time.Since(start))
		}
	}
}
