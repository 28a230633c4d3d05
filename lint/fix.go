package lint

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/synclint/synclint/lint/internal/engine"
)

// Fixes holds edits that were tried in memory and cleared their findings.
type Fixes struct {
	// Before is the result for the working tree, and After the result for the fixed one.
	Before, After *Result
	// Fixed holds the findings that the edits clear.
	Fixed []Finding

	original *Repository
	files    map[string][]byte
}

// Fix works out the safe fixes of a repository's findings or, for UnsafeFix, all fixes. It keeps none that fails to
// clear its finding or brings a new one. Like Run it writes only to the cache; Fixes.Write changes the files.
func Fix(ctx context.Context, config *Config, rules []*Rule, upTo FixKind) (*Fixes, error) {
	spec, err := config.spec()
	if err != nil {
		return nil, err
	}
	cache := engine.OpenCache(config.CacheDir, config.root)
	defer save(config, cache)
	result, r, err := lintTree(ctx, config, spec, cache, rules)
	if err != nil {
		return nil, err
	}
	f := &fixer{upTo: upTo, state: fixState{r, result}}
	// A fix that failed may work beside others that were made since. A pass that makes none is what a second run would do.
	for before := -1; before < len(f.fixed); {
		before, f.failed = len(f.fixed), map[string]bool{}
		if err := f.pass(); err != nil {
			return nil, err
		}
	}
	for i, finding := range f.state.result.Findings {
		if f.failed[finding.Fingerprint] {
			f.state.result.Findings[i].Fix = NoFix
		}
	}
	return &Fixes{Before: result, After: f.state.result, Fixed: f.fixed, original: r, files: f.state.workspace.Spec.Edited}, nil
}

// Files returns the paths of the files that change, from the top of the repository.
func (f *Fixes) Files() []string { return slices.Sorted(maps.Keys(f.files)) }

// Write replaces each file in one step. It writes none if one has changed since it was linted.
func (f *Fixes) Write() error {
	onDisk := func(path string) string { return filepath.Join(f.original.config.root, filepath.FromSlash(path)) }
	for _, path := range f.Files() {
		linted, _ := f.original.workspace.Local.Read(path) // It was read to be edited.
		if now, err := os.ReadFile(onDisk(path)); err != nil || !bytes.Equal(now, linted) {
			return fmt.Errorf("%s changed while it was being linted, so nothing was fixed", path)
		}
	}
	for _, path := range f.Files() {
		if err := WriteFile(onDisk(path), f.files[path]); err != nil {
			return err
		}
	}
	return nil
}

// fixState is the repository with some edits, linted.
type fixState struct {
	*Repository
	result *Result
}

type fixer struct {
	upTo  FixKind
	state fixState
	fixed []Finding
	// failed holds the fingerprints of the findings that this pass has given up on.
	failed map[string]bool
}

// The blame for a new finding is a guess, so in a batch up to this size the fix at fault is searched for instead.
const maxSearchedBatch = 8

// pass makes fixes until none is left to try. It lints once for many, and for fewer at a time where that goes wrong
// and it cannot tell which is to blame. Each round either lowers the number of occurrences, gives up on a finding, or
// halves the batch, so it ends.
func (f *fixer) pass() error {
	for limit := len(f.state.result.Findings); ; {
		batch, plan := f.batch(limit)
		if len(batch) == 0 {
			return nil
		}
		next, err := f.state.with(plan)
		if f.state.ctx.Err() != nil {
			return f.state.ctx.Err()
		}
		verdict := verdict{}
		if err == nil { // An edit that cannot be made, or that breaks a rule, is one more that fails.
			verdict = judge(f.state, next, batch)
		}
		switch {
		case verdict.good:
			f.state, f.fixed, limit = next, append(f.fixed, batch...), 2*max(limit/2, len(batch))
		case len(batch) == 1:
			f.failed[batch[0].Fingerprint] = true
		case len(verdict.culprits) > 0 && len(batch) > maxSearchedBatch:
			maps.Copy(f.failed, verdict.culprits)
		default:
			limit = len(batch) / 2
		}
	}
}

// batch picks findings whose fixes do not get in each other's way.
func (f *fixer) batch(limit int) ([]Finding, fixPlan) {
	var batch []Finding
	plan := fixPlan{}
	for _, finding := range f.state.result.Findings {
		isWanted := finding.Fix != NoFix && (finding.Fix == f.upTo || f.upTo == UnsafeFix) && !f.failed[finding.Fingerprint]
		if isWanted && len(batch) < limit && plan.merge(f.state.planFix(finding.occurrences)) {
			batch = append(batch, finding)
		}
	}
	return batch, plan
}

// with lints the repository with more edits.
func (s fixState) with(plan fixPlan) (fixState, error) {
	files, err := s.edited(plan)
	if err != nil {
		return fixState{}, err
	}
	spec := s.workspace.Spec
	spec.Edited = map[string][]byte{}
	maps.Copy(spec.Edited, s.workspace.Spec.Edited)
	maps.Copy(spec.Edited, files)
	r, err := open(s.ctx, s.config, spec, s.cache)
	if err != nil {
		return fixState{}, err
	}
	r.base = s.base
	result, err := r.lint(s.result.Rules)
	return fixState{r, result}, err
}
