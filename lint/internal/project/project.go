// Package project finds what AppProjects refuse of their Applications.
package project

import (
	"regexp"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/suggest"
)

// Denial is something of an Application that its AppProject refuses.
type Denial struct {
	App *fleet.App
	// Object is the Application's manifest or one of its objects, and Field what is refused of it.
	Object *fleet.Object
	Field  string
	// What names it for a message. Baselines store it.
	What string
	// Project is the AppProject. List is the key of its spec that decides, and Entry what would allow it there, if
	// anything would. If the Application's project is a misspelling of this one, List is "".
	Project *fleet.Object
	List    string
	Entry   any
	// Spelling is how the project writes the same repository, if it does.
	Spelling string
	Doubt    doubt.Doubt
}

// Denials returns what the projects that are in the repository refuse.
func Denials(apps []*fleet.App, secrets []argocd.ProjectSecret) []Denial {
	var denials []Denial
	for _, app := range apps {
		if app.IsSet {
			continue
		}
		if declared := app.Installation.Projects[app.Project()]; declared != nil {
			denials = append(denials, newReview(app, declared, secrets).run()...)
		} else if meant := meantProject(app); meant != nil {
			denials = append(denials, Denial{
				App: app, Object: app.Manifest, Field: "/spec/project", What: app.Project(),
				Project: meant, Doubt: doubt.CreatedElsewhere.Doubt(),
			})
		}
	}
	return denials
}

// seriesMark matches what tells apart the names of a series, such as team-a and team-b, or dev1 and dev2.
var seriesMark = regexp.MustCompile(`-\w{1,4}$|\d+$`)

// meantProject returns the project whose name the Application's is a slip of the pen for, or nil.
func meantProject(app *fleet.App) *fleet.Object {
	name, projects := app.Project(), app.Installation.Projects
	if name == "default" || placeholder.Has(name, placeholder.InProject) {
		return nil
	}
	meant := suggest.Closest(name, manifest.SortedKeys(projects))
	if meant == "" || seriesMark.ReplaceAllString(name, "") == seriesMark.ReplaceAllString(meant, "") {
		return nil
	}
	return projects[meant]
}
