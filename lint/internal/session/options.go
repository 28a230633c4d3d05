package session

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/narrow"
	"github.com/synclint/synclint/lint/internal/source"
)

// Options says what to lint, and how. lint.Config says what its fields mean.
type Options struct {
	Setup
	ArgoCDVersion string
	CacheDir      string
	Worker        []string
	Since         string
	Baseline      string
	AllowDelete   []string
	Filter        narrow.Filter
	Unreached     bool
	Untrusted     bool
	Progress      func(renders int)
	Timing        func(stage string, took time.Duration)
	// Now is the clock by which ignore entries expire.
	Now func() time.Time
	// Brief is set for a session that does one job. Any other writes only its first state to the cache.
	Brief bool
}

// checkout is the working tree at one moment.
type checkout struct {
	spec source.Spec
	// git is nil outside a git repository.
	git *source.Git
	// onMainBranch is set if main or master is checked out.
	onMainBranch bool
}

var mainBranches = []string{"main", "master"}

func (o *Options) checkout(overlay source.Overlay) (checkout, error) {
	mappings, err := o.mappings()
	if err != nil {
		return checkout{}, err
	}
	c := checkout{git: source.FindGit(o.Root)}
	var branches, remotes []string
	if c.git != nil {
		branches = c.git.Branches()
	}
	if c.git != nil && c.git.Root == o.Root {
		remotes = c.git.Remotes()
	}
	c.onMainBranch = len(branches) > 0 && slices.Contains(mainBranches, branches[0])
	c.spec = source.Spec{
		Root:      o.Root,
		Overlay:   overlay,
		URLs:      slices.Concat(o.Settings.Repository.URLs, remotes),
		Revisions: slices.Concat(mainBranches, o.Settings.Repository.Revisions, branches, o.baseBranches(c.git)),
		Mappings:  mappings,
		CacheDir:  o.CacheDir,
	}
	return c, nil
}

// baseBranches returns those that a pull request is meant for.
func (o *Options) baseBranches(git *source.Git) []string {
	var branches []string
	for _, variable := range []string{"GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"} {
		if branch := os.Getenv(variable); branch != "" {
			branches = append(branches, branch)
		}
	}
	if git == nil || o.Since == "" {
		return branches
	}
	if branch, isBranch := git.Branch(o.Since); isBranch {
		branches = append(branches, branch)
	}
	return branches
}

func (o *Options) mappings() ([]source.Mapping, error) {
	var mappings []source.Mapping
	for _, given := range o.Settings.Sources {
		mapping, err := o.mapping("sources", given)
		if err != nil {
			return nil, err
		}
		mappings = append(mappings, mapping)
	}
	for _, entry := range o.Settings.AdmissionPolicies {
		folder, _ := entry.Checkout()
		if folder == "" {
			continue
		}
		// Renders know a folder outside the repository by a URL, for which its path serves.
		mapping, err := o.mapping("admissionPolicies", config.Source{URL: folder, Folder: folder})
		if err != nil {
			return nil, err
		}
		mappings = append(mappings, mapping)
	}
	return mappings, nil
}

// mapping takes an entry under a key of the configuration.
func (o *Options) mapping(key string, given config.Source) (source.Mapping, error) {
	if err := o.checkInside(given.Folder); err != nil && o.Untrusted {
		return source.Mapping{}, fmt.Errorf("%s: %s: %w, which --untrusted forbids", filepath.Base(o.File), key, err)
	}
	folder := filepath.FromSlash(given.Folder)
	if folder != "" && !filepath.IsAbs(folder) {
		folder = filepath.Join(o.Root, folder)
	}
	return source.Mapping{URL: given.URL, Mirror: given.Mirror, Folder: folder}, nil
}

// timed reports how long a stage has taken.
func (o *Options) timed(stage string, start time.Time) {
	if o.Timing != nil {
		o.Timing(stage, time.Since(start))
	}
}
