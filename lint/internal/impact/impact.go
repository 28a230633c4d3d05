// Package impact says what a merge will do to clusters that run its base revision: what Argo CD creates, updates,
// deletes and leaves behind, and why.
package impact

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/locate"
	"github.com/synclint/synclint/lint/internal/memo"
	"github.com/synclint/synclint/lint/internal/secret"
	"github.com/synclint/synclint/lint/internal/site"
	"github.com/synclint/synclint/lint/internal/source"
)

// Input is a repository before and after a change.
type Input struct {
	*fleet.Pairing
	// BaseFiles and HeadFiles are the two trees, and Locator finds lines in the latter.
	BaseFiles, HeadFiles *source.Tree
	Locator              *locate.Locator
	// Sites is what the head puts on each cluster.
	Sites func() *site.Sites
	// Stateful holds the configuration's kinds that hold data.
	Stateful []catalogue.Stateful
	// Accepted returns the patterns of the deletions that are declared to be intended.
	Accepted func() []string
}

// Impact is what a merge will do.
type Impact struct {
	// Changes is sorted by Application, and then by object.
	Changes []*Change
	// Syncs has an entry for each Application of the head with something to do.
	Syncs []Sync
	// Unknowns lists the Applications that the change reaches, and whose objects are not all known.
	Unknowns []Unknown
	// Unchecked holds the other Applications that have gaps.
	Unchecked []*fleet.App

	secrets  func() *secret.Values
	culprits *culprits
}

// Action is what becomes of an object.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Delete Action = "delete"
	// Recreate is a deletion, after which an automated sync makes the object again.
	Recreate Action = "recreate"
	// Orphan goes on running, and no Application lists it any more.
	Orphan Action = "orphan"
	// Keep has left Git, and its Application still lists it.
	Keep Action = "keep"
)

// Change is what becomes of one object.
type Change struct {
	Action Action
	Reason Reason
	// App lists the object. It is the head's, unless the Application is deleted.
	App *fleet.App
	// Before is the object in the base, and After the one in the head, in whichever Application. Either may be nil.
	Before, After *fleet.Object
	// Parent is the deletion that this follows from, or nil. Edit is what starts the whole chain.
	Parent *Change
	Edit   Edit
	Doubt  doubt.Doubt
	// Fields points at what an Update changes, and Restarts is set if that replaces the pods.
	Fields   []string
	Restarts bool
	// Needs holds what still needs the object, if it leaves Git.
	Needs []Need
	// Loss is set for a deletion that destroys data.
	Loss *Loss
	// IsAccepted is set for a deletion that is declared to be intended.
	IsAccepted bool
}

// Object returns the object as the cluster has it, or else as it will be created.
func (c *Change) Object() *fleet.Object { return cmp.Or(c.Before, c.After) }

// Deletes reports whether the object is deleted, be it only for a moment.
func (c *Change) Deletes() bool { return c != nil && (c.Action == Delete || c.Action == Recreate) }

// First returns the change that starts this one's chain.
func (c *Change) First() *Change {
	for c.Parent != nil {
		c = c.Parent
	}
	return c
}

// Sync says how an Application's changes come about.
type Sync struct {
	App *fleet.App
	// IsAutomatic is set if Argo CD makes them without anyone's doing.
	IsAutomatic bool
	// Hooks holds those that run with them.
	Hooks []*fleet.Object
}

// prediction is an Impact in the making.
type prediction struct {
	Input
	Impact
	// fates holds the changes by the base's object, and arrivals those of them that end in one of the head's.
	fates, arrivals map[*fleet.Object]*Change
	// removed holds the Applications of the base that are deleted.
	removed map[*fleet.App]bool
	syncs   map[*fleet.App]bool
	// unpaired holds, for each Application of the head, the objects that it did not have before.
	unpaired map[*fleet.App][]*fleet.Object
	declared func() map[address][]*fleet.Object
	edits    memo.Table[string, []hunk]
}

// Predict takes the base revision for what is running.
func Predict(input Input) *Impact {
	p := &prediction{
		Input:    input,
		fates:    map[*fleet.Object]*Change{},
		arrivals: map[*fleet.Object]*Change{},
		removed:  map[*fleet.App]bool{},
		syncs:    map[*fleet.App]bool{},
		unpaired: map[*fleet.App][]*fleet.Object{},
	}
	p.secrets = sync.OnceValue(func() *secret.Values { return secretsOf(slices.Concat(p.Base.Apps, p.Head.Apps)) })
	p.culprits = newCulprits(p)
	p.declared = sync.OnceValue(p.indexDeclared)
	// A parent comes first, and decides whether its children are still there.
	for _, before := range p.Base.Apps {
		p.follow(before)
	}
	// Only now is it known which of the new objects are old ones that have moved.
	for _, after := range p.Head.Apps {
		p.addCreations(after)
	}
	p.Changes = slices.AppendSeq(p.Changes, maps.Values(p.fates))
	slices.SortFunc(p.Changes, compareChanges)
	p.addSyncs()
	p.assessDeletions()
	p.listUnchecked()
	return &p.Impact
}

func compareChanges(a, b *Change) int {
	x, y := a.Object().Key(), b.Object().Key()
	return cmp.Or(
		strings.Compare(a.App.Name(), b.App.Name()),
		strings.Compare(a.App.Environment, b.App.Environment),
		strings.Compare(a.App.RootFile, b.App.RootFile),
		strings.Compare(a.App.Cluster.Key, b.App.Cluster.Key),
		strings.Compare(x.String(), y.String()),
		strings.Compare(x.Namespace, y.Namespace),
		strings.Compare(x.Name, y.Name),
		cmp.Compare(a.Action, b.Action),
	)
}

// follow finds what becomes of an Application of the base, unless its parent has deleted it.
func (p *prediction) follow(before *fleet.App) {
	after := p.After(before)
	switch {
	case p.removed[before] || before.IsShelved():
	case after == nil && before.IsRoot():
		p.addUnknown(Unknown{App: before, Kind: RootGone})
	case after == nil:
		// Its parent keeps it, or is not known itself.
	case before.Digest != after.Digest:
		p.compare(before, after)
	}
}

// settle records what becomes of an object of the base. Nothing undoes a deletion.
func (p *prediction) settle(change *Change) (isNew bool) {
	if p.fates[change.Before].Deletes() {
		return false
	}
	p.fates[change.Before] = change
	if change.After != nil {
		p.arrivals[change.After] = change
	}
	return true
}

func (p *prediction) addSyncs() {
	busy := map[*fleet.App]bool{}
	for _, change := range p.Changes {
		busy[change.App] = true
	}
	for _, app := range p.Head.Apps {
		if !busy[app] {
			continue
		}
		s := Sync{App: app, IsAutomatic: app.IsSet || app.Automated()}
		for _, object := range app.Objects {
			if object.Timing.Hook && object.IsSynced() && (p.syncs[app] || !s.IsAutomatic) {
				s.Hooks = append(s.Hooks, object)
			}
		}
		p.Syncs = append(p.Syncs, s)
	}
}
