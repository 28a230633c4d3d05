package lint

import (
	"bytes"
	"context"
	"errors"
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
	// Declined says, by the fingerprint of a finding in After, why its fix was tried and not kept.
	Declined map[string]string

	original *Repository
	files    map[string][]byte
}

// Fix works out the safe fixes of a repository's findings or, for UnsafeFix, all fixes. It keeps none that fails to
// clear its finding or brings a new one, other than a note in place of something worse. Like Run it writes only to the
// cache; Fixes.Write changes the files.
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
		before, f.failed = len(f.fixed), map[string]string{}
		if err := f.pass(); err != nil {
			return nil, err
		}
	}
	for i, finding := range f.state.result.Findings {
		if f.failed[finding.Fingerprint] != "" {
			f.state.result.Findings[i].Fix = NoFix
		}
	}
	return &Fixes{Before: result, After: f.state.result, Fixed: f.fixed, Declined: f.failed, original: r, files: f.state.workspace.Spec.Edited}, nil
}

// Files returns the paths of the files that change, from the top of the repository.
func (f *Fixes) Files() []string { return slices.Sorted(maps.Keys(f.files)) }

// Write replaces each file in one step. It writes none if one has changed since it was linted, and puts the others back
// if one cannot be written, since a fix may span several.
func (f *Fixes) Write() error {
	onDisk := func(path string) string { return filepath.Join(f.original.config.root, filepath.FromSlash(path)) }
	paths, linted := f.Files(), map[string][]byte{}
	for _, path := range paths {
		linted[path], _ = f.original.workspace.Local.Read(path) // It was read to be edited.
		if now, err := os.ReadFile(onDisk(path)); err != nil || !bytes.Equal(now, linted[path]) {
			return fmt.Errorf("%s changed while it was being linted, so nothing was fixed", path)
		}
	}
	for i, path := range paths {
		if err := WriteFile(onDisk(path), f.files[path]); err != nil {
			for _, written := range paths[:i] {
				err = errors.Join(err, WriteFile(onDisk(written), linted[written]))
			}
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
	// failed holds the objections to the fixes that this pass has given up on, by fingerprint.
	failed map[string]string
}

// The blame for a new finding is a guess, so in a batch up to this size the fix at fault is searched for instead.
const maxSearchedBatch = 8

// pass makes fixes until none is left to try. It lints once for many, and for fewer at a time where that goes wrong
// and it cannot tell which is to blame. Each round either lowers the number of warnings and errors, or else of notes,
// gives up on a finding, or halves the batch, so it ends.
func (f *fixer) pass() error {
	for limit := len(f.state.result.Findings); ; {
		batch, plan := f.batch(f.state, f.state.result.Findings, limit)
		if len(batch) == 0 {
			return nil
		}
		next, verdict := f.try(batch, plan)
		if f.state.ctx.Err() != nil {
			return f.state.ctx.Err()
		}
		switch {
		case verdict.objection == "":
			f.state, f.fixed, limit = next, append(f.fixed, batch...), 2*max(limit/2, len(batch))
		case len(batch) == 1:
			f.failed[batch[0].Fingerprint] = verdict.objection
		case len(verdict.culprits) > 0 && len(batch) > maxSearchedBatch:
			maps.Copy(f.failed, verdict.culprits)
		default:
			limit = len(batch) / 2
		}
	}
}

// try makes a batch's edits and judges the outcome. A lone fix may need those of the findings that it brings: an ignore
// entry that starts to match may then lack its sync option.
func (f *fixer) try(batch []Finding, plan fixPlan) (fixState, verdict) {
	next, err := f.state.with(plan)
	if err != nil { // An edit that cannot be made, or that breaks a rule, is one more that fails.
		return next, verdict{objection: err.Error()}
	}
	first := judge(f.state, next, batch)
	if first.objection == "" || len(batch) > 1 {
		return next, first
	}
	known := tally(f.state.reported)
	brought := slices.DeleteFunc(slices.Clone(next.result.Findings), func(finding Finding) bool { return known[finding.occurrences[0].identity()] > 0 })
	if sequels, plan := f.batch(next, brought, len(brought)); len(sequels) > 0 {
		if last, err := next.with(plan); err == nil && judge(next, last, sequels).objection == "" && judge(f.state, last, batch).objection == "" {
			return last, verdict{}
		}
	}
	return next, first
}

// batch picks findings whose fixes do not get in each other's way. Corrections come before additions, which they may
// make needless. Notes get batches of their own, as they are judged more strictly.
func (f *fixer) batch(state fixState, findings []Finding, limit int) ([]Finding, fixPlan) {
	var corrections, additions, batch []Finding
	for _, finding := range findings {
		if slices.ContainsFunc(finding.occurrences[0].Edits, func(e Edit) bool { return e.Action == Append }) {
			additions = append(additions, finding)
		} else {
			corrections = append(corrections, finding)
		}
	}
	plan := fixPlan{}
	for _, finding := range append(corrections, additions...) {
		isWanted := finding.Fix != NoFix && (finding.Fix == f.upTo || f.upTo == UnsafeFix) && f.failed[finding.Fingerprint] == ""
		fits := len(batch) == 0 || len(batch) < limit && (finding.Severity == Note) == (batch[0].Severity == Note)
		if isWanted && fits && plan.merge(state.planFix(finding.occurrences)) {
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
