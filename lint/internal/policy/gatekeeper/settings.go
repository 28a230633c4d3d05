package gatekeeper

import (
	"slices"

	registration "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/match"
)

const (
	defaultNamespace = "gatekeeper-system"
	ignoreLabel      = "admission.gatekeeper.sh/ignore"
	// webhookName is also the name of the webhook as an enforcement point.
	webhookName = "validation.gatekeeper.sh"
)

// settings is what an installation says for all its constraints.
type settings struct {
	excluded []string
	// webhook is nil if the repository does not render it.
	webhook    *registration.MatchResources
	replicated []manifest.GroupKind
	// missing is set if a placeholder hides what is excluded.
	missing []policy.Missing
}

func readSettings(objects []policy.Object) settings {
	var s settings
	home := defaultNamespace
	for _, object := range objects {
		switch kind := object.Body.GroupKind(); {
		case kind == configKind && object.Body.Name() == "config":
			home = object.Body.Namespace()
			s.readConfig(object)
		case kind == syncSetKind:
			s.replicate(manifest.Maps(object.Body, "spec", "gvks"))
		case kind == Webhooks:
			s.readWebhook(object)
		}
	}
	if s.webhook == nil {
		s.excluded = append(s.excluded, home)
	}
	return s
}

func (s *settings) readConfig(config policy.Object) {
	s.replicate(manifest.Maps(config.Body, "spec", "sync", "syncOnly"))
	s.missing = append(s.missing, config.UnknownAt("/spec/match")...)
	for _, entry := range manifest.Maps(config.Body, "spec", "match") {
		processes := manifest.Strings(entry, "processes")
		if slices.Contains(processes, "*") || slices.Contains(processes, "webhook") {
			s.excluded = append(s.excluded, manifest.Strings(entry, "excludedNamespaces")...)
		}
	}
}

func (s *settings) replicate(entries []manifest.Map) {
	for _, entry := range entries {
		kind := manifest.GroupKind{Group: manifest.String(entry, "group"), Kind: manifest.String(entry, "kind")}
		if !slices.Contains(s.replicated, kind) {
			s.replicated = append(s.replicated, kind)
		}
	}
}

func (s *settings) readWebhook(configuration policy.Object) {
	for _, written := range manifest.Maps(configuration.Body, "webhooks") {
		if manifest.String(written, "name") != webhookName {
			continue
		}
		webhook, err := policy.Decode[registration.ValidatingWebhook](policy.Object{Body: written})
		if err != nil {
			continue
		}
		if len(webhook.MatchConditions) > 0 {
			s.missing = append(s.missing, policy.Missing{Kind: policy.MissingFeature, Name: "the matchConditions of Gatekeeper's webhook"})
		}
		if selector := webhook.NamespaceSelector; selector != nil {
			isIgnoreLabel := func(r metav1.LabelSelectorRequirement) bool { return r.Key == ignoreLabel }
			selector.MatchExpressions = slices.DeleteFunc(selector.MatchExpressions, isIgnoreLabel)
		}
		s.webhook = &registration.MatchResources{NamespaceSelector: webhook.NamespaceSelector, ObjectSelector: webhook.ObjectSelector}
		for _, rule := range webhook.Rules {
			s.webhook.ResourceRules = append(s.webhook.ResourceRules, registration.NamedRuleWithOperations{RuleWithOperations: rule})
		}
	}
}

// sees says whether Gatekeeper reviews a request. A namespace that the repository does not show is taken to lack the
// ignore label, which Gatekeeper allows only on those that its arguments list.
func (s *settings) sees(request policy.Request) match.Result {
	var namespace manifest.Object
	switch {
	case request.Body.GroupKind() == manifest.Namespace:
		namespace = request.Body
	case request.Namespace != nil:
		namespace = request.Namespace.Body
	}
	if manifest.Has(namespace, manifest.Pointer("metadata", "labels", ignoreLabel)) {
		return match.Result{}
	}
	return match.Resources(s.webhook, request).
		And(inNamespaces(request, s.excluded, false)).
		And(match.Result{Possible: true, Missing: s.missing})
}
