package fleet

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/appset"
)

const secretTypeLabel = "argocd.argoproj.io/secret-type"

// clusterIn reads a cluster's Secret. It never reads the credentials.
func clusterIn(object manifest.Object) (appset.Cluster, bool) {
	if object.Kind() != "Secret" || object.Label(secretTypeLabel) != "cluster" {
		return appset.Cluster{}, false
	}
	field := func(key string) string {
		decoded, _ := base64.StdEncoding.DecodeString(manifest.String(object, "data", key)) // Encrypted data reads as none.
		return cmp.Or(manifest.String(object, "stringData", key), string(decoded))
	}
	cluster := appset.Cluster{
		Name: field("name"), Server: field("server"), Project: field("project"),
		Labels: manifest.StringMap(object, "metadata", "labels"), Annotations: manifest.StringMap(object, "metadata", "annotations"),
	}
	return cluster, cluster.Name != "" && strings.HasPrefix(cluster.Server, "http") && unfilled(cluster.Name+cluster.Server) == ""
}

func (d *discovery) configuredClusters(t *tree) []config.Cluster {
	if t.installation != nil && len(t.installation.Clusters) > 0 {
		return t.installation.Clusters
	}
	return d.Config.Clusters
}

// clustersFor returns the configured clusters or, failing those, the ones whose Secrets are in the repository.
func (d *discovery) clustersFor(t *tree) []appset.Cluster {
	var clusters []appset.Cluster
	for _, given := range d.configuredClusters(t) {
		cluster := appset.Cluster{Name: given.Name, Server: given.Server, Labels: map[string]string{secretTypeLabel: "cluster"}, Annotations: given.Annotations}
		maps.Copy(cluster.Labels, given.Labels)
		if cluster.Server == "" && cluster.Name == argocd.InClusterName {
			cluster.Server = argocd.InCluster
		}
		cluster.Server = cmp.Or(cluster.Server, "https://"+cluster.Name+".invalid")
		clusters = append(clusters, cluster)
	}
	if clusters == nil {
		return d.known.clusters
	}
	return clusters
}

func normalServer(server string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(strings.ToLower(server), "/"), ":443"), ".cluster.local")
}

// cluster resolves a destination. host is the cluster that holds the Application, which "in-cluster" then means.
func (d *discovery) cluster(to argocd.Destination, host Cluster, t *tree) Cluster {
	cluster := Cluster{Name: to.Name, Server: to.Server}
	known := d.clustersFor(t)
	if i := slices.IndexFunc(known, func(c appset.Cluster) bool {
		return c.Name == to.Name || normalServer(c.Server) == normalServer(to.Server)
	}); i >= 0 {
		cluster.Name, cluster.Server = known[i].Name, cmp.Or(to.Server, known[i].Server)
	} else if to.Name == argocd.InClusterName || normalServer(to.Server) == argocd.InCluster {
		cluster.Name, cluster.Server = argocd.InClusterName, cmp.Or(to.Server, argocd.InCluster)
	}
	cluster.Key, cluster.Platform = cmp.Or(normalServer(cluster.Server), "https://"+cluster.Name+".invalid"), d.Config.Platform
	if strings.Contains(cluster.Server, ".azmk8s.io") {
		cluster.Platform = "aks"
	}
	for _, given := range d.configuredClusters(t) {
		if given.Name == cluster.Name && given.Platform != "" {
			cluster.Platform = given.Platform
		}
	}
	if cluster.Key == argocd.InCluster && host.Key != "" {
		cluster.Key, cluster.Platform = host.Key, host.Platform
	}
	if strings.HasSuffix(cluster.Server, ".invalid") {
		cluster.Server = ""
	}
	return cluster
}
