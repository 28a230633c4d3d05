// Package rego runs rules that are written in Rego: the built-in ones, and the user's own. Both keep to the contract in
// docs/writing-rules.md.
package rego

import (
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/synclint/synclint/lint"
)

// Rules returns the built-in Rego rules and those in dirs, which are slash-separated paths from root.
func Rules(root string, dirs []string) ([]*lint.Rule, error) {
	return RulesIn(lint.FilesIn(root), dirs)
}

// RulesIn is Rules for a repository's files, such as those of a lint.Session with its unsaved edits.
func RulesIn(repository lint.Files, dirs []string) ([]*lint.Rule, error) {
	return load(repository, dirs, defaultLimits)
}

// host runs a set of policies.
type host struct {
	policies []*policy
	limits   limits
	// digest sums up the text of the user's policies. The cache itself tells one build of synclint from another.
	digest []byte

	lock sync.Mutex
	runs map[runKey]*run
}

// runKey keeps the user's policies apart, so that their failure does not take the built-in ones with it.
type runKey struct {
	repository *lint.Repository
	builtIn    bool
}

func load(repository lint.Files, dirs []string, limits limits) ([]*lint.Rule, error) {
	files, err := readFolders(repository, dirs)
	if err != nil {
		return nil, err
	}
	policies, err := allPolicies(withoutTests(files), limits)
	if err != nil {
		return nil, err
	}
	sum := sha256.New()
	for _, file := range withoutTests(files) {
		fmt.Fprintf(sum, "%q%q", file.name, file.text)
	}
	h := &host{policies: policies, limits: limits, digest: sum.Sum(nil), runs: map[runKey]*run{}}
	rules := make([]*lint.Rule, len(policies))
	for i, p := range policies {
		rules[i] = p.rule
		p.rule.Run = func(pass *lint.Pass) error {
			reports, err := h.join(pass, p.builtIn).reports()
			for _, report := range reports[p] {
				pass.Report(report)
			}
			return err
		}
	}
	return rules, nil
}

// allPolicies returns the built-in policies and those in files, and refuses an id that is taken.
func allPolicies(files []file, limits limits) ([]*policy, error) {
	policies, err := builtInPolicies()
	if err != nil || len(files) == 0 {
		return policies, err
	}
	own, err := userPolicies(files, limits)
	if err != nil {
		return nil, err
	}
	owners := map[string]string{}
	for _, p := range policies {
		owners[p.rule.ID] = "a built-in rule"
	}
	for _, p := range own {
		if owner, taken := owners[p.rule.ID]; taken {
			return nil, fmt.Errorf("%s: the id %s belongs to %s", p.place, p.rule.ID, owner)
		}
		owners[p.rule.ID] = p.place
	}
	return append(policies, own...), nil
}

// join returns the run that a pass is part of. The host lets go of it once each of its rules has asked.
func (h *host) join(pass *lint.Pass, builtIn bool) *run {
	h.lock.Lock()
	defer h.lock.Unlock()
	key := runKey{pass.Repository, builtIn}
	r := h.runs[key]
	if r == nil {
		r = h.newRun(pass, builtIn)
		h.runs[key] = r
	}
	if r.joined++; r.joined >= len(r.policies) {
		delete(h.runs, key)
	}
	return r
}
