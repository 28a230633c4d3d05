package lint

import (
	"github.com/synclint/synclint/lint/internal/coverage"
)

// Failure is a reason why Argo CD cannot render a source, generate a set's Applications, or accept a spec.
type Failure struct {
	// Applications holds those that it breaks, and Object the manifest of the first.
	Applications []*Application
	Object       *Object
	At           Place
	// Message says why, and Remedy what to do.
	Message, Remedy string
	// Cause is equal for two failures of one sort, whatever their wording. Baselines store it.
	Cause string
	// Doubt says what, unseen, could make it work after all. It is empty if nothing could.
	Doubt string
	// IsShelved is set for an Application whose file the kustomization beside it, or an app of apps, leaves out.
	IsShelved bool
}

// Failures returns every reason why something does not render. What rendered at the base revision has no doubt
// about its root.
func (r *Repository) Failures() []Failure {
	return convert(coverage.Failures(r.snapshot.Fleet, r.pairing), func(fault coverage.Failure) Failure {
		object := r.object(fault.Object)
		return Failure{
			Applications: r.applicationsOf(fault.Apps),
			Object:       object,
			At:           Place{Object: object, Path: fault.Path, Line: fault.Line, Field: fault.Field},
			Message:      fault.Message,
			Remedy:       fault.Remedy,
			Cause:        fault.Key,
			Doubt:        fault.Unless.String(),
			IsShelved:    len(fault.Apps) == 1 && fault.Apps[0].IsShelved(),
		}
	})
}
