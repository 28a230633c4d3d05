package plan

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// webhookRule is one rule of an admission webhook that refuses objects while its Service does not answer.
type webhookRule struct {
	resources        []string
	exemptNamespaces []string
	// registered is when its configuration is applied.
	registered syncWave
}

// webhookProviders returns the webhooks of a configuration that fail closed, are served by the same Application, and
// do not depend on labels.
func webhookProviders(configuration *fleet.Object) []provider {
	var providers []provider
	for _, webhook := range manifest.Maps(configuration.Body, "webhooks") {
		exempt, matchesTheRest := exemptNamespaces(webhook)
		if webhook["failurePolicy"] == "Ignore" || !matchesTheRest {
			continue
		}
		service := serviceOf(webhook, configuration.Owner)
		if service == nil {
			continue
		}
		for _, rule := range manifest.Maps(webhook, "rules") {
			operations := manifest.Strings(rule, "operations")
			if !slices.Contains(operations, "CREATE") && !slices.Contains(operations, "*") {
				continue
			}
			for _, group := range manifest.Strings(rule, "apiGroups") {
				served := onReconcile(service, Webhook, group)
				served.source = Source{configuration, "/metadata/name"}
				served.webhook = &webhookRule{
					resources:        manifest.Strings(rule, "resources"),
					exemptNamespaces: exempt,
					registered:       waveOf(configuration),
				}
				providers = append(providers, served)
			}
		}
	}
	return providers
}

// serviceOf returns the Service that a webhook calls, or nil if the Application does not sync it.
func serviceOf(webhook manifest.Map, app *fleet.App) *fleet.Object {
	reference := manifest.MapAt(webhook, "clientConfig", "service")
	wanted := fleet.Key{
		GroupKind: manifest.GroupKind{Kind: "Service"},
		Namespace: manifest.String(reference, "namespace"),
		Name:      manifest.String(reference, "name"),
	}
	for _, object := range app.Objects {
		if object.Key() == wanted && object.IsSynced() {
			return object
		}
	}
	return nil
}

// exemptNamespaces reads the selectors of a webhook that applies to all but some. matchesTheRest is false for any other.
func exemptNamespaces(webhook manifest.Map) (exempt []string, matchesTheRest bool) {
	for _, selector := range []string{"namespaceSelector", "objectSelector"} {
		if len(manifest.MapAt(webhook, selector, "matchLabels")) > 0 {
			return nil, false
		}
		for _, expression := range manifest.Maps(webhook, selector, "matchExpressions") {
			if operator := expression["operator"]; operator != "NotIn" && operator != "DoesNotExist" {
				return nil, false
			}
			exempt = append(exempt, manifest.Strings(expression, "values")...)
		}
	}
	return exempt, len(manifest.List(webhook, "matchConditions")) == 0
}

func (r *webhookRule) matches(kind, namespace string) bool {
	if slices.Contains(r.exemptNamespaces, namespace) {
		return false
	}
	// A rule names resources, so every likely plural of the kind is tried.
	singular := strings.ToLower(kind)
	names := []string{"*", "*/*", singular, singular + "s", singular + "es", strings.TrimSuffix(singular, "y") + "ies"}
	return slices.ContainsFunc(r.resources, func(resource string) bool { return slices.Contains(names, resource) })
}

// turnsWebhookOff reports whether a chart's values disable its webhook, or let it fail open, under the usual names.
func turnsWebhookOff(values manifest.Map) bool {
	for key, value := range values {
		block, isBlock := value.(manifest.Map)
		if !isBlock {
			continue
		}
		isWebhook := strings.Contains(strings.ToLower(key), "webhook")
		isDisabled := block["enabled"] == false || block["create"] == false || block["failurePolicy"] == "Ignore"
		if isWebhook && isDisabled {
			return true
		}
		if turnsWebhookOff(block) {
			return true
		}
	}
	return false
}
