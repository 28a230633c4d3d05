package site

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

var mutatingWebhooks = manifest.GroupKind{Group: "admissionregistration.k8s.io", Kind: "MutatingWebhookConfiguration"}

// MutatingWebhook returns the name of a webhook configuration of the repository's that may change a new object of a
// kind here, or "".
func (s Site) MutatingWebhook(kind manifest.GroupKind) string {
	resource := s.Naming(kind).Resource
	for _, configuration := range s.cluster.webhooks {
		if s.has(configuration.Owner) && mutatesOnCreation(configuration, kind.Group, resource) {
			return configuration.Name()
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

// MutatingWebhook is Site.MutatingWebhook.
func (r Reader) MutatingWebhook(kind manifest.GroupKind) string {
	r.note(Facet{Topic: ofWebhook, Group: kind.Group, Kind: kind.Kind})
	return r.site.MutatingWebhook(kind)
}
