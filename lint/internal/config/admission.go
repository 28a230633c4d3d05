package config

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// AdmissionPolicies names policies that clusters have, and that no Application here installs.
type AdmissionPolicies struct {
	Path           string       `json:"path" doc:"A file, or the folder of a chart, kustomization or manifests. Without repoURL it may lie outside the repository."`
	RepoURL        string       `json:"repoURL" doc:"The git or chart repository that holds them, as in an Application."`
	TargetRevision string       `json:"targetRevision" doc:"Its revision, or the chart's version."`
	Chart          string       `json:"chart" doc:"The name of a chart in repoURL."`
	Values         manifest.Map `json:"values" doc:"For a chart: values."`
	Namespace      string       `json:"namespace" doc:"Namespace of the objects that name none."`
	Clusters       []string     `json:"clusters" doc:"Globs of the names or URLs of the clusters that have them. The default is all."`
}

// Validate checks that the entry says where the policies are.
func (p AdmissionPolicies) Validate() error {
	switch {
	case p.RepoURL == "" && p.Path == "":
		return errors.New("path or repoURL is missing")
	case p.RepoURL == "" && p.Chart+p.TargetRevision != "":
		return errors.New("chart and targetRevision need a repoURL")
	}
	for _, pattern := range p.Clusters {
		if !doublestar.ValidatePattern(pattern) || alternatives(pattern) > maxAlternatives {
			return fmt.Errorf("clusters: %.40q is not a valid glob", pattern)
		}
	}
	return nil
}

// Checkout splits a Path that leaves the repository into the top folder out there, and the way on from it. The folder
// is "" for any other entry.
func (p AdmissionPolicies) Checkout() (folder, within string) {
	name := path.Clean(filepath.ToSlash(p.Path))
	steps := strings.Split(name, "/")
	top := slices.IndexFunc(steps, func(step string) bool { return step != ".." })
	switch {
	case p.RepoURL != "", top == 0 && !filepath.IsAbs(p.Path):
		return "", name
	case top > 0 && top < len(steps)-1:
		return path.Join(steps[:top+1]...), path.Join(steps[top+1:]...)
	case p.IsFile():
		return path.Dir(name), path.Base(name)
	}
	return name, "."
}

// IsFile reports whether Path names one file of manifests.
func (p AdmissionPolicies) IsFile() bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(p.Path))
}

// IsOn reports whether a cluster, of which either name or server may be unknown, has the policies.
func (p AdmissionPolicies) IsOn(name, server string) bool {
	return len(p.Clusters) == 0 || slices.ContainsFunc(p.Clusters, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern, server)
	})
}
