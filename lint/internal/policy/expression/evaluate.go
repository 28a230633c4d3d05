package expression

import (
	"errors"
	"fmt"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
	plugin "k8s.io/apiserver/pkg/admission/plugin/cel"
	limits "k8s.io/apiserver/pkg/apis/cel"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/lazy"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// The API server's cost budgets, each for one policy on one request. One expression has a limit of its own besides.
const (
	Budget           = limits.RuntimeCELCostBudget
	ConditionsBudget = limits.RuntimeCELCostBudgetMatchConditions
)

// ErrOutOfBudget ends an evaluation.
var ErrOutOfBudget = errors.New("validation failed due to running out of cost budget, no further validation rules will be run")

// Input is what expressions read.
type Input struct {
	policy.Request
	// Params is nil if there is no parameter.
	Params *policy.Object
}

// Result is the outcome of an expression: a value, an error, or what is missing to tell.
type Result struct {
	Value   ref.Val
	Err     error
	Missing []policy.Missing
	// Field points at the part of the object that decided, or is "".
	Field string
}

// Evaluation runs expressions on one input. They share a budget, and the values of the variables.
type Evaluation struct {
	scope  *Scope
	input  Input
	budget int64
	bound  map[string]ref.Val
	// extension may be nil.
	extension func(name string) ref.Val
	// missing holds what each of CEL's unknown values stands for, by its id.
	missing []policy.Missing
	// blurred holds the unknowns that went into an operation which cannot pass them on.
	blurred []policy.Missing
	// trail is that of the running expression, and trails holds that of each variable that has a value.
	trail  trail
	trails map[string]trail
}

// Start begins an evaluation.
func (s *Scope) Start(input Input, budget int64) *Evaluation {
	return &Evaluation{scope: s, input: input, budget: budget, bound: map[string]ref.Val{}}
}

// Run evaluates an expression of the evaluation's scope.
func (e *Evaluation) Run(program *Program) Result {
	e.trail = trail{scans: program.scans}
	value, err := e.run(program)
	var result Result
	if value != types.True {
		result.Field = e.trail.culprit()
	}
	unknown, isUnknown := value.(*types.Unknown)
	switch {
	case isUnknown:
		for _, id := range unknown.IDs() {
			result.Missing = append(result.Missing, e.missing[id])
		}
	case len(e.blurred) > 0:
		result.Missing = e.blurred
	case e.budget < 0:
		result.Err = ErrOutOfBudget
	case err != nil:
		result.Err = fmt.Errorf("expression '%s' resulted in error: %w", program.Text, err)
	default:
		result.Value = value
	}
	return result
}

// Blurred returns the unknowns that have gone into a value which was taken out of CEL.
func (e *Evaluation) Blurred() []policy.Missing { return e.blurred }

func (e *Evaluation) run(program *Program) (ref.Val, error) {
	if e.budget < 0 {
		return nil, ErrOutOfBudget
	}
	value, details, err := program.program.Eval(activation{e})
	if details != nil && details.ActualCost() != nil {
		e.budget -= int64(min(*details.ActualCost(), Budget+1))
	}
	return value, err
}

func (e *Evaluation) unknown(missing policy.Missing) ref.Val {
	id := slices.Index(e.missing, missing)
	if id < 0 {
		id = len(e.missing)
		e.missing = append(e.missing, missing)
	}
	return types.NewUnknown(int64(id), nil)
}

// activation gives CEL its variables, each made on first use.
type activation struct{ *Evaluation }

func (a activation) Parent() interpreter.Activation { return nil }

func (a activation) ResolveName(name string) (any, bool) {
	value, isBound := a.bound[name]
	if !isBound {
		value = a.resolve(name)
		a.bound[name] = value
	}
	return value, value != nil
}

func (e *Evaluation) resolve(name string) ref.Val {
	switch name {
	case plugin.ObjectVarName:
		return e.view(&e.input.Object, true)
	case plugin.OldObjectVarName:
		return e.view(e.input.Old, false)
	case plugin.ParamsVarName:
		return e.view(e.input.Params, false)
	case plugin.RequestVarName:
		return e.view(admissionRequest(e.input.Request), false)
	case plugin.NamespaceVarName:
		return e.view(namespaceObject(e.input.Namespace), false)
	case plugin.AuthorizerVarName, plugin.RequestResourceAuthorizerVarName:
		return e.unknown(policy.Missing{Kind: policy.MissingAuthorizer})
	case plugin.VariableVarName:
		return e.variables()
	}
	if e.extension != nil {
		return e.extension(name)
	}
	return nil
}

var variablesType = apiservercel.NewObjectType("kubernetes.variables", nil)

// variables evaluates each on first use. Every use counts as reading what the variable read.
func (e *Evaluation) variables() ref.Val {
	e.trails = map[string]trail{}
	values := lazy.NewMapValue(variablesType)
	for name, program := range e.scope.variables {
		isRunning := false
		values.Append(name, func(*lazy.MapValue) ref.Val {
			// The API server's compiler rules this out. Others need not.
			if isRunning {
				return e.unknown(policy.Missing{Kind: policy.MissingDefinition})
			}
			isRunning = true
			outer := e.trail
			e.trail = trail{scans: program.scans}
			value, err := e.run(program)
			e.trails[name] = e.trail
			e.trail = outer
			if err != nil {
				return types.NewErr("composited variable %q fails to evaluate: %v", name, err)
			}
			return value
		})
	}
	return variablesView{values, e}
}

type variablesView struct {
	*lazy.MapValue
	evaluation *Evaluation
}

func (v variablesView) Find(key ref.Val) (ref.Val, bool) {
	value, found := v.MapValue.Find(key)
	name, _ := key.Value().(string)
	v.evaluation.trail.follow(v.evaluation.trails[name])
	return value, found
}

func admissionRequest(request policy.Request) *policy.Object {
	object := request.Body
	group := object.GroupKind().Group
	kind := manifest.Map{"group": group, "version": object.Version(), "kind": object.Kind()}
	resource := manifest.Map{"group": group, "version": object.Version(), "resource": request.Resource}
	body := manifest.Object{
		"kind":            kind,
		"requestKind":     kind,
		"resource":        resource,
		"requestResource": resource,
		"name":            object.Name(),
		"operation":       request.Operation(),
		"dryRun":          false,
	}
	unknown := map[string]policy.Missing{
		"/userInfo": {Kind: policy.MissingUser},
		"/options":  {Kind: policy.MissingAssigned, Name: "request.options"},
	}
	namespaceField := "/metadata/namespace"
	if object.GroupKind() == manifest.Namespace {
		namespaceField = "/metadata/name"
	}
	if namespace, _ := manifest.Lookup(object, namespaceField); !manifest.IsZero(namespace) {
		body["namespace"] = namespace
	}
	for field, from := range map[string]string{"/name": "/metadata/name", "/namespace": namespaceField} {
		if missing, isUnknown := request.Unknown[from]; isUnknown {
			unknown[field] = missing
		}
	}
	return &policy.Object{Body: body, Unknown: unknown}
}

func namespaceObject(namespace *policy.Namespace) *policy.Object {
	if namespace == nil {
		return nil
	}
	object := namespace.Object
	if !namespace.Shown {
		object = object.WithUnknown("/metadata/labels", namespace.Missing())
		object = object.WithUnknown("/metadata/annotations", namespace.Missing())
	}
	return &object
}
