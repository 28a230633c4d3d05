// Package podsecurity judges a pod by the Pod Security Standards, with Kubernetes' own checks.
package podsecurity

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/pod-security-admission/api"
	standards "k8s.io/pod-security-admission/policy"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// Kind stands for Pod Security in a policy.Ref, whose name is then a level and a version.
const Kind = "PodSecurity"

const labelPrefix = "pod-security.kubernetes.io/"

// Cluster is how an API server is set up for Pod Security. The zero value is Kubernetes' default.
type Cluster struct {
	Defaults                               Defaults
	ExemptNamespaces, ExemptRuntimeClasses []string
	// Minor is the minor version of Kubernetes, or 0 if it is not known. A server has no checks newer than itself.
	Minor int
}

// Defaults holds what applies where a namespace lacks a label. An empty level is privileged.
type Defaults struct{ Enforce, EnforceVersion, Warn, Audit string }

// HasLabel reports whether any of a namespace's labels is for Pod Security.
func HasLabel(labels manifest.Map) bool {
	for key := range labels {
		if strings.HasPrefix(key, labelPrefix) {
			return true
		}
	}
	return false
}

// Applies reports whether any pod of a namespace can be in violation.
func (c Cluster) Applies(namespace *policy.Namespace) bool {
	if slices.Contains(c.ExemptNamespaces, namespace.Body.Name()) {
		return false
	}
	levels := c.levels(namespace)
	return !levels.FullyPrivileged()
}

func (c Cluster) levels(namespace *policy.Namespace) api.Policy {
	byDefault := func(level, version string) api.LevelVersion {
		parsed, _ := api.ParseVersion(version) // It is the latest if there is none.
		return api.LevelVersion{Level: cmp.Or(api.Level(level), api.LevelPrivileged), Version: parsed}
	}
	defaults := api.Policy{
		Enforce: byDefault(c.Defaults.Enforce, c.Defaults.EnforceVersion),
		Warn:    byDefault(c.Defaults.Warn, ""),
		Audit:   byDefault(c.Defaults.Audit, ""),
	}
	// A malformed label counts as the strictest level, as on the server.
	levels, _ := api.PolicyToEvaluate(manifest.StringMap(namespace.Body, "metadata", "labels"), defaults)
	return levels
}

// Validate judges a request. Of the modes that a pod violates it reports the strictest.
func (c Cluster) Validate(request policy.Request) policy.Verdict {
	var verdict policy.Verdict
	if request.Body.GroupKind() != policy.Pod || request.Namespace == nil || !c.Applies(request.Namespace) {
		return verdict
	}
	if slices.Contains(c.ExemptRuntimeClasses, manifest.String(request.Body, "spec", "runtimeClassName")) {
		return verdict
	}
	pod, err := policy.Decode[corev1.Pod](request.Object)
	if err != nil {
		return verdict // The API server refuses it before any policy sees it.
	}
	levels := c.levels(request.Namespace)
	for _, m := range []mode{
		{policy.Enforce, api.EnforceLevelLabel, levels.Enforce},
		{policy.Warn, api.WarnLevelLabel, levels.Warn},
		{policy.Audit, api.AuditLevelLabel, levels.Audit},
	} {
		verdict.Add(c.judge(request, pod, m))
		if len(verdict.Denials) > 0 {
			break
		}
	}
	return verdict
}

// mode is the level that a namespace asks for with one label.
type mode struct {
	policy.Mode
	label string
	level api.LevelVersion
}

func (c Cluster) judge(request policy.Request, pod *corev1.Pod, m mode) policy.Verdict {
	var verdict policy.Verdict
	ref := policy.Ref{Kind: Kind, Name: m.level.String()}
	var failed []standards.CheckResult
	var ids, fields []string
	for _, check := range c.checks(m.level) {
		result := check.run(pod)
		missing := check.unknowns(request.Object)
		if result.Allowed {
			// What a platform fills in meets the standards.
			missing = slices.DeleteFunc(missing, func(m policy.Missing) bool { return m.Kind == policy.MissingAssigned })
		}
		if len(missing) > 0 {
			verdict.AddUnknown(ref, missing...)
		} else if !result.Allowed {
			failed = append(failed, result)
			ids = append(ids, string(check.id))
			fields = append(fields, check.offendingField(request.Object, pod))
		}
	}
	if len(failed) == 0 {
		return verdict
	}
	if missing := c.unknownLevel(request, m); len(missing) > 0 {
		verdict.AddUnknown(policy.Ref{Kind: Kind, Name: strings.TrimPrefix(m.label, labelPrefix)}, missing...)
		return verdict
	}
	// What is written and wrong comes before what is lacking.
	slices.SortStableFunc(fields, func(a, b string) int {
		return cmp.Compare(lacks(request.Body, a), lacks(request.Body, b))
	})
	results := standards.AggregateCheckResults(failed)
	denial := policy.Denial{
		Policy:  ref,
		Rule:    strings.Join(ids, ","),
		Message: fmt.Sprintf("violates PodSecurity %q: %s", m.level.String(), results.ForbiddenDetail()),
		Fields:  fields,
		Mode:    m.Mode,
	}
	if request.Namespace.Body.Label(m.label) != "" {
		denial.Sources = []policy.Source{{Key: policy.KeyOf(request.Namespace.Body), Field: labelField(m.label)}}
	}
	return policy.Verdict{Denials: []policy.Denial{denial}}
}

// unknownLevel returns what is missing to tell that a mode applies to a pod.
func (c Cluster) unknownLevel(request policy.Request, m mode) []policy.Missing {
	namespace := request.Namespace
	if !namespace.Shown {
		return []policy.Missing{namespace.Missing()}
	}
	missing := slices.Concat(namespace.UnknownAt(labelField(m.label)), namespace.UnknownAt(labelField(m.label+"-version")))
	if len(c.ExemptRuntimeClasses) > 0 {
		missing = append(missing, request.UnknownAt("/spec/runtimeClassName")...)
	}
	return missing
}

func labelField(label string) string { return manifest.Pointer("metadata", "labels", label) }

func lacks(object manifest.Object, field string) int {
	if manifest.Has(object, field) {
		return 0
	}
	return 1
}

// check is one of the checks of a level.
type check struct {
	id  standards.CheckID
	run func(*corev1.Pod) standards.CheckResult
}

var allChecks = sync.OnceValue(standards.DefaultChecks)

// checks returns those of a level, in the server's order. Kubernetes' evaluator does not say which check gave which
// result, and that is what leads to the field.
func (c Cluster) checks(level api.LevelVersion) []check {
	version := level.Version
	if server := api.MajorMinorVersion(1, c.Minor); c.Minor > 0 && server.Older(version) {
		version = server
	}
	var checks []check
	var overridden []standards.CheckID
	for _, tier := range []api.Level{api.LevelBaseline, api.LevelRestricted} {
		if api.CompareLevels(tier, level.Level) > 0 {
			break
		}
		first := len(checks)
		for _, candidate := range allChecks() {
			revision := revisionAt(candidate, version)
			if candidate.Level != tier || revision == nil {
				continue
			}
			overridden = append(overridden, revision.OverrideCheckIDs...)
			checks = append(checks, check{candidate.ID, func(pod *corev1.Pod) standards.CheckResult {
				return revision.CheckPod(&metav1.ObjectMeta{Annotations: pod.Annotations}, &pod.Spec)
			}})
		}
		slices.SortFunc(checks[first:], func(a, b check) int { return cmp.Compare(a.id, b.id) })
	}
	return slices.DeleteFunc(checks, func(c check) bool { return slices.Contains(overridden, c.id) })
}

// revisionAt returns a check as a version of the standards has it, or nil if it came later.
func revisionAt(check standards.Check, version api.Version) *standards.VersionedCheck {
	for i, revision := range slices.Backward(check.Versions) {
		if !version.Older(revision.MinimumVersion) {
			return &check.Versions[i]
		}
	}
	return nil
}
