package output

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/source"
)

// Problem is a reason why Argo CD cannot render. NewProblem makes one.
type Problem struct {
	Place
	Cause cause.Cause
	// Message, Remedy and Key are the Cause's. They are kept because only the render knows which secrets to mask in them.
	Message, Remedy, Key string
	// Missing holds the paths of the linted tree at which something was looked for in vain, if that is the cause.
	Missing []string
	// Doubt says what, unseen, could make the render work after all.
	Doubt doubt.Doubt
}

// NewProblem returns the Problem with a cause at a place.
func NewProblem(place Place, why cause.Cause) *Problem {
	return &Problem{Place: place, Cause: why, Message: why.Message(), Remedy: why.Remedy(), Key: why.Key()}
}

// ProblemAt returns a Problem at a field of the source or ApplicationSet.
func ProblemAt(field string, kind cause.Kind, subjects ...string) *Problem {
	return NewProblem(Place{Field: field}, kind.Of(subjects...))
}

func (p *Problem) Error() string { return p.Message }

// DependsOnValues reports whether other Helm values might prevent the Problem.
func (p *Problem) DependsOnValues() bool {
	return p.Cause.Kind == cause.HelmFails || p.Cause.Kind == cause.ValuesBreakSchema
}

// Lacking notes those of the paths that files does not have, if it is the linted tree. It returns p.
func (p *Problem) Lacking(files source.View, paths ...string) *Problem {
	if !files.Remote.IsLocal() {
		return p
	}
	for _, name := range paths {
		if resolved, kind := files.Stat(name); kind == source.Missing {
			p.Missing = append(p.Missing, resolved)
		}
	}
	return p
}

// LacksWithin reports whether the Problem comes from the absence of dir, or of something in it.
func (p *Problem) LacksWithin(dir string) bool {
	return slices.ContainsFunc(p.Missing, func(name string) bool { return source.Holds(dir, name) })
}
