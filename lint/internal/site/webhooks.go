package site

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

var mutatingWebhooks = manifest.GroupKind{Group: "admissionregistration.k8s.io", Kind: "MutatingWebhookConfiguration"}

// MutatingWebhook returns the name of a webhook configuration of the repository's that may change a new object of a
// kind here, or "".
func (s Site) MutatingWebhook(kind manifest.GroupKind) string {
	resource := s.sites.plural(kind)
	for _, configuration := range s.cluster.webhooks {
		if s.has(configuration.Owner) && mutatesOnCreation(configuration, kind.Group, resource) {
			return configuration.Body.Name()
		}
	}
	return ""
}

func mutatesOnCreation(configuration *fleet.Object, group, resource string) bool {
	for _, webhook := range manifest.Maps(configuration.Body, "webhooks") {
		for _, rule := range manifest.Maps(webhook, "rules") {
			lists := func(key, wanted string) bool {
				return slices.ContainsFunc(manifest.Strings(rule, key), func(item string) bool {
					return item == wanted || item == "*" || item == "*/*"
				})
			}
			if lists("operations", "CREATE") && lists("apiGroups", group) && lists("resources", resource) {
				return true
			}
		}
	}
	return false
}

// plural returns the name by which rules know a kind.
func (s *Sites) plural(kind manifest.GroupKind) string {
	for _, defined := range s.definitions[kind] {
		if names := manifest.MapAt(defined.body, "spec", "names"); names["kind"] == kind.Kind {
			return manifest.String(names, "plural")
		}
	}
	guess, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: kind.Kind})
	return guess.Resource
}

type webhookFacet manifest.GroupKind

func (f webhookFacet) answer(s Site) string { return s.MutatingWebhook(manifest.GroupKind(f)) }

// MutatingWebhook is Site.MutatingWebhook.
func (r Reader) MutatingWebhook(kind manifest.GroupKind) string {
	r.note(webhookFacet(kind))
	return r.site.MutatingWebhook(kind)
}
