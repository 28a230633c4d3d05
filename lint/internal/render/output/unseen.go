package output

import (
	"errors"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/source"
)

// UnseenGap returns the gap for a part of a tree that cannot be seen.
func UnseenGap(unseen *source.Unseen) Gap {
	advice := Advice{Action: AllowReading}
	switch unseen.Obstacle {
	case source.NotCheckedOut:
		advice = Advice{Action: UpdateSubmodules}
	case source.NotFetched:
		advice = notAtHand(unseen.Submodule, unseen.Err).Advice
	case source.Unaddressed:
		advice = Advice{Action: AddressSubmodule}
	case source.LeftOut:
		advice = Advice{Action: WidenCheckout, Path: unseen.Path}
	case source.NotInClone:
		advice = Advice{Action: CompleteClone}
	}
	return NewGap(RepositoryGap, unseen.Error(), advice)
}

// AddUnseen records all that a render could not see, and asks for the submodules among it.
func (r *Result) AddUnseen(all []*source.Unseen) {
	for _, unseen := range all {
		if unseen.Obstacle == source.NotFetched {
			r.use(unseen.Submodule)
		}
		if problem := absenceIn(unseen.Err); problem != nil {
			r.Fail(Place{}, problem)
		} else {
			r.AddGap(UnseenGap(unseen))
		}
	}
}

// absenceIn returns the Problem if an error says that a Remote does not exist, or else nil. A name with a placeholder is
// not the one that Argo CD will ask for.
func absenceIn(err error) *Problem {
	absence, ok := errors.AsType[*source.Absence](err)
	if !ok {
		return nil
	}
	if !canBeFetched(absence.Remote) || placeholder.Has(absence.Remote.Chart, placeholder.InSource) {
		return nil
	}
	problem := NewProblem(Place{}, cause.SourceAbsent.Of(absence.Remote.String(), absence.Answer))
	if absence.FromMirror {
		problem.Doubt = doubt.MirrorBehind.Doubt()
	}
	return problem
}

// AskedAt gives an error of Result.Open the place that asks for the Remote, if it is a Problem.
func AskedAt(place Place, err error) error {
	if problem, ok := errors.AsType[*Problem](err); ok {
		problem.Place = place
	}
	return err
}
