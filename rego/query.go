package rego

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/open-policy-agent/opa/v1/types"
)

// enterFunction stands before each policy in a query, so that a limit can be put down to the right one. Policies
// cannot call it.
var enterFunction = &ast.Builtin{Name: "synclint.enter", Decl: types.NewFunction(types.Args(types.N), nil)}

// query asks for the reports of policies that are compiled together, so that they compute shared helpers once.
type query struct {
	policies []*policy
	body     ast.Body
}

// queryFor returns the query of the policies that take an input, or nil if none does.
func queryFor(policies []*policy, input string) *query {
	q := &query{}
	for _, p := range policies {
		if p.input == input {
			q.body.Append(enterFunction.Expr(ast.InternedTerm(len(q.policies))))
			q.body.Append(ast.Equality.Expr(ast.NewTerm(p.report), ast.VarTerm(p.rule.ID)))
			q.policies = append(q.policies, p)
		}
	}
	if len(q.policies) == 0 {
		return nil
	}
	return q
}

// evaluator runs queries on one goroutine.
type evaluator struct {
	*encoder
	ctx         context.Context
	task        *task
	store       storage.Store
	transaction storage.Transaction
	cancel      topdown.Cancel
	functions   map[string]*topdown.Builtin
	// entered numbers the policy that the current query has reached.
	entered atomic.Int64
}

func newEvaluator(ctx context.Context, task *task, store storage.Store) (*evaluator, error) {
	e := &evaluator{
		encoder: newEncoder(), ctx: ctx, task: task, cancel: topdown.NewCancel(),
		store: store,
	}
	context.AfterFunc(ctx, e.cancel.Cancel)
	e.functions = map[string]*topdown.Builtin{
		closestFunction.Name: closestBuiltin,
		enterFunction.Name:   {Decl: enterFunction, Func: e.enter},
	}
	// Nothing writes to the store, so the transaction needs no end.
	var err error
	e.transaction, err = e.store.NewTransaction(ctx)
	return e, err
}

func (e *evaluator) enter(_ topdown.BuiltinContext, operands []*ast.Term, yield func(*ast.Term) error) error {
	number, _ := operands[0].Value.(ast.Number).Int64() // queryFor wrote it.
	e.entered.Store(number)
	return yield(nil)
}

// evaluate returns the results of a query for an input that has so many objects. In messages the input is called about.
func (e *evaluator) evaluate(
	q *query, input *ast.Term, objects int, about string, allowed time.Duration,
) ([]result, error) {
	reports, err := e.ask(q, input, about, allowed)
	if err != nil {
		return nil, err
	}
	var results []result
	for _, p := range q.policies {
		found, err := readResults(p.rule.ID, reports[ast.Var(p.rule.ID)], objects)
		if err != nil {
			return nil, fmt.Errorf("%s: rule %s gave a bad result for %s: %w", p.place, p.rule.ID, about, err)
		}
		results = append(results, found...)
	}
	return results, nil
}

func (e *evaluator) ask(q *query, input *ast.Term, about string, allowed time.Duration) (topdown.QueryResult, error) {
	compiler, err := q.policies[0].compiled()
	if err != nil {
		return nil, err
	}
	e.entered.Store(0)
	current := func() *policy { return q.policies[min(int(e.entered.Load()), len(q.policies)-1)] }
	describe := func() string { return fmt.Sprintf("%s: for %s, rule %s", current().place, about, current().rule.ID) }
	defer e.task.begin(allowed, describe)()
	var reports topdown.QueryResult
	// Without strict errors, a function that fails makes its rule undefined, which would pass for clean.
	err = topdown.NewQuery(q.body).WithCompiler(compiler).WithStore(e.store).WithTransaction(e.transaction).
		WithInput(input).WithBuiltins(e.functions).WithCancel(e.cancel).
		WithStrictBuiltinErrors(true).WithMetrics(metrics.NoOp()).
		Iter(e.ctx, func(found topdown.QueryResult) error {
			reports = found
			return nil
		})
	if err == nil {
		return reports, nil
	}
	place, cause := current().place, err.Error()
	if failure, ok := errors.AsType[*topdown.Error](err); ok && failure.Location != nil {
		place, cause = fmt.Sprintf("%s:%d", failure.Location.File, failure.Location.Row), failure.Message
	}
	return nil, fmt.Errorf("%s: the policy failed for %s: %s", place, about, cause)
}
