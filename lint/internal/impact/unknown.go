package impact

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/coverage"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// UnknownKind is a reason why it is not known what becomes of an Application's objects.
type UnknownKind int

// The reasons.
const (
	// Unseen has a Gap, on one side or both.
	Unseen UnknownKind = iota
	// MadeUp is rendered from made-up input.
	MadeUp
	// Broken does not render any more, so that Argo CD leaves its objects alone.
	Broken
	// RootGone was applied from outside Argo CD, and has left the repository.
	RootGone
	// Frozen has a new spec, which its ApplicationSet's policy keeps from it.
	Frozen
)

// Unknown is an Application that a change reaches, and of whose objects not all is known.
type Unknown struct {
	App  *fleet.App
	Kind UnknownKind
	Gap  output.Gap
}

func (p *prediction) addUnknown(unknown Unknown) { p.Unknowns = append(p.Unknowns, unknown) }

func unseen(app *fleet.App) Unknown {
	if gaps := coverage.Gaps(app); len(gaps) > 0 {
		return Unknown{App: app, Kind: Unseen, Gap: gaps[0]}
	}
	return Unknown{App: app, Kind: MadeUp}
}

func hasStandIns(set *fleet.App) bool {
	return slices.ContainsFunc(set.Objects, func(object *fleet.Object) bool { return object.StandIn != "" })
}

// sight says which differences between an Application's two states are real. An object that only one side shows may
// be in what is unseen of the other.
type sight struct{ seesAny, seesRemovals, seesAdditions bool }

// sightOf also notes the Application as unknown, if some of the change is hidden.
func (p *prediction) sightOf(before, after *fleet.App) sight {
	switch set := after.Set(); {
	case len(after.Faults) > 0:
		p.addUnknown(Unknown{App: after, Kind: Broken, Gap: output.Failed(after.Faults[0].Problem)})
		return sight{}
	case set != nil && hasOtherSpec(before, after) && !set.Installation.Settings.PolicyOf(set.Object).Updates():
		p.addUnknown(Unknown{App: after, Kind: Frozen})
		return sight{}
	case before.StandIn.Exists() || after.StandIn.Exists() && !after.IsShelved():
		p.addUnknown(unseen(cmp.Or(withStandIn(after), before)))
		return sight{}
	}
	isBlindBefore := before.HasGaps() || hasStandIns(before)
	isBlindAfter := after.HasGaps() || hasStandIns(after)
	if !isBlindBefore && !isBlindAfter || hidesTheSame(before, after) {
		return sight{seesAny: true, seesRemovals: true, seesAdditions: true}
	}
	if isBlindAfter {
		p.addUnknown(unseen(after))
	} else {
		p.addUnknown(unseen(before))
	}
	return sight{seesAny: true, seesRemovals: !isBlindAfter, seesAdditions: !isBlindBefore}
}

func withStandIn(app *fleet.App) *fleet.App {
	if app.StandIn.Exists() {
		return app
	}
	return nil
}

// hidesTheSame reports whether the change leaves alone every source that has a gap.
func hidesTheSame(before, after *fleet.App) bool {
	incomplete := func(app *fleet.App) (digests []source.Digest) {
		for _, rendered := range app.Renders {
			if len(rendered.Gaps)+len(rendered.Problems) > 0 || app.IsSet {
				digests = append(digests, rendered.Digest)
			}
		}
		return digests
	}
	isAllRendered := len(after.Renders) > 0 || !hasOtherSpec(before, after)
	return len(before.Faults) == 0 && isAllRendered && before.Destination() == after.Destination() &&
		slices.Equal(before.Gaps, after.Gaps) && slices.Equal(incomplete(before), incomplete(after))
}

func (p *prediction) listUnchecked() {
	isListed := map[*fleet.App]bool{}
	for _, unknown := range p.Unknowns {
		isListed[unknown.App] = true
	}
	for _, app := range p.Head.Apps {
		if (app.HasGaps() || app.StandIn.Exists()) && !isListed[app] {
			p.Unchecked = append(p.Unchecked, app)
		}
	}
}
