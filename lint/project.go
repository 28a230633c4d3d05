package lint

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
	"github.com/synclint/synclint/lint/internal/suggest"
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

// unfilled matches a placeholder that some other tool fills in.
var unfilled = regexp.MustCompile(`<[\w:/#. -]+>|\$\{|\$\(|\{\{`)

// Denials returns what the projects that are in the repository refuse.
func (r *Repository) Denials() []Denial {
	var denials []Denial
	scoped := scopedSecrets(r.fleet.Apps)
	for _, a := range r.applications {
		if held := a.app.Installation.Projects[a.app.Project()]; held != nil {
			denials = append(denials, a.denials(held, scoped)...)
		} else if meant := a.meantProject(); meant != nil {
			denials = append(denials, Denial{
				Application: a, Object: a.Manifest, Field: "/spec/project", What: a.app.Project(), Project: r.object(meant), Doubt: "unless it is created elsewhere",
			})
		}
	}
	return denials
}

// seriesMark matches what tells apart the names of a series, such as team-a and team-b, or dev1 and dev2.
var seriesMark = regexp.MustCompile(`-\w{1,4}$|\d+$`)

// meantProject returns the project whose name the Application's is a slip of the pen for, or nil.
func (a *Application) meantProject() *fleet.Object {
	name, projects := a.app.Project(), a.app.Installation.Projects
	meant := suggest.Closest(name, manifest.SortedKeys(projects))
	if name == "default" || meant == "" || seriesMark.ReplaceAllString(name, "") == seriesMark.ReplaceAllString(meant, "") || unfilled.MatchString(name) {
		return nil
	}
	return projects[meant]
}

func (a *Application) denials(held *fleet.Object, scoped []scopedSecret) []Denial {
	settings := a.app.Installation.Settings
	project, unseen := argocd.Project{Object: held.Body}.WithGlobal(settings, func(name string) manifest.Object {
		if global := a.app.Installation.Projects[name]; global != nil {
			return global.Body
		}
		return nil
	})
	project, unreadable := withScoped(project, scoped)
	var denials []Denial
	deny := func(d Denial) {
		if unfilled.MatchString(d.What + manifest.Inline(manifest.Get(held.Body, "spec", d.List))) {
			return
		}
		if d.Application, d.Project = a, a.repository.object(held); unseen != "" {
			d.Doubt = "unless the global project " + unseen + " allows it"
		} else if secret := unreadable[d.List]; secret != "" {
			d.Doubt = "unless " + secret + " scopes it to the project"
		}
		denials = append(denials, d)
	}
	if home := cmp.Or(settings.Namespace, held.Namespace, held.Body.Namespace()); home != "" && a.app.Object.Namespace() != "" && a.app.Namespace != home && !project.AllowsApplicationsIn(a.app.Namespace) {
		deny(Denial{
			Object: a.Manifest, Field: "/metadata/namespace", What: "Applications in the namespace " + a.app.Namespace, List: "sourceNamespaces", Entry: a.app.Namespace,
			Doubt: "if Argo CD runs in " + home,
		})
	}
	for _, s := range a.app.Sources() {
		if s.RepoURL() != "" && !project.AllowsSource(s.RepoURL()) {
			deny(sourceDenial(project, a.Manifest, s))
		}
	}
	to := argocd.Destination{Server: a.app.Cluster.Server, Name: a.app.Cluster.Name, Namespace: a.app.Destination().Namespace}
	// The cluster that Argo CD runs in may have been renamed, and a stand-in could be any.
	if to.Name == argocd.InClusterName && a.app.Destination().Name == "" {
		to.Name = ""
	}
	if a.app.StandIn != "" {
		to.Name, to.Server = "", ""
	}
	if !project.AllowsDestination(to) {
		deny(destinationDenial(project, a.Manifest, "/spec/destination", to))
	}
	if len(denials) == 0 {
		a.denyObjects(project, to, deny)
	}
	return denials
}

// withEntry returns the project with one more item in a list of its spec.
func withEntry(project argocd.Project, list string, entry any) argocd.Project {
	return argocd.Project{Object: manifest.Set(project.Object, "/spec/"+list, append(slices.Clip(manifest.List(project.Object, "spec", list)), entry))}
}

func sourceDenial(project argocd.Project, application *Object, s argocd.Source) Denial {
	url := source.WithoutCredentials(s.RepoURL())
	d := Denial{Object: application, Field: s.Field + "/repoURL", What: "the repository " + url, List: "sourceRepos"}
	if withEntry(project, d.List, s.RepoURL()).AllowsSource(s.RepoURL()) {
		d.Entry = url
	}
	for _, listed := range manifest.Strings(project.Object, "spec", d.List) {
		if d.Entry != nil && source.CanonicalURL(listed) == source.CanonicalURL(url) {
			d.Spelling = source.WithoutCredentials(listed)
		}
	}
	return d
}

func destinationDenial(project argocd.Project, object *Object, field string, to argocd.Destination) Denial {
	entry := manifest.Map{"namespace": to.Namespace, "server": cmp.Or(to.Server, "*")}
	if to.Server == "" && to.Name != "" {
		entry = manifest.Map{"namespace": to.Namespace, "name": to.Name}
	}
	d := Denial{Object: object, Field: field, What: fmt.Sprintf("the namespace %q on %s", to.Namespace, cmp.Or(to.Name, to.Server, "that cluster")), List: "destinations"}
	if withEntry(project, d.List, entry).AllowsDestination(to) {
		d.Entry = entry
	}
	return d
}

func (a *Application) denyObjects(project argocd.Project, to argocd.Destination, deny func(Denial)) {
	kindDenial := func(object *Object, field string, kind manifest.GroupKind, list string) Denial {
		d := Denial{Object: object, Field: field, What: "the kind " + kind.String(), List: list}
		if strings.HasSuffix(list, "Whitelist") {
			d.Entry = manifest.Map{"group": kind.Group, "kind": kind.Kind}
		}
		return d
	}
	createsNamespace, allowed := a.HasSyncOption("CreateNamespace=true") && to.Namespace != "", map[string]bool{to.Namespace: true, "": true}
	for _, object := range a.Objects {
		kind := object.object.Body.GroupKind()
		if !object.IsApplied() || !object.ScopeKnown() {
			continue
		}
		createsNamespace = createsNamespace && (kind != manifest.Namespace || object.Name != to.Namespace)
		elsewhere := argocd.Destination{Server: to.Server, Name: to.Name, Namespace: object.Namespace}
		if list := project.RefusesKind(kind, object.Name, object.object.Namespaced); list != "" {
			deny(kindDenial(object, "/kind", kind, list))
		} else if allowed[object.Namespace] = allowed[object.Namespace] || project.AllowsDestination(elsewhere); !allowed[object.Namespace] {
			deny(destinationDenial(project, object, "/metadata/namespace", elsewhere))
		}
	}
	if list := project.RefusesKind(manifest.Namespace, to.Namespace, false); createsNamespace && list != "" {
		d := kindDenial(a.Manifest, "/spec/syncPolicy/syncOptions", manifest.Namespace, list)
		d.What, d.Doubt = "the Namespace that CreateNamespace=true makes", "unless "+to.Namespace+" exists already"
		deny(d)
	}
}
