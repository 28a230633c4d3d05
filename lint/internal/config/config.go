// Package config reads .synclint.yaml. The structs here are the one definition of its keys: the strict reader and the
// JSON Schema both come from their tags.
package config

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// FileName is where the configuration is looked for.
const FileName = ".synclint.yaml"

// FileNames adds the other name under which the configuration is found.
var FileNames = []string{FileName, ".synclint.yml"}

// Version is the format that this release reads and writes.
const Version = 1

// AssumedKubernetes is the version of the clusters unless the configuration gives one.
const AssumedKubernetes = "1.34.3"

// Config is the whole file. Its paths lead from the top of the repository.
type Config struct {
	Version           int                 `json:"version" required:"true" doc:"Format of this file. It must be 1."`
	Root              bool                `json:"root" doc:"This file's folder is the top of the repository, even inside a larger git repository."`
	Repository        Repository          `json:"repository" doc:"How Applications refer to this repository."`
	ArgoCD            ArgoCD              `json:"argocd" doc:"Argo CD's version and settings. These win over what the repository shows."`
	KubernetesVersion string              `json:"kubernetesVersion" doc:"Version of the clusters, such as \"1.33\"."`
	APIVersions       []string            `json:"apiVersions" doc:"APIs that charts can test for, beyond Kubernetes' own and those that the repository installs."`
	CRDs              []string            `json:"crds" doc:"Files, folders and globs with CRDs that the clusters have but no Application installs."`
	Platform          string              `json:"platform" enum:"openshift,aks,gke-autopilot" doc:"Platform of the clusters, which brings mutators of its own."`
	PodSecurity       *PodSecurity        `json:"podSecurity" doc:"Pod Security defaults and exemptions of the API servers, as Talos sets them."`
	AdmissionPolicies []AdmissionPolicies `json:"admissionPolicies" doc:"Kyverno, Gatekeeper and other admission policies that the clusters have but no Application installs."`
	Operators         map[string]string   `json:"operators" doc:"Versions of products that the repository does not show, such as kyverno: 1.13.4."`
	Clusters          []Cluster           `json:"clusters" doc:"Clusters that are registered with Argo CD."`
	ClustersRunning   bool                `json:"clustersRunning" doc:"The clusters are set up already, so races that only a first install can lose are notes."`
	Installations     []Installation      `json:"installations" doc:"Argo CD installations, and which roots share one."`
	Roots             []Root              `json:"roots" doc:"What is applied from outside Argo CD."`
	OnlyRoots         bool                `json:"onlyRoots" doc:"Do not search for more roots than those listed."`
	Exclude           []string            `json:"exclude" doc:"Globs of files and folders that are not searched for roots or settings. A source still renders them."`
	Variables         manifest.Map        `json:"variables" doc:"Values for Jinja templates, and for ${NAME} and <NAME> placeholders in Applications."`
	Generators        []Generator         `json:"generators" doc:"Stand-in output for generators that need a live system."`
	Plugins           []Plugin            `json:"plugins" doc:"How to render plugin sources without the plugin."`
	Sources           []Source            `json:"sources" doc:"Local folders and mirrors that stand for URLs."`
	Rules             map[string]Level    `json:"rules" doc:"Severity of every finding of a rule, or off."`
	Ignore            []Ignore            `json:"ignore" doc:"Findings to suppress. All keys of an entry must match."`
	Enforce           []string            `json:"enforce" doc:"IDs of the rules whose findings no comment, ignore entry or baseline can hide."`
	Baseline          string              `json:"baseline" doc:"Baseline file to use when --baseline is not given."`
	Policies          []string            `json:"policies" doc:"Folders of your own Rego rules."`
	Data              []string            `json:"data" doc:"YAML or JSON files whose top-level keys your Rego rules can read under data."`
	Catalogue         Catalogue           `json:"catalogue" doc:"Your own entries for the catalogue."`
}

// Default returns the configuration of a repository that has no file.
func Default() *Config { return &Config{Version: Version} }

// CRDPaths returns the entries of crds and of catalogue.crds, which mean the same.
func (c Config) CRDPaths() []string { return slices.Concat(c.CRDs, c.Catalogue.CRDs) }

// Repository names this repository.
type Repository struct {
	URLs      []string `json:"urls" doc:"Names for this repository other than its git remotes."`
	Revisions []string `json:"revisions" doc:"Revisions that the working tree stands for, beyond HEAD, main, master and the current branch."`
}

// ArgoCD describes an installation's settings.
type ArgoCD struct {
	Version   string            `json:"version" doc:"Version, such as \"3.2\"."`
	Namespace string            `json:"namespace" doc:"Namespace that Argo CD runs in."`
	CM        map[string]string `json:"cm" doc:"Keys of argocd-cm. An empty map says that the rest have their defaults."`
	Params    map[string]string `json:"params" doc:"Keys of argocd-cmd-params-cm. An empty map says that the rest have their defaults."`
}

// Cluster is a destination.
type Cluster struct {
	Name        string            `json:"name" required:"true" doc:"Name in Argo CD."`
	Server      string            `json:"server" doc:"URL of its API server."`
	Labels      map[string]string `json:"labels" doc:"Labels of its Secret, for cluster generators."`
	Annotations map[string]string `json:"annotations" doc:"Annotations of its Secret, for cluster generators."`
	Platform    string            `json:"platform" enum:"openshift,aks,gke-autopilot" doc:"Its platform, if that differs from the others'."`
	PodSecurity *PodSecurity      `json:"podSecurity" doc:"Its Pod Security defaults and exemptions, in place of the shared ones."`
}

// Installation is one Argo CD.
type Installation struct {
	Name     string    `json:"name" required:"true" doc:"Name by which roots refer to it."`
	Paths    []string  `json:"paths" doc:"Globs of the roots that it manages."`
	ArgoCD   ArgoCD    `json:"argocd" doc:"Its version and settings, over the shared ones."`
	Clusters []Cluster `json:"clusters" doc:"Its clusters, in place of the shared ones."`
}

// Root is a file, chart or kustomization of Applications.
type Root struct {
	Path         string                  `json:"path" required:"true" doc:"A file of Applications, a glob of such files, or the folder of a chart, kustomization or manifests."`
	Installation string                  `json:"installation" doc:"Name of the installation that it is applied to."`
	Variables    manifest.Map            `json:"variables" doc:"Variables for this root, over the shared ones."`
	Environments map[string]manifest.Map `json:"environments" doc:"Sets of variables by name. The root is read once for each."`
	ValueFiles   []string                `json:"valueFiles" doc:"For a chart: values files, as an Application would list them."`
	Values       manifest.Map            `json:"values" doc:"For a chart: values."`
	ReleaseName  string                  `json:"releaseName" doc:"For a chart: the release's name."`
}

// Generator stands in for a live system.
type Generator struct {
	ApplicationSet string         `json:"applicationSet" doc:"Glob of ApplicationSet names. The default is all."`
	Type           string         `json:"type" required:"true" enum:"pullRequest,scmProvider,clusterDecisionResource,plugin" doc:"The generator."`
	Parameters     []manifest.Map `json:"parameters" required:"true" doc:"What it would return."`
}

// Plugin says what a config management plugin amounts to.
type Plugin struct {
	Name    string       `json:"name" doc:"Glob of plugin names. The default is all."`
	As      string       `json:"as" required:"true" enum:"helm,kustomize,directory,auto" doc:"The tool to render with. auto goes by the files."`
	Options manifest.Map `json:"options" doc:"That tool's block, as in a source. ${NAME} is an entry of the plugin's env."`
}

// Source maps a URL.
type Source struct {
	URL    string `json:"url" required:"true" doc:"URL of a repository, chart repository or file. URLs below it are covered too."`
	Folder string `json:"folder" doc:"Local folder that holds its content."`
	Mirror string `json:"mirror" doc:"URL from which synclint fetch gets it."`
}

// Level is error, warning, note or off.
type Level string

// Off turns a rule off.
const Off Level = "off"

// Catalogue extends the embedded one.
type Catalogue struct {
	Mutators []mutator.Mutator    `json:"mutators" doc:"Things that change objects on the cluster."`
	Hazards  []mutator.Hazard     `json:"hazards" doc:"What charts that are not at hand would render."`
	Stateful []catalogue.Stateful `json:"stateful" doc:"Kinds whose deletion destroys data."`
	Products []catalogue.Product  `json:"products" doc:"Which charts install which kinds."`
	CRDs     []string             `json:"crds" doc:"The same as crds at the top level."`
}
