package verdict

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync/atomic"

	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/memo"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/site"
	"github.com/synclint/synclint/lint/internal/source"
)

// Judge gives verdicts on the states of one repository under one configuration. It is safe for concurrent use.
type Judge struct {
	// Config sums up that configuration.
	Config   source.Digest
	verdicts memo.Table[source.Digest, *Verdict]
	allowed  memo.Table[source.Digest, bool]
}

// Store keeps data from run to run.
type Store interface {
	// Find offers what was stored under a key, newest first, and reports whether any of it was taken.
	Find(key source.Digest, take func(data []byte) bool) bool
	Store(key source.Digest, data []byte)
}

// All returns the verdict on each Application, and how many of them had to be worked out. Once ctx ends they are empty.
func (j *Judge) All(ctx context.Context, apps []*fleet.App, sites *site.Sites, store Store) (verdicts []*Verdict, judged int) {
	s := sitting{j, sites, store}
	verdicts = make([]*Verdict, len(apps))
	var open []int
	parallel.Indexed(len(apps), func(i int) { verdicts[i] = s.recall(apps[i]) })
	for i := range apps {
		if verdicts[i] == nil {
			open = append(open, i)
		}
	}
	// The largest go first, so that none is left to run alone at the end.
	slices.SortStableFunc(open, func(a, b int) int { return len(apps[b].Objects) - len(apps[a].Objects) })
	var count atomic.Int64
	parallel.Each(open, func(i int) {
		verdicts[i] = &Verdict{}
		if ctx.Err() == nil {
			verdicts[i] = judge(apps[i], sites, s)
			s.keep(apps[i], verdicts[i])
			count.Add(1)
		}
	})
	j.verdicts.Sweep()
	j.allowed.Sweep()
	return verdicts, int(count.Load())
}

// sitting is a Judge at work on one state.
type sitting struct {
	*Judge
	sites *site.Sites
	store Store
}

func (s sitting) key(purpose string, subject source.Digest) source.Digest {
	return sha256.Sum256(slices.Concat([]byte(purpose), s.Config[:], subject[:]))
}

// recall returns a verdict that still holds, or nil.
func (s sitting) recall(app *fleet.App) *Verdict {
	if known, isKnown := s.verdicts.Load(app.Digest); isKnown && known.Read.Holds(s.sites, app) {
		return known
	}
	var stored *Verdict
	isFound := s.store.Find(s.key("verdict", app.Digest), func(data []byte) bool {
		stored = decode(data)
		return stored != nil && stored.Read.Holds(s.sites, app)
	})
	if !isFound {
		return nil
	}
	s.verdicts.Store(app.Digest, stored)
	return stored
}

func (s sitting) keep(app *fleet.App, v *Verdict) {
	s.verdicts.Store(app.Digest, v)
	if data, err := encoding.Marshal(v); err == nil {
		s.store.Store(s.key("verdict", app.Digest), data)
	}
}

// Has and Add make a sitting an admit.Allowed. A built-in object is validated too quickly to be worth a place on disk.
func (s sitting) Has(content admit.Content) bool {
	_, isKnown := s.allowed.Load(content.Digest)
	return isKnown || content.IsCustom && s.store.Find(s.key("allowed", content.Digest), func([]byte) bool { return true })
}

func (s sitting) Add(content admit.Content) {
	s.allowed.Store(content.Digest, true)
	if content.IsCustom {
		s.store.Store(s.key("allowed", content.Digest), nil)
	}
}
