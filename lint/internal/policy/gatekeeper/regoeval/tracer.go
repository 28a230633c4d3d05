package regoeval

import (
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// tracer watches one evaluation.
type tracer struct {
	program *Program
	review  *Review
	steps   int
	// expr is the expression that began last, and last the field of the object that was read last.
	expr *ast.Expr
	last string
	// culprits holds, for each message, what last was when the violation came about.
	culprits map[ast.Value]string
}

// giveUp ends the evaluation as unknown. A tracer has no other way to keep OPA from the call that it is about to make.
func giveUp(missing policy.Missing) { panic(missing) }

func (t *tracer) spend(steps int) {
	t.steps += steps
	if t.steps > maxSteps {
		giveUp(policy.Missing{Kind: policy.MissingBudget})
	}
}

func (t *tracer) Enabled() bool               { return true }
func (t *tracer) Config() topdown.TraceConfig { return topdown.TraceConfig{} }
func (t *tracer) Cancel()                     {}

// Cancelled counts a step: OPA asks before each expression, and in the loops of functions such as numbers.range.
func (t *tracer) Cancelled() bool {
	t.spend(1)
	return false
}

func (t *tracer) TraceEvent(event topdown.Event) {
	switch node := event.Node.(type) {
	case *ast.Expr:
		switch event.Op {
		case topdown.EvalOp:
			t.expr = node
			t.evaluate(node, &event)
		case topdown.RedoOp:
			t.expr = node
		case topdown.UnifyOp:
			t.spend(1)
			t.unify(node.Operand(0), node.Operand(1))
			t.unify(node.Operand(1), node.Operand(0))
		}
	case *ast.Rule:
		if !isViolation(node) || node.Head.Key == nil {
			return
		}
		switch event.Op {
		case topdown.EnterOp:
			t.last = ""
		case topdown.ExitOp:
			message, _ := messageOf(event.Plug(node.Head.Key))
			t.culprits[message] = t.last
		}
	}
}

// unify lets an unknown value be given a name, and no more.
func (t *tracer) unify(term, other *ast.Term) {
	if !t.program.scanning[t.expr] {
		t.read(t.review.fields[term])
	}
	switch other.Value.(type) {
	case ast.Var:
		if u, isUnknown := unknownIn(term.Value); isUnknown && u.presence == mayBeAbsent {
			giveUp(u.Missing)
		}
	case ast.Ref:
	case ast.Set:
		t.use(term)
	default:
		requireKnown(term)
	}
}

func requireKnown(term *ast.Term) {
	if u, isUnknown := unknownIn(term.Value); isUnknown {
		giveUp(u.Missing)
	}
}

// read notes a field of the review, unless that only goes into a message or leads to the last one.
func (t *tracer) read(field string) {
	field, isOfObject := strings.CutPrefix(field, "/object/")
	if !isOfObject || t.expr == nil || t.expr.Location == nil {
		return
	}
	isWording := t.program.wording[line{t.expr.Location.File, t.expr.Location.Row}]
	if !isWording && !manifest.Within(t.last, "/"+field) {
		t.last = "/" + field
	}
}

func (t *tracer) evaluate(expr *ast.Expr, event *topdown.Event) {
	switch terms := expr.Terms.(type) {
	case *ast.Term:
		t.operand(terms, event, mayBeFalse)
	case *ast.Every:
		requireKnown(event.Plug(terms.Domain))
	case []*ast.Term:
		if !expr.IsEquality() {
			t.call(terms[0].String(), terms[1:], event)
			return
		}
		t.operand(terms[1], event, mayBeAbsent)
		t.operand(terms[2], event, mayBeAbsent)
	}
}

// operand follows a reference, whose end must be more certain than tooVague.
func (t *tracer) operand(term *ast.Term, event *topdown.Event, tooVague presence) {
	ref, isRef := term.Value.(ast.Ref)
	if !isRef {
		t.follow(event.Plug(term), nil, tooVague, false)
		return
	}
	var path []*ast.Term
	for _, key := range ref[1:] {
		path = append(path, event.Plug(key))
	}
	switch {
	case ref.HasPrefix(ast.InputRootRef):
		t.follow(event.Input(), path, tooVague, true)
	case ref.HasPrefix(ast.DefaultRootRef):
		t.followRule(path, tooVague)
	default:
		t.follow(event.Plug(ref[0]), path, tooVague, true)
	}
}

// followRule goes by the keys' names, as what a rule yields cannot be seen from here.
func (t *tracer) followRule(path []*ast.Term, tooVague presence) {
	for i, key := range path {
		if !key.IsGround() {
			continue
		}
		t.use(key)
		name, _ := key.Value.(ast.String)
		missing, mayBeUnknown := t.review.unknownKeys[string(name)]
		isPassed := i < len(path)-1
		isTested := tooVague == mayBeFalse && missing.Kind == policy.MissingValue
		if mayBeUnknown && (isPassed || isTested) {
			giveUp(missing)
		}
	}
}

// follow looks a path up as OPA is about to. If isNoted, the field at which it ends or branches counts as read.
func (t *tracer) follow(here *ast.Term, path []*ast.Term, tooVague presence, isNoted bool) {
	if here == nil {
		return
	}
	t.spend(1)
	if u, isUnknown := unknownIn(here.Value); isUnknown && (len(path) > 0 || u.presence <= tooVague) {
		giveUp(u.Missing)
	}
	field, isOfReview := t.review.fields[here]
	if len(path) == 0 || !path[0].IsGround() {
		if isNoted {
			t.read(field)
		}
		if len(path) > 0 {
			children(here, func(_, child *ast.Term) { t.follow(child, path[1:], tooVague, false) })
		}
		return
	}
	t.use(path[0])
	child := here.Get(path[0])
	if child != nil {
		t.follow(child, path[1:], tooVague, isNoted)
		return
	}
	if !isOfReview {
		// A collection that the template has made may hold the key in the guise of an unknown.
		children(here, func(key, _ *ast.Term) { t.use(key) })
	} else if name, isName := path[0].Value.(ast.String); isName && isNoted {
		t.read(field + manifest.Pointer(string(name)))
	}
}

func children(term *ast.Term, visit func(key, child *ast.Term)) {
	switch collection := term.Value.(type) {
	case ast.Object:
		collection.Foreach(visit)
	case ast.Set:
		collection.Foreach(func(member *ast.Term) { visit(member, member) })
	case *ast.Array:
		for i := range collection.Len() {
			visit(ast.InternedTerm(i), collection.Elem(i))
		}
	}
}

// use is for a value that counts in all its parts.
func (t *tracer) use(term *ast.Term) { t.measure(term, requireKnown) }

// measure visits and pays for each part of a value.
func (t *tracer) measure(term *ast.Term, visit func(*ast.Term)) {
	text, _ := term.Value.(ast.String)
	digits, _ := term.Value.(ast.Number)
	t.spend(1 + len(text)/bytesPerStep + len(digits)/bytesPerStep)
	visit(term)
	children(term, func(key, child *ast.Term) {
		if key != child {
			t.measure(key, visit)
		}
		t.measure(child, visit)
	})
}

func (t *tracer) call(name string, terms []*ast.Term, event *topdown.Event) {
	if outside, isStandIn := strings.CutPrefix(name, standInPrefix); isStandIn {
		giveUp(missingFor(outside))
	}
	if ast.BuiltinMap[name] == nil {
		return // The template's own functions are traced as they run.
	}
	var operands []*ast.Term
	for _, term := range terms {
		operands = append(operands, event.Plug(term))
	}
	switch name {
	case ast.ObjectGet.Name:
		t.follow(operands[0], keysOf(operands[1]), mayBeAbsent, true)
	case ast.Count.Name, ast.IsArray.Name, ast.IsObject.Name, ast.IsString.Name, ast.IsNumber.Name, ast.IsNull.Name:
		requireKnown(operands[0])
	case ast.Sprintf.Name, ast.Concat.Name, ast.ArrayConcat.Name, ast.Or.Name:
		// These pass marks on.
		requireKnown(operands[0])
		requireKnown(operands[1])
		t.pay(name, operands, func(*ast.Term) {})
	default:
		t.pay(name, operands, requireKnown)
	}
}

func keysOf(key *ast.Term) []*ast.Term {
	if _, isPath := key.Value.(*ast.Array); !isPath {
		return []*ast.Term{key}
	}
	var keys []*ast.Term
	children(key, func(_, item *ast.Term) { keys = append(keys, item) })
	return keys
}

// pay spends the steps for a function's operands and, in advance, for the largest result that it can have.
func (t *tracer) pay(name string, operands []*ast.Term, visit func(*ast.Term)) {
	var largest, second int
	for _, operand := range operands {
		before := t.steps
		t.measure(operand, visit)
		size := t.steps - before
		second = max(second, min(largest, size))
		largest = max(largest, size)
	}
	switch {
	case multiplying[name] && second > 1:
		t.spend(largest * second * bytesPerStep)
	case name == ast.Multiply.Name:
		t.spend(largest * second)
	}
}
