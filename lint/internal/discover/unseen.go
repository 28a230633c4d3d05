package discover

import (
	"fmt"
	"slices"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// addUnseen notes a place where the search for roots could not look. It takes nil for none.
func (d *discovery) addUnseen(unseen *source.Unseen) {
	if unseen == nil {
		return
	}
	isRepeated := len(d.unseen) > 0 && d.unseen[len(d.unseen)-1].Path == unseen.Path
	if !isRepeated {
		d.unseen = append(d.unseen, unseen)
	}
}

// accountForUnseen records those places, and asks for the submodules among them that a server has.
func (d *discovery) accountForUnseen(contents *fleet.Contents) {
	contents.Unseen = d.unseen
	for _, unseen := range d.unseen {
		if unseen.Obstacle == source.NotFetched && !slices.Contains(contents.Remotes, unseen.Submodule) {
			contents.Remotes = append(contents.Remotes, unseen.Submodule)
		}
	}
}

// aboutUnseen makes one assumption for each obstacle, as a sparse checkout can leave out thousands of folders.
func (a *assumptions) aboutUnseen(all []*source.Unseen) {
	paths := map[source.Obstacle]map[string]bool{}
	var firsts []*source.Unseen
	for _, unseen := range all {
		if paths[unseen.Obstacle] == nil {
			paths[unseen.Obstacle] = map[string]bool{}
			firsts = append(firsts, unseen)
		}
		paths[unseen.Obstacle][unseen.Path] = true
	}
	for _, first := range firsts {
		reason := first.Error()
		if more := len(paths[first.Obstacle]) - 1; more > 0 {
			reason += fmt.Sprintf(" (and %d more like it)", more)
		}
		a.add("%s, so any Applications there were not found; %s", reason, output.UnseenGap(first).Advice)
	}
}
