// Package verdict says what becomes of one Application's objects: it has each admitted, compares the outcome with the
// manifest, and keeps the answer for as long as the Application and what it read of its cluster stay the same.
package verdict

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/secret"
	"github.com/synclint/synclint/lint/internal/site"
)

// Verdict is what is wrong with one Application's objects. It is plain data that names them by index, and so outlives
// its fleet and its process.
type Verdict struct {
	Drift      []Drift
	Violations []Violation
	Refusals   []Refusal
	Undecided  []Undecided
	// Judged holds the objects of which a policy has something to say.
	Judged []Judged

	// Read holds all that it depends on besides the Application.
	Read site.Log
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

func judge(app *fleet.App, sites *site.Sites, allowed admit.Allowed) *Verdict {
	v := &Verdict{}
	defer v.Read.Close(sites, app)
	if app.IsRoot() {
		v.add(fleet.ManifestIndex, try(v.Read.Host(sites, app), nil, app, app.Manifest, allowed))
	}
	// What a set generates is written from Go types, and compared with nothing.
	if app.IsSet {
		return v
	}
	cluster := v.Read.Destination(sites, app)
	policies := admit.PoliciesOf(cluster)
	var applied []fleet.Index
	for index, object := range app.Indexed() {
		isOnlyASize := object.Presumption != nil && object.Presumption.Hazard == nil
		if object.IsApplied() && !isOnlyASize {
			applied = append(applied, index)
		}
	}
	if len(applied) < manyObjects {
		for _, index := range applied {
			v.add(index, try(cluster, policies, app, app.At(index), allowed))
		}
		return v
	}
	trials := make([]*trial, len(applied))
	parallel.Indexed(len(applied), func(i int) { trials[i] = try(cluster, policies, app, app.At(applied[i]), allowed) })
	for i, t := range trials {
		v.add(applied[i], t)
	}
	return v
}

// manyObjects is the size from which one Application is worth spreading over the cores.
const manyObjects = 20

func (v *Verdict) add(index fleet.Index, t *trial) {
	violations := t.violations(index)
	v.Violations = append(v.Violations, violations...)
	v.Refusals = append(v.Refusals, t.refusals(index, violations)...)
	if why := t.admission.Undecided; why != nil {
		v.Undecided = append(v.Undecided, Undecided{index, why.Error()})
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
	shown := try(cluster, admit.PoliciesOf(cluster), object.Owner, object, nil).shown
	shown.Live, shown.Desired = secret.MaskDiff(object.Body.GroupKind(), shown.Live, shown.Desired, secretsNear(object))
	return shown
}

// Masked returns an object that an Application renders, with the secret values masked that Diff would mask.
func Masked(object *fleet.Object) manifest.Map {
	body := manifest.Map(object.Body)
	_, masked := secret.MaskDiff(object.Body.GroupKind(), body, body, secretsNear(object))
	return masked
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
