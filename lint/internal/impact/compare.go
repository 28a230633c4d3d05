package impact

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/update"
)

// comparison is one Application before and after.
type comparison struct {
	*prediction
	before, after *fleet.App
	// doubt is set if all that follows waits for someone to sync the parent.
	doubt doubt.Doubt
	// isOutOfSync is set once a difference is found that starts an automated sync.
	isOutOfSync bool
}

func (p *prediction) compare(before, after *fleet.App) {
	c := &comparison{prediction: p, before: before, after: after}
	c.compareRoots()
	sight := p.sightOf(before, after)
	if !sight.seesAny {
		return
	}
	if parent := after.Manifest.Owner; parent != nil && !parent.IsSet && !parent.Automated() && hasOtherSpec(before, after) {
		c.doubt = doubt.OnceSynced.Of(parent.Name())
	}
	live, desired := managed(before), managed(after)
	if before.Cluster.Key != after.Cluster.Key {
		c.abandon(live)
		live = nil
	}
	wanted := byKey(desired)
	var kept, extraneous []*fleet.Object
	for _, old := range live {
		if wanted[old.Key()] != nil {
			kept = append(kept, old)
			c.update(old, wanted[old.Key()])
		} else if sight.seesRemovals {
			extraneous = append(extraneous, old)
		}
	}
	existing := byKey(live)
	for _, object := range desired {
		if existing[object.Key()] == nil && sight.seesAdditions {
			p.unpaired[after] = append(p.unpaired[after], object)
			c.isOutOfSync = true
		}
	}
	c.prune(extraneous, len(desired) == 0 && !after.HasGaps())
	if p.syncs[after] || c.isOutOfSync && !after.Automated() {
		for _, old := range kept {
			c.force(old, wanted[old.Key()])
		}
	}
}

func hasOtherSpec(before, after *fleet.App) bool {
	return !manifest.Equal(before.Object["spec"], after.Object["spec"])
}

// compareRoots is for a manifest that no Application lists.
func (c *comparison) compareRoots() {
	if !c.before.IsRoot() || !c.after.IsRoot() {
		return
	}
	if fields := changedFields(c.before.Manifest, c.after.Manifest); len(fields) > 0 {
		change := c.change(Update, AppliedFromOutside, c.before.Manifest, c.after.Manifest)
		change.Fields = fields
		c.settle(change)
	}
}

// managed returns the objects that an Application keeps in step with Git.
func managed(app *fleet.App) []*fleet.Object {
	return slices.DeleteFunc(slices.Clone(app.Objects), func(object *fleet.Object) bool {
		return !object.IsCompared() || object.Name() == "" || object.StandIn != ""
	})
}

func byKey(objects []*fleet.Object) map[fleet.Key]*fleet.Object {
	index := make(map[fleet.Key]*fleet.Object, len(objects))
	for _, object := range objects {
		index[object.Key()] = object
	}
	return index
}

func (c *comparison) change(action Action, reason Reason, before, after *fleet.Object) *Change {
	return &Change{
		Action: action,
		Reason: reason,
		App:    c.after,
		Before: before,
		After:  after,
		Edit:   c.blame(c.before, c.after, before, after),
		Doubt:  c.doubt,
	}
}

// abandon is for a new destination. Argo CD never looks at the old cluster again.
func (c *comparison) abandon(live []*fleet.Object) {
	for _, old := range live {
		c.leave(c.change(Orphan, ClusterChanged, old, nil))
	}
}

func (c *comparison) update(old, object *fleet.Object) {
	fields := changedFields(old, object)
	if len(fields) == 0 {
		return
	}
	change := c.change(Update, Edited, old, object)
	change.Fields = fields
	change.Restarts = restarts(object, fields)
	options := diff.OptionsFor(c.after, object)
	isIgnored := func(field string) bool { return options.Hides(object.Body, field) || options.Hides(old.Body, field) }
	if len(options.Ignores) > 0 && !slices.ContainsFunc(fields, func(field string) bool { return !isIgnored(field) }) {
		change.Reason = EditIgnored
		change.Restarts = false
	} else {
		c.isOutOfSync = true
	}
	c.settle(change)
}

// changedFields leaves out what differs between any two renders.
func changedFields(old, object *fleet.Object) []string {
	unstable := slices.Concat(old.Unstable, object.Unstable)
	return slices.DeleteFunc(manifest.Differences(manifest.Map(old.Body), manifest.Map(object.Body)), func(field string) bool {
		isUnstable := slices.ContainsFunc(unstable, func(other string) bool { return manifest.Within(field, other) })
		// The objects have one key, so a namespace that is now spelled out is the same one.
		return isUnstable || field == "/metadata/namespace"
	})
}

// restarts reports whether changes to a workload make its controller replace the pods.
func restarts(workload *fleet.Object, fields []string) bool {
	kind := workload.GroupKind()
	template, isWorkload := catalogue.PodTemplate(kind)
	spec := manifest.MapAt(workload.Body, "spec")
	rollsOut := isWorkload && template != "" && kind.Group != "batch" && kind.Kind != "ReplicaSet"
	isAtRest := spec["replicas"] == 0 || spec["paused"] == true || manifest.String(spec, "updateStrategy", "type") == "OnDelete"
	return rollsOut && !isAtRest && slices.ContainsFunc(fields, func(field string) bool { return manifest.Within(field, template) })
}

// force finds the objects that a sync deletes in order to apply them.
func (c *comparison) force(old, object *fleet.Object) {
	isChanged := c.fates[old] != nil
	if c.after.IsSet || !isChanged && c.after.HasSyncOption("ApplyOutOfSyncOnly=true") {
		return
	}
	switch {
	case !update.MayRecreate(old, object) || !update.Of(c.Sites(), old, object).Recreated:
	case roleOf(old) != roleOf(object):
		c.remove(c.change(Recreate, RoleChanged, old, object))
	default:
		c.remove(c.change(Recreate, Forced, old, object))
	}
}

func roleOf(binding *fleet.Object) string {
	return manifest.String(binding.Body, "roleRef", "kind") + "/" + manifest.String(binding.Body, "roleRef", "name")
}

// addCreations lists the objects that an Application of the head is the first to declare.
func (p *prediction) addCreations(after *fleet.App) {
	if !p.willExist(after) {
		return
	}
	before, objects := p.Before(after), p.unpaired[after]
	isNew := before == nil || before.IsShelved()
	if isNew {
		before, objects = nil, managed(after)
		p.syncs[after] = after.Automated()
		if after.StandIn.Exists() || after.HasGaps() {
			p.addUnknown(unseen(after))
		}
	}
	create := func(reason Reason, object *fleet.Object) {
		if moved := p.arrivals[object]; moved == nil || moved.Action == Delete {
			edit := p.blame(before, after, nil, object)
			p.Changes = append(p.Changes, &Change{Action: Create, Reason: reason, App: after, After: object, Edit: edit})
		}
	}
	if isNew && after.IsRoot() {
		create(AppliedFromOutside, after.Manifest)
	}
	if after.StandIn.Exists() {
		return
	}
	for _, object := range objects {
		create(Added, object)
	}
}

// willExist tells the head's Applications from files that only look like roots because nothing lists them any more.
func (p *prediction) willExist(after *fleet.App) bool {
	top := after.Lineage[0].App
	wasManaged := p.Before(top) != nil && !p.Before(top).IsRoot()
	isLeftOver := top.IsRoot() && wasManaged
	return !after.IsShelved() && !isLeftOver
}
