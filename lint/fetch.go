package lint

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/synclint/synclint/lint/internal/engine"
	"github.com/synclint/synclint/lint/internal/fetch"
	"github.com/synclint/synclint/lint/internal/source"
)

// FetchOutcome is how one download ended.
type FetchOutcome string

// The outcomes.
const (
	Downloaded    FetchOutcome = "fetched"
	AlreadyCached FetchOutcome = "cached"
	FetchFailed   FetchOutcome = "failed"
)

// Fetched is the news of one chart, repository or file.
type Fetched struct {
	What    string
	Outcome FetchOutcome
	// Detail is the exact version, or the cause of the failure.
	Detail string
}

// maxFetchRounds bounds a chain of remote sources that each name another.
const maxFetchRounds = 50

// Fetch downloads all that the repository's Applications need into the cache, and what that needs in turn. It is the
// only function that uses the network. A download that fails goes to progress, and is no error.
func Fetch(ctx context.Context, config *Config, progress func(Fetched)) error {
	spec, err := config.spec()
	if err != nil {
		return err
	}
	if config.CacheDir == "" {
		return errors.New("there is no cache directory; set SYNCLINT_CACHE_DIR")
	}
	specs := []source.Spec{spec}
	if config.Since != "" {
		base, err := config.baseSpec(spec)
		if err != nil {
			return err
		}
		specs = append(specs, base)
	}
	cache := engine.OpenCache(config.CacheDir, config.root)
	defer save(config, cache)
	fetcher := fetch.New(fetch.Options{
		Store: source.Store{Dir: config.CacheDir}, Mappings: spec.Mappings,
		Progress: func(result fetch.Result) { progress(news(result)) },
	})
	tried := map[source.Remote]bool{}
	for _, spec := range specs {
		for round, changed := 0, true; changed; round++ {
			if round == maxFetchRounds {
				return fmt.Errorf("remote sources still name further ones after %d rounds; run it again to go on", round)
			}
			r, err := open(ctx, config, spec, cache)
			if err != nil {
				return err
			}
			wanted := slices.DeleteFunc(r.fleet.Remotes, func(remote source.Remote) bool { return tried[remote] || !r.workspace.NeedsFetching(remote) })
			changed = false
			for _, result := range fetcher.Fetch(ctx, wanted) {
				tried[result.Remote], changed = true, changed || news(result).Outcome == Downloaded
			}
		}
	}
	return ctx.Err()
}

func news(result fetch.Result) Fetched {
	fetched := Fetched{What: result.Remote.String(), Outcome: Downloaded}
	if result.Resolved != result.Remote.Version {
		fetched.Detail = result.Resolved
	}
	if result.Err != nil {
		fetched.Outcome, fetched.Detail = FetchFailed, result.Err.Error()
	} else if result.Cached || result.Unchanged {
		fetched.Outcome = AlreadyCached
	}
	return fetched
}
