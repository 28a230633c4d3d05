package kyverno

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strings"

	registration "k8s.io/api/admissionregistration/v1"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/jmes"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
	"github.com/synclint/synclint/lint/internal/policy/match"
)

// Installation is what the repository shows of the Kyverno on a cluster. What it does not show is as in the chart.
type Installation struct {
	// Namespace is "" if it is not known.
	Namespace string
	// Config is the ConfigMap with the settings, and Controller the Deployment of the admission controller.
	Config, Controller *policy.Object
}

// isStopped reports whether the controller is scaled to nothing, so that no policy is applied.
func (i Installation) isStopped() bool {
	return i.Controller != nil && manifest.Get(i.Controller.Body, "spec", "replicas") == 0
}

// ChangesScope reports whether values of Kyverno's chart may keep more requests from it than the defaults do.
func ChangesScope(values manifest.Map) bool {
	for key, setting := range manifest.MapAt(values, "config") {
		isFilter := strings.HasPrefix(key, "resourceFilters") || strings.HasPrefix(key, "exclude")
		if (isFilter || key == "webhooks" || key == "matchConditions" || key == "name") && !manifest.IsZero(setting) {
			return true
		}
	}
	return false
}

// IsConfig reports whether an object holds Kyverno's settings.
func IsConfig(object manifest.Object) bool {
	if object.GroupKind() != manifest.ConfigMap || !strings.Contains(object.Name()+object.Label("app.kubernetes.io/part-of"), "kyverno") {
		return false
	}
	data := manifest.MapAt(object, "data")
	return data["resourceFilters"] != nil || data["webhooks"] != nil || data["defaultRegistry"] != nil
}

// IsController reports whether an object is Kyverno's admission controller.
func IsController(object manifest.Object) bool { return controllerOf(object) != nil }

func controllerOf(object manifest.Object) manifest.Map {
	if object.Kind() != "Deployment" {
		return nil
	}
	for _, container := range manifest.Maps(object, "spec", "template", "spec", "containers") {
		// Mirrors rename the image, but every copy of the controller is told which ConfigMap to read.
		readsConfig := slices.ContainsFunc(manifest.Maps(container, "env"), func(entry manifest.Map) bool {
			return entry["name"] == "INIT_CONFIG"
		})
		if container["name"] == "kyverno" && (readsConfig || strings.Contains(manifest.String(container, "image"), "/kyverno")) {
			return container
		}
	}
	return nil
}

//go:embed defaults.yaml
var defaultConfig string

// settings is an installation, read.
type settings struct {
	filters []resourceFilter
	// selectors and conditions limit what the API server sends to Kyverno.
	selectors  registration.MatchResources
	conditions func() (*celPrograms, error)
	// unsure holds what is missing to tell that Kyverno looks at any request.
	unsure   []policy.Missing
	registry jmes.Registry
	// flags holds the controller's arguments by name, and is nil if the repository does not show it.
	flags map[string]string
}

// resourceFilter names objects that Kyverno passes over.
type resourceFilter struct {
	kind            kindPattern
	namespace, name string
}

func readSettings(installation Installation) settings {
	text := strings.ReplaceAll(defaultConfig, "NAMESPACE", cmp.Or(installation.Namespace, "kyverno"))
	data, _ := manifest.ParseMap([]byte(text))
	var s settings
	if config := installation.Config; config != nil {
		data = manifest.Merge(manifest.Map{"defaultRegistry": data["defaultRegistry"]}, manifest.MapAt(config.Body, "data"))
		for _, key := range []string{"resourceFilters", "webhooks", "matchConditions"} {
			s.unsure = append(s.unsure, config.UnknownAt("/data/"+key)...)
		}
	}
	s.filters = parseFilters(manifest.String(data, "resourceFilters"))
	s.registry.Default = manifest.String(data, "defaultRegistry")
	s.registry.Hidden = data["enableDefaultRegistryMutation"] == "false"
	if exemptsUsers(data) {
		s.unsure = append(s.unsure, policy.Missing{Kind: policy.MissingUser})
	}
	// Like Kyverno, go on without a setting that does not parse.
	webhooks, _ := manifest.FromJSON([]byte(manifest.String(data, "webhooks")))
	if first, isList := manifest.Child(webhooks, "0"); isList {
		webhooks = first // It was a list before Kyverno 1.13.
	}
	selectors, _ := webhooks.(manifest.Map)
	s.selectors = decodeMatch(selectors)
	if conditions, _ := manifest.FromJSON([]byte(manifest.String(data, "matchConditions"))); !manifest.IsZero(conditions) {
		s.conditions = compileOnce(manifest.Map{"matchConditions": conditions})
	}
	if installation.Controller != nil {
		s.flags = parseFlags(manifest.Strings(controllerOf(installation.Controller.Body), "args"))
	}
	return s
}

var bracketed = regexp.MustCompile(`\[([^\[\]]*)\]`)

func parseFilters(text string) []resourceFilter {
	var filters []resourceFilter
	for _, found := range bracketed.FindAllStringSubmatch(text, -1) {
		parts := append(strings.Split(found[1], ","), "", "")
		filters = append(filters, resourceFilter{parseKind(parts[0]), parts[1], parts[2]})
	}
	return filters
}

// exemptsUsers reports whether Kyverno passes over the requests of anyone who may be Argo CD or a controller.
func exemptsUsers(data manifest.Map) bool {
	for _, key := range []string{"excludeGroups", "excludeUsernames", "excludeRoles", "excludeClusterRoles"} {
		for name := range strings.SplitSeq(manifest.String(data, key), ",") {
			name = strings.TrimSpace(name)
			if name != "" && name[0] != '!' && name != "system:nodes" && name != "system:kube-scheduler" {
				return true
			}
		}
	}
	return false
}

func parseFlags(args []string) map[string]string {
	flags := map[string]string{}
	for _, arg := range args {
		name, setting, hasSetting := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if !hasSetting {
			setting = "true"
		}
		flags[name] = setting
	}
	return flags
}

// sees matches the requests that Kyverno runs any policy on.
func (s settings) sees(e *evaluation) match.Result {
	var budget value.Budget
	object := e.request.Body
	for _, filter := range s.filters {
		if !filter.kind.matches(object, &budget) {
			continue
		}
		isFiltered := budget.Matches(filter.namespace, object.Namespace()) && budget.Matches(filter.name, object.Name())
		if isFiltered || object.GroupKind() == manifest.Namespace && budget.Matches(filter.namespace, object.Name()) {
			return match.Result{}
		}
	}
	seen := match.Resources(&s.selectors, e.request).And(match.Result{Possible: true, Missing: s.unsure})
	if s.conditions != nil && seen.Possible {
		seen = seen.And(e.meetsWebhookConditions(s.conditions))
	}
	return seen
}

// honours matches the exceptions that Kyverno reads.
func (s settings) honours(exception manifest.Object) match.Result {
	namespace := s.flags["exceptionNamespace"]
	switch {
	case s.flags != nil && s.flags["enablePolicyException"] != "true":
		return match.Result{}
	case namespace == "":
		// Without a namespace, Kyverno read them all before 1.13, and reads none since.
		return maybe(policy.Missing{Kind: policy.MissingSetting, Name: "features.policyExceptions"})
	}
	return certainly(namespace == "*" || namespace == exception.Namespace())
}
