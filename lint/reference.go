package lint

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/impact"
	"github.com/synclint/synclint/lint/internal/reference"
)

// Reference is something that an object needs, and that the merge removes or the repository evidently forgets.
type Reference struct {
	// To is what is needed. Object needs it, and Field points at that need.
	To     Resource
	Object *Object
	Field  string
	// Application is the one that suffers.
	Application *Application
	// Effect is what comes of it. It is NoEffect for what leaves Git but stays on the cluster.
	Effect Effect
	Doubt  string

	// Cause says how the merge removes it, and At is the line that does. Both are empty if it is forgotten.
	Cause string
	At    Place

	// Meant is the name that was probably meant, and Maker what makes that. Both are empty if the merge removes it.
	Meant string
	Maker *Object
}

// MissingReferences returns what the working tree removes of Repository.Base while it is needed, and then what the
// repository forgets.
func (r *Repository) MissingReferences() []Reference {
	var references []Reference
	isRemoved := map[*fleet.Object][]fleet.Key{}
	for _, c := range r.changes() {
		for _, need := range c.Needs {
			isRemoved[need.User] = append(isRemoved[need.User], need.Key)
			references = append(references, r.removedReference(c, need))
		}
	}
	for _, missing := range reference.Find(r.snapshot.Fleet, r.snapshot.Sites(), r.snapshot.Files) {
		if !slices.Contains(isRemoved[missing.User], missing.Key) {
			references = append(references, r.forgottenReference(missing))
		}
	}
	return references
}

func (r *Repository) removedReference(c *impact.Change, need impact.Need) Reference {
	application := r.inEither(need.App)
	return Reference{
		To:          newResource(need.Key),
		Object:      application.repository.object(need.User),
		Field:       need.Field,
		Application: application,
		Effect:      Effect(c.EffectOn(need)),
		Doubt:       cmp.Or(c.Doubt, need.Doubt).String(),
		Cause:       c.Cause(),
		At:          placeOf(c.Edit),
	}
}

func (r *Repository) forgottenReference(missing reference.Missing) Reference {
	return Reference{
		To:          newResource(missing.Key),
		Object:      r.object(missing.User),
		Field:       missing.Field,
		Application: r.apps[missing.User.Owner],
		Effect:      Effect(missing.Effect()),
		Doubt:       doubt.CreatedElsewhere.Doubt().String(),
		Meant:       missing.Meant,
		Maker:       r.object(missing.Maker),
	}
}
