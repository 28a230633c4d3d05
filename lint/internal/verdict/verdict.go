// Package verdict says what becomes of one Application's objects: it has each admitted, compares the outcome with the
// manifest, and keeps the answer for as long as the Application and what it read of its cluster stay the same.
package verdict

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/memo"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/secret"
	"github.com/synclint/synclint/lint/internal/site"
	"github.com/synclint/synclint/lint/internal/source"
)

// Verdict is what is wrong with one Application's objects. It names them by index, and so outlives its fleet.
type Verdict struct {
	Drift      []Drift
	Violations []Violation
	Refusals   []Refusal
	Undecided  []Undecided
	// Judged holds the objects of which a policy has something to say.
	Judged []Judged

	read site.Log
}

// Effect is what the user would see in Argo CD.
type Effect string

// The effects.
const (
	NoEffect  Effect = "none"
	OutOfSync Effect = "out-of-sync"
	SyncFails Effect = "sync-fails"
	SyncHangs Effect = "sync-hangs"
	AppError  Effect = "app-error"
	Unhealthy Effect = "unhealthy"
)

// Judge gives verdicts on the states of one repository under one configuration. The zero Judge has given none. It is
// safe for concurrent use.
type Judge struct {
	verdicts memo.Table[source.Digest, *Verdict]
}

// All returns the verdict on each Application, and how many of them were not known yet. Once ctx ends they are empty.
func (j *Judge) All(ctx context.Context, apps []*fleet.App, sites *site.Sites) (verdicts []*Verdict, judged int) {
	verdicts = make([]*Verdict, len(apps))
	var count atomic.Int64
	parallel.Indexed(len(apps), func(i int) {
		app := apps[i]
		known, isKnown := j.verdicts.Load(app.Digest)
		switch {
		case isKnown && known.read.Holds(sites, app):
			verdicts[i] = known
		case ctx.Err() != nil:
			verdicts[i] = &Verdict{}
		default:
			verdicts[i] = judge(app, sites)
			j.verdicts.Store(app.Digest, verdicts[i])
			count.Add(1)
		}
	})
	j.verdicts.Sweep()
	return verdicts, int(count.Load())
}

func judge(app *fleet.App, sites *site.Sites) *Verdict {
	v := &Verdict{}
	if app.IsRoot() {
		v.add(fleet.ManifestIndex, try(v.read.Host(sites, app), nil, app, app.Manifest))
	}
	// What a set generates is written from Go types, and compared with nothing.
	if app.IsSet {
		return v
	}
	cluster := v.read.Destination(sites, app)
	policies := admit.PoliciesOf(cluster)
	for index, object := range app.Indexed() {
		isOnlyASize := object.Presumption != nil && object.Presumption.Hazard == nil
		if object.IsApplied() && !isOnlyASize {
			v.add(index, try(cluster, policies, app, object))
		}
	}
	return v
}

func (v *Verdict) add(index fleet.Index, t *trial) {
	violations := t.violations(index)
	v.Violations = append(v.Violations, violations...)
	v.Refusals = append(v.Refusals, t.refusals(index, violations)...)
	if why := t.admission.Undecided; why != nil {
		v.Undecided = append(v.Undecided, Undecided{index, why})
	}
	judged := t.judged(index)
	if !judged.isEmpty() {
		judged.Met = nil // Only an Audit has a use for it.
		v.Judged = append(v.Judged, judged)
	}
	// An object that is refused never gets as far as drifting.
	if slices.ContainsFunc(violations, Violation.surelyStops) || judged.refuses() {
		return
	}
	mayBeRefused := len(violations) > 0 && violations[0].Effect == SyncFails
	for _, cause := range t.causes {
		followsFromSchema := cause.Mutator == nil && cause.Kind != admit.Defaulted
		if !mayBeRefused || !followsFromSchema {
			v.Drift = append(v.Drift, t.drift(index, cause))
		}
	}
}

// Diff returns the diff that Argo CD will show for an object that an Application renders, with secret values masked.
// It is zero if there is none.
func Diff(sites *site.Sites, object *fleet.Object) diff.Result {
	cluster := new(site.Log).Destination(sites, object.Owner)
	shown := try(cluster, admit.PoliciesOf(cluster), object.Owner, object).shown
	shown.Live, shown.Desired = secret.MaskDiff(shown.Live, shown.Desired, secretsNear(object))
	return shown
}

// secretsNear returns what charts put into Secrets from values that an object may hold too: the charts of its own
// Application and, if it is an Application, its own.
func secretsNear(object *fleet.Object) *secret.Values {
	apps := []*fleet.App{object.Owner}
	for _, child := range object.Owner.Children {
		if child.Manifest == object {
			apps = append(apps, child)
		}
	}
	values := &secret.Values{}
	for _, app := range apps {
		for shaped := range app.ShapedSecrets() {
			values.AddObject(shaped.Body)
		}
	}
	return values
}
