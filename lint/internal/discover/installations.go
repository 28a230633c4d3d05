package discover

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// installation is one that roots are still being added to.
type installation struct {
	*fleet.Installation
	// declared is its entry in the configuration, or nil.
	declared *config.Installation
	members  map[fleet.Identity]*fleet.App
	// instances holds the further Argo CDs that it starts.
	instances []*installation
}

// grouping puts root trees into installations.
type grouping struct {
	all         []*installation
	byConfig    map[*config.Installation]*installation
	byChildFile map[string]*installation
}

// addInstallations puts the root trees into installations, and gives each its settings and projects.
func (d *discovery) addInstallations(contents *fleet.Contents, roots []*tree) {
	g := &grouping{byConfig: map[*config.Installation]*installation{}, byChildFile: map[string]*installation{}}
	var looseProjects []*fleet.Object
	for number, t := range roots {
		home := g.homeOf(t)
		for _, document := range t.documents {
			if document.GroupKind() != manifest.AppProject {
				continue
			}
			looseProjects = append(looseProjects, document)
			if home != nil {
				home.Projects[document.Name()] = document
			}
		}
		for _, app := range t.apps {
			if home.add(app) {
				app.Root = number
				app.RootFile = t.claim
				app.Environment = t.environment
				contents.Apps = append(contents.Apps, app)
			}
		}
	}
	g.splitInstances()
	for _, i := range g.all {
		contents.Installations = append(contents.Installations, i.Installation)
	}
	d.addSettings(g.all, contents.Apps)
	addProjects(g.all, contents.Apps, looseProjects)
}

// homeOf returns a tree's installation. It may be nil for a tree without Applications.
func (g *grouping) homeOf(t *tree) *installation {
	childFiles := t.childFiles()
	home := g.byConfig[t.installation]
	if t.installation == nil {
		home = g.overlapping(t, childFiles)
	}
	if home == nil && len(t.apps) > 0 {
		home = g.found(t)
	}
	for _, file := range childFiles {
		g.byChildFile[file] = home
	}
	return home
}

// overlapping returns the installation of another root that reads one of the same files. Two such roots are more
// likely to overlap by mistake than to be for two clusters.
func (g *grouping) overlapping(t *tree, childFiles []string) *installation {
	for _, file := range childFiles {
		if other := g.byChildFile[file]; other != nil && other.members[t.tops[0].Identity()] == nil {
			other.Merged = true
			return other
		}
	}
	return nil
}

// found starts an installation with a tree.
func (g *grouping) found(t *tree) *installation {
	i := &installation{
		Installation: &fleet.Installation{Name: t.root.Path, Bootstrapped: t.isDir, Projects: map[string]*fleet.Object{}},
		declared:     t.installation,
		members:      map[fleet.Identity]*fleet.App{},
	}
	if t.installation != nil {
		i.Name = t.installation.Name
		i.Configured = true
		g.byConfig[t.installation] = i
	}
	g.all = append(g.all, i)
	return i
}

// childFiles returns the files of the Applications that a tree's top reads as a plain directory.
func (t *tree) childFiles() []string {
	var files []string
	for _, top := range t.tops {
		for _, child := range top.Children {
			rendered := child.Manifest.Render
			isFromDirectory := rendered != nil && rendered.Tool == output.Directory && !top.IsMultiSource()
			if isFromDirectory && child.Manifest.Origin.Path != "" {
				files = append(files, child.Manifest.Origin.Path)
			}
		}
	}
	return files
}

// add takes in an Application, or merges it with the one of that name which the installation has.
func (i *installation) add(app *fleet.App) (isNew bool) {
	app.Installation = i.Installation
	known := i.members[app.Identity()]
	if known == nil {
		i.members[app.Identity()] = app
		i.Apps = append(i.Apps, app)
		return true
	}
	for _, parent := range app.Parents {
		if i.members[parent.Identity()] != parent {
			continue
		}
		parent.Children = slices.DeleteFunc(parent.Children, func(child *fleet.App) bool { return child == app })
		link(parent, known)
		if known.Manifest.Owner == nil {
			known.Manifest = app.Manifest
		}
	}
	return false
}

func (d *discovery) addSettings(installations []*installation, apps []*fleet.App) {
	everywhere := renderedSettings(apps)
	// Those that show no settings of their own all get the same.
	var plain *installation
	for _, i := range installations {
		own := i.relevant(renderedSettings(i.Apps))
		i.SelfManaged = holdsConfigMap(own, argocd.MainConfigMap)
		isPlain := len(own) == 0 && i.declared == nil
		if isPlain && plain != nil {
			i.Settings, i.Holders = plain.Settings, plain.Holders
			continue
		}
		i.Settings, i.Holders = d.settingsFrom(i.declared, own, i.relevant(everywhere), i.relevant(d.looseSettings))
		if isPlain {
			plain = i
		}
	}
}

// relevant leaves out the operator's ArgoCD resources that stand for other instances: an instance runs the
// Applications in its own namespace.
func (i *installation) relevant(all []held) []held {
	return slices.DeleteFunc(slices.Clone(all), func(found held) bool {
		if found.holder == nil || found.holder.GroupKind().Kind != "ArgoCD" {
			return false
		}
		if owner := found.holder.Owner; owner != nil && owner.Cluster.Key != owner.Host.Key {
			return true
		}
		namespace, first := found.holder.DeclaredNamespace(), i.Apps[0]
		return namespace != "" && first.Object.Namespace() != "" && namespace != first.Namespace
	})
}

// addProjects gives each installation its own projects, and those from elsewhere that have only one definition.
func addProjects(installations []*installation, apps []*fleet.App, projects []*fleet.Object) {
	for _, i := range installations {
		for _, app := range i.Apps {
			for _, object := range app.Objects {
				if object.GroupKind() == manifest.AppProject {
					projects = append(projects, object)
					i.holderOf(object).Projects[object.Name()] = object
				}
			}
		}
	}
	latest, disputed := map[string]*fleet.Object{}, map[string]bool{}
	for _, project := range projects {
		name := project.Name()
		if other := latest[name]; other != nil && !manifest.Equal(other.Body["spec"], project.Body["spec"]) {
			disputed[name] = true
		}
		latest[name] = project
	}
	for _, app := range apps {
		name := app.Project()
		if app.Installation.Projects[name] == nil && latest[name] != nil && !disputed[name] {
			app.Installation.Projects[name] = latest[name]
		}
	}
}
