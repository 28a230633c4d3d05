package apiserver

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// withVersions gives a condition to each refusal that another version of Kubernetes would not make, unless the
// cluster's version settles the matter.
func (s *Server) withVersions(request Request, refusals []Refusal) []Refusal {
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
