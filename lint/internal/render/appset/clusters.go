package appset

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// StandInValue is the name of the stand-in cluster, and the value of its labels and annotations.
const StandInValue = output.StandInValue

// Cluster is a cluster that is registered with Argo CD.
type Cluster struct {
	Name, Server, Project string
	Labels, Annotations   map[string]string
}

// clusters runs the cluster generator. named holds the merge keys of the overrides that an enclosing merge has.
func (g *generation) clusters(spec manifest.Map, at string, named []manifest.Map) ([]row, error) {
	selector := manifest.MapAt(spec, "selector")
	selectsAll := manifest.IsZero(selector["matchLabels"]) && manifest.IsZero(selector["matchExpressions"])
	found := slices.DeleteFunc(slices.Clone(g.Clusters), func(c Cluster) bool { return !selects(selector, c.Labels) })
	hasLocal := slices.ContainsFunc(g.Clusters, func(c Cluster) bool { return c.Server == argocd.InCluster })
	used := usedMetadata(g.Set)
	needsStandIn := len(found) == 0 && (len(g.Clusters) == 0 || g.ClustersInferred) && (!selectsAll || len(used)+len(g.StandInNames) > 0)
	if selectsAll && !hasLocal && !needsStandIn {
		found = append(found, Cluster{Name: argocd.InClusterName, Server: argocd.InCluster})
	}
	known, madeUp := len(found), "a stand-in cluster"
	if !selectsAll {
		madeUp += " for the selector " + manifest.Inline(selector)
	}
	for _, cluster := range standInClusters(selector, used, g.standInNames(named)) {
		// A cluster that an override names is there, though its Secret is not in the repository.
		isKnown := slices.ContainsFunc(g.Clusters, func(c Cluster) bool { return c.Name == cluster.Name })
		isNamed := g.ClustersInferred && cluster.Name != StandInValue && !isKnown
		if needsStandIn || isNamed {
			found = append(found, cluster)
		}
	}
	standIn := ""
	var rows []row
	var flat []any
	for i, cluster := range found {
		if i >= known {
			standIn = madeUp
		}
		parameters := manifest.Map{
			"name": cluster.Name, "nameNormalized": normalize(cluster.Name),
			"server": cluster.Server, "project": cluster.Project,
		}
		for key, entries := range map[string]map[string]string{"labels": cluster.Labels, "annotations": cluster.Annotations} {
			if len(entries) > 0 {
				parameters = manifest.Set(parameters, "/metadata/"+key, entries)
			}
		}
		parameters, err := g.withValues(g.inDialect(parameters), spec, at)
		if err != nil {
			return nil, err
		}
		rows, flat = append(rows, row{parameters, standIn}), append(flat, parameters)
	}
	if spec["flatList"] == true {
		return []row{{manifest.Map{"clusters": flat}, standIn}}, nil
	}
	return rows, nil
}

var metadataUse = regexp.MustCompile(`metadata\.(labels|annotations)(?:\.([\w./-]+)|\s+\\"([^"\\]+)\\")`)

// usedMetadata returns the cluster labels and annotations that a set's templates read, as {"labels", key} pairs.
func usedMetadata(set manifest.Object) [][2]string {
	var used [][2]string
	for _, match := range metadataUse.FindAllStringSubmatch(string(manifest.JSON(set["spec"])), -1) {
		used = append(used, [2]string{match[1], match[2] + match[3]})
	}
	return used
}

// standInNames returns those that the request gives, or else one, and then each that an override names.
func (g *generation) standInNames(named []manifest.Map) []string {
	names := slices.Clone(g.StandInNames)
	if len(names) == 0 {
		names = []string{StandInValue}
	}
	for _, keys := range named {
		if name := manifest.String(keys, "name") + manifest.String(keys, "nameNormalized"); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// standInClusters makes up, for each name, a cluster that the selector accepts.
func standInClusters(selector manifest.Map, used [][2]string, names []string) []Cluster {
	metadata := map[string]map[string]string{"labels": {}, "annotations": {}}
	for _, use := range used {
		switch key := strings.ToLower(use[1]); {
		case strings.HasSuffix(key, "revision"):
			metadata[use[0]][use[1]] = "HEAD"
		case strings.HasSuffix(key, "basepath"):
			metadata[use[0]][use[1]] = ""
		default:
			metadata[use[0]][use[1]] = StandInValue
		}
	}
	labels := metadata["labels"]
	maps.Copy(labels, manifest.StringMap(selector, "matchLabels"))
	for _, expression := range manifest.Maps(selector, "matchExpressions") {
		switch key, values := manifest.String(expression, "key"), manifest.Strings(expression, "values"); {
		case expression["operator"] == "In" && len(values) > 0:
			labels[key] = values[0]
		case expression["operator"] == "Exists":
			labels[key] = cmp.Or(labels[key], StandInValue)
		}
	}
	clusters := make([]Cluster, len(names))
	for i, name := range names {
		clusters[i] = Cluster{Name: name, Server: "https://" + name + ".invalid", Labels: labels, Annotations: metadata["annotations"]}
	}
	return clusters
}

func selects(selector manifest.Map, labels map[string]string) bool {
	for key, wanted := range manifest.MapAt(selector, "matchLabels") {
		if value, ok := labels[key]; !ok || value != manifest.Text(wanted) {
			return false
		}
	}
	return argocd.MatchesExpressions(manifest.Maps(selector, "matchExpressions"), labels)
}
