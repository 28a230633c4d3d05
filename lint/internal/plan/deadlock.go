package plan

import (
	"cmp"
	"slices"
	"strings"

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

func label(object *fleet.Object) string { return object.Resource().Label() }

// Deadlocks returns an Application's deadlocks, in the order in which its sync would meet them.
func (p *Plan) Deadlocks(app *fleet.App) []Deadlock {
	if app.IsSet || app.IsUnreached() {
		return nil
	}
	found := p.chartDeadlocks(app)
	if !slices.ContainsFunc(app.Objects, isOutsideDefaultWave) {
		return found
	}
	graph := referenceGraphOf(app)
	for i, object := range graph.objects {
		if !isAwaited(object) {
			continue
		}
		user := graph.firstUsers[object.Key()]
		if object.GroupKind() == persistentVolumeClaim && comesAfter(user, object) {
			found = append(found, p.unboundClaim(object, user)...)
		}
		seen := map[fleet.Key]bool{}
		for _, reference := range graph.references[i] {
			maker := graph.firstMakers[reference.To]
			if comesAfter(maker, object) && !seen[reference.To] {
				seen[reference.To] = true
				found = append(found, p.lateReference(object, reference, maker)...)
			}
		}
	}
	return found
}

func isOutsideDefaultWave(object *fleet.Object) bool {
	return object.IsSynced() && waveOf(object) != defaultWave
}

// comesAfter is false if later is nil.
func comesAfter(later, earlier *fleet.Object) bool {
	return later != nil && waveOf(earlier).isBefore(waveOf(later))
}

// referenceGraph is what the objects of one sync make and need.
type referenceGraph struct {
	// objects is in the order of their waves, and references holds those of each.
	objects    []*fleet.Object
	references [][]site.Reference

	firstMakers, firstUsers map[fleet.Key]*fleet.Object
}

func referenceGraphOf(app *fleet.App) referenceGraph {
	objects := slices.DeleteFunc(slices.Clone(app.Objects), func(object *fleet.Object) bool { return !object.IsSynced() })
	slices.SortStableFunc(objects, func(a, b *fleet.Object) int { return waveOf(a).compare(waveOf(b)) })
	graph := referenceGraph{
		objects:     objects,
		references:  make([][]site.Reference, len(objects)),
		firstMakers: map[fleet.Key]*fleet.Object{},
		firstUsers:  map[fleet.Key]*fleet.Object{},
	}
	for i, object := range slices.Backward(objects) {
		for _, key := range site.Makes(object) {
			graph.firstMakers[key] = object
		}
		graph.references[i] = site.References(object)
		for _, reference := range graph.references[i] {
			graph.firstUsers[reference.To] = object
		}
	}
	return graph
}

// isAwaited reports whether later steps wait for an object by a health check whose workings are known.
func isAwaited(object *fleet.Object) bool {
	kind := object.GroupKind()
	settings := object.Owner.Installation.Settings
	hasCustomCheck := settings.HasHealthCheck(kind)
	if !hasHealth(kind, settings) || hasCustomCheck || catalogue.IsHealthyWithoutPods(kind) {
		return false
	}
	spec := manifest.MapAt(object.Body, "spec")
	if kind.Kind == "DaemonSet" {
		return manifest.String(spec, "updateStrategy", "type") != "OnDelete"
	}
	return spec["replicas"] != 0 && spec["suspend"] != true && spec["paused"] != true
}

// lateReference returns the deadlock of an object whose reference a later one makes, unless it is there anyway.
func (p *Plan) lateReference(object *fleet.Object, reference site.Reference, maker *fleet.Object) []Deadlock {
	app := object.Owner
	cluster := p.sites.Destination(app)
	if site.HasAtFirst(app, reference.To) || anyOther(cluster.Makers(reference.To), app) {
		return nil
	}
	unseen := reference.Doubt
	if maker.GroupKind().Kind == "Job" {
		unseen = doubt.ScriptCreates.Doubt()
	}
	return []Deadlock{{
		Object: object,
		Field:  reference.Field,
		Waiter: label(object),
		Needs:  reference.To.Label(),
		Later:  maker,
		Switch: p.switchOf(object),
		Doubt:  cmp.Or(unseen, unrenderedIn(cluster, app, object.Namespace)),
	}}
}

// switchOf returns the value that leaves out a hook which the catalogue knows to hang, or "".
func (p *Plan) switchOf(object *fleet.Object) string {
	if object.Render == nil {
		return ""
	}
	var value string
	for _, chart := range object.Render.Charts {
		for _, known := range p.products().ofChart(chart) {
			for _, hook := range known.StuckHooks {
				if hook.Name == object.Name() && len(hook.Switches) > 0 {
					value = hook.Switches[0]
				}
			}
		}
	}
	return value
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

// chartDeadlocks returns the hooks that the catalogue knows to hang in charts that are not at hand.
func (p *Plan) chartDeadlocks(app *fleet.App) []Deadlock {
	var found []Deadlock
	for _, missing := range p.products().missingCharts(app) {
		for _, hook := range missing.known.StuckHooks {
			isOn := len(hook.Switches) > 0 && !isOff(missing.chart.Values, hook.Switches)
			if !isOn || !inRange(missing.chart.Version, hook.Charts) {
				continue
			}
			found = append(found, Deadlock{
				Object: app.Manifest,
				Field:  missing.source.Field,
				Waiter: "Job/" + hook.Name,
				Needs:  hook.Needs,
				Switch: hook.Switches[0],
				Doubt:  doubt.PresumedFromVersion.Of(missing.chart.Name),
			})
		}
	}
	return found
}

// isOff reports whether values set one of the dotted paths to false.
func isOff(values manifest.Object, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		return manifest.Get(values, strings.Split(path, ".")...) == false
	})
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
