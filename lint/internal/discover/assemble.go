package discover

import (
	"maps"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/loose"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// assemble makes the contents of a fleet from its root trees.
func (d *discovery) assemble(roots []*tree) *fleet.Contents {
	contents := &fleet.Contents{Aliases: d.known.aliases}
	slices.SortStableFunc(roots, func(a, b *tree) int { return strings.Compare(a.claim, b.claim) })
	doubtShelved(roots)
	d.addInstallations(contents, roots)
	d.checkAgainstSettings(contents)
	contents.Remotes = remotesOf(contents.Apps, roots)
	d.accountForUnseen(contents)
	crds, passedOver := d.configuredCRDs()
	contents.CRDs = crds
	if d.Unreached {
		contents.Unreached = d.unreached(filesUsed(contents.Apps, roots))
	}
	d.addUnread(contents, roots)
	d.addOutsidePolicies(contents)
	d.addAssumptions(contents, roots)
	for _, what := range passedOver {
		contents.Assumptions = append(contents.Assumptions, "passed over "+what)
	}
	d.place(contents)
	return contents
}

// resultsOf returns how each root was read, and then what each Application rendered.
func resultsOf(apps []*fleet.App, roots []*tree) []*output.Result {
	var results []*output.Result
	for _, t := range roots {
		results = append(results, t.opened)
	}
	for _, app := range apps {
		for _, rendered := range app.Renders {
			results = append(results, rendered.Result)
		}
	}
	return results
}

func remotesOf(apps []*fleet.App, roots []*tree) []source.Remote {
	var remotes []source.Remote
	seen := map[source.Remote]bool{}
	for _, result := range resultsOf(apps, roots) {
		for _, remote := range result.Remotes {
			if !seen[remote] {
				seen[remote] = true
				remotes = append(remotes, remote)
			}
		}
	}
	return remotes
}

func filesUsed(apps []*fleet.App, roots []*tree) map[string]bool {
	used := map[string]bool{}
	for _, t := range roots {
		maps.Copy(used, t.used)
	}
	for _, result := range resultsOf(apps, roots) {
		for _, object := range result.Objects {
			used[object.Origin.Path] = true
		}
	}
	return used
}

// unreached gathers the manifests that no Application renders, as if one with default options did.
func (d *discovery) unreached(used map[string]bool) *fleet.App {
	app := d.standAlone(fleet.UnreachedName, "")
	patches := d.readKustomizations().partial
	for _, file := range d.files {
		isPlainManifest := isYAML(file.path) && file.chart == "" && !file.isKustomization && !patches[file.path]
		if used[file.path] || !isPlainManifest {
			continue
		}
		documents, _ := d.read(loose.Request{Path: file.path})
		for _, document := range documents {
			if document.APIVersion() != "" && document.GroupKind().Kind != "" && document.Resource().Name != "" {
				document.Owner = app
				app.Objects = append(app.Objects, document)
			}
		}
	}
	return app
}

// standAlone returns an Application that only holds objects: no Argo CD has it, and it deploys to no real cluster.
func (d *discovery) standAlone(name, namespace string) *fleet.App {
	body := manifest.Object{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": manifest.Map{"name": name}}
	if namespace != "" {
		body = manifest.Set(body, "/spec/destination/namespace", namespace)
	}
	return &fleet.App{
		Application:  argocd.Application{Object: body},
		Manifest:     &fleet.Object{Object: output.Object{Body: body}},
		Cluster:      fleet.Cluster{Key: name, Platform: d.Config.Platform},
		Installation: &fleet.Installation{Name: name, Settings: d.known.settings, Configured: true},
	}
}
