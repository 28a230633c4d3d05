package podsecurity

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/pod-security-admission/api"

	"github.com/synclint/synclint/lint/internal/policy"
)

// Exemption is what a policy engine lets off one check.
type Exemption struct {
	// Pod is set for the pod's own fields.
	Pod bool
	// Image, if it is not nil, picks containers.
	Image func(image string) bool
}

// Failure is a check that a pod does not pass.
type Failure struct {
	Check, Message, Field string
	// Missing is not empty if the pod may pass it after all.
	Missing []policy.Missing
}

// Failures runs every check up to a level, also those that a stricter one replaces, as policy engines do.
func Failures(level api.LevelVersion, object policy.Object, exemption func(check string) Exemption) []Failure {
	pod, err := policy.Decode[corev1.Pod](object)
	if err != nil {
		return nil // The API server refuses it before any policy sees it.
	}
	checks := Cluster{}.checks(level)
	if level.Level == api.LevelRestricted {
		for _, lower := range (Cluster{}).checks(api.LevelVersion{Level: api.LevelBaseline, Version: level.Version}) {
			if !slices.ContainsFunc(checks, func(other check) bool { return other.id == lower.id }) {
				checks = append(checks, lower)
			}
		}
	}
	var failures []Failure
	for _, c := range checks {
		if missing := c.unknowns(object); len(missing) > 0 {
			failures = append(failures, Failure{Check: string(c.id), Missing: missing})
			continue
		}
		result := c.run(pod)
		if result.Allowed || c.isExempt(pod, exemption(string(c.id))) {
			continue
		}
		message := result.ForbiddenReason + " (" + result.ForbiddenDetail + ")"
		failures = append(failures, Failure{Check: string(c.id), Message: message, Field: c.offendingField(object, pod)})
	}
	return failures
}

// isExempt reports whether an exemption covers all that a check objects to. A container is at fault if the check says
// more of the pod with it than of the pod alone.
func (c check) isExempt(pod *corev1.Pod, exemption Exemption) bool {
	alone := *pod
	alone.Spec.Containers = nil
	alone.Spec.InitContainers = nil
	own := c.run(&alone)
	if !own.Allowed && !exemption.Pod {
		return false
	}
	for _, container := range policy.Containers(pod) {
		alone.Spec.Containers = []corev1.Container{*container.Container}
		with := c.run(&alone)
		isAtFault := !with.Allowed && with.ForbiddenDetail != own.ForbiddenDetail
		if isAtFault && (exemption.Image == nil || !exemption.Image(container.Image)) {
			return false
		}
	}
	return true
}
