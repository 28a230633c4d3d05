package fleet

import (
	"iter"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// App is an Application or an ApplicationSet.
type App struct {
	argocd.Application
	// ID is the same in every state of the repository that has this Application.
	ID AppID
	// Digest is the same in two states only if all else here is, and the settings of its Argo CD too. Of other
	// Applications it covers the names alone.
	Digest source.Digest

	Manifest *Object
	IsSet    bool
	// Parents holds those that render or generate it, and Children those that it does.
	Parents, Children []*App
	// Lineage is the way from a root down to it, through the first parents that come to create it.
	Lineage      []Link
	Installation *Installation
	// Root numbers the file, chart or kustomization that it descends from.
	Root int
	// RootFile is that file, or the one that stands for that folder.
	RootFile string
	// Environment tells apart the readings of one root: it is a configured environment, a values file, or "".
	Environment string
	// Namespace is its own, with the default applied.
	Namespace string
	// Host is the cluster that it is stored on, and Cluster the one that it deploys to.
	Host, Cluster Cluster
	// Selector is set below a stand-in cluster, and tells apart those of different generators.
	Selector string

	Renders []*Render
	Objects []*Object
	// Presumed holds the objects that charts which are not at hand are known to render.
	Presumed []*Object
	Gaps     []output.Gap
	Faults   []Fault

	// StandIn says what was made up to get this Application or its objects. Nothing about it is then an error.
	StandIn doubt.Doubt
	// Guess says what was inferred about it. A failure to render it is then no error.
	Guess doubt.Doubt
	// Unfilled names a Helm parameter that a guessed root chart leaves empty, in this Application or in one above it.
	Unfilled string
}

// Identity is what one Argo CD can have only once.
type Identity struct {
	Kind, Host, Namespace, Name, Selector string
}

// AppID names an Application in a fleet.
type AppID struct {
	Installation, Environment string
	Identity
	// Namesake counts the earlier Applications that have the rest in common with it.
	Namesake int
}

// Cluster is a destination. Either name or server may be unknown.
type Cluster struct {
	// Key is equal for two destinations of one installation that are the same cluster.
	Key          string
	Name, Server string
	Platform     string
	// PodSecurity is nil unless the configuration says how its API server is set up.
	PodSecurity *config.PodSecurity
}

// Render is one rendered source.
type Render struct {
	*output.Result
	// Holder is the Application that has the source, and Field points at it there. A bootstrap has only Anchor, the
	// Chart.yaml or kustomization that stands for it. For outside policies, Field points into Anchor, the configuration.
	Holder *Object
	Field  string
	Anchor string
	Source manifest.Map
	// Local is set if the source is in the linted tree.
	Local bool
}

// Identity returns the Application's identity.
func (a *App) Identity() Identity {
	return Identity{a.Kind(), a.Host.Key, a.Namespace, a.Name(), a.Selector}
}

// Set returns the ApplicationSet that generated the Application, or nil.
func (a *App) Set() *App {
	if owner := a.Manifest.Owner; owner != nil && owner.IsSet {
		return owner
	}
	return nil
}

// IsUnreached reports whether this is no real Application, but the holder of the manifests that none renders.
func (a *App) IsUnreached() bool { return a.Cluster.Key == UnreachedName }

// IsRoot reports whether the Application is applied from outside Argo CD.
func (a *App) IsRoot() bool { return a.Manifest.Owner == nil && !a.IsUnreached() }

// HasGaps reports whether some of what it renders is unseen, or fails.
func (a *App) HasGaps() bool { return len(a.Gaps)+len(a.Faults) > 0 }

// ShapedSecrets yields the Secrets that the Application's values or patches may have filled.
func (a *App) ShapedSecrets() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for _, object := range a.Objects {
			isShaped := object.Render != nil && len(object.Render.Layers) > 0
			if isShaped && object.GroupKind() == manifest.Secret && !yield(object) {
				return
			}
		}
	}
}

// Instance returns the name under which Argo CD tracks the Application's objects.
func (a *App) Instance(controlPlane string) string {
	if controlPlane == "" || a.Namespace == controlPlane {
		return a.Name()
	}
	return a.Namespace + "_" + a.Name()
}

// Link is an Application, and the object by which its parent creates it. That is nil for a root.
type Link struct {
	App    *App
	Object *Object
}

// lineageOf goes on from the first parent that has its own lineage already, and whose sync creates the Application.
func lineageOf(app *App) []Link {
	for _, parent := range app.Parents {
		if parent.Lineage == nil {
			continue
		}
		if object := parent.creatorOf(app); object != nil && object.IsSynced() {
			return append(slices.Clip(parent.Lineage), Link{app, object})
		}
	}
	return []Link{{App: app}}
}

func (a *App) creatorOf(child *App) *Object {
	if child.Manifest.Owner == a {
		return child.Manifest
	}
	for _, object := range a.Objects {
		if object.GroupKind().Kind == child.Kind() && object.Name() == child.Name() {
			return object
		}
	}
	return nil
}

// IsShelved reports whether the Application was taken out of its kustomization or its parent's source, and only its file was kept.
func (a *App) IsShelved() bool { return a.StandIn.Kind == doubt.Unlisted }
