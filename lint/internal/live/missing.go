package live

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Missing is the objects of one Application that the export lacks. They may well be on the cluster.
type Missing struct {
	App     *fleet.App
	Objects []Wanted
	// IsAsked is set if the Application was exported. IsOutOfSync is set if it says that these objects are.
	IsAsked, IsOutOfSync bool
}

// Wanted is an object to export, and the version of its API in which to do so.
type Wanted struct {
	Key     fleet.Key
	Version string
}

// status is what an exported Application says of its objects.
type status struct {
	revision  string
	resources []resourceStatus
}

type resourceStatus struct {
	Wanted
	sync, health string
}

func statusOf(application manifest.Object) *status {
	sync := manifest.MapAt(application, "status", "sync")
	s := &status{revision: cmp.Or(manifest.String(sync, "revision"), strings.Join(manifest.Strings(sync, "revisions"), ", "))}
	for _, resource := range manifest.Maps(application, "status", "resources") {
		key := fleet.Key{
			GroupKind: manifest.GroupKind{Group: manifest.String(resource, "group"), Kind: manifest.String(resource, "kind")},
			Namespace: manifest.String(resource, "namespace"),
			Name:      manifest.String(resource, "name"),
		}
		s.resources = append(s.resources, resourceStatus{
			Wanted: Wanted{key, manifest.String(resource, "version")},
			sync:   manifest.String(resource, "status"),
			health: manifest.String(resource, "health", "status"),
		})
	}
	return s
}

// sighting is an object of one Application.
type sighting struct {
	app *fleet.App
	key fleet.Key
}

// sightings is what has become of each Application's exported objects.
type sightings struct{ exported, compared, differing map[sighting]bool }

func (r *run) sightings() sightings {
	s := sightings{map[sighting]bool{}, map[sighting]bool{}, map[sighting]bool{}}
	for _, object := range r.objects {
		for _, app := range slices.Concat(object.about, object.apps(), r.owners[object.mark.instance]) {
			s.exported[sighting{app, object.key}] = true
		}
		for _, c := range object.candidates {
			s.compared[sighting{c.object.Owner, object.key}] = c.failure == ""
		}
	}
	for _, d := range r.Differences {
		s.differing[sighting{d.App, d.Key}] = true
	}
	return s
}

// readApplications lists what the export lacks, with the help of the Applications that are in it.
func (r *run) readApplications() {
	seen := r.sightings()
	statuses := map[*fleet.App]*status{}
	for _, object := range r.objects {
		apps := r.owners.likest(object)
		i := slices.IndexFunc(apps, func(app *fleet.App) bool { return r.selected[app] })
		if i >= 0 {
			statuses[apps[i]] = statusOf(object.body)
		}
	}
	r.Known = len(statuses)
	for _, app := range r.fleet.Apps {
		told := statuses[app]
		if told == nil && !r.involved[app] {
			continue
		}
		missing := Missing{App: app, IsAsked: told != nil}
		isOutOfSync := told != nil && r.readStatus(&missing, told, seen)
		isSynced := told != nil && len(told.resources) > 0 && !isOutOfSync
		if isSynced {
			r.noted[AllSynced] = append(r.noted[AllSynced], app.Manifest.Key())
		}
		// Whoever exports all Applications is after those that are OutOfSync.
		if isSynced && len(statuses) > 1 && !r.involved[app] {
			continue
		}
		r.involved[app] = true
		if !isOutOfSync {
			missing.Objects = unexported(app, seen)
		}
		if len(missing.Objects) > 0 {
			r.Missing = append(r.Missing, missing)
		}
	}
}

func unexported(app *fleet.App, seen sightings) (wanted []Wanted) {
	for _, object := range app.Objects {
		isExported := slices.ContainsFunc(keysOf(object), func(key fleet.Key) bool { return seen.exported[sighting{app, key}] })
		if object.IsCompared() && !isExported {
			wanted = append(wanted, Wanted{object.Key(), object.Body.Version()})
		}
	}
	return wanted
}

// readStatus holds Argo CD's verdicts against those on the export, and reports whether any is OutOfSync.
func (r *run) readStatus(missing *Missing, told *status, seen sightings) (isOutOfSync bool) {
	app := missing.App
	rendered := map[fleet.Key]*fleet.Object{}
	for _, object := range app.Objects {
		for _, key := range keysOf(object) {
			rendered[key] = object
		}
	}
	disputed := map[NoteKind][]fleet.Key{}
	for _, resource := range told.resources {
		at := sighting{app, resource.Key}
		object := rendered[resource.Key]
		if resource.sync == "Synced" && seen.differing[at] {
			disputed[SyncedThere] = append(disputed[SyncedThere], resource.Key)
		}
		if resource.sync != "OutOfSync" {
			continue
		}
		isOutOfSync = true
		if object != nil {
			resource.Version = object.Body.Version()
		}
		switch {
		case seen.compared[at] && !seen.differing[at]:
			disputed[OutOfSyncThere] = append(disputed[OutOfSyncThere], resource.Key)
		case seen.exported[at]:
		case resource.health == "Missing" && object != nil:
			absent := Difference{App: app, Key: resource.Key, Object: object, Cause: Cause{Kind: NotOnCluster}}
			r.Differences = append(r.Differences, absent)
		default:
			missing.Objects = append(missing.Objects, resource.Wanted)
			missing.IsOutOfSync = true
		}
	}
	for kind, keys := range disputed {
		r.Notes = append(r.Notes, Note{Kind: kind, Keys: keys, App: app, Revision: told.revision})
	}
	return isOutOfSync
}
