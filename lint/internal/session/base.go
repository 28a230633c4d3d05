package session

import (
	"errors"
	"fmt"

	"github.com/synclint/synclint/lint/internal/source"
)

// base is the repository at the merge base of Options.Since. snapshot is nil if failure says why it does not render.
type base struct {
	snapshot *Snapshot
	failure  error
}

// mergeBase returns the commit that a snapshot is compared with.
func (s *Snapshot) mergeBase() (string, error) {
	if s.checkout.git == nil {
		return "", errors.New("--since needs a git repository")
	}
	commit, err := s.checkout.git.MergeBase(s.options.Since)
	if err != nil {
		return "", fmt.Errorf("--since: %w", err)
	}
	return commit, nil
}

// baseOf renders the merge base. It returns nil if there is none to compare with. Only not finding it, or its files,
// is an error.
func (s *Session) baseOf(head *Snapshot) (*base, error) {
	since, git := head.options.Since, head.checkout.git
	if since == "" {
		return nil, nil
	}
	commit, err := head.mergeBase()
	if errors.Is(err, source.ErrNoCommit) && since == "HEAD" {
		return nil, nil // A commit hook also runs before the first commit, when everything is new.
	}
	if err != nil {
		return nil, err
	}
	if err := git.CheckBase(commit); err != nil {
		return nil, fmt.Errorf("--since: %w", err)
	}
	snapshot, failure := s.snapshotAt(head, commit)
	return &base{snapshot, failure}, head.Context.Err()
}

// snapshotAt renders a commit, with the configuration of the working tree.
func (s *Session) snapshotAt(head *Snapshot, commit string) (_ *Snapshot, err error) {
	s.building.Lock()
	defer s.building.Unlock()
	at := head.checkout
	at.spec.Commit = commit
	if s.base != nil && s.base.workspace.Spec.Commit == commit {
		err = s.base.advance(at.spec, nil)
	} else {
		s.base, err = newView(at.spec, s.working.renders.Fork)
	}
	if err != nil {
		return nil, err
	}
	return s.discover(head.Context, s.base, at)
}
