// Package session lints the successive states of one repository. It holds the workers, the decoded renders and each
// Application's verdict, and after a change redoes only what that reaches.
package session

import (
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"path"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/engine"
	"github.com/synclint/synclint/lint/internal/locate"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/memo"
	"github.com/synclint/synclint/lint/internal/site"
	"github.com/synclint/synclint/lint/internal/source"
	"github.com/synclint/synclint/lint/internal/verdict"
)

// Session follows one repository. It is safe for concurrent use, and makes one Snapshot at a time.
type Session struct {
	cache  *engine.Cache
	engine *engine.Engine
	// renders counts those that have run, for Options.Progress.
	renders atomic.Int64
	// wasCancelled is set if the work on the last Snapshot was cut short.
	wasCancelled atomic.Bool

	// editing guards what has happened since the last Snapshot.
	editing sync.Mutex
	overlay source.Overlay
	changes source.Changes

	// building guards the rest.
	building sync.Mutex
	options  Options
	memory   *memory
	// working and base are nil until they are first needed.
	working, base *view
	// applied is the overlay that working has.
	applied source.Overlay
}

// memory holds the results that outlive a Snapshot, under one configuration.
type memory struct {
	surveyor func() *site.Surveyor
	judge    verdict.Judge
	files    locate.Files
	// remembered holds what rules and fixes have worked out.
	remembered memo.Table[source.Digest, []byte]
}

func newMemory(settings *config.Config) *memory {
	surveyor := sync.OnceValue(func() *site.Surveyor { return site.NewSurveyor(settings) })
	go surveyor() // Reading the catalogue takes as long as listing the files, which leaves a core idle.
	return &memory{surveyor: surveyor, judge: verdict.Judge{Config: sha256.Sum256(manifest.JSON(settings))}}
}

// New returns a Session, which must be closed.
func New(options Options) (*Session, error) {
	if options.Settings == nil {
		return nil, errors.New("a lint.Config must come from LoadConfig")
	}
	if _, err := argocd.ParseVersion(options.ArgoCDVersion); err != nil && options.ArgoCDVersion != "" {
		return nil, err
	}
	if err := options.Filter.Validate(); err != nil {
		return nil, err
	}
	s := &Session{
		options: options,
		cache:   engine.OpenCache(options.CacheDir, options.Root),
		overlay: source.Overlay{},
		changes: source.Changes{},
		memory:  newMemory(options.Settings),
	}
	s.engine = engine.New(engine.Options{Worker: options.Worker, Limits: engine.DefaultLimits, Cache: s.cache, Done: func() {
		if options.Progress != nil {
			options.Progress(int(s.renders.Add(1)))
		}
	}})
	return s, nil
}

// StopWorkers frees their memory, for a client that expects no more renders.
func (s *Session) StopWorkers() { s.engine.StopWorkers() }

// Close stops the workers, and saves the cache.
func (s *Session) Close() {
	s.building.Lock()
	defer s.building.Unlock()
	s.StopWorkers()
	defer s.options.timed("save the cache", time.Now())
	_ = s.cache.Save() // A cache that cannot be written only makes the next run slower.
}

// Changed notes that files or folders were written, made or deleted on disk.
func (s *Session) Changed(paths ...string) {
	s.editing.Lock()
	defer s.editing.Unlock()
	for _, name := range paths {
		s.changes.Add(name)
	}
}

// Overlay takes a file to be other than it is on disk.
func (s *Session) Overlay(name string, file source.Unsaved) {
	s.editing.Lock()
	defer s.editing.Unlock()
	s.overlay[path.Clean(name)] = file
}

// Revert takes a file to be as it is on disk again.
func (s *Session) Revert(name string) {
	s.editing.Lock()
	defer s.editing.Unlock()
	delete(s.overlay, path.Clean(name))
}

// Unsaved returns the overlay as it is now.
func (s *Session) Unsaved() source.Overlay {
	s.editing.Lock()
	defer s.editing.Unlock()
	return maps.Clone(s.overlay)
}

func (s *Session) takeChanges() source.Changes {
	s.editing.Lock()
	defer s.editing.Unlock()
	changes := s.changes
	s.changes = source.Changes{}
	return changes
}

// Snapshot renders the repository as it is now.
func (s *Session) Snapshot(ctx context.Context) (*Snapshot, error) {
	return s.snapshot(ctx, s.Unsaved())
}

func (s *Session) snapshot(ctx context.Context, overlay source.Overlay) (*Snapshot, error) {
	s.building.Lock()
	defer s.building.Unlock()
	changes := s.takeChanges()
	for _, name := range overlay.Differences(s.applied) {
		changes.Add(name)
	}
	current, err := s.advance(overlay, changes)
	if err != nil {
		s.Changed(slices.Collect(maps.Keys(changes))...) // They are still to be taken in.
		return nil, err
	}
	s.applied = overlay
	// What a cancelled run did not get to is not out of use. Fast typing would otherwise empty the memory.
	if !s.wasCancelled.Load() {
		s.memory.files.Sweep()
		s.memory.remembered.Sweep()
	}
	snapshot, err := s.discover(ctx, s.working, current)
	s.wasCancelled.Store(ctx.Err() != nil)
	return snapshot, err
}

// Setup returns the configuration that the next Snapshot will have.
func (s *Session) Setup() (Setup, error) {
	s.building.Lock()
	defer s.building.Unlock()
	s.editing.Lock()
	overlay := maps.Clone(s.overlay)
	changes := maps.Clone(s.changes)
	s.editing.Unlock()
	for _, name := range overlay.Differences(s.applied) {
		changes.Add(name)
	}
	if s.options.isReconfiguredBy(changes) {
		return s.options.reread(overlay)
	}
	return s.options.Setup, nil
}

// advance takes the changes into the configuration and the view of the working tree.
func (s *Session) advance(overlay source.Overlay, changes source.Changes) (checkout, error) {
	if s.options.isReconfiguredBy(changes) {
		if err := s.reconfigure(overlay); err != nil {
			return checkout{}, err
		}
	}
	current, err := s.options.checkout(overlay)
	if err != nil {
		return current, err
	}
	if s.working == nil {
		s.working, err = newView(current.spec, s.engine.Open)
		return current, err
	}
	return current, s.working.advance(current.spec, changes)
}

func (s *Session) reconfigure(overlay source.Overlay) error {
	setup, err := s.options.reread(overlay)
	if err != nil {
		return err
	}
	if s.options.Baseline == s.options.BaselineFile() {
		s.options.Baseline = setup.BaselineFile()
	}
	if !reflect.DeepEqual(setup.Settings, s.options.Settings) {
		s.memory = newMemory(setup.Settings)
	}
	s.options.Setup = setup
	return nil
}
