package discover

import (
	"cmp"
	"path"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// addOutsidePolicies renders the admission policies that the configuration names. Whatever keeps one from being run is
// a gap, so that no object passes for want of it.
func (d *discovery) addOutsidePolicies(contents *fleet.Contents) {
	for i, entry := range d.Config.AdmissionPolicies {
		app := d.outsideApp(entry, manifest.Index("/admissionPolicies", i))
		result := app.Renders[0].Result
		contents.Outside = append(contents.Outside, fleet.Outside{App: app, Entry: entry})
		contents.Remotes = append(contents.Remotes, result.Remotes...)

		gaps := slices.Clone(result.Gaps)
		for _, problem := range result.Problems {
			gaps = append(gaps, output.NoPolicies(problem.Message))
		}
		isOnCluster := func(other *fleet.App) bool { return entry.IsOn(other.Cluster.Name, other.Cluster.Server) }
		switch {
		case len(gaps) > 0:
		case len(app.Objects) == 0:
			gaps = append(gaps, output.NoPolicies("it holds no manifest"))
		case len(contents.Apps) > 0 && !slices.ContainsFunc(contents.Apps, isOnCluster):
			gaps = append(gaps, output.NoPolicies("no Application deploys to one of its clusters"))
		}
		for _, gap := range gaps {
			gap.Reason = app.Name() + " under admissionPolicies: " + gap.Reason
			contents.Unread = append(contents.Unread, fleet.Unread{Path: d.ConfigPath, Gap: gap})
		}
	}
}

// outsideApp renders an entry as if it were the source of an Application. field points at it in the configuration.
func (d *discovery) outsideApp(entry config.AdmissionPolicies, field string) *fleet.App {
	name := cmp.Or(entry.Chart, entry.Path, source.WithoutCredentials(entry.RepoURL))
	app := d.standAlone(name, cmp.Or(entry.Namespace, "default"))
	request := policiesRequest(entry)
	request.Namespace = app.Destination().Namespace

	result := d.render(request, clusterID{key: argocd.InCluster}, &tree{})
	if result.Tool == output.Directory && !entry.IsFile() {
		request.Source = manifest.Set(request.Source, "/directory/recurse", true)
		result = d.render(request, clusterID{key: argocd.InCluster}, &tree{})
	}
	rendered := &fleet.Render{Result: result, Anchor: d.ConfigPath, Field: field, Source: request.Source, Local: request.From.IsLocal()}
	app.Renders = []*fleet.Render{rendered}
	for _, object := range result.Objects {
		timing := argocd.TimingOf(object.Annotated())
		app.Objects = append(app.Objects, &fleet.Object{Object: object, Owner: app, Render: rendered, Timing: timing})
	}
	return app
}

func policiesRequest(entry config.AdmissionPolicies) render.Request {
	name := cmp.Or(entry.Chart, "policies")
	folder, within := entry.Checkout()
	request := render.Request{Source: manifest.Object{"path": within}, Name: name, Instance: name}
	switch {
	case entry.Chart != "":
		request.From = source.Chart(entry.RepoURL, entry.Chart, entry.TargetRevision)
	case entry.RepoURL+folder != "":
		request.From = source.Repository(cmp.Or(entry.RepoURL, folder), entry.TargetRevision)
	}
	if entry.IsFile() {
		request.Source = manifest.Object{"path": path.Dir(within), "directory": manifest.Map{"include": path.Base(within)}}
	}
	if len(entry.Values) > 0 {
		request.Source["helm"] = manifest.Map{"valuesObject": entry.Values}
	}
	return request
}
