package fleet

import (
	"context"
	"regexp"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/engine"
	"github.com/synclint/synclint/lint/internal/render/loose"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// Input is what discovery works with.
type Input struct {
	Workspace *source.Workspace
	Engine    *engine.Engine
	Config    *config.Config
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
	ctx             context.Context
	files           []*scanned
	escapingLinks   []string
	emptySubmodules []string
	seeds           []*seed
	looseSettings   []held
	unreadableKeys  map[string]string
	testFolders     map[string]bool
	known           knowledge
}

// Discover finds and renders everything. It fails only if it is cancelled or the configuration does not fit.
func Discover(ctx context.Context, input Input) (_ *Fleet, err error) {
	d := &discovery{Input: input, ctx: ctx, unreadableKeys: map[string]string{}, testFolders: map[string]bool{}, known: knowledge{groups: map[string]bool{}}}
	d.scan()
	d.findEmptySubmodules()
	for _, file := range d.files {
		for _, key := range file.keys {
			d.unreadableKeys[key] = file.path
		}
	}
	if d.seeds, err = d.findSeeds(); err != nil {
		return nil, err
	}
	d.readLooseSettings()
	d.known.settings, _ = d.settingsFrom(nil, d.looseSettings)
	roots := d.growRoots()
	for round := 1; round < maxRounds && ctx.Err() == nil && d.learn(roots); round++ {
		roots = d.growRoots()
	}
	fleet := d.assemble(roots)
	return fleet, ctx.Err()
}

func (d *discovery) read(request loose.Request) ([]*Object, *output.Result) {
	result := d.Engine.Run(d.ctx, engine.Request{File: &request})
	objects := make([]*Object, len(result.Objects))
	for i, object := range result.Objects {
		objects[i] = &Object{Object: object, Timing: argocd.TimingOf(object.Body)}
	}
	return objects, result
}

var submodulePath = regexp.MustCompile(`(?m)^\s*path\s*=(.*)$`)

func (d *discovery) findEmptySubmodules() {
	text, _ := d.Workspace.Local.Read(".gitmodules") // Most repositories have none.
	for _, match := range submodulePath.FindAllSubmatch(text, -1) {
		if dir := strings.TrimSpace(string(match[1])); len(d.Workspace.Local.List(dir)) == 0 {
			d.emptySubmodules = append(d.emptySubmodules, dir)
		}
	}
}
