package site

import (
	"slices"
	"sync"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// stock is what exists on a cluster once everything has been synced.
type stock struct {
	// makers holds the objects that are or make an object.
	makers map[fleet.Key][]*fleet.Object
	// users returns those that need one. Only a removal asks.
	users func() map[fleet.Key][]*fleet.Object
	// unrendered holds, by their destination's namespace, the Applications with gaps.
	unrendered     map[string][]*fleet.App
	defaultClasses []*fleet.Object
	// made lists the keys of makers by their kind and namespace, without a name.
	made map[fleet.Key][]fleet.Key
	// residents holds the Applications by the namespaces that they use, and clusterScoped objects by their name.
	residents     map[string][]*fleet.App
	clusterScoped map[string][]*fleet.Object
}

// StorageClass is that kind.
var StorageClass = manifest.GroupKind{Group: "storage.k8s.io", Kind: "StorageClass"}

func takeStock(apps []*fleet.App) *stock {
	s := &stock{
		makers:        map[fleet.Key][]*fleet.Object{},
		users:         sync.OnceValue(func() map[fleet.Key][]*fleet.Object { return usersIn(apps) }),
		unrendered:    map[string][]*fleet.App{},
		made:          map[fleet.Key][]fleet.Key{},
		residents:     map[string][]*fleet.App{},
		clusterScoped: map[string][]*fleet.Object{},
	}
	for _, app := range apps {
		namespace := app.Destination().Namespace
		s.addResident(app, namespace)
		if app.HasGaps() {
			s.unrendered[namespace] = append(s.unrendered[namespace], app)
		}
		for _, object := range app.Objects {
			if !app.IsSet && object.IsSynced() {
				s.add(object)
			}
		}
	}
	return s
}

func (s *stock) add(object *fleet.Object) {
	s.addResident(object.Owner, object.Namespace)
	if !object.Namespaced || !object.ScopeKnown {
		s.clusterScoped[object.Name()] = append(s.clusterScoped[object.Name()], object)
	}
	for _, key := range Makes(object) {
		if s.makers[key] == nil {
			unnamed := fleet.Key{GroupKind: key.GroupKind, Namespace: key.Namespace}
			s.made[unnamed] = append(s.made[unnamed], key)
		}
		s.makers[key] = append(s.makers[key], object)
	}
	if object.GroupKind() == StorageClass && IsDefaultClass(object.Body) {
		s.defaultClasses = append(s.defaultClasses, object)
	}
}

func usersIn(apps []*fleet.App) map[fleet.Key][]*fleet.Object {
	users := map[fleet.Key][]*fleet.Object{}
	for _, app := range apps {
		for _, object := range app.Objects {
			if app.IsSet || !object.IsSynced() {
				continue
			}
			for _, need := range References(object) {
				users[need.To] = append(users[need.To], object)
			}
		}
	}
	return users
}

// addResident relies on each Application's objects being added together.
func (s *stock) addResident(app *fleet.App, namespace string) {
	if known := s.residents[namespace]; len(known) == 0 || known[len(known)-1] != app {
		s.residents[namespace] = append(known, app)
	}
}

// Reference is a field that names an object without which its own cannot become healthy.
type Reference struct {
	To    fleet.Key
	Field string
	Doubt doubt.Doubt
}

// References returns what an object needs.
func References(object *fleet.Object) []Reference {
	var found []Reference
	for _, named := range catalogue.References(object.GroupKind(), object.Body) {
		need := Reference{To: fleet.Key{GroupKind: named.Kind, Name: named.Name}, Field: named.Field}
		if !named.ClusterScoped {
			need.To.Namespace = object.Namespace
		}
		if named.Unmounted {
			need.Doubt = doubt.VolumeMounted.Doubt()
		}
		found = append(found, need)
	}
	return found
}

// Makes returns what exists once an object has been applied and acted on: itself first.
func Makes(object *fleet.Object) []fleet.Key {
	keys := []fleet.Key{object.Key()}
	for _, other := range catalogue.Makes(object.GroupKind(), object.Body) {
		keys = append(keys, fleet.Key{GroupKind: other.Kind, Namespace: object.Namespace, Name: other.Name})
	}
	return keys
}

// Makers returns the objects here that are, or make, the object with a key.
func (s Site) Makers(key fleet.Key) []*fleet.Object { return s.own(s.cluster.stock().makers[key]) }

// Users returns the objects here that need the object with a key.
func (s Site) Users(key fleet.Key) []*fleet.Object { return s.own(s.cluster.stock().users()[key]) }

// DefaultClasses returns the StorageClasses here that are marked as the default.
func (s Site) DefaultClasses() []*fleet.Object { return s.own(s.cluster.stock().defaultClasses) }

// Unrendered returns the Applications that deploy to a namespace here, and that could not be rendered in full.
func (s Site) Unrendered(namespace string) []*fleet.App {
	return s.ownApps(s.cluster.stock().unrendered[namespace])
}

func (s Site) own(objects []*fleet.Object) []*fleet.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(object *fleet.Object) bool { return !s.has(object.Owner) })
}
