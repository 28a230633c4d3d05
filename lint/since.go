package lint

import (
	"errors"

	"github.com/synclint/synclint/lint/internal/source"
)

// baseSpec describes the merge base of Since and HEAD.
func (c *Config) baseSpec(spec source.Spec) (source.Spec, error) {
	if c.git == nil {
		return spec, errors.New("--since needs a git repository")
	}
	commit, err := c.git.MergeBase(c.Since)
	spec.Commit, spec.Edited = commit, nil
	return spec, err
}
