// Package fleet finds a repository's Applications, renders them, and follows the Applications that come out.
package fleet

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// Fleet is all that a repository has Argo CD do.
type Fleet struct {
	// Apps holds the Applications and ApplicationSets, each after its first parent.
	Apps          []*App
	Installations []*Installation
	// Unreached holds the manifests that no Application renders, if they were asked for.
	Unreached *App
	// CRDs holds those that the configuration says the clusters have.
	CRDs []manifest.Object
	// Faults holds what breaks a root, or every Application that uses this repository.
	Faults []Fault
	// Unread holds the roots that could not be read in full.
	Unread      []Unread
	Assumptions []string
	// Remotes lists all that the renders asked for from elsewhere.
	Remotes []source.Remote
	// Aliases and Guessed hold what was inferred, for a configuration to write down.
	Aliases source.Aliases
	Guessed []config.Root

	definitions map[manifest.GroupKind][]Definition
}

// Unread is a file that may hold more Applications than were found in it.
type Unread struct {
	Path string
	Gap  output.Gap
}

// Object is a Kubernetes object, or another document, and where it came from.
type Object struct {
	output.Object
	// Owner is the Application that rendered it or the ApplicationSet that generated it. It is nil for a root.
	Owner *App
	// Render is nil for a document that was read straight from a file, and for a generated Application.
	Render *Render
	// IsValues is set if Body is the values of a chart that is not at hand.
	IsValues bool
	Timing   argocd.Timing
	// Namespace is the one that it ends up in, and "" for a cluster-scoped kind.
	Namespace  string
	Namespaced bool
	// ScopeKnown is false for a kind that neither the repository nor the catalogue defines. Argo CD and synclint then
	// take it to be namespaced.
	ScopeKnown bool
	// Excluded is set for a kind that Argo CD's settings keep it from applying, and Superseded for an object that a later
	// one of the same name in its Application replaces.
	Excluded, Superseded bool
}

// Render is one rendered source.
type Render struct {
	*output.Result
	// Holder is the Application that has the source, and Field points at it there. A bootstrap has only Anchor, the
	// Chart.yaml or kustomization that stands for it.
	Holder *Object
	Field  string
	Anchor string
	Source manifest.Map
	// Local is set if the source is in the linted tree.
	Local bool
}

// App is an Application or an ApplicationSet.
type App struct {
	argocd.Application
	Manifest *Object
	IsSet    bool
	// Parents holds those that render or generate it, and Children those that it does.
	Parents, Children []*App
	Installation      *Installation
	// Root numbers the file, chart or kustomization that it descends from.
	Root int
	// Namespace is its own, with the default applied.
	Namespace string
	// Host is the cluster that it is stored on, and Cluster the one that it deploys to.
	Host, Cluster Cluster

	Renders []*Render
	Objects []*Object
	Gaps    []output.Gap
	Faults  []Fault
	// StandIn says what was made up to get this Application or its objects. Nothing about it is then an error.
	StandIn string
	// Guess says what was inferred about it. A failure to render it is then no error.
	Guess string

	depth, rewrites int
	// selector tells apart the stand-in clusters of different generators.
	selector string
	probes   []output.Probe
}

// Cluster is a destination. Either name or server may be unknown.
type Cluster struct {
	// Key is equal for two destinations of one installation that are the same cluster.
	Key          string
	Name, Server string
	Platform     string
}

// Fault is a reason why Argo CD cannot render or accept something.
type Fault struct {
	output.Problem
	// Object is what the problem's Field points into, unless it has a Path.
	Object *Object
	// Apps holds those that it breaks.
	Apps []*App
}

// Installation is a set of roots that are known to share one Argo CD.
type Installation struct {
	Name     string
	Settings *argocd.Settings
	// Holders holds the documents that Setting.Holder numbers.
	Holders  []*Object
	Projects map[string]*Object
	Apps     []*App

	configured *config.Installation
	// merged is set if its roots were put together only because they render the same files.
	merged bool
	// names holds the identities of its Applications, and ownsArgoCD whether one of them renders Argo CD's settings.
	names      map[string]*App
	ownsArgoCD bool
	bootstrap  bool
}

// Sharing is whether two Applications are run by one Argo CD.
type Sharing int

// The answers.
const (
	Separate Sharing = iota
	Unsure
	Shared
)

// Share says whether two Applications are run by one Argo CD.
func Share(a, b *App) Sharing {
	x, y := a.Installation, b.Installation
	switch {
	case x == y && (!x.merged || a.Root == b.Root):
		return Shared
	case x == y:
		return Unsure
	case x.configured != nil && y.configured != nil, x.ownsArgoCD && y.ownsArgoCD, x.bootstrap && y.bootstrap:
		return Separate
	}
	// One Argo CD has only one Application of a name, so these are alternatives: for other clusters, or stale copies.
	if len(x.names) > len(y.names) {
		x, y = y, x
	}
	for name := range x.names {
		if y.names[name] != nil {
			return Separate
		}
	}
	return Unsure
}

// Set returns the ApplicationSet that generated the Application, or nil.
func (a *App) Set() *App {
	if owner := a.Manifest.Owner; owner != nil && owner.IsSet {
		return owner
	}
	return nil
}

// Instance returns the name under which Argo CD tracks the Application's objects.
func (a *App) Instance(controlPlane string) string {
	if controlPlane == "" || a.Namespace == controlPlane {
		return a.Name()
	}
	return a.Namespace + "_" + a.Name()
}

func (a *App) identity() string {
	return a.Kind() + "\x00" + a.Host.Key + "\x00" + a.Namespace + "\x00" + a.Name() + "\x00" + a.selector
}

func (a *App) addGap(gap output.Gap) {
	if !slices.Contains(a.Gaps, gap) {
		a.Gaps = append(a.Gaps, gap)
	}
}

func (a *App) addFault(field, message, remedy string) {
	problem := output.Problem{Place: output.Place{Field: field}, Message: message, Remedy: remedy}
	a.Faults = append(a.Faults, Fault{Problem: problem, Object: a.Manifest, Apps: []*App{a}})
}
