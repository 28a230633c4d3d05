package lint

import (
	"context"

	"github.com/synclint/synclint/lint/internal/fetch"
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

// Fetch downloads all that the repository's Applications need into the cache, and what that needs in turn. It is the
// only function that uses the network. A download that fails goes to progress, and is no error.
func Fetch(ctx context.Context, config *Config, progress func(Fetched)) error {
	_, err := once(config, func(s *Session) (*struct{}, error) {
		return nil, s.session.Fetch(ctx, func(result fetch.Result) { progress(news(result)) })
	})
	return err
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
