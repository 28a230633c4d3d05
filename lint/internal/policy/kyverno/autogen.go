package kyverno

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// template is where the objects of a kind hold their pod. Autogen rewrites a policy on pods for each.
type template string

const (
	asWritten       template = ""
	podTemplate     template = "spec.template"
	cronJobTemplate template = "spec.jobTemplate.spec.template"
)

// controller is a kind that autogen knows.
type controller struct {
	resource string
	template template
}

var controllers = map[manifest.GroupKind]controller{
	{Group: "apps", Kind: "DaemonSet"}:   {"daemonsets", podTemplate},
	{Group: "apps", Kind: "Deployment"}:  {"deployments", podTemplate},
	{Group: "apps", Kind: "ReplicaSet"}:  {"replicasets", podTemplate},
	{Group: "apps", Kind: "StatefulSet"}: {"statefulsets", podTemplate},
	{Group: "batch", Kind: "Job"}:        {"jobs", podTemplate},
	{Group: "batch", Kind: "CronJob"}:    {"cronjobs", cronJobTemplate},
	// Only ClusterPolicy and Policy reach this one.
	{Kind: "ReplicationController"}: {"", podTemplate},
}

func forEachTemplate[T any](read func(template) T) map[template]func() T {
	lazy := map[template]func() T{}
	for _, t := range []template{asWritten, podTemplate, cronJobTemplate} {
		lazy[t] = sync.OnceValue(func() T { return read(t) })
	}
	return lazy
}

// templateFor returns asWritten for a kind to which autogen does not extend a policy.
func (d *definition) templateFor(kind manifest.GroupKind) template {
	if known, isController := controllers[kind]; isController && slices.Contains(d.controllers(), kind.Kind) {
		return known.template
	}
	return asWritten
}

func (t template) pointer() string {
	if t == asWritten {
		return ""
	}
	return manifest.Pointer(strings.Split(string(t), ".")...)
}

// wrap returns a pattern or a patch for a pod as one for its controller.
func (t template) wrap(forPod any) any { return manifest.Set(manifest.Map{}, t.pointer(), forPod) }

// classicControllers applies Kyverno's test, which one rule can fail for the whole policy.
func (d *definition) classicControllers() []string {
	namesPods := false
	for _, written := range manifest.Maps(d.spec, "rules") {
		steps := append(manifest.Maps(written, "mutate", "foreach"), manifest.MapAt(written, "mutate"))
		hasJSONPatch := slices.ContainsFunc(steps, func(step manifest.Map) bool { return !manifest.IsZero(step["patchesJson6902"]) })
		if hasJSONPatch || !manifest.IsZero(written["generate"]) {
			return nil
		}
		for _, f := range slices.Concat(readFilters(written["match"]).each(), readFilters(written["exclude"]).each()) {
			isNarrow := len(f.names) > 0 || f.selector != nil || f.annotations != nil
			if isNarrow || len(f.kinds) > 1 && f.namesPod() {
				return nil
			}
			namesPods = namesPods || slices.Contains(f.kinds, parseKind("Pod"))
		}
	}
	if !namesPods {
		return nil
	}
	const annotation = "pod-policies.kyverno.io/autogen-controllers"
	if chosen, isChosen := manifest.Get(d.object.Body, "metadata", "annotations", annotation).(string); isChosen {
		return strings.Split(chosen, ",")
	}
	var all []string
	for kind := range controllers {
		all = append(all, kind.Kind)
	}
	return all
}

func (d *definition) celControllers() []string {
	constraints := decodeMatch(manifest.MapAt(d.spec, "matchConstraints"))
	selector := constraints.ObjectSelector
	selects := selector != nil && len(selector.MatchLabels)+len(selector.MatchExpressions) > 0
	if selects || len(constraints.ExcludeResourceRules) > 0 || len(constraints.ResourceRules) != 1 {
		return nil
	}
	only := constraints.ResourceRules[0]
	isForPods := slices.Equal(slices.Concat(only.APIGroups, only.APIVersions, only.Resources), []string{"", "v1", "pods"})
	if !isForPods || len(only.ResourceNames) > 0 {
		return nil
	}
	chosen, isChosen := manifest.Get(d.spec, "autogen", "podControllers", "controllers").([]any)
	var kinds []string
	for kind, known := range controllers {
		if known.resource != "" && (!isChosen || slices.Contains(chosen, any(known.resource))) {
			kinds = append(kinds, kind.Kind)
		}
	}
	return kinds
}

// Kyverno moves expressions to the template by replacing text, wherever it stands. These find the text before a field
// of the pod, and the field.
var (
	podFieldInQuery    = regexp.MustCompile(`(request\.(?:object|oldObject)\.)(spec|metadata)`)
	podFieldInCEL      = regexp.MustCompile(`((?:object|oldObject)\.)(spec|metadata)`)
	podFieldInMutation = regexp.MustCompile(`\b((?:object|oldObject|Object)\.)(spec|metadata\.labels|metadata\.annotations)`)
)

func (t template) move(written any, podField *regexp.Regexp) any {
	moveText := func(text string) string { return podField.ReplaceAllString(text, "${1}"+string(t)+".${2}") }
	switch written := written.(type) {
	case string:
		return moveText(written)
	case []any:
		moved := make([]any, len(written))
		for i, item := range written {
			moved[i] = t.move(item, podField)
		}
		return moved
	case manifest.Map:
		moved := make(manifest.Map, len(written))
		for key, entry := range written {
			moved[moveText(key)] = t.move(entry, podField)
		}
		return moved
	}
	return written
}

// generateRule returns a rule on pods as one on their controllers.
func (t template) generateRule(written manifest.Map) manifest.Map {
	podField := podFieldInQuery
	if manifest.Get(written, "validate", "cel") != nil {
		podField = podFieldInCEL
	}
	generated, _ := t.move(written, podField).(manifest.Map)
	wrapped := []string{"/validate/pattern", "/mutate/patchStrategicMerge"}
	for i := range manifest.List(generated, "validate", "anyPattern") {
		wrapped = append(wrapped, manifest.Index("/validate/anyPattern", i))
	}
	for i, step := range manifest.Maps(generated, "mutate", "foreach") {
		delete(step, "order") // Autogen does not carry it over.
		wrapped = append(wrapped, manifest.Index("/mutate/foreach", i)+"/patchStrategicMerge")
	}
	for _, field := range wrapped {
		if forPod, _ := manifest.Lookup(generated, field); forPod != nil {
			generated = manifest.Set(generated, field, t.wrap(forPod))
		}
	}
	return generated
}

// generateValidation returns the spec of a ValidatingPolicy for controllers.
func (t template) generateValidation(spec manifest.Map) manifest.Map {
	// A template has no namespace of its own.
	back := strings.NewReplacer("bject."+string(t)+".metadata.namespace", "bject.metadata.namespace")
	generated, _ := manifest.Transform(t.move(spec, podFieldInCEL), func(leaf any) any {
		if text, isText := leaf.(string); isText {
			return back.Replace(text)
		}
		return leaf
	}).(manifest.Map)
	return generated
}

var objectLiteral = regexp.MustCompile(`(?s)^\s*Object\s*(\{.*\})\s*$`)

// generateMutation returns the spec of a MutatingPolicy for controllers. Its variables and JSON patches stay as written.
func (t template) generateMutation(spec manifest.Map) manifest.Map {
	generated := maps.Clone(spec)
	generated["matchConditions"] = t.move(spec["matchConditions"], podFieldInMutation)
	for i, mutation := range manifest.Maps(spec, "mutations") {
		text, _ := t.move(manifest.Get(mutation, "applyConfiguration", "expression"), podFieldInMutation).(string)
		if literal := objectLiteral.FindStringSubmatch(text); literal != nil {
			text = t.nest(strings.ReplaceAll(literal[1], "Object.metadata{", "Object."+string(t)+".metadata{"))
		}
		if text != "" {
			generated = manifest.Set(generated, manifest.Index("/mutations", i)+"/applyConfiguration/expression", text)
		}
	}
	return generated
}

// nest returns the CEL for an object whose template has some fields, which are written in braces.
func (t template) nest(fields string) string {
	keys := strings.Split(string(t), ".")
	var text strings.Builder
	typeName := "Object"
	for _, key := range keys {
		text.WriteString(typeName + "{" + key + ": ")
		typeName += "." + key
	}
	return text.String() + typeName + fields + strings.Repeat("}", len(keys))
}
