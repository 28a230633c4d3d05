package dialect

import (
	"fmt"
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/expression"
)

// The variables that stand in for calls. A policy cannot name them, since @ is no part of an identifier.
const (
	clockVariable  = "@clock"
	randomVariable = "@random"
	gzipVariable   = "@gzip"
	limitVariable  = "@limit"
)

// unknowns holds the variables that have no value here. CEL passes such a value through every call on it.
var unknowns = map[string]policy.Missing{
	"http":          {Kind: policy.MissingCall, Name: "HTTP"},
	"globalContext": {Kind: policy.MissingCall, Name: "globalContext"},
	"image":         {Kind: policy.MissingRegistry},
	clockVariable:   {Kind: policy.MissingClock},
	randomVariable:  {Kind: policy.MissingValue},
	gzipVariable:    {Kind: policy.MissingFeature, Name: "gzip"},
	limitVariable:   {Kind: policy.MissingBudget},
}

// methods lists those of the variables above and of "resource", in both of Kyverno's spellings.
var methods = []string{"Get", "get", "List", "list", "Post", "post", "Client", "client", "ToGVR", "toGVR", "GetMetadata", "getMetadata"}

const maxArguments = 4

func outside() []cel.EnvOption {
	options := []cel.EnvOption{cel.Variable("resource", cel.DynType), cel.Variable("exceptions", cel.DynType)}
	for name := range unknowns {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	for _, method := range methods {
		call := cel.FunctionBinding(func(args ...ref.Val) ref.Val {
			receiver, isResource := args[0].(resources)
			if !isResource {
				return types.NoSuchOverloadErr()
			}
			return receiver.call(method, args[1:])
		})
		var overloads []cel.FunctionOpt
		for count := 1; count <= maxArguments; count++ {
			signature := slices.Repeat([]*cel.Type{cel.DynType}, 1+count)
			overloads = append(overloads, cel.MemberOverload(fmt.Sprint("outside_", method, count), signature, cel.DynType, call))
		}
		options = append(options, cel.Function(method, overloads...))
	}
	return options
}

// Allowances is what PolicyExceptions hand to a policy.
type Allowances struct{ Images, Values []string }

// Start begins an evaluation. A namespaced policy passes its namespace.
func Start(
	scope *expression.Scope, input expression.Input, cluster policy.Cluster, namespace string, allowed Allowances,
) *expression.Evaluation {
	evaluation := scope.Start(input, expression.Budget)
	evaluation.Extend(func(name string) ref.Val {
		if missing, isUnknown := unknowns[name]; isUnknown {
			return evaluation.Unknown(missing)
		}
		switch name {
		case "resource":
			return resources{Val: types.NullValue, evaluation: evaluation, cluster: cluster, namespace: namespace}
		case "exceptions":
			return types.DefaultTypeAdapter.NativeToValue(map[string][]string{"allowedImages": allowed.Images, "allowedValues": allowed.Values})
		}
		return nil
	})
	return evaluation
}

// resources is the variable "resource". It gets a ConfigMap that the repository renders. A list is never known, since
// the cluster may have more.
type resources struct {
	ref.Val
	evaluation *expression.Evaluation
	cluster    policy.Cluster
	namespace  string
}

func (r resources) call(method string, args []ref.Val) ref.Val {
	var texts []string
	for _, arg := range args {
		text, _ := arg.(types.String)
		texts = append(texts, string(text))
	}
	if r.namespace != "" && len(texts) == 3 {
		texts = slices.Insert(texts, 2, r.namespace)
	}
	getsConfigMap := (method == "Get" || method == "get") && len(texts) == 4 && texts[0] == "v1" && texts[1] == "configmaps"
	if !getsConfigMap {
		return r.evaluation.Unknown(policy.Missing{Kind: policy.MissingCall, Name: "the Kubernetes API"})
	}
	configMap, missing := ConfigMap(r.cluster, texts[2], texts[3])
	if configMap == nil {
		return r.evaluation.Unknown(missing)
	}
	return r.evaluation.View(*configMap)
}

// ConfigMap returns one that the repository renders, or else what is missing.
func ConfigMap(cluster policy.Cluster, namespace, name string) (*policy.Object, policy.Missing) {
	for _, object := range cluster.Objects(manifest.ConfigMap, namespace) {
		if object.Body.Name() == name {
			return new(object.WithAssignedMetadata()), policy.Missing{}
		}
	}
	return nil, policy.Missing{Kind: policy.MissingParameter, Name: "ConfigMap " + namespace + "/" + name}
}
