package kyverno

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/jmes"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
	"github.com/synclint/synclint/lint/internal/policy/match"
)

// evaluation takes one request through the policies of a set.
type evaluation struct {
	set      *Set
	cluster  Cluster
	request  policy.Request
	selected *selection
	seen     match.Result
	// view is made when a rule first reads the request.
	view manifest.Map
}

// begin returns nil if no policy looks at a request.
func (s *Set) begin(request policy.Request, cluster Cluster) *evaluation {
	if len(s.policies) == 0 {
		return nil
	}
	e := &evaluation{set: s, cluster: cluster, request: request, selected: s.selectFor(request.Body, request.Resource)}
	if e.selected.isEmpty() {
		return nil
	}
	if e.seen = s.settings.sees(e); !e.seen.Possible {
		return nil
	}
	return e
}

// with returns the evaluation of another object.
func (e *evaluation) with(object policy.Object) *evaluation {
	other := *e
	other.request.Object = object
	other.view = nil
	return &other
}

// requestVariable returns the request as a query sees it.
func (e *evaluation) requestVariable() manifest.Map {
	if e.view != nil {
		return e.view
	}
	body := e.request.Body
	object := value.Mask(e.request.Object)
	kind := manifest.Map{"group": body.GroupKind().Group, "version": body.Version(), "kind": body.Kind()}
	resource := manifest.Map{"group": body.GroupKind().Group, "version": body.Version(), "resource": e.request.Resource}
	user := value.Lacking(policy.MissingUser, "")
	e.view = manifest.Map{
		"object":          object,
		"oldObject":       nil,
		"operation":       e.request.Operation(),
		"kind":            kind,
		"requestKind":     kind,
		"resource":        resource,
		"requestResource": resource,
		"name":            manifest.Get(object, "metadata", "name"),
		"dryRun":          false,
		"userInfo":        user,
		"roles":           user,
		"clusterRoles":    user,
		"uid":             value.Lacking(policy.MissingAssigned, "request.uid"),
		"options":         value.Lacking(policy.MissingAssigned, "request.options"),
	}
	if e.request.Old != nil {
		e.view["oldObject"] = value.Mask(*e.request.Old)
	}
	if body.GroupKind() == manifest.Namespace {
		e.view["namespace"] = e.view["name"]
	} else if body.Namespace() != "" {
		e.view["namespace"] = manifest.Get(object, "metadata", "namespace")
	}
	return e.view
}

// masked returns the request's object with a value.Unknown for each unknown part.
func (e *evaluation) masked() manifest.Map { return manifest.MapAt(e.requestVariable(), "object") }

// trial is one rule on one request.
type trial struct {
	*evaluation
	*rule
	budget   value.Budget
	searcher jmes.Searcher
	// read holds the other objects that the rule has read.
	read []policy.Source
}

// try runs the part of a rule that follows its match, its preconditions and its exceptions.
func (e *evaluation) try(r *rule, run func(*trial, *scope) outcome) (*trial, outcome) {
	t := &trial{evaluation: e, rule: r}
	result := t.gated(run)
	if t.budget.IsSpent() {
		result = outcomeOf(value.ErrSpent)
	}
	return t, result
}

func (t *trial) gated(run func(*trial, *scope) outcome) outcome {
	applies := t.matches()
	if t.isMatchUnsure || t.isUnsure && applies.Possible {
		return unsure(missingDefinition)
	}
	if !applies.Possible {
		return outcome{}
	}
	t.searcher = jmes.Searcher{Cache: t.cache(), Budget: &t.budget, Registry: t.set.settings.registry}
	variables := (&scope{trial: t}).withContext(t.body["context"])
	met, err := variables.conditions(t.body["preconditions"])
	if err != nil {
		return outcomeOf(err).given(applies.Missing)
	}
	if applies = applies.And(met.Result); !applies.Possible {
		return outcome{}
	}
	if applies = applies.And(not(t.isExcepted(variables))); !applies.Possible {
		return outcome{}
	}
	result := run(t, variables)
	if result.status == passed && t.mutates() && len(applies.Missing) > 0 {
		result.status = undecided
	}
	return result.given(applies.Missing)
}

// sources returns the field of the policy that states the rule, and the objects that the rule has read.
func (t *trial) sources(part string) []policy.Source {
	return slices.Concat([]policy.Source{{Key: t.key, Field: t.source + part}}, t.read)
}
