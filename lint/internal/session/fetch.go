package session

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/synclint/synclint/lint/internal/fetch"
	"github.com/synclint/synclint/lint/internal/source"
)

// maxFetchRounds bounds a chain of remote sources that each name another.
const maxFetchRounds = 50

// Fetch downloads all that the working tree and its merge base need, and what that needs in turn. A download that
// fails goes to progress, and is no error.
func (s *Session) Fetch(ctx context.Context, progress func(fetch.Result)) error {
	if s.options.CacheDir == "" {
		return errors.New("there is no cache directory; set SYNCLINT_CACHE_DIR")
	}
	head, err := s.Snapshot(ctx)
	if err != nil {
		return err
	}
	trees := []func() (*Snapshot, error){func() (*Snapshot, error) { return s.Snapshot(ctx) }}
	if head.options.Since != "" {
		commit, err := head.mergeBase()
		if err != nil {
			return err
		}
		trees = append(trees, func() (*Snapshot, error) { return s.snapshotAt(head, commit) })
	}
	d := download{tried: map[source.Remote]bool{}, fetcher: fetch.New(fetch.Options{
		Store:    source.Store{Dir: head.options.CacheDir},
		Mappings: head.checkout.spec.Mappings,
		Progress: progress,
	})}
	for _, next := range trees {
		if err := d.untilComplete(next); err != nil {
			return err
		}
	}
	return ctx.Err()
}

type download struct {
	fetcher *fetch.Fetcher
	tried   map[source.Remote]bool
}

// untilComplete renders a tree and downloads what it lacks, for as long as that brings something.
func (d download) untilComplete(next func() (*Snapshot, error)) error {
	for range maxFetchRounds {
		snapshot, err := next()
		if err != nil {
			return err
		}
		wanted := slices.DeleteFunc(slices.Clone(snapshot.Fleet.Remotes), func(remote source.Remote) bool {
			return d.tried[remote] || !snapshot.Workspace.NeedsFetching(remote)
		})
		hasNews := false
		for _, result := range d.fetcher.Fetch(snapshot.Context, wanted) {
			d.tried[result.Remote] = true
			hasNews = hasNews || result.Err == nil && !result.Cached && !result.Unchanged
		}
		if !hasNews {
			return nil
		}
	}
	return fmt.Errorf("remote sources still name further ones after %d rounds; run it again to go on", maxFetchRounds)
}
