package site

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Cluster returns any cluster as an Application's Argo CD knows it, and whether anything deploys there.
func (s *Sites) Cluster(app *fleet.App, at fleet.Cluster) (Site, bool) {
	c := s.clusters[at.Key]
	return Site{sites: s, app: app, at: at, cluster: c}, c != nil
}

// IsDefaultClass reports whether a StorageClass is marked as the default.
func IsDefaultClass(class manifest.Object) bool {
	return class.Annotation("storageclass.kubernetes.io/is-default-class") == "true"
}

// Residents returns the Applications here that deploy to a namespace, or put objects into it.
func (s Site) Residents(namespace string) []*fleet.App {
	return s.ownApps(s.cluster.stock().residents[namespace])
}

// NamesClusterObject reports whether a cluster-scoped object here has a name. A Namespace does, and so may a Project
// or a tenant that makes one.
func (s Site) NamesClusterObject(name string) bool {
	return len(s.own(s.cluster.stock().clusterScoped[name])) > 0
}

// HasGaps reports whether an Application that deploys here could not be rendered in full.
func (s Site) HasGaps() bool {
	return slices.ContainsFunc(s.cluster.apps, func(app *fleet.App) bool { return app.HasGaps() && s.has(app) })
}

// MadeIn returns the objects of a kind that come to exist in a namespace here.
func (s Site) MadeIn(kind manifest.GroupKind, namespace string) []fleet.Key {
	keys := s.cluster.stock().made[fleet.Key{GroupKind: kind, Namespace: namespace}]
	return slices.DeleteFunc(slices.Clone(keys), func(key fleet.Key) bool { return len(s.Makers(key)) == 0 })
}

func (s Site) ownApps(apps []*fleet.App) []*fleet.App {
	return slices.DeleteFunc(slices.Clone(apps), func(app *fleet.App) bool { return !s.has(app) })
}
