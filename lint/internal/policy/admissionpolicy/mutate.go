package admissionpolicy

import (
	"slices"

	registration "k8s.io/api/admissionregistration/v1"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/expression"
)

// Mutation takes one request through the mutating policies. If anything changed the object, the server goes through all
// its mutating plugins a second time, and Run must then be called again.
type Mutation struct {
	// Verdict's unknowns are the policies that may have changed the object in ways that Changes does not show.
	policy.Verdict
	Changes []policy.Change

	set    *Set
	server Server
	rounds int
	// invoked holds the invocations of the first round.
	invoked []invocationKey
}

type invocationKey struct{ binding, param policy.Key }

// NewMutation begins the mutation of a request.
func (s *Set) NewMutation(server Server) *Mutation { return &Mutation{set: s, server: server} }

// Reinvokes reports whether the first round has run a policy, which brings about a second.
func (m *Mutation) Reinvokes() bool { return m.rounds == 1 && len(m.invoked) > 0 }

// Run returns the object as a round of policies leaves it.
func (m *Mutation) Run(request policy.Request) policy.Object {
	m.rounds++
	// The server matches all policies before it runs any.
	for _, i := range invocations(m.set.mutating, request, m.server, &m.Verdict) {
		key := invocationKey{binding: i.binding.key}
		if i.param != nil {
			key.param = policy.KeyOf(i.param.Body)
		}
		runsAgain := i.ReinvocationPolicy == registration.IfNeededReinvocationPolicy && slices.Contains(m.invoked, key)
		switch {
		case m.rounds > 1 && !runsAgain:
		case i.needsConversion():
			m.AddUnknown(i.ref(), i.missing...)
		case i.meetsConditions(request, &m.Verdict):
			m.invoked = append(m.invoked, key)
			request.Object = m.mutate(i, request)
		}
	}
	return request.Object
}

func (m *Mutation) mutate(i invocation, request policy.Request) policy.Object {
	before := request.Object
	source := ""
	for index := range i.patchers {
		field := manifest.Index("/spec/mutations", index)
		patched, missing, err := i.patch(index, request, m.server)
		switch {
		case len(missing) > 0:
			m.AddUnknown(i.ref(), missing...)
			return before
		case err != nil:
			i.fail(&m.Verdict, field, err)
		case !manifest.Equal(manifest.Map(patched), manifest.Map(request.Body)):
			changed := request.Changed(patched).Defaulted(m.server.Default)
			if pruned := firstPruned(request.Body, patched, changed.Body); pruned != "" {
				// The server cannot decode the result, and no failure policy forgives that.
				message := "the patched object cannot hold " + pruned
				i.deny(&m.Verdict, field, policy.Denial{Message: message, Kind: policy.Failed})
				continue
			}
			request.Object = changed
			if source == "" {
				source = field
			}
		}
	}
	if manifest.Equal(manifest.Map(before.Body), manifest.Map(request.Body)) {
		return before
	}
	if len(i.missing) > 0 {
		m.AddUnknown(i.ref(), i.missing...)
		return before
	}
	change := policy.Change{Policy: i.ref(), Before: before.Body, After: request.Body, Sources: i.sources(source)}
	m.Met = append(m.Met, i.ref())
	m.Changes = append(m.Changes, change)
	return request.Object
}

// patch returns the object after one of the policy's mutations, or what is missing to tell.
func (i invocation) patch(index int, request policy.Request, server Server) (manifest.Object, []policy.Missing, error) {
	evaluation := i.scope.Start(expression.Input{Request: request, Params: i.param}, expression.Budget)
	return Patch(evaluation, i.patchers[index], i.Mutations[index].PatchType, request, server)
}

// Patch runs the expression of a mutation. It returns the patched object, or what is missing to tell.
func Patch(
	evaluation *expression.Evaluation, program *expression.Program, kind registration.PatchType, request policy.Request, server Server,
) (manifest.Object, []policy.Missing, error) {
	result := evaluation.Run(program)
	if result.Value == nil {
		return nil, result.Missing, result.Err
	}
	patched, missing, err := apply(kind, result.Value, request, server)
	if blurred := evaluation.Blurred(); len(blurred) > 0 {
		return nil, blurred, nil
	}
	return patched, missing, err
}

// firstPruned returns a field that a patch has added and that the object's Go type lacks, or "".
func firstPruned(before, patched, defaulted manifest.Map) string {
	for _, field := range manifest.Differences(patched, defaulted) {
		value, _ := manifest.Lookup(patched, field)
		isNew := !manifest.IsZero(value) && !manifest.Has(before, field)
		isWriteOnly := manifest.Within(field, "/stringData")
		if isNew && !isWriteOnly && !manifest.Has(defaulted, field) {
			return field
		}
	}
	return ""
}
