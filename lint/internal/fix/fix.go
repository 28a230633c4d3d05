// Package fix makes the edits that rules propose, and keeps only those that a second run approves of.
package fix

import (
	"context"
	"maps"
	"slices"

	"github.com/synclint/synclint/lint/internal/edit"
	"github.com/synclint/synclint/lint/internal/sift"
)

// Kind says how far a fix can be trusted.
type Kind string

// The kinds of fix.
const (
	None   Kind = "none"
	Safe   Kind = "safe"
	Unsafe Kind = "unsafe"
)

// State is the repository with some edits, linted.
type State struct {
	*sift.Result
	// Kinds says, by fingerprint, whether each finding's edits can be made.
	Kinds map[string]Kind
	// edited holds the new content of the files that were changed.
	edited map[string][]byte
}

// Linter lints the repository as if some files had other content.
type Linter func(edited map[string][]byte) (State, error)

// Outcome holds edits that were tried in memory and cleared their findings.
type Outcome struct {
	Before, After State
	Fixed         []Fixed
	// Declined says, by the fingerprint of a finding in After, why its fix was tried and not kept.
	Declined map[string]string
}

// Fixed is a finding that is cleared, and the kind of its fix.
type Fixed struct {
	sift.Finding
	Kind Kind
}

// Wanted says which fixes to search for.
type Wanted struct {
	// UpTo is Safe for the safe fixes, and Unsafe for all.
	UpTo Kind
	// Fingerprints names the findings to fix. Empty means all.
	Fingerprints []string
}

func (w Wanted) among(findings []sift.Finding) []sift.Finding {
	if len(w.Fingerprints) == 0 {
		return findings
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f sift.Finding) bool {
		return !slices.Contains(w.Fingerprints, f.Fingerprint)
	})
}

// Search works out the fixes of a state's findings. It keeps none that fails to clear its finding or brings a new one,
// other than a note in place of something worse.
func Search(ctx context.Context, start State, wanted Wanted, lint Linter) (*Outcome, error) {
	s := &search{wanted: wanted, lint: lint, Outcome: Outcome{Before: start, After: start}}
	// A fix that failed may work beside others that were made since. A pass that makes none is what a second run
	// would do.
	for before := -1; before < len(s.Fixed); {
		before = len(s.Fixed)
		s.Declined = map[string]string{}
		if err := s.pass(ctx); err != nil {
			return nil, err
		}
	}
	for fingerprint := range s.Declined {
		s.After.Kinds[fingerprint] = None
	}
	return &s.Outcome, nil
}

// search has the edits so far in After.
type search struct {
	Outcome
	wanted Wanted
	lint   Linter
}

// The blame for a new finding is a guess, so in a batch up to this size the fix at fault is searched for instead.
const maxSearchedBatch = 8

// pass makes fixes until none is left to try. It lints once for many, and for fewer at a time where that goes wrong
// and it cannot tell which is to blame. Each round either lowers the number of warnings and errors, or else of notes,
// gives up on a finding, or halves the batch, so it ends.
func (s *search) pass(ctx context.Context) error {
	for limit := len(s.After.Findings); ; {
		b := s.batch(s.After, s.wanted.among(s.After.Findings), limit)
		if len(b.findings) == 0 {
			return nil
		}
		next, ruling := s.try(b)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case ruling.approves():
			for _, finding := range b.findings {
				s.Fixed = append(s.Fixed, Fixed{finding, s.After.Kinds[finding.Fingerprint]})
			}
			s.After = next
			limit = 2 * max(limit/2, len(b.findings))
		case len(b.findings) == 1:
			s.Declined[b.findings[0].Fingerprint] = ruling.objection
		case len(ruling.culprits) > 0 && len(b.findings) > maxSearchedBatch:
			maps.Copy(s.Declined, ruling.culprits)
		default:
			limit = len(b.findings) / 2
		}
	}
}

// try makes a batch's edits and judges the outcome.
func (s *search) try(b batch) (State, ruling) {
	next, err := s.apply(s.After, b.plan)
	if err != nil { // An edit that cannot be made, or that breaks a rule, is one more that fails.
		return next, ruling{objection: err.Error()}
	}
	first := judge(s.After, next, b.findings)
	if first.approves() || len(b.findings) > 1 {
		return next, first
	}
	if last, ok := s.trySequels(next, b); ok {
		return last, ruling{}
	}
	return next, first
}

// trySequels also fixes what a lone fix brings: an ignore entry that starts to match may then lack its sync option.
func (s *search) trySequels(next State, lone batch) (State, bool) {
	known := sift.Tally(s.After.Reported)
	brought := slices.DeleteFunc(slices.Clone(next.Findings), func(f sift.Finding) bool { return known[f.Identity()] > 0 })
	sequels := s.batch(next, brought, len(brought))
	if len(sequels.findings) == 0 {
		return State{}, false
	}
	last, err := s.apply(next, sequels.plan)
	return last, err == nil && judge(next, last, sequels.findings).approves() && judge(s.After, last, lone.findings).approves()
}

// batch is findings whose fixes do not get in each other's way.
type batch struct {
	findings []sift.Finding
	plan     plan
}

func (s *search) batch(state State, findings []sift.Finding, limit int) batch {
	b := batch{plan: plan{}}
	for _, finding := range correctionsFirst(findings) {
		if s.wants(state, finding) && b.hasRoomFor(finding, limit) && b.plan.merge(planOf(state.Tree, finding)) {
			b.findings = append(b.findings, finding)
		}
	}
	return b
}

func (s *search) wants(state State, finding sift.Finding) bool {
	kind := state.Kinds[finding.Fingerprint]
	isAllowed := kind != None && (kind == s.wanted.UpTo || s.wanted.UpTo == Unsafe)
	return isAllowed && s.Declined[finding.Fingerprint] == ""
}

// hasRoomFor gives notes batches of their own, as they are judged more strictly.
func (b batch) hasRoomFor(finding sift.Finding, limit int) bool {
	if len(b.findings) == 0 {
		return true
	}
	return len(b.findings) < limit && isNote(finding) == isNote(b.findings[0])
}

func isNote(finding sift.Finding) bool { return finding.Severity == sift.Note }

// correctionsFirst puts off the fixes that add something, which a correction may make needless.
func correctionsFirst(findings []sift.Finding) []sift.Finding {
	var corrections, additions []sift.Finding
	for _, finding := range findings {
		if slices.ContainsFunc(finding.Edits, func(e sift.Edit) bool { return e.Action == edit.Append }) {
			additions = append(additions, finding)
		} else {
			corrections = append(corrections, finding)
		}
	}
	return append(corrections, additions...)
}

// apply lints a state with more edits.
func (s *search) apply(state State, p plan) (State, error) {
	files, err := p.apply(state.Files)
	if err != nil {
		return State{}, err
	}
	edited := map[string][]byte{}
	maps.Copy(edited, state.edited)
	maps.Copy(edited, files)
	next, err := s.lint(edited)
	next.edited = edited
	return next, err
}
