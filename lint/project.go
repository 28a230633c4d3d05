package lint

import (
	"github.com/synclint/synclint/lint/internal/project"
)

// Denial is something of an Application that its AppProject refuses.
type Denial struct {
	Application *Application
	// Object is the Application's manifest or one of its objects, and Field what is refused of it.
	Object *Object
	Field  string
	// What names it for a message.
	What string
	// Project is the AppProject. List is the key of its spec that decides, and Entry what would allow it there, if
	// anything would. If the Application's project is a misspelling of this one, List is "".
	Project *Object
	List    string
	Entry   any
	// Spelling is how the project writes the same repository, if it does.
	Spelling string
	// Doubt says what, unseen, could allow it after all.
	Doubt string
}

// Denials returns what the projects that are in the repository refuse.
func (r *Repository) Denials() []Denial {
	found := project.Denials(r.snapshot.Fleet.Apps, r.snapshot.Sites().ProjectSecrets())
	return convert(found, func(d project.Denial) Denial {
		return Denial{
			Application: r.apps[d.App],
			Object:      r.object(d.Object),
			Field:       d.Field,
			What:        d.What,
			Project:     r.object(d.Project),
			List:        d.List,
			Entry:       d.Entry,
			Spelling:    d.Spelling,
			Doubt:       d.Doubt.String(),
		}
	})
}
