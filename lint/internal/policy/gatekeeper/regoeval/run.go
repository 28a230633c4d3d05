package regoeval

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// Review is input.review. One serves all the constraints on a request.
type Review struct {
	term *ast.Term
	// fields says where each term stands in the review.
	fields map[*ast.Term]string
	// unknownKeys holds the unknown values by the last key of their field.
	unknownKeys map[string]policy.Missing
}

// NewReview converts an admission request.
func NewReview(review policy.Object) *Review {
	r := &Review{fields: map[*ast.Term]string{}, unknownKeys: map[string]policy.Missing{}}
	r.term = termOf(marked(review), "", r.fields)
	for _, field := range manifest.SortedKeys(review.Unknown) {
		keys := manifest.Keys(field)
		r.unknownKeys[keys[len(keys)-1]] = review.Unknown[field]
	}
	return r
}

// Violation is one result of a template.
type Violation struct {
	Message string
	// Field points at the part of the object that was read last, or is "".
	Field string
}

// Result is what a template says to a request.
type Result struct {
	// Violations are certain. If Missing holds anything, there may be others.
	Violations []Violation
	Missing    []policy.Missing
	Err        error
}

// Run evaluates the template for a constraint. It calls inventory only if the template gets as far as reading that.
func (p *Program) Run(review *Review, constraint policy.Object, inventory func() *Inventory) Result {
	parameters := manifest.Get(marked(constraint), "spec", "parameters")
	if parameters == nil {
		parameters = manifest.Map{}
	}
	input := ast.ObjectTerm(
		ast.Item(ast.StringTerm("review"), review.term),
		ast.Item(ast.StringTerm("parameters"), termOf(parameters, "", nil)),
	)
	t := &tracer{program: p, review: review, culprits: map[ast.Value]string{}}
	store := &lazyStore{Store: inmem.New(), tracer: t, load: inventory}
	result, err := supervised(func() (Result, error) { return t.run(input, store), nil })
	if err != nil {
		return Result{Missing: []policy.Missing{{Kind: policy.MissingBudget}}}
	}
	if p.certain != nil && slices.Contains(result.Missing, policy.Missing{Kind: policy.MissingInventory}) {
		result.Violations = p.certain.Run(review, constraint, inventory).Violations
	}
	return result
}

func (t *tracer) run(input *ast.Term, store *lazyStore) (result Result) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case policy.Missing:
			result = Result{Missing: []policy.Missing{cause}}
		default:
			panic(cause)
		}
	}()
	found := ast.VarTerm("found")
	query := ast.NewBody(ast.NewExpr(ast.NewTerm(t.program.violation.Append(found))))
	// The index would compare values without a trace.
	err := topdown.NewQuery(query).WithCompiler(t.program.compiler).WithStore(store).WithInput(input).
		WithIndexing(false).WithQueryTracer(t).WithCancel(t).WithMetrics(metrics.NoOp()).
		Iter(context.Background(), func(answer topdown.QueryResult) error {
			violation, err := t.violationOf(answer[found.Value.(ast.Var)])
			result.Violations = append(result.Violations, violation)
			return err
		})
	if failure, isOPA := errors.AsType[*topdown.Error](err); isOPA {
		err = errors.New(failure.Message)
	}
	if err != nil {
		return Result{Err: err}
	}
	slices.SortStableFunc(result.Violations, func(a, b Violation) int { return strings.Compare(a.Message, b.Message) })
	if store.inventory != nil && len(result.Violations) == 0 {
		result.Missing = []policy.Missing{{Kind: policy.MissingInventory}}
	}
	return result
}

func messageOf(violation *ast.Term) (ast.String, bool) {
	message := violation.Get(ast.InternedTerm("msg"))
	if message == nil {
		return "", false
	}
	text, isText := message.Value.(ast.String)
	return text, isText
}

func (t *tracer) violationOf(found *ast.Term) (Violation, error) {
	message, exists := messageOf(found)
	if !exists {
		return Violation{}, errors.New("a violation has no msg that is a string")
	}
	return Violation{Message: markPattern.ReplaceAllString(string(message), "(unknown)"), Field: t.culprits[message]}, nil
}

// lazyStore holds the inventory, and loads it on the first read.
type lazyStore struct {
	storage.Store
	tracer    *tracer
	load      func() *Inventory
	inventory *Inventory
}

func (s *lazyStore) Read(_ context.Context, _ storage.Transaction, path storage.Path) (any, error) {
	notFound := &storage.Error{Code: storage.NotFoundErr}
	if len(path) == 0 || path[0] != "inventory" {
		return nil, notFound
	}
	if s.tracer.program.countsAbsence {
		giveUp(policy.Missing{Kind: policy.MissingInventory})
	}
	if s.inventory == nil {
		s.inventory = s.load()
	}
	here := ast.NewTerm(s.inventory.tree)
	for _, key := range path.Ref(ast.DefaultRootDocument)[2:] {
		here = here.Get(key)
		if here == nil {
			return nil, notFound
		}
	}
	return here.Value, nil
}
