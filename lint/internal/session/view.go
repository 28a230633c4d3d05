package session

import (
	"context"
	"fmt"
	"time"

	"github.com/synclint/synclint/lint/internal/discover"
	"github.com/synclint/synclint/lint/internal/engine"
	"github.com/synclint/synclint/lint/internal/locate"
	"github.com/synclint/synclint/lint/internal/sift"
	"github.com/synclint/synclint/lint/internal/source"
)

// view is what a session keeps of one tree from state to state: the working tree, or a base revision.
type view struct {
	workspace *source.Workspace
	renders   *engine.Renders
	scans     discover.Scans
}

func newView(spec source.Spec, open func(*source.Workspace) *engine.Renders) (*view, error) {
	workspace, err := source.Open(spec)
	if err != nil {
		return nil, err
	}
	return &view{workspace: workspace, renders: open(workspace)}, nil
}

func (v *view) advance(spec source.Spec, changes source.Changes) error {
	workspace, err := v.workspace.Next(spec, changes)
	if err != nil {
		return err
	}
	v.workspace = workspace
	v.renders.Advance(workspace, changes)
	v.scans.Forget(changes)
	return nil
}

// discover makes a Snapshot of a view's current state.
func (s *Session) discover(ctx context.Context, v *view, at checkout) (*Snapshot, error) {
	start := time.Now()
	configPath, _ := s.options.configPath()
	found, err := discover.Fleet(ctx, discover.Input{
		Workspace:    v.workspace,
		Renders:      v.renders,
		Scans:        &v.scans,
		Config:       s.options.Settings,
		ConfigPath:   configPath,
		Version:      s.options.ArgoCDVersion,
		OnMainBranch: at.onMainBranch,
		Unreached:    s.options.Unreached,
	})
	if err != nil {
		return nil, err
	}
	v.renders.Sweep()
	rendered, reused := v.renders.Rendered.Load(), v.renders.Reused.Load()
	s.options.timed(fmt.Sprintf("discover and render (%d rendered, %d from the cache)", rendered, reused), start)

	snapshot := &Snapshot{
		Tree: &sift.Tree{
			Fleet:      found,
			Files:      v.workspace.Local,
			Locator:    locate.New(v.workspace.Local, &s.memory.files),
			Config:     s.options.Settings,
			ConfigPath: configPath,
		},
		Context:   ctx,
		Workspace: v.workspace,
		Rendered:  int(rendered + reused),
		options:   s.options,
		checkout:  at,
		memory:    s.memory,
		store:     store{s.cache, v.renders.SparesCache},
	}
	// A session that may go on for ever must not pile up every draft.
	v.renders.SparesCache = !s.options.Brief
	snapshot.prepare()
	return snapshot, nil
}
