package discover

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/appset"
)

// clusterIn reads a cluster's Secret. It never reads the credentials.
func clusterIn(secret *fleet.Object) (appset.Cluster, bool) {
	object := secret.Body
	if secret.GroupKind().Kind != "Secret" || object.Label(argocd.SecretTypeLabel) != "cluster" {
		return appset.Cluster{}, false
	}
	cluster := appset.Cluster{
		Name:        argocd.SecretValue(object, "name"),
		Server:      argocd.SecretValue(object, "server"),
		Project:     argocd.SecretValue(object, "project"),
		Labels:      manifest.StringMap(object, "metadata", "labels"),
		Annotations: manifest.StringMap(object, "metadata", "annotations"),
	}
	isReadable := cluster.Name != "" && strings.HasPrefix(cluster.Server, "http") && !isUnfilled(cluster.Name+cluster.Server)
	return cluster, isReadable
}

func (d *discovery) configuredClusters(t *tree) []config.Cluster {
	if t.installation != nil && len(t.installation.Clusters) > 0 {
		return t.installation.Clusters
	}
	return d.Config.Clusters
}

// unknownServerDomain ends the URL that stands for a cluster of which only the name is known.
const unknownServerDomain = ".invalid"

func unknownServer(name string) string { return "https://" + name + unknownServerDomain }

// clustersFor returns the configured clusters or, failing those, the ones whose Secrets are in the repository.
func (d *discovery) clustersFor(t *tree) []appset.Cluster {
	var clusters []appset.Cluster
	for _, given := range d.configuredClusters(t) {
		server := given.Server
		if server == "" && given.Name == argocd.InClusterName {
			server = argocd.InCluster
		}
		labels := map[string]string{argocd.SecretTypeLabel: "cluster"}
		maps.Copy(labels, given.Labels)
		clusters = append(clusters, appset.Cluster{
			Name:        given.Name,
			Server:      cmp.Or(server, unknownServer(given.Name)),
			Labels:      labels,
			Annotations: given.Annotations,
		})
	}
	if clusters == nil {
		return d.known.clusters
	}
	return clusters
}

func normalServer(server string) string {
	server = strings.TrimRight(strings.ToLower(server), "/")
	return strings.TrimSuffix(strings.TrimSuffix(server, ":443"), ".cluster.local")
}

// cluster resolves a destination. host is the cluster that holds the Application, which "in-cluster" then means.
func (d *discovery) cluster(to argocd.Destination, host fleet.Cluster, t *tree) fleet.Cluster {
	cluster := named(to, d.clustersFor(t))
	cluster.Key = cmp.Or(normalServer(cluster.Server), unknownServer(cluster.Name))
	cluster.Platform = d.platformOf(cluster, t)
	cluster.PodSecurity = d.podSecurityOf(cluster, t)
	if cluster.Key == argocd.InCluster && host.Key != "" {
		cluster.PodSecurity = host.PodSecurity
		cluster.Key, cluster.Platform = host.Key, host.Platform
	}
	if strings.HasSuffix(cluster.Server, unknownServerDomain) {
		cluster.Server = ""
	}
	return cluster
}

// named completes a destination's name or server.
func named(to argocd.Destination, known []appset.Cluster) fleet.Cluster {
	server := normalServer(to.Server)
	for _, cluster := range known {
		if cluster.Name == to.Name || normalServer(cluster.Server) == server {
			return fleet.Cluster{Name: cluster.Name, Server: cmp.Or(to.Server, cluster.Server)}
		}
	}
	if to.Name == argocd.InClusterName || server == argocd.InCluster {
		return fleet.Cluster{Name: argocd.InClusterName, Server: cmp.Or(to.Server, argocd.InCluster)}
	}
	return fleet.Cluster{Name: to.Name, Server: to.Server}
}

func (d *discovery) podSecurityOf(cluster fleet.Cluster, t *tree) *config.PodSecurity {
	for _, given := range slices.Backward(d.configuredClusters(t)) {
		if given.Name == cluster.Name && given.PodSecurity != nil {
			return given.PodSecurity
		}
	}
	return d.Config.PodSecurity
}

func (d *discovery) platformOf(cluster fleet.Cluster, t *tree) string {
	for _, given := range slices.Backward(d.configuredClusters(t)) {
		if given.Name == cluster.Name && given.Platform != "" {
			return given.Platform
		}
	}
	if strings.Contains(cluster.Server, ".azmk8s.io") {
		return "aks"
	}
	return d.Config.Platform
}
