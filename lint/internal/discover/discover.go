// Package discover finds a repository's Applications, renders them, and follows the Applications that come out.
package discover

import (
	"context"
	"fmt"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/engine"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/render/loose"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/script"
	"github.com/synclint/synclint/lint/internal/source"
)

// Input is what discovery works with.
type Input struct {
	Workspace *source.Workspace
	Renders   *engine.Renders
	// Scans holds what earlier discoveries saw in the files of this tree.
	Scans  *Scans
	Config *config.Config
	// ConfigPath is where the configuration is, or would be.
	ConfigPath string
	// Version, if set, is Argo CD's, whatever the repository or the configuration says.
	Version string
	// OnMainBranch is set if main or master is checked out.
	OnMainBranch bool
	// Unreached asks for the manifests that no Application renders.
	Unreached bool
}

// maxRounds bounds how often one discovery can lead to another: an alias, then a cluster in it, then an API on that.
const maxRounds = 6

type discovery struct {
	Input
	ctx           context.Context
	files         []*scanned
	escapingLinks []string
	// unseen holds where the search for roots could not look.
	unseen            []*source.Unseen
	missingSubmodules []string
	seeds             []*seed
	looseSettings     []held
	claims            []claim
	// unreadableKeys holds the settings that scripts mention, each with such a script.
	unreadableKeys map[string]string
	testFolders    map[string]bool
	known          knowledge
	scripts        script.Scripts
	// fedCharts holds the charts of Applications that are not checked, each with the Application that feeds it.
	fedCharts    map[string]*fleet.App
	isFirstRound bool
}

// Fleet finds and renders everything. It fails only if it is cancelled, the top folder cannot be listed, or the
// configuration does not fit.
func Fleet(ctx context.Context, input Input) (*fleet.Fleet, error) {
	d := &discovery{
		Input:          input,
		ctx:            ctx,
		scripts:        script.In(input.Workspace.Local),
		unreadableKeys: map[string]string{},
		testFolders:    map[string]bool{},
		known:          knowledge{tracked: map[string]string{}, providers: map[string][]provider{}},
	}
	if unseen := d.Workspace.Local.Unseen("."); unseen != nil {
		return nil, fmt.Errorf("the repository cannot be listed: %w", unseen.Err)
	}
	d.scan()
	d.missingSubmodules = d.Workspace.MissingSubmodules()
	if err := d.findSeeds(); err != nil {
		return nil, err
	}
	d.readLooseSettings()
	d.known.settings, _ = d.settingsFrom(nil, d.looseSettings)
	contents := d.assemble(d.growUntilSettled())
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return fleet.New(*contents), nil
}

// growUntilSettled grows the roots again for as long as they show something that renders depend on.
func (d *discovery) growUntilSettled() []*tree {
	for round := 1; ; round++ {
		before := d.known.extent()
		d.isFirstRound = round == 1
		roots := d.growRoots()
		if round == maxRounds || d.ctx.Err() != nil {
			return roots
		}
		foreseen := d.known.extent()
		d.learn(roots)
		if foreseen == before && d.known.extent() == before {
			return roots
		}
	}
}

// read returns the documents of a file that no Application has led to.
func (d *discovery) read(request loose.Request) ([]*fleet.Object, *output.Result) {
	result := d.Renders.Run(d.ctx, engine.Request{File: &request})
	objects := make([]*fleet.Object, len(result.Objects))
	for i, object := range result.Objects {
		objects[i] = &fleet.Object{Object: object, Timing: argocd.TimingOf(object.Annotated())}
	}
	return objects, result
}

func addGap(app *fleet.App, gap output.Gap) {
	if !slices.Contains(app.Gaps, gap) {
		app.Gaps = append(app.Gaps, gap)
	}
}

// addFault records a problem whose Field, if it has one, points into the Application's manifest.
func addFault(app *fleet.App, problem *output.Problem) {
	app.Faults = append(app.Faults, fleet.Fault{Problem: *problem, Object: app.Manifest, Apps: []*fleet.App{app}})
}

// isUnfilled reports whether text has a placeholder that some other tool is meant to fill in.
func isUnfilled(text string) bool { return placeholder.Has(text, placeholder.InSource) }
