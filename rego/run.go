package rego

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/open-policy-agent/opa/v1/storage"

	"github.com/synclint/synclint/lint"
)

// run evaluates the built-in policies, or the user's, for one state of a repository, once for all of them.
type run struct {
	repository   *lint.Repository
	applications []*lint.Application
	policies     map[string]*policy
	limits       limits
	reads        reads
	store        storage.Store
	// key sums up the policies, and the data that they read, for the cache.
	key                      []byte
	perApplication, perFleet *query
	reports                  func() (map[*policy][]lint.Report, error)
	// joined counts the rules that have asked for this run. The host's lock guards it.
	joined int
}

func (h *host) newRun(pass *lint.Pass, builtIn bool) *run {
	r := &run{
		repository: pass.Repository, applications: slices.Concat(pass.Applications(), pass.ApplicationSets()),
		policies: map[string]*policy{}, limits: h.limits, key: slices.Clone(h.digest),
	}
	enabled := slices.DeleteFunc(slices.Clone(h.policies), func(p *policy) bool {
		return p.builtIn != builtIn || !pass.Runs(p.rule)
	})
	for _, p := range enabled {
		r.policies[p.rule.ID] = p
		r.reads = p.reads
		r.key = fmt.Appendf(r.key, "%q", p.rule.ID)
	}
	r.perApplication, r.perFleet = queryFor(enabled, applicationInput), queryFor(enabled, fleetInput)
	r.reports = sync.OnceValues(r.evaluate)
	return r
}

func (r *run) evaluate() (map[*policy][]lint.Report, error) {
	if err := r.loadData(); err != nil {
		return nil, err
	}
	reports := map[*policy][]lint.Report{}
	add := func(results []result, applications ...*lint.Application) {
		subjects := subjectsOf(applications...)
		for _, found := range results {
			p := r.policies[found.Rule]
			reports[p] = append(reports[p], found.report(subjects))
		}
	}
	if r.perApplication != nil {
		results, err := r.eachApplication()
		if err != nil {
			return nil, err
		}
		for i, found := range results {
			if len(found) > 0 {
				add(found, r.applications[i])
			}
		}
	}
	if r.perFleet != nil {
		results, err := r.wholeFleet()
		if err != nil {
			return nil, err
		}
		add(results, r.applications...)
	}
	return reports, nil
}

// eachApplication takes Applications in order and finishes those that it has begun, so that the first failure is the
// same in every run.
func (r *run) eachApplication() ([][]result, error) {
	results, failures := make([][]result, len(r.applications)), make([]error, len(r.applications))
	var next atomic.Int64
	err := r.limits.supervise(r.repository.Context(), runtime.GOMAXPROCS(0), func(ctx context.Context, task *task) error {
		e, err := newEvaluator(ctx, task, r.store)
		if err != nil {
			return err
		}
		for i := int(next.Add(1)) - 1; i < len(results) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			if results[i], failures[i] = r.oneApplication(e, r.applications[i]); failures[i] != nil {
				next.Store(int64(len(results)))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return results, cmp.Or(failures...)
}

func (r *run) oneApplication(e *evaluator, application *lint.Application) ([]result, error) {
	shown := r.viewOf(application)
	data, err := r.repository.Remember(application, shown.appendKey(slices.Clip(r.key)), func() ([]byte, error) {
		about := kindOf(application) + " " + application.Name
		objects := 1 + len(objectsOf(application))
		results, err := e.evaluate(r.perApplication, e.applicationInput(shown), objects, about, r.limits.application)
		if err = cmp.Or(err, e.ctx.Err()); err != nil || len(results) == 0 {
			return nil, err
		}
		return json.Marshal(results)
	})
	if err != nil || len(data) == 0 {
		return nil, err
	}
	var results []result
	err = json.Unmarshal(data, &results)
	return results, err
}

func (r *run) wholeFleet() ([]result, error) {
	var results []result
	err := r.limits.supervise(r.repository.Context(), 1, func(ctx context.Context, task *task) error {
		e, err := newEvaluator(ctx, task, r.store)
		if err == nil {
			objects := len(subjectsOf(r.applications...))
			views := make([]view, len(r.applications))
			for i, application := range r.applications {
				views[i] = r.viewOf(application)
			}
			results, err = e.evaluate(r.perFleet, e.fleetInput(views), objects, "the fleet", r.limits.fleet)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}
