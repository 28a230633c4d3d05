// Package fleet is the model of all that a repository has Argo CD do: its Applications, what they render, and the
// installations that run them. Package discover builds it. Nothing in a Fleet changes after New.
package fleet

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// Fleet is one state of a repository.
type Fleet struct {
	Contents

	byID      map[AppID]*App
	definedBy map[*Object]*App
}

// Contents is what discovery finds.
type Contents struct {
	// Apps holds the Applications and ApplicationSets, each after its first parent.
	Apps          []*App
	Installations []*Installation
	// Unreached holds the manifests that no Application renders, if they were asked for.
	Unreached *App
	// CRDs holds those that the configuration says the clusters have.
	CRDs []manifest.Object
	// Outside holds the admission policies that it says they have.
	Outside []Outside
	// Faults holds what breaks a root, or every Application that uses this repository.
	Faults []Fault
	// Excused holds the faults of what may be no root, or may only lack its installer's values.
	Excused []Fault
	// SoundRoots holds the files, or the anchors of the folders, that gave Applications without a problem.
	SoundRoots []string
	// Unread holds the roots that could not be read in full.
	Unread []Unread
	// Unseen holds where the search for roots could not look.
	Unseen []*source.Unseen
	// PassedOver holds the paths of those, and of the files and charts whose Applications, if any, could not be read.
	// Assumptions tells of them.
	PassedOver  []string
	Assumptions []string
	// Remotes lists all that the renders asked for from elsewhere.
	Remotes []source.Remote
	// Aliases and Guessed hold what was inferred, for a configuration to write down.
	Aliases source.Aliases
	Guessed []config.Root
}

// Outside is an entry of the configuration's admissionPolicies. Its App is not among the fleet's, and only holds objects.
type Outside struct {
	*App
	Entry config.AdmissionPolicies
}

// Unread is a file that may hold more Applications than were found in it.
type Unread struct {
	Path string
	Gap  output.Gap
}

// Fault is a reason why Argo CD cannot render or accept something.
type Fault struct {
	output.Problem
	// Object is what the problem's Field points into, unless it has a Path.
	Object *Object
	// Apps holds those that it breaks.
	Apps []*App
	// Root is the file, or the anchor of the folder, if it is a root that is broken.
	Root string
}

// UnreachedName stands for an Application in findings about manifests that none renders.
const UnreachedName = "(unreached)"

// New completes a fleet with its ids, lineages and digests. It takes the contents over.
func New(contents Contents) *Fleet {
	f := &Fleet{Contents: contents, byID: map[AppID]*App{}, definedBy: map[*Object]*App{}}
	for _, app := range f.holders() {
		app.ID = f.freeID(app)
		app.Installation.note(app)
		app.Lineage = lineageOf(app)
		f.byID[app.ID] = app
		f.definedBy[app.Manifest] = app
	}
	f.setDigests()
	return f
}

// freeID numbers the Applications that have one name in installations of one name.
func (f *Fleet) freeID(app *App) AppID {
	id := AppID{Installation: app.Installation.Name, Environment: app.Environment, Identity: app.Identity()}
	for f.byID[id] != nil {
		id.Namesake++
	}
	return id
}

// All returns Apps, and Unreached if there is one.
func (c *Contents) All() []*App {
	if c.Unreached == nil {
		return c.Apps
	}
	return append(slices.Clip(c.Apps), c.Unreached)
}

// holders returns All, and those of Outside.
func (c *Contents) holders() []*App {
	apps := slices.Clip(c.All())
	for _, outside := range c.Outside {
		apps = append(apps, outside.App)
	}
	return apps
}

// Has reports whether an Application is part of the fleet. One that lost to another of its name is not, although
// objects may still lead to it.
func (f *Fleet) Has(app *App) bool { return app != nil && f.byID[app.ID] == app }

// Object returns the object that an id names, which must be in the fleet.
func (f *Fleet) Object(id ObjectID) *Object { return f.byID[id.App].At(id.Index) }

// DefinedBy returns the Application that an object is the manifest of, or nil.
func (f *Fleet) DefinedBy(object *Object) *App { return f.definedBy[object] }

// AppOf returns the Application that renders an object or, for a root, that the object is. It is nil for any other.
func (f *Fleet) AppOf(object *Object) *App {
	if f.Has(object.Owner) {
		return object.Owner
	}
	return f.DefinedBy(object)
}

// AllFaults returns the fleet's own faults, and then those of each Application.
func (f *Fleet) AllFaults() []Fault {
	faults := slices.Clone(f.Faults)
	for _, app := range f.Apps {
		faults = append(faults, app.Faults...)
	}
	return faults
}

// HasStandInCluster reports whether any Application was generated for a cluster that is made up.
func (c *Contents) HasStandInCluster() bool {
	return slices.ContainsFunc(c.Apps, func(app *App) bool { return app.Selector != "" })
}

// Unless returns what, unseen, could make it work after all: its own doubt, or the guess that led to it.
func (f Fault) Unless() doubt.Doubt {
	if len(f.Apps) == 0 {
		return f.Doubt
	}
	return cmp.Or(f.Doubt, f.Apps[0].Guess)
}

// Anchored returns a root's fault with a place, if it has none.
func (f Fault) Anchored() Fault {
	if f.Path == "" && f.Object == nil {
		f.Place = output.Place{Path: f.Root, Line: 1}
	}
	return f
}
