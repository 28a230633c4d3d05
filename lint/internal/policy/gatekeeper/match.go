package gatekeeper

import (
	"slices"
	"strings"

	registration "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/match"
)

// criteria is a constraint's spec.match.
type criteria struct {
	Kinds []struct {
		APIGroups []string `json:"apiGroups"`
		Kinds     []string `json:"kinds"`
	} `json:"kinds"`
	Scope              string                `json:"scope"`
	Namespaces         []string              `json:"namespaces"`
	ExcludedNamespaces []string              `json:"excludedNamespaces"`
	LabelSelector      *metav1.LabelSelector `json:"labelSelector"`
	NamespaceSelector  *metav1.LabelSelector `json:"namespaceSelector"`
	Name               string                `json:"name"`
	Source             string                `json:"source"`
}

var always = match.Result{Possible: true}

func (c criteria) covers(kind manifest.GroupKind) bool {
	admits := func(list []string, item string) bool {
		return len(list) == 0 || slices.Contains(list, "*") || slices.Contains(list, item)
	}
	for _, entry := range c.Kinds {
		if admits(entry.APIGroups, kind.Group) && admits(entry.Kinds, kind.Kind) {
			return true
		}
	}
	return len(c.Kinds) == 0
}

func (c criteria) matches(request policy.Request, isGenerated bool) match.Result {
	isNamespaced := request.Namespace != nil
	isOtherScope := c.Scope == "Cluster" && isNamespaced || c.Scope == "Namespaced" && !isNamespaced
	isOtherSource := c.Source == "Original" && isGenerated || c.Source == "Generated" && !isGenerated
	if !c.covers(request.Body.GroupKind()) || isOtherScope || isOtherSource {
		return match.Result{}
	}
	selectors := &registration.MatchResources{ObjectSelector: c.LabelSelector, NamespaceSelector: c.NamespaceSelector}
	return match.Resources(selectors, request).
		And(inNamespaces(request, c.Namespaces, true)).
		And(inNamespaces(request, c.ExcludedNamespaces, false)).
		And(c.matchesName(request))
}

func (c criteria) matchesName(request policy.Request) match.Result {
	if c.Name == "" || c.Name == "*" {
		return always
	}
	missing := request.UnknownAt("/metadata/name")
	return match.Result{Possible: len(missing) > 0 || fits(c.Name, request.Body.Name()), Missing: missing}
}

// inNamespaces tests that a request is, or is not, in one of some namespaces. A Namespace is in itself, and any other
// cluster-scoped object passes either test.
func inNamespaces(request policy.Request, patterns []string, wanted bool) match.Result {
	field := "/metadata/namespace"
	name := request.Body.Namespace()
	if request.Body.GroupKind() == manifest.Namespace {
		field = "/metadata/name"
		name = request.Body.Name()
	}
	if len(patterns) == 0 || name == "" {
		return always
	}
	missing := request.UnknownAt(field)
	isListed := slices.ContainsFunc(patterns, func(pattern string) bool { return fits(pattern, name) })
	return match.Result{Possible: len(missing) > 0 || isListed == wanted, Missing: missing}
}

// fits matches a pattern that may have a * at either end.
func fits(pattern, name string) bool {
	core, isOpenAtStart := strings.CutPrefix(pattern, "*")
	core, isOpenAtEnd := strings.CutSuffix(core, "*")
	switch {
	case isOpenAtStart && isOpenAtEnd:
		return strings.Contains(name, core)
	case isOpenAtStart:
		return strings.HasSuffix(name, core)
	case isOpenAtEnd:
		return strings.HasPrefix(name, core)
	}
	return name == core
}
