package lint

import (
	"cmp"

	"github.com/synclint/synclint/lint/internal/coverage"
	"github.com/synclint/synclint/lint/internal/fleet"
)

// Application is an Argo CD Application or, if IsSet, an ApplicationSet.
type Application struct {
	Name  string
	IsSet bool
	// Environment tells it from its namesakes, if its root is read for several environments or values files.
	Environment string
	// Manifest is the Application itself.
	Manifest *Object
	// Objects holds all that its sources render, or that its generators give.
	Objects []*Object
	// Parents holds those that render or generate it, and Children those that it does.
	Parents, Children []*Application

	app        *fleet.App
	repository *Repository
}

// Cluster is where an Application deploys. Name or Server is empty if the repository does not show it.
type Cluster struct {
	// ID is equal for two destinations of one Argo CD that are the same cluster.
	ID           string
	Name, Server string
}

// Cluster returns the destination's cluster.
func (a *Application) Cluster() Cluster {
	return Cluster{ID: a.app.Cluster.Key, Name: a.app.Cluster.Name, Server: a.app.Cluster.Server}
}

// Spec returns the Application's spec, with the configuration's variables filled in.
func (a *Application) Spec() map[string]any {
	spec, _ := a.app.Object["spec"].(map[string]any)
	return spec
}

// HasSyncOption reports whether spec.syncPolicy.syncOptions lists exactly this option.
func (a *Application) HasSyncOption(option string) bool { return a.app.HasSyncOption(option) }

// Automated reports whether Argo CD syncs the Application unasked.
func (a *Application) Automated() bool { return a.app.Automated() }

// SelfHeals reports whether Argo CD syncs again whenever the cluster differs.
func (a *Application) SelfHeals() bool { return a.app.SelfHeals() }

// ServerSideDiff reports whether the Application is compared through a server-side dry run.
func (a *Application) ServerSideDiff() bool {
	return a.app.Installation.Settings.ServerSideDiff(a.app.Application)
}

// Version is a minor release of Argo CD.
type Version struct{ Major, Minor int }

// AtLeast reports whether v is major.minor or later.
func (v Version) AtLeast(major, minor int) bool {
	return cmp.Or(v.Major-major, v.Minor-minor) >= 0
}

// ArgoCD returns the version of the Argo CD that runs the Application.
func (a *Application) ArgoCD() Version { return Version(a.app.Installation.Settings.Version) }

// Sharing is whether two Applications are run by one Argo CD.
type Sharing int

// The answers. Separate roots are Unsure unless something in the repository or its configuration decides.
const (
	Separate = Sharing(fleet.Separate)
	Unsure   = Sharing(fleet.Unsure)
	Shared   = Sharing(fleet.Shared)
)

// SharesArgoCD says whether one Argo CD runs both Applications.
func (a *Application) SharesArgoCD(other *Application) Sharing {
	return Sharing(fleet.Share(a.app, other.app))
}

// AtBase returns the Application as it is in Repository.Base, or nil if it is new or there is no base.
func (a *Application) AtBase() *Application {
	before := a.repository.pairing.Before(a.app)
	if before == nil {
		return nil
	}
	return a.repository.base.apps[before]
}

// ChangedField returns the field of the Application's manifest that most likely makes it render other things than at
// the base: one in its sources or generators that differs, or else the first of those.
func (a *Application) ChangedField() string {
	return a.repository.pairing.ChangedField(a.app)
}

// RootFile returns the file, Chart.yaml or kustomization that is applied from outside Argo CD, and leads to it.
func (a *Application) RootFile() string { return a.app.RootFile }

// IsUnreached reports whether this is no real Application, but the holder of the manifests that none renders.
func (a *Application) IsUnreached() bool { return a.app.IsUnreached() }

// IsStandIn reports whether the Application, or what it renders, comes from made-up input such as a stand-in cluster.
func (a *Application) IsStandIn() bool { return a.app.StandIn.Exists() }

// Coverage says how much of the Application could be rendered.
func (a *Application) Coverage() Coverage { return Coverage(coverage.Of(a.app)) }

// Gaps returns what could not be seen of the Application, failures to render included.
func (a *Application) Gaps() []Gap { return convert(coverage.Gaps(a.app), newGap) }
