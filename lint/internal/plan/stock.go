package plan

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

type clusterKey struct {
	cluster string
	fleet.Key
}

// stock is what the whole fleet puts on each cluster. It is taken only once a deadlock is suspected.
type stock struct {
	// makers holds the objects that are or make an object, and users the workloads that mount a claim.
	makers, users map[clusterKey][]*fleet.Object
	// partial holds, by their destination, the Applications with gaps.
	partial map[clusterKey][]*fleet.App
	// defaultClasses holds the default StorageClasses by cluster.
	defaultClasses map[string][]*fleet.Object
}

func namespaceKey(cluster, name string) clusterKey {
	return clusterKey{cluster, fleet.Key{GroupKind: manifest.Namespace, Name: name}}
}

func takeStock(f *fleet.Fleet) *stock {
	s := &stock{
		makers: map[clusterKey][]*fleet.Object{}, users: map[clusterKey][]*fleet.Object{},
		partial: map[clusterKey][]*fleet.App{}, defaultClasses: map[string][]*fleet.Object{},
	}
	for _, app := range f.Apps {
		cluster := app.Cluster.Key
		if key := namespaceKey(cluster, app.Destination().Namespace); hasGaps(app) {
			s.partial[key] = append(s.partial[key], app)
		}
		for _, object := range app.Objects {
			if app.IsSet || !runs(object) {
				continue
			}
			for _, key := range made(object) {
				s.makers[clusterKey{cluster, key}] = append(s.makers[clusterKey{cluster, key}], object)
			}
			for _, used := range references(object) {
				if key := (clusterKey{cluster, used.to}); used.to.GroupKind == claim {
					s.users[key] = append(s.users[key], object)
				}
			}
			if object.Body.GroupKind() == storageClass && object.Body.Annotation("storageclass.kubernetes.io/is-default-class") == "true" {
				s.defaultClasses[cluster] = append(s.defaultClasses[cluster], object)
			}
		}
	}
	return s
}

// anyOther reports whether one of the objects belongs to another Application of what may be the same Argo CD.
func anyOther(objects []*fleet.Object, app *fleet.App) bool {
	return slices.ContainsFunc(objects, func(object *fleet.Object) bool { return object.Owner != app && mayShare(object.Owner, app) })
}

// unseen returns a doubt if an Application that could not be rendered may put something into a namespace.
func (s *stock) unseen(app *fleet.App, namespace string) string {
	if hasGaps(app) {
		return "unless the part of " + app.Name() + " that could not be rendered brings it earlier"
	}
	for _, other := range s.partial[namespaceKey(app.Cluster.Key, namespace)] {
		if mayShare(other, app) {
			return "unless " + other.Name() + ", which could not be rendered in full, brings it"
		}
	}
	return ""
}
