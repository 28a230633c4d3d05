package lint

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/engine"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/source"
	"github.com/synclint/synclint/lint/internal/suggest"
)

// Run lints a repository. It writes only to the cache, and uses no network. An error means that there is no verdict.
// If only some rules failed, it also returns what the others found.
func Run(ctx context.Context, config *Config, rules []*Rule) (*Result, error) {
	spec, err := config.spec()
	if err != nil {
		return nil, err
	}
	cache := engine.OpenCache(config.CacheDir, config.root)
	defer save(config, cache)
	result, r, err := lintTree(ctx, config, spec, cache, rules)
	if failure, ok := errors.AsType[*ruleFailure](err); ok {
		if result, _ = r.lint(failure.finished); result != nil { // The first error says more.
			result.Assumptions = append(result.Assumptions, "the findings of these rules are missing, as they did not finish: "+strings.Join(failure.ids, ", "))
		}
	}
	return result, err
}

// ruleFailure is the error of a run in which some rules could not do their job.
type ruleFailure struct {
	error
	ids      []string
	finished []*Rule
}

func (f *ruleFailure) Unwrap() error { return f.error }

// lintTree lints one state of the working tree.
func lintTree(ctx context.Context, config *Config, spec source.Spec, cache *engine.Cache, rules []*Rule) (*Result, *Repository, error) {
	enabled, err := config.enabled(rules)
	if err != nil {
		return nil, nil, err
	}
	r, err := open(ctx, config, spec, cache)
	if err != nil {
		return nil, nil, err
	}
	result, err := r.lint(enabled)
	return result, r, err
}

// lint runs the enabled rules.
func (r *Repository) lint(enabled []*Rule) (*Result, error) {
	result := &Result{Applications: r.Coverage(), Assumptions: r.Assumptions(), Rules: enabled}
	shown, err := r.sift(result)
	if err != nil {
		return nil, err
	}
	result.Findings = r.group(shown)
	result.redact()
	return result, r.ctx.Err()
}

// enabled returns the rules that are not off, in order, and refuses a configuration that names others.
func (c *Config) enabled(rules []*Rule) ([]*Rule, error) {
	rules = slices.SortedFunc(slices.Values(rules), func(a, b *Rule) int { return strings.Compare(a.ID, b.ID) })
	var ids []string
	for _, rule := range rules {
		if slices.Contains(ids, rule.ID) {
			return nil, fmt.Errorf("two rules have the id %s", rule.ID)
		}
		ids = append(ids, rule.ID)
	}
	named := manifest.SortedKeys(c.settings.Rules)
	for _, ignore := range c.settings.Ignore {
		named = append(named, ignore.Rule)
	}
	for _, id := range named {
		if id != "" && !slices.Contains(ids, id) {
			return nil, fmt.Errorf("%s: there is no rule %q%s", filepath.Base(c.file), id, suggest.Hint(id, ids))
		}
	}
	return slices.DeleteFunc(rules, func(rule *Rule) bool { return c.settings.Rules[rule.ID] == config.Off }), nil
}

// check runs rules, and returns all that they report.
func (r *Repository) check(rules []*Rule) ([]*occurrence, error) {
	found, failures := make([][]*occurrence, len(rules)), make([]error, len(rules))
	parallel.Indexed(len(rules), func(i int) {
		defer r.config.timed("rule " + rules[i].ID)()
		defer func() {
			if cause := recover(); cause != nil {
				failures[i] = fmt.Errorf("rule %s failed: %v", rules[i].ID, cause)
			}
		}()
		pass := &Pass{Repository: r, rules: rules}
		if rules[i].Run != nil {
			failures[i] = rules[i].Run(pass)
		}
		for _, report := range pass.reports {
			found[i] = append(found[i], r.occurrences(rules[i], report)...)
		}
	})
	failure := &ruleFailure{}
	for i, rule := range rules {
		if failures[i] == nil {
			failure.finished = append(failure.finished, rule)
		} else {
			failure.ids = append(failure.ids, rule.ID)
		}
	}
	if failure.ids == nil || r.ctx.Err() != nil {
		return slices.Concat(found...), r.ctx.Err()
	}
	// Rules that share their work also share its failure.
	failures = slices.CompactFunc(slices.DeleteFunc(failures, func(err error) bool { return err == nil }), func(a, b error) bool { return a.Error() == b.Error() })
	failure.error = errors.Join(failures...)
	return nil, failure
}
