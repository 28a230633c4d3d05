package plan

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// webhook is one rule of an admission webhook that refuses objects while its Service does not answer.
type webhook struct {
	resources []string
	// spared holds the namespaces that it leaves alone.
	spared []string
	// registered is when its configuration is applied.
	registered moment
}

// webhookOffers returns the webhooks of a configuration that fail closed, are served by the same Application, and do
// not depend on labels.
func webhookOffers(configuration *fleet.Object) []offer {
	var offers []offer
	for _, declared := range manifest.Maps(configuration.Body, "webhooks") {
		spared, isPlain := sparedNamespaces(declared)
		if declared["failurePolicy"] == "Ignore" || !isPlain {
			continue
		}
		reference := manifest.MapAt(declared, "clientConfig", "service")
		wanted := fleet.Key{GroupKind: manifest.GroupKind{Kind: "Service"}, Namespace: manifest.String(reference, "namespace"), Name: manifest.String(reference, "name")}
		i := slices.IndexFunc(configuration.Owner.Objects, func(object *fleet.Object) bool { return object.Key() == wanted && object.IsSynced() })
		if i < 0 {
			continue
		}
		for _, rule := range manifest.Maps(declared, "rules") {
			if operations := manifest.Strings(rule, "operations"); !slices.Contains(operations, "CREATE") && !slices.Contains(operations, "*") {
				continue
			}
			for _, group := range manifest.Strings(rule, "apiGroups") {
				made := offerOf(Webhook, group, configuration.Owner.Objects[i], true)
				made.source = Source{configuration, "/metadata/name"}
				made.hook = &webhook{resources: manifest.Strings(rule, "resources"), spared: spared, registered: momentOf(configuration)}
				offers = append(offers, made)
			}
		}
	}
	return offers
}

// sparedNamespaces reads the selectors of a webhook that applies to all but some. isPlain is false for any other.
func sparedNamespaces(declared manifest.Map) (spared []string, isPlain bool) {
	for _, key := range []string{"namespaceSelector", "objectSelector"} {
		if len(manifest.MapAt(declared, key, "matchLabels")) > 0 {
			return nil, false
		}
		for _, expression := range manifest.Maps(declared, key, "matchExpressions") {
			if operator := expression["operator"]; operator != "NotIn" && operator != "DoesNotExist" {
				return nil, false
			}
			spared = append(spared, manifest.Strings(expression, "values")...)
		}
	}
	return spared, len(manifest.List(declared, "matchConditions")) == 0
}

func (w *webhook) checks(kind, namespace string) bool {
	singular := strings.ToLower(kind)
	names := []string{"*", "*/*", singular, singular + "s", singular + "es", strings.TrimSuffix(singular, "y") + "ies"}
	return !slices.Contains(w.spared, namespace) && slices.ContainsFunc(w.resources, func(resource string) bool { return slices.Contains(names, resource) })
}

// turnsWebhookOff reports whether a chart's values disable its webhook, or let it fail open, under the usual names.
func turnsWebhookOff(values manifest.Map) bool {
	for key, value := range values {
		block, isBlock := value.(manifest.Map)
		if !isBlock {
			continue
		}
		isOff := block["enabled"] == false || block["create"] == false || block["failurePolicy"] == "Ignore"
		if isOff && strings.Contains(strings.ToLower(key), "webhook") || turnsWebhookOff(block) {
			return true
		}
	}
	return false
}
