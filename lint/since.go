package lint

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/synclint/synclint/lint/internal/source"
)

// base is the repository at the merge base. A nil base has no findings.
type base struct {
	// repository is nil if failure says why it could not be opened.
	repository *Repository
	failure    error
	// findings lints it, which a change without findings does not need.
	findings func() []*occurrence
}

// Base returns the repository at the merge base of Config.Since, or nil if there is none.
func (r *Repository) Base() *Repository {
	if r.base == nil {
		return nil
	}
	return r.base.repository
}

// baseSpec describes the merge base of Since and HEAD.
func (c *Config) baseSpec(spec source.Spec) (source.Spec, error) {
	if c.git == nil {
		return spec, errors.New("--since needs a git repository")
	}
	commit, err := c.git.MergeBase(c.Since)
	if spec.Commit, spec.Edited = commit, nil; err != nil {
		return spec, fmt.Errorf("--since: %w", err)
	}
	return spec, nil
}

// openBase renders the merge base, unless that is done or not wanted. Only not finding it, or its files, is an error.
func (r *Repository) openBase(rules []*Rule, known *knownFindings) error {
	if r.config.Since == "" || r.base != nil {
		return nil
	}
	spec, err := r.config.baseSpec(r.workspace.Spec)
	if err != nil && r.config.Since == "HEAD" && r.config.git != nil {
		return nil // A commit hook also runs before the first commit, when everything is new.
	}
	if err != nil {
		return err
	}
	if r.config.git.IsPartialAt(spec.Commit) {
		return fmt.Errorf(`--since: the clone is partial, and lacks files of the merge base; run "git diff --stat %s HEAD", which downloads them`, spec.Commit)
	}
	b := &base{}
	b.repository, b.failure = open(r.ctx, r.config, spec, r.cache)
	b.findings = sync.OnceValue(func() []*occurrence {
		if b.repository == nil {
			return nil
		}
		var reported []*occurrence
		reported, b.failure = b.repository.check(rules)
		shown, _, _ := b.repository.leaveOut(reported, rules, known)
		return shown
	})
	r.base = b
	return r.ctx.Err()
}

// split sets aside the occurrences that the base has too. A change introduces one that it repeats or makes more severe.
func (b *base) split(occurrences []*occurrence) (added, existing []*occurrence) {
	if b == nil || len(occurrences) == 0 {
		return occurrences, nil
	}
	// Of several with one identity, the new one is that whose text the base lacks.
	added, old := occurrences, b.findings()
	for _, key := range []func(*occurrence) identity{wording(2), wording(1), wording(0), (*occurrence).identity} {
		added, old = pairOff(added, old, key)
	}
	isAdded := map[*occurrence]bool{}
	for _, o := range added {
		isAdded[o] = true
	}
	return split(occurrences, func(o *occurrence) bool { return !isAdded[o] })
}

// caveats says where findings may look new only because the base could not be checked.
func (b *base) caveats(r *Repository, shown []*occurrence) []string {
	if b == nil {
		return nil
	}
	if b.failure != nil {
		return []string{"The base revision could not be checked in full, so old findings may count as new: " + b.failure.Error()}
	}
	affected := map[string]bool{}
	for _, o := range shown {
		affected[o.application] = true
	}
	// A gap in a parent hides its children from the base.
	for _, application := range slices.Backward(r.applications) {
		for _, parent := range application.Parents {
			affected[parent.Name] = affected[parent.Name] || affected[application.Name]
		}
	}
	var names []string
	for _, application := range b.repository.applications {
		if affected[application.Name] && len(application.app.Gaps) > 0 {
			names = append(names, application.Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	return []string{fmt.Sprintf("%s could not be checked in full at the base revision, so old findings may count as new; synclint fetch --since downloads what the base needs", nameList(slices.Compact(names)))}
}
