package lsp

import (
	"path"
	"path/filepath"
	"slices"
)

// loadRules leaves none after an error.
func (c *checker) loadRules() error {
	if c.rules != nil {
		return nil
	}
	config, err := c.session.Config()
	if err != nil {
		return err
	}
	c.config = config
	rules, err := c.options.Rules(config, c.session.Files())
	if err == nil {
		c.rules = rules
	}
	return err
}

// touch drops the rules if a change to a file or folder may reach them. Compiling them takes longer than most runs.
func (c *checker) touch(name string) {
	if c.rules != nil && c.isOwnFile(name) {
		c.rules = nil
	}
}

// isOwnFile reports whether a path is, holds or lies in one that configures synclint.
func (c *checker) isOwnFile(name string) bool {
	changed := filepath.Join(c.root, name)
	own := []string{c.config.File(), c.config.Baseline}
	for _, dir := range c.config.Policies() {
		own = append(own, filepath.Join(c.root, dir))
	}
	overlaps := func(path string) bool {
		if path == "" {
			return false
		}
		absolute, _ := filepath.Abs(path) // If that fails, it overlaps nothing.
		absolute = realPath(absolute)
		return holds(absolute, changed) || holds(changed, absolute)
	}
	return name == "." || slices.Contains(configNames, path.Base(name)) || slices.ContainsFunc(own, overlaps)
}
