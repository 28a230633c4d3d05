package lint

import (
	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/coverage"
	"github.com/synclint/synclint/lint/internal/narrow"
	"github.com/synclint/synclint/lint/internal/sift"
)

// Filter narrows what is shown. Every Application is still rendered, and every rule still sees all of them.
//
// An Application must match each field that is set, and any item of a list. With a base revision it may match on either
// side. A value that matches nothing is an error.
type Filter struct {
	// Applications holds globs of names. The exact name of an ApplicationSet also stands for what it generates.
	Applications []string `json:"applications,omitempty"`
	// Projects holds globs of the names of AppProjects.
	Projects []string `json:"projects,omitempty"`
	// Selector is a Kubernetes label selector on the Application's own labels.
	Selector string `json:"selector,omitempty"`
	// Paths holds globs of files, or folders, that the Application is defined in or rendered from. They lead from the
	// top of the repository.
	Paths []string `json:"paths,omitempty"`
	// Rules holds the ids of the rules whose findings are shown.
	Rules []string `json:"rules,omitempty"`
}

// Narrowing says how a Filter narrowed an outcome.
type Narrowing struct {
	Filter
	// LeftOut counts the Applications that it does not select.
	LeftOut int `json:"leftOut"`
}

// Summary returns a clause such as "narrowed by --project web, which leaves out 54 Applications".
func (n *Narrowing) Summary() string {
	summary := "narrowed by " + narrow.Filter(n.Filter).String()
	if n.LeftOut > 0 {
		summary += ", which leaves out " + phrase.Count(n.LeftOut, "Application")
	}
	return summary
}

// newNarrowing returns nil if nothing is narrowed.
func newNarrowing(selection *narrow.Selection, tree *sift.Tree) *Narrowing {
	if selection == nil {
		return nil
	}
	entries := coverage.Account(tree.Fleet, tree.Locator)
	return &Narrowing{Filter: Filter(selection.Filter), LeftOut: len(entries) - len(selection.Account(entries))}
}

// Narrowed says how Config.Filter narrowed the Repository that Open returned. It is nil without a filter.
func (r *Repository) Narrowed() *Narrowing { return newNarrowing(r.selection, r.snapshot.Tree) }

// MadeFrom returns the Applications and ApplicationSets that are defined in or rendered from a file, and all that those
// sets generate. The path must lead through no link.
func (r *Repository) MadeFrom(path string) []*Application {
	return r.applicationsOf(narrow.MadeFrom(path, narrow.Input{Head: r.snapshot.Fleet, Files: r.snapshot.Files}))
}

// IsSelected reports whether Config.Filter selects an Application of the Repository that Open returned. To a rule all
// are selected.
func (a *Application) IsSelected() bool { return a.repository.selection.Has(a.app) }
