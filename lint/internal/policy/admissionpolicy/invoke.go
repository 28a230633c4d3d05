package admissionpolicy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	registration "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/managedfields"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/expression"
	"github.com/synclint/synclint/lint/internal/policy/match"
)

// Server is what policies need of the API server.
type Server interface {
	policy.Cluster
	// Namespaced reports whether a kind lives in a namespace.
	Namespaced(kind manifest.GroupKind) bool
	// Default prunes and defaults an object.
	Default(object manifest.Object) manifest.Object
	// Stored returns another object than the request's as the server holds it.
	Stored(object manifest.Object) manifest.Object
	// Types returns how the lists and maps of an object merge, or nil if its schema is not known.
	Types(object manifest.Object) managedfields.TypeConverter
}

// invocation is a policy, through one binding and with one parameter.
type invocation struct {
	*definition
	*programs
	binding binding
	// param is nil if there is none.
	param *policy.Object
	// missing holds what is needed to tell that the invocation takes place.
	missing []policy.Missing
}

// invocations returns those that a request may bring about.
func invocations(definitions []*definition, request policy.Request, server Server, verdict *policy.Verdict) []invocation {
	if isExempt(request.Body.GroupKind()) {
		return nil
	}
	var all []invocation
	for _, d := range definitions {
		matched := match.Resources(d.MatchConstraints, request)
		if !matched.Possible {
			continue
		}
		for _, b := range d.bindings {
			bound := matched.And(match.Resources(b.MatchResources, request))
			if _, acts := b.mode(); !bound.Possible || !acts {
				continue
			}
			compiled, err := d.compiled()
			if err != nil {
				// The server refuses this policy, and may hold an older one in its place.
				verdict.AddUnknown(d.ref(), policy.Missing{Kind: policy.MissingDefinition})
				break
			}
			i := invocation{definition: d, programs: compiled, binding: b, missing: bound.Missing}
			if d.unsure || b.unsure {
				i.missing = append(i.missing, policy.Missing{Kind: policy.MissingDefinition})
			}
			all = append(all, i.withParams(request, server, verdict)...)
		}
	}
	return all
}

// isExempt reports whether the server keeps a kind from policies, so that a bad one can always be taken away.
func isExempt(kind manifest.GroupKind) bool { return slices.Contains(Kinds, kind) }

// withParams returns an invocation for each parameter that the binding selects.
func (i invocation) withParams(request policy.Request, server Server, verdict *policy.Verdict) []invocation {
	reference := i.binding.ParamRef
	if i.ParamKind == nil || reference == nil {
		return []invocation{i}
	}
	kind := manifest.GroupKind{Group: manifest.GroupOf(i.ParamKind.APIVersion), Kind: i.ParamKind.Kind}
	namespace, err := paramNamespace(reference, server.Namespaced(kind), request)
	if err != nil {
		i.enforced().fail(verdict, "", fmt.Errorf("failed to configure binding: %w", err))
		return nil
	}
	var all []invocation
	for _, param := range server.Objects(kind, namespace) {
		selected := match.Labels(reference.Selector, param)
		if !selected.Possible || reference.Name != "" && reference.Name != param.Body.Name() {
			continue
		}
		one := i
		one.param = new(param.Defaulted(server.Stored).WithAssignedMetadata())
		one.missing = slices.Concat(i.missing, selected.Missing)
		if param.Body.APIVersion() != i.ParamKind.APIVersion {
			one.param = new(param.WithUnknown("", policy.Missing{Kind: policy.MissingConversion, Name: i.ParamKind.APIVersion}))
		}
		all = append(all, one)
	}
	if len(all) > 0 {
		return all
	}
	// The cluster may have one that the repository lacks. If it has none, the action decides.
	name := strings.TrimPrefix(namespace+"/"+cmp.Or(reference.Name, "*"), "/")
	missing := policy.Missing{Kind: policy.MissingParameter, Name: kind.Kind + " " + name}
	action := reference.ParameterNotFoundAction
	if action != nil && *action == registration.DenyAction && i.failsClosed() {
		verdict.AddUnknown(i.ref(), missing)
	}
	i.param = &policy.Object{Unknown: map[string]policy.Missing{"": missing}}
	i.missing = append(slices.Clip(i.missing), missing)
	return []invocation{i}
}

func paramNamespace(reference *registration.ParamRef, namespaced bool, request policy.Request) (string, error) {
	switch {
	case !namespaced && reference.Namespace != "":
		return "", errors.New("paramRef.namespace must not be provided for a cluster-scoped `paramKind`")
	case !namespaced || reference.Namespace != "":
		return reference.Namespace, nil
	case request.Body.GroupKind() == manifest.Namespace:
		return request.Body.Name(), nil
	case request.Namespace == nil:
		return "", errors.New("cannot use namespaced paramRef in policy binding that matches cluster-scoped resources")
	}
	return request.Body.Namespace(), nil
}

// meetsConditions reports whether the match conditions may hold. If they are unknown, so is the invocation.
func (i *invocation) meetsConditions(request policy.Request, verdict *policy.Verdict) bool {
	request.Namespace = nil // The server does not give them namespaceObject.
	evaluation := i.scope.Start(expression.Input{Request: request, Params: i.param}, expression.ConditionsBudget)
	var failure expression.Result
	for _, condition := range i.conditions {
		result := evaluation.Run(condition)
		if result.Value == types.False {
			return false
		}
		i.missing = slices.Concat(i.missing, result.Missing)
		if failure.Err == nil {
			failure = result
		}
	}
	if failure.Err != nil {
		i.fail(verdict, "/spec/matchConditions", failure.Err, failure.Field)
	}
	return failure.Err == nil
}

// enforced returns the invocation for an error on which the server refuses, whatever the binding's actions are.
func (i invocation) enforced() invocation {
	i.binding.ValidationActions = []registration.ValidationAction{registration.Deny}
	return i
}

// fail applies the failure policy to an error in a field of the policy.
func (i invocation) fail(verdict *policy.Verdict, source string, err error, fields ...string) {
	if i.failsClosed() {
		message := strings.Join(strings.Fields(err.Error()), " ")
		i.deny(verdict, source, policy.Denial{Message: message, Fields: fields, Kind: policy.Failed})
	}
}

// deny completes a denial by a field of the policy. An invocation that may not take place gives an unknown instead.
func (i invocation) deny(verdict *policy.Verdict, source string, denial policy.Denial) {
	if len(i.missing) > 0 {
		verdict.AddUnknown(i.ref(), i.missing...)
		return
	}
	denial.Policy = i.ref()
	denial.Mode, _ = i.binding.mode()
	denial.Rule = ruleName(source)
	denial.Fields = slices.DeleteFunc(denial.Fields, func(field string) bool { return field == "" })
	denial.Sources = i.sources(source)
	// Two bindings of one policy make one denial, in the stricter mode.
	twin := slices.IndexFunc(verdict.Denials, func(other policy.Denial) bool {
		return other.Policy == denial.Policy && other.Rule == denial.Rule && other.Message == denial.Message
	})
	switch {
	case twin < 0:
		verdict.Denials = append(verdict.Denials, denial)
	case denial.Mode < verdict.Denials[twin].Mode:
		verdict.Denials[twin] = denial
	}
}

// ruleName returns "validations[2]" for a field in the third validation.
func ruleName(source string) string {
	keys := manifest.Keys(source)
	switch {
	case len(keys) > 2:
		return keys[1] + "[" + keys[2] + "]"
	case len(keys) == 2:
		return keys[1]
	}
	return ""
}

func (i invocation) sources(field string) []policy.Source {
	sources := []policy.Source{{Key: i.key, Field: field}, {Key: i.binding.key, Field: "/spec/policyName"}}
	if i.param != nil && i.param.Body != nil {
		sources = append(sources, policy.Source{Key: policy.KeyOf(i.param.Body)})
	}
	return sources
}
