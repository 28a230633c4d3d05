package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/denial"
	"github.com/synclint/synclint/lint/internal/fix"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/sift"
	"github.com/synclint/synclint/lint/internal/source"
	"github.com/synclint/synclint/lint/internal/suggest"
)

// Rules is the checks that a run may make.
type Rules interface {
	// List describes them.
	List() []sift.Rule
	// Start prepares to run some of them on a snapshot. comparison is nil without a base revision.
	Start(snapshot *Snapshot, comparison *Comparison, running []sift.Rule) Runner
}

// Runner runs the rule with an id. It is called for several at once.
type Runner func(id string) ([]sift.Report, error)

// Lint is the rules, the baseline and the base revision of one run, ready to be tried on snapshots.
type Lint struct {
	// Head is the repository as it was when the run began.
	Head *Snapshot

	session  *Session
	rules    Rules
	enabled  []sift.Rule
	baseline *sift.Baseline
	base     *base
	// now is when the run began, so that the base and each try of a fix see the same entries expired.
	now time.Time
	// existing is what the base revision has already. It is nil without one.
	existing *sift.Base
}

// Prepare renders all that a run needs.
func (s *Session) Prepare(ctx context.Context, rules Rules) (l *Lint, err error) {
	l = &Lint{session: s, rules: rules}
	if l.Head, err = s.Snapshot(ctx); err != nil {
		return nil, err
	}
	l.now = l.Head.options.Now()
	if l.enabled, err = l.Head.options.enabled(rules.List()); err != nil {
		return nil, err
	}
	if l.baseline, err = l.Head.readBaseline(); err != nil {
		return nil, err
	}
	if l.base, err = s.baseOf(l.Head); err != nil {
		return nil, err
	}
	if err := l.Head.Select(l.Head.against(l.base)).Mismatch(); err != nil {
		return nil, err
	}
	switch {
	case l.base == nil:
	case l.base.failure != nil:
		l.existing = sift.BrokenBase(l.base.failure)
	default:
		l.existing = sift.NewBase(l.base.snapshot.Fleet, func() (sift.Run, error) { return l.check(l.base.snapshot, nil) })
	}
	return l, nil
}

// enabled returns the rules that are not off, in order, and refuses a configuration that names others.
func (o *Options) enabled(rules []sift.Rule) ([]sift.Rule, error) {
	rules = slices.SortedFunc(slices.Values(rules), func(a, b sift.Rule) int { return strings.Compare(a.ID, b.ID) })
	var ids []string
	for _, rule := range rules {
		if slices.Contains(ids, rule.ID) {
			return nil, fmt.Errorf("two rules have the id %s", rule.ID)
		}
		ids = append(ids, rule.ID)
	}
	named := slices.Concat(manifest.SortedKeys(o.Settings.Rules), o.Settings.Enforce)
	for _, ignore := range o.Settings.Ignore {
		named = append(named, ignore.Rule)
	}
	for _, id := range named {
		if id != "" && !slices.Contains(ids, id) {
			return nil, fmt.Errorf("%s: there is no rule %q%s", filepath.Base(o.File), id, suggest.Hint(id, ids))
		}
	}
	if err := o.checkFilteredRules(ids); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(rules, func(rule sift.Rule) bool { return o.Settings.Rules[rule.ID] == config.Off }), nil
}

// Run lints Head. If only some rules failed, it returns what the others found as well as the error. Otherwise the
// state's Result is nil after an error.
func (l *Lint) Run() (fix.State, error) { return l.lint(l.Head) }

// policyRule is the rule whose unknown verdicts a result lists.
const policyRule = "policy-denied"

func (l *Lint) lint(snapshot *Snapshot) (fix.State, error) {
	comparison := snapshot.against(l.base)
	run, failure := l.check(snapshot, comparison)
	run.Selection = snapshot.Select(comparison)
	result := run.Sift(l.existing)
	ranPolicies := slices.ContainsFunc(run.Rules, func(rule sift.Rule) bool { return rule.ID == policyRule })
	if ranPolicies && run.Selection.HasRule(policyRule) {
		result.Note(denial.Unknowns(snapshot.selectedVerdicts(run.Selection, comparison)))
	}
	if failure != nil {
		result.Assumptions = append(result.Assumptions,
			"the findings of these rules are missing, as they did not finish: "+strings.Join(l.unfinished(run), ", "))
	}
	state := fix.Assess(result, snapshot.Remember)
	if err := snapshot.Context.Err(); err != nil {
		l.session.wasCancelled.Store(true)
		return fix.State{}, err
	}
	return state, failure
}

func (l *Lint) unfinished(run sift.Run) (ids []string) {
	for _, rule := range l.enabled {
		if !slices.Contains(run.Rules, rule) {
			ids = append(ids, rule.ID)
		}
	}
	return ids
}

// check runs the rules at once. The Run has those that finished, and the error tells of the others.
func (l *Lint) check(snapshot *Snapshot, comparison *Comparison) (sift.Run, error) {
	runner := l.rules.Start(snapshot, comparison, l.enabled)
	found := make([][]*sift.Occurrence, len(l.enabled))
	failures := make([]error, len(l.enabled))
	jobs := []func(){snapshot.FindComments}
	for i, rule := range l.enabled {
		jobs = append(jobs, func() { found[i], failures[i] = snapshot.runRule(rule, runner) })
	}
	parallel.Each(jobs, func(job func()) { job() })
	run := sift.Run{Tree: snapshot.Tree, Baseline: l.baseline, Now: l.now}
	if comparison != nil {
		run.Impact = comparison.Impact
	}
	for i, rule := range l.enabled {
		if failures[i] == nil {
			run.Rules = append(run.Rules, rule)
			run.Reported = append(run.Reported, found[i]...)
		}
	}
	failures = slices.DeleteFunc(failures, func(err error) bool { return err == nil })
	// Rules that share their work also share its failure.
	failures = slices.CompactFunc(failures, func(a, b error) bool { return a.Error() == b.Error() })
	return run, errors.Join(failures...)
}

func (s *Snapshot) runRule(rule sift.Rule, run Runner) (_ []*sift.Occurrence, err error) {
	defer s.options.timed("rule "+rule.ID, time.Now())
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("rule %s failed: %v", rule.ID, cause)
		}
	}()
	reports, err := run(rule.ID)
	return s.Occurrences(rule, reports), err
}

// Fix searches for the fixes of Head's findings. Each try is one more snapshot, with an overlay.
func (l *Lint) Fix(wanted fix.Wanted) (*fix.Outcome, error) {
	start, err := l.Run()
	if err != nil {
		return nil, err
	}
	return fix.Search(l.Head.Context, start, wanted, func(edited map[string][]byte) (fix.State, error) {
		overlay := maps.Clone(l.Head.checkout.spec.Overlay)
		for name, content := range edited {
			overlay[name] = source.Unsaved{Content: content}
		}
		snapshot, err := l.session.snapshot(l.Head.Context, overlay)
		if err != nil {
			return fix.State{}, err
		}
		return l.lint(snapshot)
	})
}
