package lint

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
)

// Denial is something of an Application that its AppProject refuses.
type Denial struct {
	// Object is the Application's manifest or one of its objects, and Field what is refused of it.
	Object *Object
	Field  string
	// What names it for a message.
	What string
	// Project is the AppProject. List is the key of its spec that decides, and Entry what would allow it there, if
	// anything would.
	Project *Object
	List    string
	Entry   any
	// Doubt says what, unseen, could allow it after all.
	Doubt string
}

// unfilled matches a placeholder that some other tool fills in.
var unfilled = regexp.MustCompile(`<[\w:/#. -]+>|\$\{|\$\(|\{\{`)

// Denials returns what the Application's project refuses. It is empty if the project is not in the repository.
func (a *Application) Denials() []Denial {
	held := a.app.Installation.Projects[a.app.Project()]
	if held == nil || a.IsSet {
		return nil
	}
	settings := a.app.Installation.Settings
	project, unseen := argocd.Project{Object: held.Body}.WithGlobal(settings, func(name string) manifest.Object {
		if global := a.app.Installation.Projects[name]; global != nil {
			return global.Body
		}
		return nil
	})
	var denials []Denial
	deny := func(d Denial) {
		if unfilled.MatchString(d.What + manifest.Inline(manifest.Get(held.Body, "spec", d.List))) {
			return
		}
		if d.Project = a.repository.object(held); unseen != "" {
			d.Doubt = "unless the global project " + unseen + " allows it"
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
		if url := source.WithoutCredentials(s.RepoURL()); url != "" && !project.AllowsSource(s.RepoURL()) {
			deny(Denial{Object: a.Manifest, Field: s.Field + "/repoURL", What: "the repository " + url, List: "sourceRepos", Entry: url})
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
		deny(destinationDenial(a.Manifest, "/spec/destination", to))
	}
	if len(denials) == 0 {
		a.denyObjects(project, to, deny)
	}
	return denials
}

func destinationDenial(object *Object, field string, to argocd.Destination) Denial {
	entry := manifest.Map{"namespace": to.Namespace, "server": cmp.Or(to.Server, "*")}
	if to.Server == "" && to.Name != "" {
		entry = manifest.Map{"namespace": to.Namespace, "name": to.Name}
	}
	what := fmt.Sprintf("the namespace %q on %s", to.Namespace, cmp.Or(to.Name, to.Server, "that cluster"))
	return Denial{Object: object, Field: field, What: what, List: "destinations", Entry: entry}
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
			deny(destinationDenial(object, "/metadata/namespace", elsewhere))
		}
	}
	if list := project.RefusesKind(manifest.Namespace, to.Namespace, false); createsNamespace && list != "" {
		d := kindDenial(a.Manifest, "/spec/syncPolicy/syncOptions", manifest.Namespace, list)
		d.What, d.Doubt = "the Namespace that CreateNamespace=true makes", "unless "+to.Namespace+" exists already"
		deny(d)
	}
}
