package lint

import (
	"context"

	"github.com/synclint/synclint/lint/internal/fix"
)

// Fixes holds edits that were tried in memory and cleared their findings.
type Fixes struct {
	// Before is the result for the working tree, and After the result for the fixed one.
	Before, After *Result
	// Fixed holds the findings that the edits clear.
	Fixed []Finding
	// Declined says, by the fingerprint of a finding in After, why its fix was tried and not kept.
	Declined map[string]string

	root    string
	outcome fix.Outcome
}

// Fix works out the safe fixes of a repository's findings or, for UnsafeFix, all fixes. It keeps none that fails to
// clear its finding or brings a new one, other than a note in place of something worse. Like Run it writes only to the
// cache; Fixes.Write changes the files.
func Fix(ctx context.Context, config *Config, rules []*Rule, upTo FixKind) (*Fixes, error) {
	return once(config, func(s *Session) (*Fixes, error) { return s.Fix(ctx, rules, upTo) })
}

// Fix is the function Fix, on the repository as it is now. Given fingerprints, it fixes only those findings, and what
// their fixes bring. It leaves the session's files as they were.
func (s *Session) Fix(ctx context.Context, rules []*Rule, upTo FixKind, fingerprints ...string) (*Fixes, error) {
	prepared, err := s.session.Prepare(ctx, ruleSet(rules))
	if err != nil {
		return nil, err
	}
	outcome, err := prepared.Fix(fix.Wanted{UpTo: fix.Kind(upTo), Fingerprints: fingerprints})
	if err != nil {
		return nil, err
	}
	return &Fixes{
		Before:   newResult(outcome.Before, rules),
		After:    newResult(outcome.After, rules),
		Fixed:    convert(outcome.Fixed, func(f fix.Fixed) Finding { return newFinding(f.Finding, f.Kind) }),
		Declined: outcome.Declined,
		root:     s.config.Root(),
		outcome:  *outcome,
	}, nil
}

// Files returns the paths of the files that change, from the top of the repository.
func (f *Fixes) Files() []string { return f.outcome.Files() }

// Text returns one of Files as it was linted and as it is fixed, in UTF-8 and without a byte order mark. Nothing is
// masked.
func (f *Fixes) Text(path string) (before, after string) {
	linted, fixed := f.outcome.Text(path)
	return string(linted), string(fixed)
}

// Write replaces each file in one step. It writes none if one has changed since it was linted, and puts the others back
// if one cannot be written, since a fix may span several.
func (f *Fixes) Write() error { return f.outcome.Write(f.root) }

// Diff returns the fixes as a unified diff in UTF-8. It shows less context to keep a secret value out, and masks those
// that are left. It quotes the repository, so it must be escaped for a terminal.
func (f *Fixes) Diff() string { return f.outcome.Diff() }
