package kyverno

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/pod-security-admission/api"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/kyverno/value"
	"github.com/synclint/synclint/lint/internal/policy/podsecurity"
)

// controls holds the name by which an exclusion knows each check, by the check's id up to any underscore.
var controls = map[string]string{
	"allowPrivilegeEscalation": "Privilege Escalation",
	"appArmorProfile":          "AppArmor",
	"capabilities":             "Capabilities",
	"hostNamespaces":           "Host Namespaces",
	"hostPathVolumes":          "HostPath Volumes",
	"hostPorts":                "Host Ports",
	"privileged":               "Privileged Containers",
	"procMount":                "/proc Mount Type",
	"restrictedVolumes":        "Volume Types",
	"runAsNonRoot":             "Running as Non-root",
	"runAsUser":                "Running as Non-root user",
	"seLinuxOptions":           "SELinux",
	"seccompProfile":           "Seccomp",
	"sysctls":                  "Sysctls",
	"windowsHostProcess":       "HostProcess",
}

// exclusion lets a pod off a control.
type exclusion struct {
	written manifest.Map
	// missing is not empty if it may not apply.
	missing []policy.Missing
}

func (t *trial) validatePodSecurity(s *scope, written manifest.Map) outcome {
	level, levelErr := api.ParseLevel(manifest.String(written, "level"))
	version, versionErr := api.ParseVersion(cmp.Or(manifest.String(written, "version"), "latest"))
	if err := cmp.Or(levelErr, versionErr); err != nil {
		return outcomeOf(err)
	}
	pod, template := t.pod()
	if pod.Body == nil {
		return outcome{}
	}
	standard := api.LevelVersion{Level: level, Version: version}
	exclusions := t.exclusions(s, written, pod)
	var doubts []policy.Missing
	for _, one := range exclusions {
		doubts = append(doubts, one.missing...)
	}
	// What fails although every doubtful exclusion is granted is certain.
	var messages, fields []string
	var missing []policy.Missing
	for _, failure := range podsecurity.Failures(standard, pod, t.exemptions(exclusions)) {
		missing = append(missing, failure.Missing...)
		if len(failure.Missing) == 0 {
			messages = append(messages, failure.Message)
			fields = append(fields, failure.Field)
		}
	}
	if len(messages) > 0 {
		// What is written and wrong comes before what is lacking.
		field := fields[max(0, slices.IndexFunc(fields, func(field string) bool { return manifest.Has(pod.Body, field) }))]
		message := fmt.Sprintf("violates PodSecurity %q: %s", standard.String(), strings.Join(messages, ", "))
		return outcome{status: failed, message: message, field: template + field, source: "/podSecurity"}
	}
	certain := slices.DeleteFunc(exclusions, func(one exclusion) bool { return len(one.missing) > 0 })
	if len(doubts) > 0 && len(podsecurity.Failures(standard, pod, t.exemptions(certain))) > 0 {
		missing = append(missing, doubts...)
	}
	if len(missing) > 0 {
		return unsure(missing...)
	}
	return outcome{status: passed}
}

// pod returns the request's pod, and where it stands in the object. Its body is nil for a kind that has none.
func (e *evaluation) pod() (pod policy.Object, template string) {
	if e.request.Body.GroupKind() == policy.Pod {
		return e.request.Object, ""
	}
	pod.Body, template = apiserver.PodOf(e.request.Body)
	pod.Unknown = map[string]policy.Missing{}
	for field, missing := range e.request.Unknown {
		if manifest.Within(field, template) {
			pod.Unknown[strings.TrimPrefix(field, template)] = missing
		}
	}
	return pod, template
}

// exclusions returns those of the rule and of its exceptions.
func (t *trial) exclusions(s *scope, written manifest.Map, pod policy.Object) []exclusion {
	var unknownImages []policy.Missing
	for _, field := range manifest.SortedKeys(pod.Unknown) {
		if strings.HasSuffix(field, "/image") {
			unknownImages = append(unknownImages, pod.Unknown[field])
		}
	}
	var all []exclusion
	add := func(entries []manifest.Map, missing []policy.Missing) {
		for _, entry := range entries {
			one := exclusion{written: entry, missing: slices.Clip(missing)}
			// Kubernetes' checks do not say which field and value they object to. Kyverno has a fork that does.
			if entry["restrictedField"] != nil {
				one.missing = append(one.missing, value.Unsupported("podSecurity's restrictedField").Missing)
			}
			if entry["images"] != nil && len(unknownImages) > 0 {
				one.written = manifest.Set(entry, "/images", []any{"*"})
				one.missing = append(one.missing, unknownImages...)
			}
			all = append(all, one)
		}
	}
	add(manifest.Maps(written, "exclude"), nil)
	for _, x := range t.set.exceptions {
		if applies := x.appliesToRule(s); applies.Possible {
			add(manifest.Maps(x.spec, "podSecurity"), applies.Missing)
		}
	}
	return all
}

func (t *trial) exemptions(exclusions []exclusion) func(check string) podsecurity.Exemption {
	return func(check string) podsecurity.Exemption {
		id, _, _ := strings.Cut(check, "_")
		var exemption podsecurity.Exemption
		var images []string
		for _, one := range exclusions {
			if one.written["controlName"] == controls[id] {
				images = append(images, manifest.Strings(one.written, "images")...)
				exemption.Pod = exemption.Pod || manifest.IsZero(one.written["images"])
			}
		}
		exemption.Image = func(image string) bool { return t.budget.MatchesAny(images, image) }
		return exemption
	}
}
