package lint

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/cluster"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
)

// prediction is what the clusters make of some objects.
type prediction struct {
	drift   []Drift
	misfits []Misfit
	// presumed holds the objects of charts that are not at hand.
	presumed []*Object
}

func (r *Repository) predict() *prediction {
	defer r.config.timed("predict and diff")()
	apps, clusters := r.fleet.All(), r.clusters()
	parts := make([]prediction, len(apps))
	parallel.Indexed(len(apps), func(i int) {
		app, part := apps[i], &parts[i]
		if app.Manifest.Owner == nil && app != r.fleet.Unreached {
			r.judge(app, r.object(app.Manifest), part)
		}
		// What a set generates is written from Go types, and compared with nothing.
		if app.IsSet || r.ctx.Err() != nil {
			return
		}
		for _, object := range r.apps[app].Objects {
			if object.IsApplied() {
				r.judge(app, object, part)
			}
		}
		for _, presumed := range clusters.Presume(app) {
			object := r.object(presumed.Object)
			if object.presumed, part.presumed = &presumed, append(part.presumed, object); presumed.Hazard != nil {
				r.judge(app, object, part)
			}
		}
	})
	all := &prediction{}
	for _, part := range parts {
		all.drift, all.misfits, all.presumed = append(all.drift, part.drift...), append(all.misfits, part.misfits...), append(all.presumed, part.presumed...)
	}
	return all
}

func (r *Repository) judge(app *fleet.App, object *Object, into *prediction) {
	verdict := diff.Judge(r.clusters(), app, object.object)
	first, stopped := len(into.misfits), false
	for _, fault := range verdict.Faults {
		failsRender := func(f fleet.Fault) bool { return f.Object == object.object && f.Field == fault.Field }
		if object.presumed != nil || slices.ContainsFunc(app.Faults, failsRender) {
			continue
		}
		if misfit, matters := r.misfit(object, &verdict, fault); matters {
			into.misfits = append(into.misfits, misfit)
			stopped = stopped || misfit.Effect != NoEffect && misfit.Effect != OutOfSync && misfit.Doubt == ""
		}
	}
	for _, cause := range verdict.Causes {
		// An object that is refused never gets as far as drifting.
		if isRefused := len(into.misfits) > first && into.misfits[first].Effect == SyncFails; stopped || isRefused && cause.Mutator == nil && cause.Kind != cluster.Defaulted {
			continue
		}
		into.drift = append(into.drift, r.drift(object, &verdict, cause))
	}
}

// Presumed returns the objects that charts which are not at hand are known to render. Each has only the fields that the
// catalogue knows.
func (r *Repository) Presumed() []*Object { return r.predicted().presumed }

// Diff returns the two sides of the diff that Argo CD will show for the object, with Secret values masked. Both are nil
// if it will show none.
func (o *Object) Diff() (live, desired map[string]any) {
	if o.Application == nil || o.Application.IsSet {
		return nil, nil
	}
	outcome := diff.Judge(o.repository.clusters(), o.Application.app, o.object).Outcome
	if outcome.Live == nil || o.object.Body.GroupKind() != manifest.Secret {
		return outcome.Live, outcome.Desired
	}
	live, desired = outcome.Live, outcome.Desired
	for key, value := range manifest.MapAt(outcome.Live, "data") {
		mask := "***"
		if !manifest.Equal(value, manifest.Get(outcome.Desired, "data", key)) {
			mask = "*** (another value)"
		}
		live = manifest.Set(live, manifest.Pointer("data", key), mask)
	}
	for key := range manifest.MapAt(outcome.Desired, "data") {
		desired = manifest.Set(desired, manifest.Pointer("data", key), "***")
	}
	return onlySecretShape(live), onlySecretShape(desired)
}

// onlySecretShape masks whatever else a Secret holds, as a misspelt key or an annotation may have its values too.
func onlySecretShape(secret manifest.Map) manifest.Map {
	masked, _ := manifest.Transform(secret, func(any) any { return "***" }).(manifest.Map)
	for _, field := range []string{"/apiVersion", "/kind", "/type", "/metadata/name", "/metadata/namespace"} {
		if value, has := manifest.Lookup(secret, field); has {
			masked = manifest.Set(masked, field, value)
		}
	}
	if data := manifest.MapAt(secret, "data"); data != nil {
		masked["data"] = data
	}
	return masked
}
