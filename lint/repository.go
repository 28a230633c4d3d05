package lint

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/synclint/synclint/lint/internal/coverage"
	"github.com/synclint/synclint/lint/internal/draft"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/memo"
	"github.com/synclint/synclint/lint/internal/narrow"
	"github.com/synclint/synclint/lint/internal/session"
)

// Repository is one state of a repository, rendered. It is safe for concurrent use.
type Repository struct {
	snapshot *session.Snapshot
	// These are nil without a base revision.
	base       *Repository
	pairing    *fleet.Pairing
	comparison *session.Comparison
	// selection is nil unless Open was given a filter.
	selection *narrow.Selection

	applications, sets []*Application
	// Each Application and object has one view, so that rules can compare them by pointer.
	apps    map[*fleet.App]*Application
	objects map[*fleet.Object]*Object
	// others holds the objects that no Application renders, as they are asked for.
	others memo.Table[*fleet.Object, *Object]

	// Several rules ask for these.
	drift        func() []Drift
	misfits      func() []Misfit
	dependencies func() []Dependency
}

// newRepository makes the view of a snapshot. comparison may be nil.
func newRepository(snapshot *session.Snapshot, comparison *session.Comparison) *Repository {
	r := &Repository{snapshot: snapshot, apps: map[*fleet.App]*Application{}, objects: map[*fleet.Object]*Object{}}
	if comparison != nil {
		r.base = newRepository(comparison.Base, nil)
		r.pairing = comparison.Pairing
		r.comparison = comparison
	}
	r.drift = sync.OnceValue(r.listDrift)
	r.misfits = sync.OnceValue(r.listMisfits)
	r.dependencies = sync.OnceValue(r.listDependencies)
	for _, app := range snapshot.Fleet.All() {
		r.add(app)
	}
	for app, application := range r.apps {
		application.Manifest = r.object(app.Manifest)
		application.Parents = r.applicationsOf(app.Parents)
		application.Children = r.applicationsOf(app.Children)
	}
	return r
}

func (r *Repository) add(app *fleet.App) {
	application := &Application{Name: app.Name(), IsSet: app.IsSet, Environment: app.Environment, app: app, repository: r}
	r.apps[app] = application
	if app.IsSet {
		r.sets = append(r.sets, application)
	} else {
		r.applications = append(r.applications, application)
	}
	for _, object := range app.Objects {
		r.objects[object] = r.newObject(object)
		application.Objects = append(application.Objects, r.objects[object])
	}
}

func (r *Repository) applicationsOf(apps []*fleet.App) []*Application {
	var applications []*Application
	for _, app := range apps {
		if application := r.apps[app]; application != nil {
			applications = append(applications, application)
		}
	}
	return applications
}

// object returns the view of an object, or nil for nil.
func (r *Repository) object(object *fleet.Object) *Object {
	if known := r.objects[object]; known != nil || object == nil {
		return known
	}
	return r.others.Get(object, func() *Object { return r.newObject(object) })
}

// Context ends when the run is cancelled.
func (r *Repository) Context() context.Context { return r.snapshot.Context }

// Applications returns every Application, each after its first parent.
func (r *Repository) Applications() []*Application { return r.applications }

// ApplicationSets returns every ApplicationSet.
func (r *Repository) ApplicationSets() []*Application { return r.sets }

// Base returns the repository at the merge base of Config.Since, or nil if there is none.
func (r *Repository) Base() *Repository { return r.base }

// Data is Config.Data with a Session's unsaved edits. Base has the same.
func (r *Repository) Data() (map[string]any, error) { return r.snapshot.Data() }

// Assumptions says what was taken for granted.
func (r *Repository) Assumptions() []string {
	return append([]string{}, r.snapshot.Fleet.Assumptions...)
}

// Coverage accounts for every selected Application, and for the sets and roots that may stand for more.
func (r *Repository) Coverage() []Checked {
	return convert(r.selection.Account(r.account()), newChecked)
}

func (r *Repository) account() []coverage.Entry {
	return coverage.Account(r.snapshot.Fleet, r.snapshot.Locator)
}

// Presumed returns the objects that charts which are not at hand are known to render. Each has only the fields that the
// catalogue knows.
func (r *Repository) Presumed() []*Object {
	var objects []*Object
	for _, app := range r.snapshot.Fleet.Apps {
		objects = append(objects, convert(app.Presumed, r.object)...)
	}
	return objects
}

// DraftConfig returns a commented .synclint.yaml. It confirms what was inferred, and has comments to fill in for what
// could not be seen.
func (r *Repository) DraftConfig() []byte {
	return draft.Config(r.snapshot.Fleet, r.account())
}

// Remember returns what compute returned in an earlier run for the same key and the same Application, or calls it. An
// Application is the same if its manifest, its objects, its cluster, its coverage, its Argo CD's settings and the names
// of its parents and children are. The key must sum up all else that compute depends on.
func (r *Repository) Remember(application *Application, key []byte, compute func() ([]byte, error)) ([]byte, error) {
	return r.snapshot.Remember(sha256.Sum256(slices.Concat(application.app.Digest[:], key)), compute)
}
