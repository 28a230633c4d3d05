// Package foreign finds the mutations that synclint cannot run: those of webhooks and Gatekeeper. What one of
// them may have changed is not certain to be denied.
package foreign

import (
	"path"
	"slices"
	"strings"

	registration "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/match"
)

// Mutator is an object that makes something change requests.
type Mutator struct {
	Ref     policy.Ref
	matches []matcher
}

type matcher func(policy.Request) bool

// Matches reports whether the mutator may change a request.
func (m Mutator) Matches(request policy.Request) bool {
	return slices.ContainsFunc(m.matches, func(matches matcher) bool { return matches(request) })
}

var readers = map[manifest.GroupKind]func(policy.Object) []matcher{
	{Group: registration.GroupName, Kind: "MutatingWebhookConfiguration"}: readWebhooks,
	{Group: "mutations.gatekeeper.sh", Kind: "Assign"}:                    readGatekeeper,
	{Group: "mutations.gatekeeper.sh", Kind: "AssignImage"}:               readGatekeeper,
	{Group: "mutations.gatekeeper.sh", Kind: "AssignMetadata"}:            readGatekeeper,
	{Group: "mutations.gatekeeper.sh", Kind: "ModifySet"}:                 readGatekeeper,
}

// IsKind reports whether objects of a kind can be mutators.
func IsKind(kind manifest.GroupKind) bool { return readers[kind] != nil }

// New reads an object of such a kind.
func New(object policy.Object) Mutator {
	ref := policy.Ref{Kind: object.Body.Kind(), Name: object.Body.Name()}
	return Mutator{Ref: ref, matches: readers[object.Body.GroupKind()](object)}
}

func byCriteria(criteria *registration.MatchResources) matcher {
	return func(request policy.Request) bool {
		return len(criteria.ResourceRules) > 0 && match.Resources(criteria, request).Possible
	}
}

func readWebhooks(object policy.Object) []matcher {
	type webhook struct {
		Rules             []registration.NamedRuleWithOperations `json:"rules"`
		NamespaceSelector *metav1.LabelSelector                  `json:"namespaceSelector"`
		ObjectSelector    *metav1.LabelSelector                  `json:"objectSelector"`
	}
	// What does not decode is not stored.
	configuration, _ := policy.Decode[struct {
		Webhooks []webhook `json:"webhooks"`
	}](policy.Object{Body: object.Body})
	var matchers []matcher
	for _, hook := range configuration.Webhooks {
		matchers = append(matchers, byCriteria(&registration.MatchResources{
			ResourceRules:     hook.Rules,
			NamespaceSelector: hook.NamespaceSelector,
			ObjectSelector:    hook.ObjectSelector,
		}))
	}
	return matchers
}

func readGatekeeper(object policy.Object) []matcher {
	spec := manifest.MapAt(object.Body, "spec")
	targets := manifest.Maps(spec, "applyTo")
	if targets == nil {
		targets = manifest.Maps(spec, "match", "kinds")
	}
	var kinds []string
	for _, target := range targets {
		kinds = append(kinds, manifest.Strings(target, "kinds")...)
	}
	if kinds == nil {
		kinds = []string{"*"}
	}
	return []matcher{byPatterns(kinds, manifest.Strings(spec, "match", "namespaces"))}
}

// byPatterns matches kinds, which may have their group and version before them, in some namespaces or all.
func byPatterns(kinds, namespaces []string) matcher {
	anyFits := func(patterns []string, name string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			fits, _ := path.Match(pattern[strings.LastIndexByte(pattern, '/')+1:], name)
			return fits
		})
	}
	return func(request policy.Request) bool {
		isAnywhere := len(namespaces) == 0 || request.Namespace == nil
		return anyFits(kinds, request.Body.Kind()) && (isAnywhere || anyFits(namespaces, request.Body.Namespace()))
	}
}
