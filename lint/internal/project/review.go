package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/site"
	"github.com/synclint/synclint/lint/internal/source"
)

// review checks one Application against its project.
type review struct {
	app      *fleet.App
	declared *fleet.Object
	// project is the declared one, with what global projects and Secrets add.
	project argocd.Project
	// unseenGlobal names a global project that may add more, and unreadable, by list, a Secret that may.
	unseenGlobal string
	unreadable   map[string]string
	denials      []Denial
}

func newReview(app *fleet.App, declared *fleet.Object, secrets []argocd.ProjectSecret) *review {
	r := &review{app: app, declared: declared, unreadable: map[string]string{}}
	r.project, r.unseenGlobal = argocd.Project{Object: asStored(declared)}.WithGlobal(app.Installation.Settings, r.bodyOf)
	for _, secret := range secrets {
		switch {
		case secret.Project != "" && secret.Project != r.project.Name():
		case secret.Project == "" || secret.Entries == nil:
			r.unreadable[secret.List] = secret.Label
		default:
			r.project = r.with(secret.List, secret.Entries...)
		}
	}
	return r
}

func (r *review) bodyOf(project string) manifest.Object {
	if object := r.app.Installation.Projects[project]; object != nil {
		return asStored(object)
	}
	return nil
}

// asStored returns a project as the cluster holds it. Argo CD makes default itself, and a manifest that is applied over
// that changes only the lists which it declares.
func asStored(project *fleet.Object) manifest.Object {
	isReplaced := project.Owner != nil && project.Owner.Replaces(project.Body)
	if project.Name() != "default" || isReplaced {
		return project.Body
	}
	return manifest.MergePatch(argocd.DefaultProject(), project.Body)
}

// with returns the project with more items in a list of its spec.
func (r *review) with(list string, entries ...any) argocd.Project {
	longer := slices.Concat(manifest.List(r.project.Object, "spec", list), entries)
	return argocd.Project{Object: manifest.Set(r.project.Object, "/spec/"+list, longer)}
}

func (r *review) run() []Denial {
	r.checkOwnNamespace()
	for _, s := range r.app.Sources() {
		if s.RepoURL() != "" && !r.project.AllowsSource(s.RepoURL()) {
			r.denySource(s)
		}
	}
	to := r.destination()
	if !r.project.AllowsDestination(to) {
		r.denyDestination(r.app.Manifest, "/spec/destination", to)
	}
	// An Application that is refused never syncs.
	if len(r.denials) == 0 {
		r.checkObjects(to)
		r.checkCreatedNamespace(to.Namespace)
	}
	return r.denials
}

func (r *review) deny(d Denial) {
	listed := manifest.Inline(manifest.Get(r.declared.Body, "spec", d.List))
	if placeholder.Has(d.What+listed, placeholder.InProject) {
		return
	}
	d.App, d.Project = r.app, r.declared
	if r.unseenGlobal != "" {
		d.Doubt = doubt.GlobalProject.Of(r.unseenGlobal)
	} else if secret := r.unreadable[d.List]; secret != "" {
		d.Doubt = doubt.ProjectSecret.Of(secret)
	}
	r.denials = append(r.denials, d)
}

func (r *review) checkOwnNamespace() {
	app := r.app
	controlPlane := cmp.Or(app.Installation.Settings.Namespace, r.declared.Namespace, r.declared.DeclaredNamespace())
	isElsewhere := controlPlane != "" && app.Object.Namespace() != "" && app.Namespace != controlPlane
	if isElsewhere && !r.project.AllowsApplicationsIn(app.Namespace) {
		r.deny(Denial{
			Object: app.Manifest, Field: "/metadata/namespace", What: "Applications in the namespace " + app.Namespace,
			List: "sourceNamespaces", Entry: app.Namespace, Doubt: doubt.ControlPlane.Of(controlPlane),
		})
	}
}

// destination leaves out what is not known of the Application's.
func (r *review) destination() argocd.Destination {
	app := r.app
	to := argocd.Destination{Server: app.Cluster.Server, Name: app.Cluster.Name, Namespace: app.Destination().Namespace}
	if to.Name == argocd.InClusterName && app.Destination().Name == "" {
		to.Name = "" // The cluster that Argo CD runs in may have been renamed.
	}
	if app.StandIn.Exists() {
		to.Name, to.Server = "", ""
	}
	return to
}

func (r *review) denySource(s argocd.Source) {
	url := source.WithoutCredentials(s.RepoURL())
	d := Denial{Object: r.app.Manifest, Field: s.Field + "/repoURL", What: "the repository " + url, List: "sourceRepos"}
	if r.with(d.List, s.RepoURL()).AllowsSource(s.RepoURL()) {
		d.Entry = url
		for _, listed := range manifest.Strings(r.project.Object, "spec", d.List) {
			if source.CanonicalURL(listed) == source.CanonicalURL(url) {
				d.Spelling = source.WithoutCredentials(listed)
			}
		}
	}
	r.deny(d)
}

func (r *review) denyDestination(object *fleet.Object, field string, to argocd.Destination) {
	entry := manifest.Map{"namespace": to.Namespace, "server": cmp.Or(to.Server, "*")}
	if to.Server == "" && to.Name != "" {
		entry = manifest.Map{"namespace": to.Namespace, "name": to.Name}
	}
	what := fmt.Sprintf("the namespace %q on %s", to.Namespace, cmp.Or(to.Name, to.Server, "that cluster"))
	d := Denial{Object: object, Field: field, What: what, List: "destinations"}
	if r.with(d.List, entry).AllowsDestination(to) {
		d.Entry = entry
	}
	r.deny(d)
}

func kindDenial(object *fleet.Object, field string, kind manifest.GroupKind, list string) Denial {
	d := Denial{Object: object, Field: field, What: "the kind " + kind.String(), List: list}
	if strings.HasSuffix(list, "Whitelist") {
		d.Entry = manifest.Map{"group": kind.Group, "kind": kind.Kind}
	}
	return d
}

func (r *review) checkObjects(to argocd.Destination) {
	allowed := map[string]bool{to.Namespace: true, "": true}
	for _, object := range r.app.Objects {
		if !object.IsApplied() || !object.ScopeKnown {
			continue
		}
		key := object.Resource()
		if list := r.project.RefusesKind(key.GroupKind, key.Name, object.Namespaced); list != "" {
			r.deny(kindDenial(object, "/kind", key.GroupKind, list))
			continue
		}
		to.Namespace = key.Namespace
		allowed[key.Namespace] = allowed[key.Namespace] || r.project.AllowsDestination(to)
		if !allowed[key.Namespace] {
			r.denyDestination(object, "/metadata/namespace", to)
		}
	}
}

func (r *review) checkCreatedNamespace(name string) {
	list := r.project.RefusesKind(manifest.Namespace, name, false)
	isManaged := manifest.Has(r.app.Object, "/spec/syncPolicy/managedNamespaceMetadata")
	isLeftAlone := !isManaged && site.HasNamespaceAtFirst(r.app, name)
	if list == "" || name == "" || isLeftAlone || !r.app.HasSyncOption("CreateNamespace=true") {
		return
	}
	declaresIt := func(object *fleet.Object) bool {
		return object.IsApplied() && object.Key() == fleet.Key{GroupKind: manifest.Namespace, Name: name}
	}
	if !slices.ContainsFunc(r.app.Objects, declaresIt) {
		d := kindDenial(r.app.Manifest, "/spec/syncPolicy/syncOptions", manifest.Namespace, list)
		d.What = "the Namespace that CreateNamespace=true makes"
		d.Doubt = doubt.ExistsAlready.Of(name)
		r.deny(d)
	}
}
