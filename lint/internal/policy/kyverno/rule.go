package kyverno

import (
	"slices"
	"strings"
	"sync"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
	"github.com/synclint/synclint/lint/internal/policy/match"
)

// rule is a rule of a ClusterPolicy or a Policy, as written or as autogen makes it.
type rule struct {
	*definition
	// name is as written, and source points at the rule in its policy.
	name, source   string
	template       template
	match, exclude filters
	body           manifest.Map
	// These are set if it holds unknown values: anywhere, and in what it matches or excludes.
	isUnsure, isMatchUnsure bool
	// The rest is compiled when a request first matches.
	validation        func() *check
	programs          func() (*celPrograms, error)
	webhookConditions func() (*celPrograms, error)
}

func (d *definition) readRules(t template) []*rule {
	var webhookConditions func() (*celPrograms, error)
	if webhook := manifest.MapAt(d.spec, "webhookConfiguration"); !manifest.IsZero(webhook["matchConditions"]) {
		webhookConditions = compileOnce(webhook)
	}
	var rules []*rule
	for i, body := range manifest.Maps(d.spec, "rules") {
		r := &rule{
			definition:        d,
			name:              manifest.String(body, "name"),
			source:            manifest.Index("/spec/rules", i),
			template:          t,
			match:             readFilters(body["match"]),
			exclude:           readFilters(body["exclude"]),
			body:              body,
			webhookConditions: webhookConditions,
		}
		// Older versions of Kyverno wrote the generated rules into the policy.
		isStale := strings.HasPrefix(r.name, "autogen-") && len(d.controllers()) > 0
		if isStale || !r.validates() && !r.mutates() && !r.verifiesImages() || t != asWritten && !r.isForPods() {
			continue
		}
		r.isUnsure = isUnsure(d.object, r.source)
		r.isMatchUnsure = len(d.object.UnknownAt(r.source+"/match"))+len(d.object.UnknownAt(r.source+"/exclude")) > 0
		if t != asWritten {
			r.body = t.generateRule(body)
		}
		r.validation = sync.OnceValue(func() *check { return readCheck(manifest.MapAt(r.body, "validate")) })
		r.programs = compileOnce(manifest.Map{
			"matchConditions": r.body["celPreconditions"],
			"variables":       manifest.Get(r.body, "validate", "cel", "variables"),
			"validations":     manifest.Get(r.body, "validate", "cel", "expressions"),
		})
		rules = append(rules, r)
	}
	return rules
}

// rulesFor returns the rules whose kinds cover an object.
func (d *definition) rulesFor(object manifest.Object) []*rule {
	rules := slices.Clone(d.rules[asWritten]())
	if t := d.templateFor(object.GroupKind()); t != asWritten {
		rules = append(rules, d.rules[t]()...)
	}
	return slices.DeleteFunc(rules, func(r *rule) bool {
		covers := func(f filter) match.Result {
			return certainly(f.coversKind(object, r.template != asWritten, new(value.Budget)))
		}
		return !r.match.join(covers).Possible
	})
}

func (r *rule) isForPods() bool {
	excluded := r.exclude.each()
	excludesKinds := slices.ContainsFunc(excluded, func(f filter) bool { return len(f.kinds) > 0 })
	return slices.ContainsFunc(r.match.each(), filter.namesPod) && (!excludesKinds || slices.ContainsFunc(excluded, filter.namesPod))
}

func (r *rule) validates() bool { return !manifest.IsZero(r.body["validate"]) }

func (r *rule) verifiesImages() bool { return !manifest.IsZero(r.body["verifyImages"]) }

// mutates is false for a rule with targets, which changes other objects after admission.
func (r *rule) mutates() bool {
	return !manifest.IsZero(r.body["mutate"]) && manifest.IsZero(manifest.Get(r.body, "mutate", "targets")) && r.admits()
}

// admits is false for a policy that only scans in the background.
func (r *rule) admits() bool { return r.spec["admission"] != false }

// isLastIfApplied reports whether the policy stops after the first rule that applies.
func (r *rule) isLastIfApplied() bool { return r.spec["applyRules"] == "One" }

// fullName is the name by which exceptions know the rule.
func (r *rule) fullName() string {
	const maxLength = 63
	name := r.name
	switch r.template {
	case asWritten:
		return name
	case cronJobTemplate:
		name = "cronjob-" + name
	}
	name = "autogen-" + name
	return name[:min(len(name), maxLength)]
}

func (t *trial) matches() match.Result {
	if t.namespace != "" && t.namespace != t.request.Body.Namespace() {
		return match.Result{}
	}
	one := func(f filter) match.Result { return f.matches(t.request, t.template != asWritten, &t.budget) }
	result := t.match.join(one)
	if result.Possible {
		result = result.And(not(t.exclude.join(one)))
	}
	if result.Possible && t.webhookConditions != nil {
		result = result.And(t.meetsWebhookConditions(t.webhookConditions))
	}
	return result
}
