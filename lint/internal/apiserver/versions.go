package apiserver

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// laterChecks lists what Kubernetes began to refuse with no feature gate, found by running the oracle on each version.
var laterChecks = []struct {
	kind  manifest.GroupKind
	field string
	since int
}{
	{manifest.GroupKind{Group: "apps", Kind: "StatefulSet"}, "/spec/serviceName", 33},
	{manifest.GroupKind{Group: "apps", Kind: "StatefulSet"}, "/spec/template/spec", 34},
	{manifest.GroupKind{Group: "apps", Kind: "StatefulSet"}, "/spec/volumeClaimTemplates", 34},
	{manifest.GroupKind{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}, "/spec/scaleTargetRef/apiVersion", 34},
}

// isTooNew reports whether the server is older than the check that makes a refusal.
func (s *Server) isTooNew(object manifest.Object, refusal Refusal) bool {
	// These were checked apart from the rest of a StatefulSet's pod, and decoding was always strict.
	isOld := refusal.Reason == WrongType || refusal.Field == "/spec/template/spec/restartPolicy" ||
		refusal.Field == "/spec/template/spec/activeDeadlineSeconds"
	for _, check := range laterChecks {
		if check.kind == object.GroupKind() && manifest.Within(refusal.Field, check.field) {
			return !isOld && s.emulated() < check.since
		}
	}
	return false
}

// withVersions drops the refusals that the cluster's version does not make, and gives a condition to those that it may
// not make.
func (s *Server) withVersions(request Request, refusals []Refusal) []Refusal {
	refusals = slices.DeleteFunc(refusals, func(refusal Refusal) bool { return s.isTooNew(request.Object, refusal) })
	if len(refusals) == 0 || strategyOf(request.Object) == nil {
		return refusals
	}
	if s.minor > LibraryMinor {
		for i, refusal := range refusals {
			if refusal.Reason == Unsupported {
				refusals[i].Condition = Condition{NoNewValue, LibraryMinor}
			}
		}
	}
	if s.emulated() == LibraryMinor || request.Object.GroupKind() == manifest.CRD {
		return refusals
	}
	newest := s.attempt(request, LibraryMinor).Refusals
	for i, refusal := range refusals {
		if slices.ContainsFunc(newest, refusal.IsLike) {
			continue
		}
		switch {
		case s.minor == 0:
			refusals[i].Condition = Condition{OlderThan, s.firstToAllow(request, refusal)}
		case refusal.Reason != Invalid:
			// The object uses a feature, which its author may well have turned on. Few turn on a relaxed syntax.
			refusals[i].Condition = Condition{GateOff, s.firstToAllow(request, refusal)}
		}
	}
	return refusals
}

// firstToAllow returns the first minor version after the server's that does not make a refusal.
func (s *Server) firstToAllow(request Request, refusal Refusal) int {
	minor := s.emulated() + 1
	for minor < LibraryMinor && slices.ContainsFunc(s.attempt(request, minor).Refusals, refusal.IsLike) {
		minor++
	}
	return minor
}
