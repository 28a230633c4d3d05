package fleet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/kustomize"
	"github.com/synclint/synclint/lint/internal/render/loose"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// assemble puts the root trees into installations, and gives each its settings and projects.
func (d *discovery) assemble(roots []*tree) *Fleet {
	fleet := &Fleet{Aliases: d.known.aliases}
	slices.SortStableFunc(roots, func(a, b *tree) int { return strings.Compare(a.claim, b.claim) })
	byConfig, byChildFile := map[*config.Installation]*Installation{}, map[string]*Installation{}
	var looseProjects []*Object
	for number, t := range roots {
		t.doubtIfShelved()
		installation := byConfig[t.installation]
		for _, file := range t.childFiles() {
			if sharer := byChildFile[file]; installation == nil && sharer != nil && t.installation == nil && sharer.names[t.tops[0].identity()] == nil {
				installation, sharer.merged = sharer, true
			}
		}
		if installation == nil && len(t.apps) > 0 {
			installation = &Installation{Name: t.root.Path, configured: t.installation, bootstrap: t.isDir, names: map[string]*App{}, Projects: map[string]*Object{}}
			if fleet.Installations = append(fleet.Installations, installation); t.installation != nil {
				installation.Name, byConfig[t.installation] = t.installation.Name, installation
			}
		}
		for _, file := range t.childFiles() {
			byChildFile[file] = installation
		}
		for _, document := range t.documents {
			if document.Body.GroupKind() == manifest.AppProject {
				if looseProjects = append(looseProjects, document); installation != nil {
					installation.Projects[document.Body.Name()] = document
				}
			}
		}
		for _, app := range t.apps {
			if installation.add(app) {
				app.Root, fleet.Apps = number, append(fleet.Apps, app)
			}
		}
	}
	d.addSettings(fleet)
	addProjects(fleet, looseProjects)
	d.addNeeds(fleet)
	d.addExtras(fleet, roots)
	d.addAssumptions(fleet, roots)
	fleet.resolveScopes()
	return fleet
}

// doubtIfShelved keeps errors off an Application that was taken out of its kustomization, but whose file was kept. One
// that renders others is more likely to be the root.
func (t *tree) doubtIfShelved() {
	if !t.unlisted || slices.ContainsFunc(t.apps, func(app *App) bool { return !app.IsSet && len(app.Children) > 0 }) {
		return
	}
	for _, app := range t.apps {
		app.StandIn = cmp.Or(app.StandIn, "a file that the kustomization beside it leaves out, and that may not be applied")
	}
}

// childFiles returns the files of the Applications that a tree's top reads as a plain directory. Two roots that read
// the same one are more likely to overlap by mistake than to be for two clusters.
func (t *tree) childFiles() []string {
	var files []string
	for _, top := range t.tops {
		for _, child := range top.Children {
			if rendered := child.Manifest.Render; rendered != nil && rendered.Tool == output.Directory && !top.IsMultiSource() && child.Manifest.Origin.Path != "" {
				files = append(files, child.Manifest.Origin.Path)
			}
		}
	}
	return files
}

// add takes in an Application, or merges it with the one of that name which the installation has.
func (i *Installation) add(app *App) bool {
	app.Installation = i
	known := i.names[app.identity()]
	if known == nil {
		i.names[app.identity()], i.Apps = app, append(i.Apps, app)
		return true
	}
	for _, parent := range app.Parents {
		if i.names[parent.identity()] == parent {
			parent.Children = slices.DeleteFunc(parent.Children, func(child *App) bool { return child == app })
			if link(parent, known); known.Manifest.Owner == nil {
				known.Manifest = app.Manifest
			}
		}
	}
	return false
}

func (d *discovery) addSettings(fleet *Fleet) {
	everywhere := renderedSettings(fleet.Apps)
	var shared *Installation
	for _, installation := range fleet.Installations {
		own := installation.relevant(renderedSettings(installation.Apps))
		installation.ownsArgoCD = slices.ContainsFunc(own, func(found held) bool { return slices.Contains(found.ConfigMaps, argocd.MainConfigMap) })
		if len(own) == 0 && installation.configured == nil && shared != nil {
			installation.Settings, installation.Holders = shared.Settings, shared.Holders
			continue
		}
		installation.Settings, installation.Holders = d.settingsFrom(installation.configured, own, installation.relevant(everywhere), installation.relevant(d.looseSettings))
		if len(own) == 0 && installation.configured == nil {
			shared = installation
		}
	}
}

// addProjects gives each installation its own projects, and those from elsewhere that have only one definition.
func addProjects(fleet *Fleet, all []*Object) {
	for _, app := range fleet.Apps {
		for _, object := range app.Objects {
			if object.Body.GroupKind() == manifest.AppProject {
				all, app.Installation.Projects[object.Body.Name()] = append(all, object), object
			}
		}
	}
	only, disputed := map[string]*Object{}, map[string]bool{}
	for _, project := range all {
		name := project.Body.Name()
		disputed[name] = disputed[name] || only[name] != nil && !manifest.Equal(only[name].Body["spec"], project.Body["spec"])
		only[name] = project
	}
	for _, app := range fleet.Apps {
		if name := app.Project(); app.Installation.Projects[name] == nil && only[name] != nil && !disputed[name] {
			app.Installation.Projects[name] = only[name]
		}
	}
}

// addNeeds reports the renders that work only with settings which Argo CD does not have.
func (d *discovery) addNeeds(fleet *Fleet) {
	var users []*App
	for _, app := range fleet.Apps {
		settings := app.Installation.Settings
		options := settings.Value(argocd.MainConfigMap, "kustomize.buildOptions")
		for _, rendered := range app.Renders {
			if rendered.Local && !slices.Contains(users[max(0, len(users)-1):], app) {
				users = append(users, app)
			}
			checkKustomizeVersion(app, rendered, settings)
			isPlugin := manifest.Has(app.Object, rendered.Field+"/plugin")
			for _, need := range rendered.Needs {
				if words := strings.Fields(need.Option); isPlugin || strings.Contains(options, words[len(words)-1]) || settings.Unreadable["kustomize.buildOptions"] != "" {
					continue
				}
				problem := output.Problem{
					Place: need.Place, Message: "the kustomization reads a file outside its own directory, which Kustomize refuses by default",
					Remedy: "add to argocd-cm:\nkustomize.buildOptions: " + strings.TrimSpace(options+" "+need.Option),
				}
				if need.Option == kustomize.EnableHelm {
					problem.Message = "helmCharts needs --enable-helm, which Argo CD does not pass by default"
				}
				if problem.Path == "" {
					problem.Field = rendered.Field
				}
				if !settings.Seen[argocd.MainConfigMap] {
					problem.Doubt = "unless argocd-cm, which is not in the repository, has that build option"
				} else if options == "" {
					problem.Doubt = "unless build options are set outside the repository"
				}
				app.Faults = append(app.Faults, Fault{Problem: problem, Object: app.Manifest, Apps: []*App{app}})
			}
		}
	}
	if len(d.escapingLinks) > 0 && len(users) > 0 && d.known.settings.Value(argocd.ParamsConfigMap, "reposerver.allow.oob.symlinks") != "true" {
		fault := Fault{Object: users[0].Manifest, Apps: users, Problem: output.Problem{
			Place:   output.Place{Field: users[0].Renders[0].Field},
			Message: fmt.Sprintf("the symbolic link %s leads outside the repository, which fails every source in it", d.escapingLinks[0]),
			Remedy:  "remove the link, or have git ignore it", Doubt: "if that link is committed",
		}}
		fleet.Faults = append(fleet.Faults, fault)
	}
}

// addExtras adds the remotes, the configured CRDs and the unreached manifests.
func (d *discovery) addExtras(fleet *Fleet, roots []*tree) {
	remotes, used := map[source.Remote]bool{}, map[string]bool{}
	note := func(result *output.Result) {
		for _, remote := range result.Remotes {
			if !remotes[remote] {
				remotes[remote], fleet.Remotes = true, append(fleet.Remotes, remote)
			}
		}
		for _, object := range result.Objects {
			used[object.Origin.Path] = true
		}
	}
	for _, t := range roots {
		note(t.skipped)
		for file := range t.used {
			used[file] = true
		}
	}
	for _, app := range fleet.Apps {
		for _, rendered := range app.Renders {
			note(rendered.Result)
		}
	}
	for _, pattern := range d.Config.Catalogue.CRDs {
		for _, name := range d.glob(pattern) {
			documents, _ := d.read(loose.Request{Path: name})
			for _, document := range documents {
				fleet.CRDs = append(fleet.CRDs, document.Body)
			}
		}
	}
	if d.Unreached {
		fleet.Unreached = d.unreached(used)
	}
}

// UnreachedName stands for an Application in findings about manifests that none renders.
const UnreachedName = "(unreached)"

// unreached gathers the manifests that no Application renders, as if one with default options did.
func (d *discovery) unreached(used map[string]bool) *App {
	body := manifest.Object{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": manifest.Map{"name": UnreachedName}}
	app := &App{Application: argocd.Application{Object: body}, Manifest: &Object{Object: output.Object{Body: body}}, Cluster: Cluster{Key: UnreachedName, Platform: d.Config.Platform}}
	app.Installation = &Installation{Name: UnreachedName, Settings: d.known.settings, configured: &config.Installation{}}
	patches := d.readKustomizations().partial
	for _, file := range d.files {
		if used[file.path] || patches[file.path] || file.chart != "" || file.isKustomization || !isYAML(file.path) {
			continue
		}
		documents, _ := d.read(loose.Request{Path: file.path})
		for _, document := range documents {
			if document.Body.APIVersion() != "" && document.Body.Kind() != "" && cmp.Or(document.Body.Name(), manifest.String(document.Body, "metadata", "generateName")) != "" {
				document.Owner, app.Objects = app, append(app.Objects, document)
			}
		}
	}
	return app
}
