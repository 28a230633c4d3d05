package gatekeeper

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/expression"
	"github.com/synclint/synclint/lint/internal/policy/gatekeeper/regoeval"
	"github.com/synclint/synclint/lint/internal/policy/match"
)

const (
	// maxMessages and maxMessageLength bound what a finding quotes of one constraint.
	maxMessages      = 5
	maxMessageLength = 1000
)

// review is a request as Gatekeeper judges it: the one that was made, or one for an object that is generated from it.
type review struct {
	policy.Request
	set     *Set
	cluster Cluster
	// seen says whether Gatekeeper gets to see it.
	seen match.Result
	// expansions holds those that generated it, the outermost first.
	expansions []expansion
}

// Validate runs the constraints on a request, and checks a template.
func (s *Set) Validate(request policy.Request, cluster Cluster) policy.Verdict {
	var verdict policy.Verdict
	if request.Body.GroupKind() == templateKind {
		verdict.Denials = s.check(request.Object)
	}
	if len(s.constraints) == 0 {
		return verdict
	}
	r := review{Request: request, set: s, cluster: cluster, seen: s.settings.sees(request)}
	if r.seen.Possible {
		r.judge(&verdict)
	}
	return verdict
}

func (r review) judge(verdict *policy.Verdict) {
	input := sync.OnceValue(func() *regoeval.Review { return regoeval.NewReview(expression.Review(r.Request)) })
	for _, c := range r.set.constraints {
		matched := r.seen.And(c.match.matches(r.Request, len(r.expansions) > 0))
		if !matched.Possible || c.isIdle && !c.isUnsure {
			continue
		}
		result := r.run(c, input)
		verdict.AddUnknown(refOf(c.Object), result.Missing...)
		switch {
		case len(result.Violations) == 0 && result.Err == nil:
			verdict.Met = append(verdict.Met, refOf(c.Object))
		case len(matched.Missing) > 0:
			verdict.AddUnknown(refOf(c.Object), matched.Missing...)
		default:
			addDenial(verdict, r.denial(c, result))
		}
	}
	for _, e := range r.set.expansions {
		// Gatekeeper refuses expansions that form a cycle.
		isRepeat := slices.ContainsFunc(r.expansions, func(other expansion) bool { return other.Body.Name() == e.Body.Name() })
		if child, exists := e.expand(r.Object); exists && !isRepeat {
			r.generated(e, child).judge(verdict)
		}
	}
}

// addDenial keeps one denial for each constraint, the strictest.
func addDenial(verdict *policy.Verdict, denial policy.Denial) {
	twin := slices.IndexFunc(verdict.Denials, func(other policy.Denial) bool { return other.Policy == denial.Policy })
	switch {
	case twin < 0:
		verdict.Denials = append(verdict.Denials, denial)
	case denial.Mode < verdict.Denials[twin].Mode:
		verdict.Denials[twin] = denial
	}
}

func (r review) generated(e expansion, child policy.Object) review {
	r.Request = policy.Request{Object: child, Namespace: r.Namespace, Resource: strings.ToLower(child.Body.Kind()) + "s"}
	r.expansions = append(slices.Clip(r.expansions), e)
	// Gatekeeper's own mutators change what it generates.
	for _, mutator := range r.cluster.Mutators() {
		if mutator.Ref.Kind != "MutatingWebhookConfiguration" && mutator.Matches(r.Request) {
			missing := policy.Missing{Kind: policy.MissingFeature, Name: mutator.Ref.String()}
			r.seen = r.seen.And(match.Result{Possible: true, Missing: []policy.Missing{missing}})
		}
	}
	return r
}

func (r review) run(c *constraint, input func() *regoeval.Review) regoeval.Result {
	switch t := c.template; {
	case t == nil, c.isUnsure:
	case t.cel != nil:
		if program, err := t.cel(); err == nil {
			return program.run(r.Request, c.Object)
		}
	case t.rego != nil:
		if program, err := t.rego(); err == nil {
			return program.Run(input(), c.Object, func() *Inventory { return r.inventory(program) })
		}
	}
	return regoeval.Result{Missing: []policy.Missing{{Kind: policy.MissingDefinition}}}
}

func (r review) inventory(program *regoeval.Program) *Inventory {
	isUnread := func(kind manifest.GroupKind) bool { return !program.Reads(kind.Kind) }
	inventory := r.cluster.Inventory(slices.DeleteFunc(slices.Clone(r.set.settings.replicated), isUnread))
	if r.Old != nil {
		return inventory
	}
	return inventory.Without(r.Body)
}

func (r review) denial(c *constraint, result regoeval.Result) policy.Denial {
	denial := policy.Denial{Policy: refOf(c.Object), Mode: c.mode}
	denial.Sources = []policy.Source{
		{Key: policy.KeyOf(c.Body), Field: "/kind"},
		{Key: policy.KeyOf(c.template.Body), Field: c.template.field},
	}
	if manifest.Has(c.Body, "/spec/match") {
		denial.Sources[0].Field = "/spec/match"
	}
	source := ""
	for _, e := range r.expansions {
		source += e.source()
		denial.Sources = append(denial.Sources, policy.Source{Key: policy.KeyOf(e.Body), Field: "/spec/templateSource"})
		action := manifest.String(e.Body, "spec", "enforcementAction")
		if mode, isKnown := modes[action]; isKnown && action != "" {
			denial.Mode = mode
		}
	}
	if len(result.Violations) == 0 {
		denial.Kind = policy.Failed
		denial.Message = oneLine(result.Err.Error())
		return denial
	}
	var messages []string
	for _, violation := range result.Violations {
		messages = append(messages, oneLine(violation.Message))
		if field := source + violation.Field; field != "" && !slices.Contains(denial.Fields, field) {
			denial.Fields = append(denial.Fields, field)
		}
	}
	messages = slices.Compact(messages)
	if rest := len(messages) - maxMessages; rest > 0 {
		messages = append(messages[:maxMessages], fmt.Sprintf("and %d more", rest))
	}
	denial.Message = cmp.Or(strings.Join(messages, "; "), "the template gives no message")
	return denial
}

func oneLine(text string) string {
	letters := []rune(strings.Join(strings.Fields(text), " "))
	if len(letters) > maxMessageLength {
		return string(letters[:maxMessageLength]) + "…"
	}
	return string(letters)
}
