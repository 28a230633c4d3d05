package verdict

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/site"
)

// trial is one object, admitted and compared under each schema that its kind may have.
type trial struct {
	cluster   site.Reader
	app       *fleet.App
	object    *fleet.Object
	admission admit.Result
	causes    []cause
	// shown is the diff under the newest schema that makes one.
	shown diff.Result
}

// cause is a reason for a difference, across the schemas that have it.
type cause struct {
	diff.Cause
	releases site.Releases
	// live is the cluster's object under the newest of them.
	live manifest.Map
}

// try admits and compares an object that an Application renders, or the Application itself if it is a root.
// policies and allowed may be nil.
func try(cluster site.Reader, policies *admit.Policies, app *fleet.App, object *fleet.Object, allowed admit.Allowed) *trial {
	request := requestFor(policies, app, object)
	request.Allowed = allowed
	t := &trial{cluster: cluster, app: app, object: object}
	t.admission = admit.Admit(cluster, request)
	if !request.Lasts {
		return t
	}
	for _, outcome := range t.admission.Plausible() {
		if sides := diff.Predicted(request.Object, outcome); diff.CanDiffer(sides, t.mode()) {
			t.explain(sides, outcome.Releases)
		}
	}
	return t
}

func requestFor(policies *admit.Policies, app *fleet.App, object *fleet.Object) admit.Request {
	settings := app.Installation.Settings
	isCompared := object.Owner != nil && object.IsCompared()
	target := diff.Target(object.Body, settings)
	request := admit.Request{
		Object:         target,
		Key:            object.Key(),
		Unstable:       object.Unstable,
		Marks:          object.Marks(),
		MadeUp:         object.MadeUp(),
		IsOutline:      object.Presumption != nil,
		Lasts:          isCompared,
		ArgoCD:         settings.Version,
		ComparesStatus: !settings.IgnoresStatus(target.GroupKind()),
	}
	// A presumed object has too few of its fields to be judged.
	if policies != nil && object.Presumption == nil {
		request.Policies = policies
		request.Source = object
		request.SelfHeals = app.SelfHeals()
		request.IncludesMutations = argocd.HasItem(app.Object, argocd.CompareOptionsAnnotation, "IncludeMutationWebhook=true")
	}
	return request
}

func (t *trial) mode() diff.Mode { return diff.ModeOf(t.app, t.object.Body) }

func (t *trial) explain(sides diff.Sides, releases site.Releases) {
	result, causes := diff.Explain(sides, diff.OptionsFor(t.app, t.object))
	for _, found := range causes {
		if !found.Ignored {
			t.shown = result
		}
		t.merge(cause{Cause: found, releases: releases, live: sides.Live})
	}
}

// merge adds a cause, or lets it stand for the same one under an older schema: spelling out a default that only the
// older has would be an unknown field in the newer.
func (t *trial) merge(newer cause) {
	i := slices.IndexFunc(t.causes, func(older cause) bool { return newer.IsSame(older.Cause) })
	if i < 0 {
		t.causes = append(t.causes, newer)
		return
	}
	if older := t.causes[i]; older.Ignored || !newer.Ignored {
		newer.releases.From = older.releases.From
		t.causes[i] = newer
	}
}
