package lint

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/synclint/synclint/lint/internal/cluster"
	"github.com/synclint/synclint/lint/internal/engine"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/limit"
	"github.com/synclint/synclint/lint/internal/locate"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
)

// Repository is one state of a repository, rendered. It is safe for concurrent use.
type Repository struct {
	ctx       context.Context
	config    *Config
	workspace *source.Workspace
	cache     *engine.Cache
	fleet     *fleet.Fleet
	locator   *locate.Locator
	// base is the repository at the merge base, if Config.Since is set.
	base *base
	// reported holds all that the rules reported, before any of it was left out.
	reported []*occurrence

	applications, sets []*Application
	apps               map[*fleet.App]*Application
	objects            map[*fleet.Object]*Object
	// others holds the objects that no Application renders, as they are asked for.
	others sync.Map

	clusters  func() *cluster.Clusters
	predicted func() *prediction
	ordering  ordering
}

// Open finds and renders a repository's Applications, without running any rule.
func Open(ctx context.Context, config *Config) (*Repository, error) {
	spec, err := config.spec()
	if err != nil {
		return nil, err
	}
	cache := engine.OpenCache(config.CacheDir, config.root)
	defer save(config, cache)
	return open(ctx, config, spec, cache)
}

// ServeRenders makes this process a worker for Config.Worker. It returns when standard input closes.
func ServeRenders() error { return engine.Serve() }

// TuneMemory sets this process's garbage collector for one run: speed while the heap is small, and thrift after.
func TuneMemory() {
	limit.UseHugePages(144 << 20)
	limit.RelaxCollector(3 << 30)
}

func save(config *Config, cache *engine.Cache) {
	defer config.timed("save the cache")()
	_ = cache.Save() // A cache that cannot be written only makes the next run slower.
}

func open(ctx context.Context, config *Config, spec source.Spec, cache *engine.Cache) (*Repository, error) {
	start := time.Now()
	workspace, err := source.Open(spec)
	if err != nil {
		return nil, err
	}
	options := engine.Options{Worker: config.Worker, Limits: engine.DefaultLimits, Cache: cache}
	if config.Progress != nil {
		var done atomic.Int64
		options.Done = func() { config.Progress(int(done.Add(1))) }
	}
	renders := engine.New(workspace, options)
	defer renders.Close()
	branches := config.branches()
	found, err := fleet.Discover(ctx, fleet.Input{
		Workspace: workspace, Engine: renders, Config: config.settings, Version: config.ArgoCDVersion, Unreached: config.Unreached,
		OnMainBranch: len(branches) > 0 && slices.Contains([]string{"main", "master"}, branches[0]),
	})
	if err != nil {
		return nil, err
	}
	if config.Timing != nil {
		config.Timing(fmt.Sprintf("discover and render (%d rendered, %d from the cache)", renders.Rendered.Load(), renders.Reused.Load()), time.Since(start))
	}
	r := &Repository{ctx: ctx, config: config, workspace: workspace, cache: cache, fleet: found, locator: locate.New(workspace.Local)}
	r.clusters = sync.OnceValue(func() *cluster.Clusters { return cluster.New(found, config.settings) })
	r.predicted = sync.OnceValue(r.predict)
	r.wrap()
	return r, nil
}

// Context ends when the run is cancelled.
func (r *Repository) Context() context.Context { return r.ctx }

// Applications returns every Application, each after its first parent.
func (r *Repository) Applications() []*Application { return r.applications }

// ApplicationSets returns every ApplicationSet.
func (r *Repository) ApplicationSets() []*Application { return r.sets }

// Assumptions says what was taken for granted.
func (r *Repository) Assumptions() []string { return append([]string{}, r.fleet.Assumptions...) }

// Remember returns what compute returned in an earlier run for the same key and the same content of the Application,
// or calls it. The key must sum up all else that compute depends on.
func (r *Repository) Remember(application *Application, key []byte, compute func() ([]byte, error)) ([]byte, error) {
	app, sum := application.app, sha256.New()
	fmt.Fprintf(sum, "%d %s%s%q%v%v%v%v", len(key), key, manifest.JSON(app.Object), app.Namespace, app.Cluster, app.Installation.Settings.Version,
		app.Installation.Settings.ServerSideDiff(app.Application), application.Coverage())
	for _, parent := range app.Parents {
		fmt.Fprintf(sum, "%q%t", parent.Name(), parent.IsSet)
	}
	for _, rendered := range app.Renders {
		sum.Write(rendered.Digest[:])
	}
	for _, object := range app.Objects {
		if object.Render == nil {
			sum.Write(manifest.JSON(object.Body))
		}
		sum.Write(append([]byte(object.Namespace), map[bool]byte{true: 1}[object.IsApplied()]))
	}
	return r.cache.Remember(source.Digest(sum.Sum(nil)), compute)
}

func (r *Repository) wrap() {
	all, count := r.fleet.All(), 0
	for _, app := range all {
		count += len(app.Objects)
	}
	r.apps, r.objects = make(map[*fleet.App]*Application, len(all)), make(map[*fleet.Object]*Object, count)
	for _, app := range all {
		application := &Application{Name: app.Name(), IsSet: app.IsSet, app: app, repository: r}
		if r.apps[app] = application; app.IsSet {
			r.sets = append(r.sets, application)
		} else {
			r.applications = append(r.applications, application)
		}
	}
	for _, app := range all {
		application := r.apps[app]
		for _, object := range app.Objects {
			r.objects[object] = r.newObject(object)
			application.Objects = append(application.Objects, r.objects[object])
		}
		application.Parents, application.Children = r.applicationsOf(app.Parents), r.applicationsOf(app.Children)
	}
	for _, app := range all {
		application := r.apps[app]
		application.Manifest = r.object(app.Manifest)
		application.Manifest.defines = application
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

// object returns the one Object that stands for an object of the fleet.
func (r *Repository) object(object *fleet.Object) *Object {
	if known := r.objects[object]; known != nil || object == nil {
		return known
	}
	known, _ := r.others.LoadOrStore(object, r.newObject(object))
	return known.(*Object)
}
