// Package match says whether a request falls under the rules and selectors of an admission policy or a webhook.
package match

import (
	"slices"
	"strings"

	registration "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// Result is yes, no or maybe.
type Result struct {
	// Possible is false if the request certainly does not match. Otherwise it matches, unless Missing holds something.
	Possible bool
	Missing  []policy.Missing
}

var yes = Result{Possible: true}

// And returns the result of asking for both.
func (r Result) And(other Result) Result {
	if !r.Possible || !other.Possible {
		return Result{}
	}
	return Result{Possible: true, Missing: slices.Concat(r.Missing, other.Missing)}
}

// Or returns the result of asking for either.
func (r Result) Or(other Result) Result {
	if !r.Possible || other.IsCertain() {
		return other
	}
	return r
}

func (r Result) not() Result {
	if len(r.Missing) > 0 {
		return r
	}
	return Result{Possible: !r.Possible}
}

// IsCertain reports whether the request matches whatever is missing.
func (r Result) IsCertain() bool { return r.Possible && len(r.Missing) == 0 }

// Resources matches a request. Nil criteria, and criteria without rules, select every kind.
func Resources(criteria *registration.MatchResources, request policy.Request) Result {
	if criteria == nil {
		return yes
	}
	exact := criteria.MatchPolicy != nil && *criteria.MatchPolicy == registration.Exact
	result := yes
	if len(criteria.ResourceRules) > 0 {
		result = anyRule(criteria.ResourceRules, request, exact)
	}
	if !result.Possible {
		return result
	}
	excluded := anyRule(criteria.ExcludeResourceRules, request, exact)
	selected := Labels(criteria.ObjectSelector, request.Object)
	if request.Old != nil {
		selected = selected.Or(Labels(criteria.ObjectSelector, *request.Old))
	}
	return result.And(excluded.not()).And(selected).And(namespace(criteria.NamespaceSelector, request))
}

// MayCover reports whether any rule names a resource, in whatever version and for whatever operation.
func MayCover(rules []registration.NamedRuleWithOperations, group, resource string) bool {
	return slices.ContainsFunc(rules, func(rule registration.NamedRuleWithOperations) bool {
		return namesResource(rule.Rule, group, resource)
	})
}

func anyRule(rules []registration.NamedRuleWithOperations, request policy.Request, exact bool) Result {
	var result Result
	for _, rule := range rules {
		result = result.Or(oneRule(rule, request, exact))
	}
	return result
}

func oneRule(rule registration.NamedRuleWithOperations, request policy.Request, exact bool) Result {
	group := request.Body.GroupKind().Group
	if !namesResource(rule.Rule, group, request.Resource) || !inScope(rule.Scope, request) {
		return Result{}
	}
	if !lists(rule.Operations, registration.OperationType(request.Operation())) {
		return Result{}
	}
	result := yes
	if len(rule.ResourceNames) > 0 {
		result.Missing = request.UnknownAt("/metadata/name")
		result.Possible = len(result.Missing) > 0 || slices.Contains(rule.ResourceNames, request.Body.Name())
	}
	switch {
	case lists(rule.APIVersions, request.Body.Version()):
		return result
	case exact || len(rule.APIVersions) == 0:
		return Result{}
	}
	// The server converts the object to the rule's version, if it serves that.
	version := strings.TrimPrefix(group+"/"+rule.APIVersions[0], "/")
	return result.And(Result{Possible: true, Missing: []policy.Missing{{Kind: policy.MissingConversion, Name: version}}})
}

func namesResource(rule registration.Rule, group, resource string) bool {
	return lists(rule.APIGroups, group) && slices.ContainsFunc(rule.Resources, func(pattern string) bool {
		name, subresource, _ := strings.Cut(pattern, "/")
		return (name == "*" || name == resource) && (subresource == "" || subresource == "*")
	})
}

func lists[S ~string](items []S, wanted S) bool {
	return slices.Contains(items, "*") || slices.Contains(items, wanted)
}

func inScope(scope *registration.ScopeType, request policy.Request) bool {
	if scope == nil || *scope == registration.AllScopes {
		return true
	}
	return (*scope == registration.NamespacedScope) == (request.Namespace != nil)
}

// namespace tests a Namespace by its own labels. Other cluster-scoped objects always pass.
func namespace(selector *metav1.LabelSelector, request policy.Request) Result {
	switch {
	case request.Body.GroupKind() == manifest.Namespace:
		return Labels(selector, request.Object)
	case request.Namespace == nil:
		return yes
	case request.Namespace.Shown:
		return Labels(selector, request.Namespace.Object)
	}
	return selects(selector, request.Namespace.Body, func(key string) []policy.Missing {
		if key == policy.NameLabel {
			return request.Namespace.UnknownAt("/metadata/name")
		}
		return []policy.Missing{request.Namespace.Missing()}
	})
}

// Labels matches an object's labels. A nil selector selects everything.
func Labels(selector *metav1.LabelSelector, object policy.Object) Result {
	return selects(selector, object.Body, func(key string) []policy.Missing {
		return object.UnknownAt(manifest.Pointer("metadata", "labels", key))
	})
}

func selects(selector *metav1.LabelSelector, object manifest.Object, unknown func(key string) []policy.Missing) Result {
	if selector == nil {
		return yes
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return Result{Possible: true, Missing: []policy.Missing{{Kind: policy.MissingDefinition}}}
	}
	set := labels.Set(manifest.StringMap(object, "metadata", "labels"))
	result := yes
	requirements, _ := parsed.Requirements()
	for _, requirement := range requirements {
		missing := unknown(requirement.Key())
		result = result.And(Result{Possible: len(missing) > 0 || requirement.Matches(set), Missing: missing})
	}
	return result
}
