package lint

import "slices"

// Failure is a reason why Argo CD cannot render a source, generate a set's Applications, or accept a spec.
type Failure struct {
	// Applications holds those that it breaks, and Object the manifest of the first.
	Applications []*Application
	Object       *Object
	At           Place
	// Message says why, and Remedy what to do.
	Message, Remedy string
	// Doubt says what, unseen, could make it work after all. It is empty if nothing could.
	Doubt string
}

// Failures returns every reason why something does not render.
func (r *Repository) Failures() []Failure {
	faults := slices.Clone(r.fleet.Faults)
	for _, app := range r.fleet.Apps {
		faults = append(faults, app.Faults...)
	}
	failures := make([]Failure, len(faults))
	for i, fault := range faults {
		object := r.object(fault.Object)
		failures[i] = Failure{
			Applications: r.applicationsOf(fault.Apps), Object: object, Message: fault.Message, Remedy: fault.Remedy, Doubt: fault.Doubt,
			At: Place{Object: object, Path: fault.Path, Line: fault.Line, Field: fault.Field},
		}
		if len(fault.Apps) > 0 && fault.Apps[0].Guess != "" && fault.Doubt == "" {
			failures[i].Doubt = "given that " + fault.Apps[0].Guess
		}
	}
	return failures
}
