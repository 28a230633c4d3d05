package session

import (
	"context"
	"sync"
	"time"

	"github.com/synclint/synclint/lint/internal/denial"
	"github.com/synclint/synclint/lint/internal/engine"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/plan"
	"github.com/synclint/synclint/lint/internal/sift"
	"github.com/synclint/synclint/lint/internal/site"
	"github.com/synclint/synclint/lint/internal/source"
	"github.com/synclint/synclint/lint/internal/verdict"
)

// Snapshot is one state of a repository, rendered. Its later stages run when they are first asked for. It is safe for
// concurrent use, and stays valid as its session goes on.
type Snapshot struct {
	*sift.Tree
	// Context ends when the work on it is cancelled.
	Context   context.Context
	Workspace *source.Workspace
	// Rendered counts the renders that the session did not hold yet.
	Rendered int

	Sites    func() *site.Sites
	Plan     func() *plan.Plan
	Verdicts func() Verdicts

	options  Options
	checkout checkout
	memory   *memory
	store    store
}

// store is the cache, as one snapshot may use it.
type store struct {
	*engine.Cache
	isReadOnly bool
}

func (s store) Store(key source.Digest, data []byte) {
	if !s.isReadOnly {
		s.Cache.Store(key, data)
	}
}

// Verdicts is what becomes of a fleet's objects.
type Verdicts struct {
	// All has an entry for each of Fleet.All.
	All []*verdict.Verdict
	// Judged counts those that neither the session nor the cache held yet.
	Judged int
}

func (s *Snapshot) prepare() {
	s.Sites = sync.OnceValue(func() *site.Sites { return s.memory.surveyor().Survey(s.Fleet) })
	s.Plan = sync.OnceValue(func() *plan.Plan { return plan.New(s.Fleet, s.Sites(), s.Config.Products()) })
	s.Verdicts = sync.OnceValue(func() (v Verdicts) {
		defer s.options.timed("predict and diff", time.Now())
		v.All, v.Judged = s.memory.judge.All(s.Context, s.Fleet.All(), s.Sites(), s.store)
		return v
	})
}

// Judged returns what the policies say to the objects of each of Fleet.All. With a comparison, what exists is updated.
func (s *Snapshot) Judged(comparison *Comparison) [][]verdict.Judged {
	if comparison != nil {
		return comparison.judged()
	}
	var judged [][]verdict.Judged
	for _, v := range s.Verdicts().All {
		judged = append(judged, v.Judged)
	}
	return judged
}

// Standings says how the objects fare under each policy.
func (s *Snapshot) Standings() []*denial.Standing {
	apps := s.Fleet.All()
	judged := make([][]verdict.Judged, len(apps))
	parallel.Indexed(len(apps), func(i int) {
		if s.Context.Err() == nil {
			judged[i] = verdict.Audit(apps[i], s.Sites())
		}
	})
	return denial.Standings(apps, judged, s.Sites())
}

// Remember returns what compute returned for a key, in this session or an earlier run, or calls it. The key must sum
// up all that compute depends on. A failure is not remembered.
func (s *Snapshot) Remember(key source.Digest, compute func() ([]byte, error)) ([]byte, error) {
	if data, found := s.memory.remembered.Load(key); found {
		return data, nil
	}
	data, isCached := s.store.Load(key)
	if !isCached {
		var err error
		if data, err = compute(); err != nil {
			return data, err
		}
		s.store.Store(key, data)
	}
	s.memory.remembered.Store(key, data)
	return data, nil
}
