package plan

import (
	"cmp"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/site"
)

// Deadlock is an object that a sync waits for, and that cannot get ready before a later step of that sync.
type Deadlock struct {
	// Object is the one that is waited for, and Field points at its need. For a chart that is not at hand they are the
	// Application's manifest and source.
	Object *fleet.Object
	Field  string
	// Waiter and Needs name, as Kind/name, what is stuck and what it lacks.
	Waiter, Needs string
	// Later is or makes what is needed, or is the first user of a claim. It is nil for a chart that is not at hand.
	Later *fleet.Object
	// Switch is the dotted path of a chart's value that leaves the waiter out when false.
	Switch string
	Doubt  doubt.Doubt
}

var claim = manifest.GroupKind{Kind: "PersistentVolumeClaim"}

func label(object *fleet.Object) string { return object.Resource().Label() }

// Deadlocks returns an Application's deadlocks, in the order in which its sync would meet them.
func (p *Plan) Deadlocks(app *fleet.App) []Deadlock {
	if app.IsSet || app.IsUnreached() {
		return nil
	}
	found := p.chartDeadlocks(app)
	if !slices.ContainsFunc(app.Objects, func(object *fleet.Object) bool { return object.IsSynced() && momentOf(object) != mainMoment }) {
		return found
	}
	objects := slices.DeleteFunc(slices.Clone(app.Objects), func(object *fleet.Object) bool { return !object.IsSynced() })
	slices.SortStableFunc(objects, func(a, b *fleet.Object) int { return momentOf(a).compare(momentOf(b)) })
	makers, users := map[fleet.Key]*fleet.Object{}, map[fleet.Key]*fleet.Object{}
	needs := make([][]site.Reference, len(objects))
	for i, object := range slices.Backward(objects) {
		for _, key := range site.Makes(object) {
			makers[key] = object
		}
		needs[i] = site.References(object)
		for _, need := range needs[i] {
			users[need.To] = object
		}
	}
	for i, object := range objects {
		if !isAwaited(object) {
			continue
		}
		isLater := func(other *fleet.Object) bool { return other != nil && momentOf(other).compare(momentOf(object)) > 0 }
		if user := users[object.Key()]; object.Body.GroupKind() == claim && isLater(user) {
			found = append(found, p.unboundClaim(object, user)...)
		}
		seen := map[fleet.Key]bool{}
		for _, need := range needs[i] {
			if maker := makers[need.To]; isLater(maker) && !seen[need.To] {
				seen[need.To], found = true, append(found, p.lacking(object, need, maker)...)
			}
		}
	}
	return found
}

// isAwaited reports whether later steps wait for an object by a health check whose workings are known.
func isAwaited(object *fleet.Object) bool {
	kind, settings, spec := object.Body.GroupKind(), object.Owner.Installation.Settings, manifest.MapAt(object.Body, "spec")
	switch {
	case !hasHealth(kind, settings) || settings.HasHealthCheck(kind) || catalogue.IsHealthyWithoutPods(kind):
		return false
	case kind.Kind == "DaemonSet":
		return manifest.String(spec, "updateStrategy", "type") != "OnDelete"
	}
	return spec["replicas"] != 0 && spec["suspend"] != true && spec["paused"] != true
}

func (p *Plan) lacking(object *fleet.Object, need site.Reference, maker *fleet.Object) []Deadlock {
	app, cluster := object.Owner, p.sites.Destination(object.Owner)
	if site.HasAtFirst(app, need.To) || anyOther(cluster.Makers(need.To), app) {
		return nil
	}
	deadlock := Deadlock{Object: object, Field: need.Field, Waiter: label(object), Needs: need.To.Label(), Later: maker, Doubt: need.Doubt}
	if maker.Body.Kind() == "Job" {
		deadlock.Doubt = doubt.ScriptCreates.Doubt()
	}
	deadlock.Doubt = cmp.Or(deadlock.Doubt, unrenderedIn(cluster, app, object.Namespace))
	if object.Render != nil {
		for _, chart := range object.Render.Charts {
			for _, known := range p.products().ofChart(chart) {
				for _, hook := range known.StuckHooks {
					if hook.Name == object.Body.Name() && len(hook.Switches) > 0 {
						deadlock.Switch = hook.Switches[0]
					}
				}
			}
		}
	}
	return []Deadlock{deadlock}
}

// anyOther reports whether one of the objects belongs to another Application.
func anyOther(objects []*fleet.Object, app *fleet.App) bool {
	return slices.ContainsFunc(objects, func(object *fleet.Object) bool { return object.Owner != app })
}

// unrenderedIn returns a doubt if an Application that could not be rendered may put something into a namespace.
func unrenderedIn(cluster site.Site, app *fleet.App, namespace string) doubt.Doubt {
	if app.HasGaps() {
		return doubt.OwnGapBrings.Of(app.Name())
	}
	if others := cluster.Unrendered(namespace); len(others) > 0 {
		return doubt.OtherGapBrings.Of(others[0].Name())
	}
	return doubt.None
}

func (p *Plan) unboundClaim(object, user *fleet.Object) []Deadlock {
	app, cluster := object.Owner, p.sites.Destination(object.Owner)
	if manifest.String(object.Body, "spec", "volumeName") != "" || anyOther(cluster.Users(object.Key()), app) {
		return nil
	}
	deadlock := Deadlock{Object: object, Field: "/spec/storageClassName", Waiter: label(object), Needs: label(user), Later: user}
	classes := cluster.DefaultClasses()
	name, isNamed := manifest.Get(object.Body, "spec", "storageClassName").(string)
	if isNamed {
		classes = cluster.Makers(fleet.Key{GroupKind: site.StorageClass, Name: name})
	} else {
		deadlock.Field, deadlock.Doubt = "/metadata/name", doubt.OtherDefaultClass.Doubt()
	}
	switch {
	case len(classes) == 0 && catalogue.WaitsForFirstConsumer(name):
		deadlock.Doubt = doubt.UsualBindingMode.Of(name)
	case len(classes) == 0 || classes[0].Body["volumeBindingMode"] != "WaitForFirstConsumer":
		return nil
	case fleet.Share(classes[0].Owner, app) != fleet.Shared:
		deadlock.Doubt = doubt.ClassOnSameCluster.Of(classes[0].Owner.Name())
	case app.HasGaps():
		deadlock.Doubt = doubt.OwnGapUses.Of(app.Name())
	}
	if slices.ContainsFunc(app.Objects, func(volume *fleet.Object) bool {
		return volume.Body.Kind() == "PersistentVolume" && manifest.String(volume.Body, "spec", "claimRef", "name") == object.Body.Name()
	}) {
		return nil // A volume that is reserved for the claim binds at once.
	}
	return []Deadlock{deadlock}
}

// chartDeadlocks returns the hooks that the catalogue knows to hang in charts that are not at hand.
func (p *Plan) chartDeadlocks(app *fleet.App) []Deadlock {
	var found []Deadlock
	for _, rendered := range app.Renders {
		for _, chart := range rendered.Charts {
			if !chart.Missing {
				continue
			}
			for _, known := range p.products().ofChart(chart) {
				for _, hook := range known.StuckHooks {
					if len(hook.Switches) > 0 && !isOff(chart.Values, hook.Switches...) && inRange(chart.Version, hook.Charts) {
						found = append(found, Deadlock{
							Object: app.Manifest, Field: sourceOf(app, rendered).Field, Waiter: "Job/" + hook.Name, Needs: hook.Needs, Switch: hook.Switches[0],
							Doubt: doubt.PresumedFromVersion.Of(chart.Name),
						})
					}
				}
			}
		}
	}
	return found
}

// inRange reports whether a version meets a constraint. A version that is itself a range tends to mean a recent one.
func inRange(version, constraint string) bool {
	wanted, err := semver.NewConstraint(cmp.Or(constraint, "*"))
	if err != nil {
		return false
	}
	parsed, err := semver.NewVersion(version)
	return err != nil || wanted.Check(parsed)
}
