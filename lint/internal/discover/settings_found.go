package discover

import (
	"cmp"
	"path"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/loose"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// held is some of Argo CD's settings, and the document that holds them.
type held struct {
	argocd.Found
	holder *fleet.Object
	// mayBePatched is set for the values of a chart that is not at hand, and that a kustomization goes on to change.
	mayBePatched bool
}

func heldVersion(version string) held { return held{Found: argocd.Found{Version: version}} }

func settingsIn(object *fleet.Object) (held, bool) {
	if !argocd.MayHoldSettings(object.GroupKind(), object.Name()) {
		return held{}, false
	}
	found, ok := argocd.SettingsIn(object.Body)
	return held{Found: found, holder: object}, ok
}

// readLooseSettings reads the settings and clusters in files, whether or not an Application renders them.
func (d *discovery) readLooseSettings() {
	for _, file := range d.files {
		if file.version == "" && !file.hasSettings || testFolderOf(file.path) != "" {
			continue
		}
		if file.version != "" {
			d.looseSettings = append(d.looseSettings, heldVersion(file.version))
		}
		if !file.hasSettings {
			continue
		}
		documents, _ := d.read(loose.Request{Path: file.path, Mentioning: settingWords})
		for _, document := range documents {
			d.claims = append(d.claims, claimsIn(document.Body, "")...)
			if cluster, isCluster := clusterIn(document); isCluster {
				d.known.addCluster(cluster)
			} else {
				d.looseSettings = append(d.looseSettings, d.settingsInFile(file, document)...)
			}
		}
	}
}

func (d *discovery) settingsInFile(file *scanned, document *fleet.Object) []held {
	if found, ok := settingsIn(document); ok {
		return []held{found}
	}
	if !file.isKustomization {
		return settingsInValues(document)
	}
	read := func(name string) string {
		data, _ := d.Workspace.Local.Read(path.Join(path.Dir(file.path), name)) // The build reports a missing file.
		return string(data)
	}
	return []held{{Found: argocd.SettingsInKustomization(document.Body, read), holder: document}}
}

// settingsInValues recognises values for the argo-cd chart: alone, below an umbrella chart's key, or in a HelmRelease.
func settingsInValues(document *fleet.Object) []held {
	var all []held
	for _, at := range []string{"", "/argo-cd", "/argocd", "/spec/values"} {
		value, _ := manifest.Lookup(document.Body, at)
		values, _ := value.(manifest.Map)
		if manifest.MapAt(values, "configs", "cm") == nil && manifest.MapAt(values, "configs", "params") == nil {
			continue
		}
		found := argocd.SettingsInValues(values)
		for i := range found.Entries {
			found.Entries[i].Field = at + found.Entries[i].Field
		}
		all = append(all, held{Found: found, holder: document})
	}
	return all
}

// renderedSettings returns what Applications install of Argo CD itself.
func renderedSettings(apps []*fleet.App) []held {
	var all []held
	for _, app := range apps {
		for _, object := range app.Objects {
			if found, ok := settingsIn(object); ok {
				all = append(all, found)
			} else if isApplicationController(object) {
				all = append(all, held{Found: argocd.SettingsInController(object.Body), holder: object})
			}
		}
		for _, rendered := range app.Renders {
			for _, chart := range rendered.Charts {
				if chart.Name == "argo-cd" {
					all = append(all, chartSettings(app, rendered, chart))
				}
			}
			for _, remote := range rendered.Remotes {
				if version := argocd.VersionMentioned([]byte(remote.URL + "/?ref=" + remote.Version)); version != "" {
					all = append(all, heldVersion(version))
				}
			}
		}
	}
	return all
}

func isApplicationController(object *fleet.Object) bool {
	kind := object.GroupKind().Kind
	return (kind == "StatefulSet" || kind == "Deployment") && strings.Contains(object.Name(), "application-controller")
}

func chartSettings(app *fleet.App, rendered *fleet.Render, chart output.Chart) held {
	var found held
	if chart.Missing {
		values := output.Object{Body: chart.Values, Origin: output.Origin{Prefix: chart.Prefix}}
		found.Found = argocd.SettingsInValues(chart.Values)
		found.mayBePatched = chart.Entry != nil
		found.holder = &fleet.Object{Object: values, Owner: app, Render: rendered, IsValues: true}
	}
	for _, product := range catalogue.Products() {
		for _, known := range product.Charts {
			if known.Name != chart.Name {
				continue
			}
			if version := known.ProductVersion(chart.Version); version != nil {
				found.Version = cmp.Or(found.Version, version.String())
			}
		}
	}
	return found
}
