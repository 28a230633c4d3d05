package lint

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/narrow"
	"github.com/synclint/synclint/lint/internal/session"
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
	// AllowDelete holds globs, as Kind/name or Kind/namespace/name, of the objects that the change is meant to delete.
	// The Synclint-Delete trailers of its commits add to them.
	AllowDelete []string
	// Filter narrows what Run, Open, Fix, WriteBaseline and PredictImpact are about.
	Filter Filter
	// Unreached also checks the manifests that no Application renders.
	Unreached bool
	// Untrusted refuses a configuration that reads outside the repository.
	Untrusted bool
	// Progress is called, from any goroutine, with the number of renders so far. It may be nil.
	Progress func(renders int)
	// Timing is called, from any goroutine, as each stage and each rule ends. It may be nil.
	Timing func(stage string, took time.Duration)

	setup session.Setup
	now   func() time.Time
}

// LoadConfig finds the repository that holds path, and reads its configuration: from file if that is not empty, else
// from the nearest .synclint.yaml.
func LoadConfig(path, file string) (*Config, error) {
	setup, err := session.Find(path, file)
	if err != nil {
		return nil, err
	}
	return &Config{CacheDir: defaultCacheDir(), Baseline: setup.BaselineFile(), setup: setup, now: time.Now}, nil
}

// Root returns the top of the repository.
func (c *Config) Root() string { return c.setup.Root }

// File returns the configuration file, or "" if there is none.
func (c *Config) File() string { return c.setup.File }

// Policies returns the folders of the user's Rego rules, as slash-separated paths from Root.
func (c *Config) Policies() []string { return slices.Clone(c.setup.Settings.Policies) }

// Data reads the files that the configuration lists under data, and merges their top-level keys.
func (c *Config) Data() (map[string]any, error) { return c.setup.Data(nil) }

// ConfigSchema returns the JSON Schema of .synclint.yaml.
func ConfigSchema() []byte { return config.JSONSchema() }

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

func (c *Config) options() session.Options {
	return session.Options{
		Setup:         c.setup,
		ArgoCDVersion: c.ArgoCDVersion,
		CacheDir:      c.CacheDir,
		Worker:        c.Worker,
		Since:         c.Since,
		Baseline:      c.Baseline,
		AllowDelete:   c.AllowDelete,
		Filter:        narrow.Filter(c.Filter),
		Unreached:     c.Unreached,
		Untrusted:     c.Untrusted,
		Progress:      c.Progress,
		Timing:        c.Timing,
		Now:           c.now,
	}
}
