package live

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/export"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/managed"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// exported is one object of an export.
type exported struct {
	body manifest.Object
	key  fleet.Key
	file string
	mark mark
	// candidates holds the rendered objects that it may be. If there are none, reason says why, about some Applications.
	candidates []*candidate
	reason     Reason
	about      []*fleet.App
	// isTentative is set if the candidates agree, but are of different Applications on different clusters.
	isTentative bool
}

// distinct returns the objects of an export. Of one that was exported twice it keeps the later copy. Namesakes from
// different clusters have different uids or, if those were stripped, are in different files.
func distinct(files []export.File) (objects []*exported) {
	type identity struct {
		key                  fleet.Key
		uid, file, trackedAs string
	}
	seen := map[identity]*exported{}
	for _, file := range files {
		for _, body := range file.Objects {
			object := &exported{body: body, file: file.Name}
			object.key = fleet.Key{GroupKind: body.GroupKind(), Namespace: body.Namespace(), Name: body.Name()}
			id := identity{key: object.key, uid: manifest.String(body, "metadata", "uid")}
			id.trackedAs = body.Annotation(argocd.TrackingAnnotation)
			if id.uid == "" {
				id.file = file.Name
			}
			if earlier := seen[id]; earlier != nil {
				*earlier = *object
				continue
			}
			seen[id] = object
			objects = append(objects, object)
		}
	}
	return objects
}

// owners holds the Applications that each instance name may stand for.
type owners map[string][]*fleet.App

// newOwners indexes a fleet. An exported Application rules out those of its namesakes that it is less like.
func newOwners(all *fleet.Fleet, objects []*exported) owners {
	index := owners{}
	for _, app := range all.Apps {
		for _, instance := range instancesOf(app) {
			if !app.IsSet {
				index[instance] = append(index[instance], app)
			}
		}
	}
	narrowed := owners{}
	for _, object := range objects {
		for _, app := range index.likest(object) {
			for _, instance := range instancesOf(app) {
				if !slices.Contains(narrowed[instance], app) {
					narrowed[instance] = append(narrowed[instance], app)
				}
			}
		}
	}
	for instance, apps := range narrowed {
		index[instance] = apps
	}
	return index
}

// likest returns the Applications that an exported object may be: those of its name whose spec differs least from its own.
func (o owners) likest(object *exported) (likest []*fleet.App) {
	if object.key.GroupKind != manifest.Application {
		return nil
	}
	namesakes := o[object.key.Namespace+"_"+object.key.Name]
	if len(namesakes) == 0 {
		namesakes = o[object.key.Name]
	}
	fewest := 0
	for _, app := range namesakes {
		count := len(manifest.Differences(app.Object["spec"], object.body["spec"]))
		if likest == nil || count < fewest {
			likest, fewest = nil, count
		}
		if count == fewest {
			likest = append(likest, app)
		}
	}
	return likest
}

// destination is a cluster, as far as the repository tells clusters apart.
type destination struct {
	installation                   *fleet.Installation
	environment, cluster, selector string
}

func destinationOf(app *fleet.App) destination {
	return destination{app.Installation, app.Environment, app.Cluster.Key, app.Selector}
}

// destinations returns the clusters that the object may be from.
func (e *exported) destinations() map[destination]bool {
	found := map[destination]bool{}
	for _, c := range e.candidates {
		found[destinationOf(c.object.Owner)] = true
	}
	return found
}

func (e *exported) apps() (apps []*fleet.App) {
	for _, c := range e.candidates {
		apps = append(apps, c.object.Owner)
	}
	return apps
}

// keep leaves the candidates that pass a test. If none does, the object is skipped for a reason.
func (e *exported) keep(otherwise Reason, passes func(*candidate) bool) {
	before := e.apps()
	e.candidates = slices.DeleteFunc(e.candidates, func(c *candidate) bool { return !passes(c) })
	if len(e.candidates) == 0 && e.reason == "" {
		e.reason = otherwise
		e.about = before
	}
}

// prefer leaves the candidates that pass a test, unless none does.
func (e *exported) prefer(passes func(*candidate) bool) {
	if slices.ContainsFunc(e.candidates, passes) {
		e.keep("", passes)
	}
}

// pair gives each exported object the rendered ones that it may be.
func (r *run) pair() {
	rendered := renderedByKey(r.fleet)
	for _, object := range r.objects {
		object.mark = r.owners.markOf(object.body)
		for _, namesake := range rendered[object.key] {
			object.candidates = append(object.candidates, &candidate{object: namesake})
		}
		object.keep(Unrendered, r.testOfMark(object))
		object.keep(NotCompared, func(c *candidate) bool { return c.object.IsCompared() })
	}
	r.preferClusterOfFile()
	for _, object := range r.objects {
		object.keep(Unselected, func(c *candidate) bool { return r.selected[c.object.Owner] })
	}
}

func renderedByKey(all *fleet.Fleet) map[fleet.Key][]*fleet.Object {
	index := map[fleet.Key][]*fleet.Object{}
	for _, app := range all.Apps {
		if app.IsSet {
			continue
		}
		for _, object := range app.Objects {
			for _, key := range keysOf(object) {
				index[key] = append(index[key], object)
			}
		}
	}
	return index
}

// keysOf returns the keys that a rendered object may have on a cluster. A kind whose scope is not known may have none.
func keysOf(object *fleet.Object) []fleet.Key {
	key := object.Key()
	if object.ScopeKnown || key.Namespace == "" {
		return []fleet.Key{key}
	}
	return []fleet.Key{key, {GroupKind: key.GroupKind, Name: key.Name}}
}

// testOfMark returns a test for the candidates that deploy to the cluster of the Application which an object's mark names.
func (r *run) testOfMark(object *exported) func(*candidate) bool {
	marked := map[destination]bool{}
	for _, app := range r.owners[object.mark.instance] {
		marked[destinationOf(app)] = true
	}
	// A chart's own label may name any Application.
	isMere := func(c *candidate) bool {
		return object.mark.field != trackingField && !object.mark.isForeignTo(c.object)
	}
	isMarked := func(c *candidate) bool { return marked[destinationOf(c.object.Owner)] }
	if len(marked) > 0 && slices.ContainsFunc(object.candidates, isMarked) {
		return isMarked
	}
	return func(c *candidate) bool { return len(marked) == 0 || isMere(c) }
}

// preferClusterOfFile takes an object that fits several clusters to be from the same as the others in its file.
func (r *run) preferClusterOfFile() {
	type origin struct {
		file string
		destination
	}
	shown := map[origin]bool{}
	for _, object := range r.objects {
		if len(object.destinations()) == 1 {
			shown[origin{object.file, destinationOf(object.candidates[0].object.Owner)}] = true
		}
	}
	for _, object := range r.objects {
		object.prefer(func(c *candidate) bool { return shown[origin{object.file, destinationOf(c.object.Owner)}] })
	}
}

// settle decides, now that all candidates are compared, between those on different clusters.
func (r *run) settle() {
	for _, object := range r.objects {
		if len(object.destinations()) > 1 {
			object.prefer((*candidate).wasLastApplied)
			object.prefer((*candidate).mayHaveBeenApplied)
		}
	}
	r.preferClusterOfFile()
	for _, object := range r.objects {
		if len(object.destinations()) <= 1 {
			continue
		}
		first := object.candidates[0]
		allAgree := !slices.ContainsFunc(object.candidates, func(c *candidate) bool { return !c.agreesWith(first) })
		names := map[string]bool{}
		object.keep(Ambiguous, func(c *candidate) bool {
			isRepeat := names[c.object.Owner.Name()]
			names[c.object.Owner.Name()] = true
			return allAgree && !isRepeat
		})
		object.isTentative = len(names) > 1
	}
}

// reportUnrendered tells an object that has left Git from one that was never an Application's.
func (r *run) reportUnrendered(object *exported) {
	if len(r.owners.likest(object)) > 0 && object.mark.instance == "" {
		return // It is a root or was generated, and readApplications has a use for it.
	}
	owners := r.owners[object.mark.instance]
	if len(owners) == 0 || !isTracked(object) {
		r.skip(object, Unrendered, nil)
		return
	}
	selected := slices.DeleteFunc(slices.Clone(owners), func(app *fleet.App) bool { return !r.selected[app] })
	if len(selected) == 0 {
		r.skip(object, Unselected, owners)
		return
	}
	app := selected[0]
	r.involved[app] = true
	isPassedOver := argocd.TimingOf(object.body).Hook ||
		argocd.HasItem(object.body, argocd.CompareOptionsAnnotation, "IgnoreExtraneous") ||
		app.Installation.Settings.Excludes(object.key.GroupKind, app.Cluster.Server) ||
		object.key.GroupKind == manifest.Namespace && app.CreatesNamespace(object.key.Name)
	switch {
	case isPassedOver:
		r.skip(object, NotCompared, selected[:1])
	case app.HasGaps() || app.StandIn.Exists():
		r.skip(object, Unseen, selected[:1])
	default:
		cause := Cause{Kind: LeftGit, Prune: app.MayPrune(object.body, app.Installation.Settings.Version)}
		r.Differences = append(r.Differences, Difference{App: app, Key: object.key, File: object.file, Cause: cause})
	}
}

// isTracked reports whether Argo CD counts a marked object as its Application's own. Controllers copy labels to what
// they make, so a label needs some sign of a sync beside it.
func isTracked(object *exported) bool {
	if len(manifest.List(object.body, "metadata", "ownerReferences")) > 0 {
		return false
	}
	isSync := func(entry managed.Entry) bool { return roleOf(entry) == catalogue.ArgoCD }
	return object.mark.field == trackingField || slices.ContainsFunc(managed.Of(object.body).Entries, isSync)
}
