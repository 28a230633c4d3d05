package cluster

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Predict returns what a site makes of an object: one prediction for each schema that its kind may have there, oldest
// first. Neighbours that come to the same are merged.
func (c *Clusters) Predict(at Site, object *fleet.Object, target manifest.Map) (*Basis, []Prediction) {
	basis := c.Basis(at, object.Body)
	m := mutation{admitted: target, live: target}
	if object.Owner != nil && object.IsCompared() {
		c.mutate(at, object, &m)
	}
	var predictions []Prediction
	for _, candidate := range basis.Candidates {
		stored, outcome := admit(target, candidate.Schema, basis.Typed)
		p := Prediction{Candidate: candidate, Stored: stored, Admitted: stored, Live: stored, Faults: outcome.faults, Changes: slices.Concat(m.changes, outcome.changes)}
		if len(m.changes) > 0 {
			p.Admitted, _ = admit(m.admitted, candidate.Schema, basis.Typed)
			p.Live, _ = admit(m.live, candidate.Schema, basis.Typed)
			for _, field := range object.Unstable {
				if manifest.Has(p.Live, field) {
					p.Live = manifest.Set(p.Live, field, earlierRender)
				}
			}
		}
		if last := len(predictions) - 1; last >= 0 && p.isLike(&predictions[last]) {
			predictions[last].To = candidate.To
		} else {
			predictions = append(predictions, p)
		}
	}
	return basis, predictions
}

// earlierRender stands for the value that an unstable field had last time. It is valid base64.
const earlierRender = "anEarlierRender0"

func (p *Prediction) isLike(other *Prediction) bool {
	return slices.Equal(p.Changes, other.Changes) && slices.Equal(p.Faults, other.Faults) && manifest.Equal(p.Live, other.Live)
}

// mutation is an object as mutators leave it, before the API server has had its say.
type mutation struct {
	admitted, live manifest.Map
	changes        []Change
}

func (c *Clusters) mutate(at Site, object *fleet.Object, m *mutation) {
	key := object.Key()
	for _, entry := range c.mutatorsOf(key.GroupKind) {
		if entry.Trigger == nil {
			c.apply(at, entry, nil, m)
			continue
		}
		for _, trigger := range c.triggers()[triggerKey{entry, at.Cluster.Key, key.Kind, key.Namespace, key.Name}] {
			if at.Has(trigger.Owner) && c.apply(at, entry, trigger, m) {
				break
			}
		}
	}
	if key.GroupKind == manifest.Application {
		m.rewrite(at.App.Installation.Settings.Version)
	}
	for _, field := range object.Unstable {
		m.changes = slices.Insert(m.changes, 0, Change{Kind: Unstable, Field: field, Stage: mutator.Controller})
	}
}

func (m *mutation) rewrite(version argocd.Version) {
	for _, rewrite := range argocd.Rewrites(m.live, version) {
		change := Change{Kind: Dropped, Field: rewrite.Field, Stage: mutator.Controller, ByArgoCD: true, OnSync: rewrite.OnSync}
		if rewrite.Added {
			change.Kind, change.Atomic = Defaulted, strings.HasPrefix(rewrite.Field, "/spec/sources/")
		}
		if m.changes = append(m.changes, change); rewrite.Value == nil {
			m.live = manifest.Remove(m.live, rewrite.Field)
		} else {
			m.live = manifest.Set(m.live, rewrite.Field, rewrite.Value)
		}
	}
}

// apply runs one entry of the catalogue, and reports whether it changed anything.
func (c *Clusters) apply(at Site, entry *mutator.Mutator, trigger *fleet.Object, m *mutation) bool {
	if entry.Platform != "" && entry.Platform != c.platform(at) {
		return false
	}
	var triggerBody manifest.Object
	if trigger != nil {
		triggerBody = trigger.Body
	}
	changed, certain := entry.Apply(m.live, triggerBody)
	if changed == nil {
		return false
	}
	change := Change{Stage: cmp.Or(entry.By, mutator.Controller), Mutator: entry, Trigger: trigger}
	if entry.Versions != "" {
		version := c.Version(at, entry.Product)
		if version == nil && entry.Gone || version != nil && !mutator.InRange(entry.Versions, version) {
			return false
		}
		if version == nil {
			change.Doubt = "if " + c.title(entry.Product) + " is " + entry.Versions
		}
	}
	if !certain {
		change.Doubt = "if " + entry.Doubt
	} else if trigger != nil && fleet.Share(at.App, trigger.Owner) != fleet.Shared {
		change.Doubt = "if " + trigger.Owner.Name() + " deploys to the same cluster"
	}
	for _, change.Field = range manifest.Differences(m.live, manifest.Map(changed)) {
		before, had := manifest.Lookup(m.live, change.Field)
		last := change.Field[strings.LastIndexByte(change.Field, '/')+1:]
		switch isItem := strings.Trim(last, "0123456789") == ""; {
		case had && manifest.IsZero(before) && !manifest.Has(changed, change.Field):
			change.Kind = Dropped
		case !had && !isItem && change.Stage != mutator.Controller:
			change.Kind, change.Atomic = Defaulted, true // Only the diff can tell.
		default:
			change.Kind = Mutated
		}
		m.changes = append(m.changes, change)
	}
	if m.live = changed; change.Stage != mutator.Controller {
		if admitted, _ := entry.Apply(m.admitted, triggerBody); admitted != nil {
			m.admitted = admitted
		}
	}
	return true
}

func (c *Clusters) mutatorsOf(kind manifest.GroupKind) []*mutator.Mutator {
	known, ok := c.byKind.Load(kind)
	if !ok {
		var entries []*mutator.Mutator
		for i := range c.mutators {
			if c.mutators[i].Changes(kind) {
				entries = append(entries, &c.mutators[i])
			}
		}
		known, _ = c.byKind.LoadOrStore(kind, entries)
	}
	return known.([]*mutator.Mutator)
}

type triggerKey struct {
	entry                          *mutator.Mutator
	cluster, kind, namespace, name string
}

func (c *Clusters) findTriggers() map[triggerKey][]*fleet.Object {
	triggers, byKind := map[triggerKey][]*fleet.Object{}, map[manifest.GroupKind][]*mutator.Mutator{}
	for _, app := range c.fleet.All() {
		objects := slices.Clip(app.Objects)
		for _, presumed := range c.Presume(app) {
			objects = append(objects, presumed.Object)
		}
		for _, object := range objects {
			kind := object.Body.GroupKind()
			if _, known := byKind[kind]; !known {
				byKind[kind] = nil
				for i := range c.mutators {
					if c.mutators[i].IsTriggeredBy(kind) {
						byKind[kind] = append(byKind[kind], &c.mutators[i])
					}
				}
			}
			for _, entry := range byKind[kind] {
				for _, target := range entry.Targets(manifest.Set(object.Body, "/metadata/namespace", object.Namespace)) {
					if key := (triggerKey{entry, app.Cluster.Key, target.Kind, target.Namespace, target.Name}); object.IsApplied() {
						triggers[key] = append(triggers[key], object)
					}
				}
			}
		}
	}
	return triggers
}

// platform returns a site's platform. Only OpenShift serves the openshift.io groups, so using one is evidence.
func (c *Clusters) platform(at Site) string {
	if at.Cluster.Platform == "" && c.openShift()[at.Cluster.Key] {
		return "openshift"
	}
	return at.Cluster.Platform
}

func (c *Clusters) findOpenShift() map[string]bool {
	clusters := map[string]bool{}
	for _, app := range c.fleet.Apps {
		if app.Namespace == "openshift-gitops" || slices.ContainsFunc(app.Objects, func(object *fleet.Object) bool {
			return strings.HasSuffix(object.Body.GroupKind().Group, ".openshift.io")
		}) {
			clusters[app.Cluster.Key] = true
		}
	}
	return clusters
}
