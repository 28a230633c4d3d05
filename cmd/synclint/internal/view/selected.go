package view

import (
	"slices"

	"github.com/synclint/synclint/lint"
)

// Selected returns those that the filter selects.
func Selected(applications []*lint.Application) []*lint.Application {
	return slices.DeleteFunc(slices.Clone(applications), func(a *lint.Application) bool { return !a.IsSelected() })
}

// inTree returns the selected Applications and ApplicationSets, and those that lead to them.
func inTree(repository *lint.Repository) group {
	found := group{}
	var add func(*lint.Application)
	add = func(application *lint.Application) {
		if found[application] {
			return
		}
		found[application] = true
		for _, parent := range application.Parents {
			add(parent)
		}
	}
	for _, application := range Selected(everything(repository)) {
		add(application)
	}
	return found
}

func everything(repository *lint.Repository) []*lint.Application {
	return slices.Concat(repository.Applications(), repository.ApplicationSets())
}

// group is some of a repository's Applications.
type group map[*lint.Application]bool

// among returns those of a list that are in the group, in the list's order.
func (g group) among(applications []*lint.Application) []*lint.Application {
	return slices.DeleteFunc(slices.Clone(applications), func(a *lint.Application) bool { return !g[a] })
}
