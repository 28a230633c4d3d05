package plan

import (
	"cmp"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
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
	Doubt  string
}

func label(object *fleet.Object) string {
	return object.Body.Kind() + "/" + cmp.Or(object.Body.Name(), manifest.String(object.Body, "metadata", "generateName"))
}

// Deadlocks returns an Application's deadlocks, in the order in which its sync would meet them.
func (p *Plan) Deadlocks(app *fleet.App) []Deadlock {
	if app.IsSet || app == p.fleet.Unreached {
		return nil
	}
	found := p.chartDeadlocks(app)
	if !slices.ContainsFunc(app.Objects, func(object *fleet.Object) bool { return runs(object) && momentOf(object) != mainMoment }) {
		return found
	}
	objects := slices.DeleteFunc(slices.Clone(app.Objects), func(object *fleet.Object) bool { return !runs(object) })
	slices.SortStableFunc(objects, func(a, b *fleet.Object) int { return momentOf(a).compare(momentOf(b)) })
	makers, users := map[fleet.Key]*fleet.Object{}, map[fleet.Key]*fleet.Object{}
	needs := make([][]reference, len(objects))
	for i, object := range slices.Backward(objects) {
		for _, key := range made(object) {
			makers[key] = object
		}
		needs[i] = references(object)
		for _, need := range needs[i] {
			users[need.to] = object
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
			if maker := makers[need.to]; isLater(maker) && !seen[need.to] {
				seen[need.to], found = true, append(found, p.lacking(object, need, maker)...)
			}
		}
	}
	return found
}

// isAwaited reports whether later steps wait for an object by a health check whose workings are known.
func isAwaited(object *fleet.Object) bool {
	kind, settings, spec := object.Body.GroupKind(), object.Owner.Installation.Settings, manifest.MapAt(object.Body, "spec")
	switch {
	case !hasHealth(kind, settings) || settings.HasHealthCheck(kind):
		return false
	case kind.Kind == "DaemonSet":
		return manifest.String(spec, "updateStrategy", "type") != "OnDelete"
	}
	return spec["replicas"] != 0 && spec["suspend"] != true && spec["paused"] != true
}

func (p *Plan) lacking(object *fleet.Object, need reference, maker *fleet.Object) []Deadlock {
	app, stock := object.Owner, p.stock()
	if anyOther(stock.makers[clusterKey{app.Cluster.Key, need.to}], app) {
		return nil
	}
	deadlock := Deadlock{Object: object, Field: need.field, Waiter: label(object), Needs: need.to.Kind + "/" + need.to.Name, Later: maker, Doubt: need.doubt}
	if maker.Body.Kind() == "Job" {
		deadlock.Doubt = "if only that Job's script creates it"
	}
	deadlock.Doubt = cmp.Or(deadlock.Doubt, stock.unseen(app, object.Namespace))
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

func (p *Plan) unboundClaim(object, user *fleet.Object) []Deadlock {
	app, stock := object.Owner, p.stock()
	if manifest.String(object.Body, "spec", "volumeName") != "" || anyOther(stock.users[clusterKey{app.Cluster.Key, object.Key()}], app) {
		return nil
	}
	deadlock := Deadlock{Object: object, Field: "/spec/storageClassName", Waiter: label(object), Needs: label(user), Later: user}
	classes := stock.defaultClasses[app.Cluster.Key]
	name, isNamed := manifest.Get(object.Body, "spec", "storageClassName").(string)
	if isNamed {
		classes = stock.makers[clusterKey{app.Cluster.Key, fleet.Key{GroupKind: storageClass, Name: name}}]
	} else {
		deadlock.Field, deadlock.Doubt = "/metadata/name", "unless the cluster has another default StorageClass"
	}
	i := slices.IndexFunc(classes, func(class *fleet.Object) bool { return mayShare(class.Owner, app) })
	switch {
	case i < 0 && catalogue.WaitsForFirstConsumer(name):
		deadlock.Doubt = "if StorageClass " + name + ", which is not in the repository, has its usual volumeBindingMode"
	case i < 0 || classes[i].Body["volumeBindingMode"] != "WaitForFirstConsumer":
		return nil
	case fleet.Share(classes[i].Owner, app) != fleet.Shared:
		deadlock.Doubt = "if " + classes[i].Owner.Name() + " brings its StorageClass to the same cluster"
	case hasGaps(app):
		deadlock.Doubt = "unless a pod in the part of " + app.Name() + " that could not be rendered uses it earlier"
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
							Doubt: "going by the name and version of chart " + chart.Name + ", which is not cached",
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
