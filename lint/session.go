package lint

import (
	"bytes"
	"context"

	"github.com/synclint/synclint/lint/internal/session"
	"github.com/synclint/synclint/lint/internal/source"
)

// Session lints one repository again and again, as an editor needs. It keeps its workers, its renders and what it has
// found of each Application, and after a change redoes only what that reaches. The outcome is always that of a new Run.
//
// Its paths are slash-separated, and lead from Config.Root. It is safe for concurrent use.
type Session struct {
	session *session.Session
	config  Config
}

// NewSession starts a Session, which must be closed. It reads the configuration file again when that changes.
func NewSession(config *Config) (*Session, error) { return newSession(config, config.options()) }

func newSession(config *Config, options session.Options) (*Session, error) {
	started, err := session.New(options)
	if err != nil {
		return nil, err
	}
	return &Session{session: started, config: *config}, nil
}

// Close stops the workers, and saves the cache.
func (s *Session) Close() { s.session.Close() }

// Changed says that files or folders were written, made or deleted on disk. "." stands for everything.
func (s *Session) Changed(paths ...string) { s.session.Changed(paths...) }

// Edit gives a file, which need not exist, a content that is not saved.
func (s *Session) Edit(path string, content []byte) {
	s.session.Overlay(path, source.Unsaved{Content: bytes.Clone(content)})
}

// Hide takes a file to be deleted, although it is on disk.
func (s *Session) Hide(path string) { s.session.Overlay(path, source.Unsaved{Deleted: true}) }

// Revert takes back Edit or Hide.
func (s *Session) Revert(path string) { s.session.Revert(path) }

// Files returns the repository's files as they are now, with what is not saved.
func (s *Session) Files() Files {
	return Files{source.Spec{Root: s.config.Root(), Overlay: s.session.Unsaved()}.Unfiltered()}
}

// Config returns the configuration as it is now, with what is not saved. Changing it does not change the session.
func (s *Session) Config() (*Config, error) {
	setup, err := s.session.Setup()
	if err != nil {
		return nil, err
	}
	current := s.config
	if current.Baseline == current.setup.BaselineFile() {
		current.Baseline = setup.BaselineFile()
	}
	current.setup = setup
	return &current, nil
}

// Open is the function Open, on the repository as it is now.
func (s *Session) Open(ctx context.Context) (*Repository, error) {
	snapshot, err := s.session.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	repository := newRepository(snapshot, nil)
	repository.selection = snapshot.Select(nil)
	if err := repository.selection.Mismatch(); err != nil {
		return nil, err
	}
	return repository, nil
}

// Run is the function Run, on the repository as it is now.
func (s *Session) Run(ctx context.Context, rules []*Rule) (*Result, error) {
	prepared, err := s.session.Prepare(ctx, ruleSet(rules))
	if err != nil {
		return nil, err
	}
	state, err := prepared.Run()
	return newResult(state, rules), err
}

// once does one job in a session of its own.
func once[T any](config *Config, job func(*Session) (*T, error)) (*T, error) {
	options := config.options()
	options.Brief = true
	s, err := newSession(config, options)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return job(s)
}
