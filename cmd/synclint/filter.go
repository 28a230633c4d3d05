package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synclint/synclint/cmd/synclint/internal/view"
	"github.com/synclint/synclint/lint"
)

// narrowedTarget is a target with the flags that select some of its Applications.
type narrowedTarget struct {
	target
	apps, projects, selectors, paths []string
}

func (t *narrowedTarget) addFlags(command *cobra.Command) {
	t.target.addFlags(command)
	flags := command.Flags()
	flags.StringArrayVar(&t.apps, "app", nil, "only the Applications of this `NAME`, which may be a glob; may be repeated")
	flags.StringArrayVar(&t.projects, "project", nil,
		"only the Applications in the project of this `NAME` or glob; may be repeated")
	flags.StringArrayVarP(&t.selectors, "selector", "l", nil,
		"only the Applications whose labels match `SELECTOR`, as in kubectl")
	flags.StringArrayVar(&t.paths, "path", nil,
		"only the Applications that are defined in or rendered from this `PATH` or glob; may be repeated")
}

// load is that of target, with the filter.
func (t *narrowedTarget) load(command *cobra.Command, args []string) (*lint.Config, func(), error) {
	config, done, err := t.target.load(command, args)
	if err != nil {
		return nil, nil, err
	}
	config.Filter = lint.Filter{
		Applications: splitLists(t.apps),
		Projects:     splitLists(t.projects),
		Selector:     strings.Join(withoutEmpty(t.selectors), ","),
	}
	for _, name := range withoutEmpty(t.paths) {
		config.Filter.Paths = append(config.Filter.Paths, pathFromTop(config.Root(), name))
	}
	return config, done, nil
}

// openSelected renders the repository, and returns the selected Applications too.
func (t *narrowedTarget) openSelected(command *cobra.Command, args []string) (*lint.Repository, []*lint.Application, error) {
	config, done, err := t.load(command, args)
	if err != nil {
		return nil, nil, err
	}
	defer done()
	repository, err := lint.Open(command.Context(), config)
	if err != nil {
		return nil, nil, err
	}
	return repository, view.Selected(repository.Applications()), nil
}

// withoutEmpty lets a script pass a variable that is not set.
func withoutEmpty(values []string) []string {
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return strings.TrimSpace(value) == "" })
}

// splitLists takes a,b for two values. In a glob with braces the commas are its own.
func splitLists(flags []string) []string {
	var values []string
	for _, flag := range flags {
		if strings.Contains(flag, "{") {
			values = append(values, flag)
		} else {
			values = append(values, strings.Split(flag, ",")...)
		}
	}
	return withoutEmpty(values)
}

// pathFromTop takes a name as the shell would, if that leads to something in the repository. Any other name is taken to
// lead from the top already, as those in a report do.
func pathFromTop(root, name string) string {
	resolved, err := filepath.Abs(name)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err == nil {
		resolved, err = filepath.Rel(root, resolved)
	}
	if err == nil && filepath.IsLocal(resolved) {
		name = resolved
	}
	return filepath.ToSlash(name)
}
