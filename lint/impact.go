package lint

import (
	"cmp"
	"context"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/impact"
	"github.com/synclint/synclint/lint/internal/session"
	"github.com/synclint/synclint/lint/internal/source"
)

// Impact is what a merge will do to clusters that run its base revision. None of its slices is nil.
type Impact struct {
	// Changes is sorted by Application, and then by resource.
	Changes []Change `json:"changes"`
	// Applications has an entry for each that has changes, and is still there afterwards.
	Applications []Sync `json:"applications"`
	// Unknown lists the Applications that the merge reaches, and of whose objects not all is known.
	Unknown []Unknown `json:"unknown"`
	// Unchecked counts the Applications with gaps that the merge seems to leave alone.
	Unchecked   int      `json:"unchecked"`
	Assumptions []string `json:"assumptions"`
	// Narrowed is nil without Config.Filter.
	Narrowed *Narrowing `json:"narrowed,omitempty"`
}

// Fate is what becomes of an object.
type Fate string

// The fates.
const (
	Created Fate = "create"
	Updated Fate = "update"
	Deleted Fate = "delete"
	// Recreated is deleted, and an automated sync makes it again.
	Recreated Fate = "recreate"
	// Orphaned goes on running, and no Application lists it any more.
	Orphaned Fate = "orphan"
	// Kept has left Git, and its Application still lists it.
	Kept Fate = "keep"
)

// Target names an Application, and tells it from its namesakes.
type Target struct {
	Application string `json:"application"`
	// Environment is empty unless its root is read for several.
	Environment string `json:"environment"`
	// Cluster is the name or the server of its destination.
	Cluster string `json:"cluster"`
}

// Change is what becomes of one object. An Application is an object too.
type Change struct {
	Target
	Action   Fate     `json:"action"`
	Resource Resource `json:"resource"`
	// Cause is Chain as one sentence. Chain leads from the edit to the object.
	Cause string   `json:"cause"`
	Chain []string `json:"chain"`
	// Location is the line that the merge touches, or the nearest that remains.
	Location Location `json:"location"`
	// Doubt is a clause that names what, unseen, the change depends on. It is empty if nothing.
	Doubt string `json:"doubt"`
	// Fields holds what an update changes, and Restarts is set if that replaces a workload's pods.
	Fields   []FieldChange `json:"fields"`
	Restarts bool          `json:"restarts"`
	// Destroys says what data goes with a deleted object, such as "its volume". It is empty if none.
	Destroys string `json:"destroys"`
	// Accepted is set for a deletion that is declared to be intended.
	Accepted bool `json:"accepted"`
}

// FieldChange is one field of an update, with secret values masked. A side that lacks the field is nil.
type FieldChange struct {
	// Field is a JSON pointer.
	Field  string `json:"field"`
	Before any    `json:"before"`
	After  any    `json:"after"`
}

// Sync says how an Application's changes come about.
type Sync struct {
	Target
	// Automatic is set if Argo CD makes them without anyone's doing.
	Automatic bool `json:"automatic"`
	// Hooks holds those that run with them.
	Hooks []Resource `json:"hooks"`
}

// Unknown is an Application whose changes cannot all be told.
type Unknown struct {
	Target
	Reason string `json:"reason"`
	// Remedy is what would make them known. It is empty if nothing would.
	Remedy string `json:"remedy"`
}

// PredictImpact takes the merge base of Config.Since for what is running, and says what the working tree will do to it.
// Like Run it writes only to the cache, and uses no network.
func PredictImpact(ctx context.Context, config *Config) (*Impact, error) {
	return once(config, func(s *Session) (*Impact, error) {
		head, comparison, err := s.session.Compare(ctx)
		if err != nil {
			return nil, err
		}
		selection := head.Select(comparison)
		if err := selection.Mismatch(); err != nil {
			return nil, err
		}
		predicted := selection.Impact(comparison.Impact())
		return &Impact{
			Changes:      convert(predicted.Changes, func(c *impact.Change) Change { return newChange(c, predicted, head) }),
			Applications: convert(predicted.Syncs, newSync),
			Unknown:      convert(predicted.Unknowns, newUnknown),
			Unchecked:    len(predicted.Unchecked),
			Narrowed:     newNarrowing(selection, head.Tree),
			Assumptions:  convert(head.Fleet.Assumptions, source.WithoutCredentials),
		}, ctx.Err()
	})
}

func newTarget(app *fleet.App) Target {
	cluster := source.WithoutCredentials(cmp.Or(app.Cluster.Name, app.Cluster.Server))
	return Target{Application: app.Name(), Environment: app.Environment, Cluster: cluster}
}

func newChange(c *impact.Change, predicted *impact.Impact, head *session.Snapshot) Change {
	change := Change{
		Target:   newTarget(c.App),
		Action:   Fate(c.Action),
		Resource: newResource(c.Object().Key()),
		Cause:    c.Cause(),
		Chain:    c.Chain(),
		Location: Location(head.Spot(placeOf(c.Edit).unwrap()).Beginning()),
		Doubt:    c.Doubt.String(),
		Fields:   convert(predicted.Values(c), func(v impact.Value) FieldChange { return FieldChange(v) }),
		Restarts: c.Restarts,
		Accepted: c.IsAccepted,
	}
	if c.Loss != nil {
		change.Destroys = c.Loss.Holds
	}
	return change
}

func placeOf(edit impact.Edit) Place { return Place{Path: edit.Path, Line: edit.Line} }

func newSync(s impact.Sync) Sync {
	hooks := convert(s.Hooks, func(hook *fleet.Object) Resource { return newResource(hook.Resource()) })
	return Sync{Target: newTarget(s.App), Automatic: s.IsAutomatic, Hooks: hooks}
}

func newUnknown(u impact.Unknown) Unknown {
	return Unknown{Target: newTarget(u.App), Reason: source.WithoutCredentials(u.String()), Remedy: newGap(u.Gap).Remedy}
}
