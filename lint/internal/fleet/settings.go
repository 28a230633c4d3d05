package fleet

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/loose"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// held is settings, and the document that holds them.
type held struct {
	argocd.Found
	holder *Object
}

func settingsIn(object *Object) (held, bool) {
	if kind := object.Body.Kind(); kind != "ConfigMap" && kind != "ArgoCD" {
		return held{}, false
	}
	found, ok := argocd.SettingsIn(object.Body)
	return held{found, object}, ok
}

// readLooseSettings reads the settings and clusters in files, whether or not an Application renders them.
func (d *discovery) readLooseSettings() {
	for _, file := range d.files {
		if testFolderOf(file.path) != "" {
			continue
		}
		if file.version != "" {
			d.looseSettings = append(d.looseSettings, held{Found: argocd.Found{Version: file.version}})
		}
		if !file.hasSettings {
			continue
		}
		documents, _ := d.read(loose.Request{Path: file.path, Mentioning: settingWords})
		for _, document := range documents {
			if cluster, ok := clusterIn(document.Body); ok {
				d.known.addCluster(cluster)
			} else if found, ok := settingsIn(document); ok {
				d.looseSettings = append(d.looseSettings, found)
			} else if file.isKustomization {
				d.looseSettings = append(d.looseSettings, held{argocd.SettingsInKustomization(document.Body, func(name string) string {
					data, _ := d.Workspace.Local.Read(path.Join(path.Dir(file.path), name)) // The build reports a missing file.
					return string(data)
				}), document})
			} else {
				d.readLooseValues(document)
			}
		}
	}
}

// readLooseValues recognises values for the argo-cd chart: alone, below an umbrella chart's key, or in a HelmRelease.
func (d *discovery) readLooseValues(document *Object) {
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
		d.looseSettings = append(d.looseSettings, held{found, document})
	}
}

// renderedSettings returns what Applications install of Argo CD itself.
func renderedSettings(apps []*App) []held {
	var all []held
	for _, app := range apps {
		for _, object := range app.Objects {
			if found, ok := settingsIn(object); ok {
				all = append(all, found)
			} else if kind := object.Body.Kind(); (kind == "StatefulSet" || kind == "Deployment") && strings.Contains(object.Body.Name(), "application-controller") {
				all = append(all, held{argocd.SettingsInController(object.Body), object})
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
					all = append(all, held{Found: argocd.Found{Version: version}})
				}
			}
		}
	}
	return all
}

func chartSettings(app *App, rendered *Render, chart output.Chart) held {
	var found held
	if chart.Missing {
		values := output.Object{Body: chart.Values, Origin: output.Origin{Prefix: chart.Prefix}}
		found = held{argocd.SettingsInValues(chart.Values), &Object{Object: values, Owner: app, Render: rendered, IsValues: true}}
	}
	for _, product := range catalogue.Products() {
		for _, known := range product.Charts {
			if version := known.ProductVersion(chart.Version); known.Name == chart.Name && version != nil {
				found.Version = cmp.Or(found.Version, version.String())
			}
		}
	}
	return found
}

// settingsFrom builds one Argo CD's settings. Each ConfigMap comes from the first level that has it; the
// configuration comes before them all.
func (d *discovery) settingsFrom(installation *config.Installation, levels ...[]held) (*argocd.Settings, []*Object) {
	settings := &argocd.Settings{Version: argocd.Newest, Seen: map[string]bool{}, Unreadable: d.unreadableKeys}
	holders, versions := []*Object{nil}, []string{d.Version}
	given := []config.ArgoCD{d.Config.ArgoCD}
	if installation != nil {
		given = []config.ArgoCD{installation.ArgoCD, d.Config.ArgoCD}
	}
	for _, part := range given {
		versions, settings.Namespace = append(versions, part.Version), cmp.Or(settings.Namespace, part.Namespace)
	}
	for _, configMap := range []string{argocd.MainConfigMap, argocd.ParamsConfigMap} {
		for _, part := range given {
			entries := map[string]map[string]string{argocd.MainConfigMap: part.CM, argocd.ParamsConfigMap: part.Params}[configMap]
			settings.Seen[configMap] = settings.Seen[configMap] || entries != nil
			for _, key := range manifest.SortedKeys(entries) {
				settings.Entries = append(settings.Entries, argocd.Setting{ConfigMap: configMap, Key: key, Value: entries[key]})
			}
		}
		for _, level := range levels {
			for _, found := range level {
				for _, entry := range found.Entries {
					if entry.ConfigMap == configMap {
						entry.Holder, holders = len(holders), append(holders, found.holder)
						settings.Entries = append(settings.Entries, entry)
					}
				}
			}
			if slices.ContainsFunc(level, func(found held) bool { return slices.Contains(found.ConfigMaps, configMap) }) {
				settings.Seen[configMap] = true
				break
			}
		}
	}
	for _, level := range levels {
		versions = append(versions, newestVersion(level))
	}
	for _, text := range versions {
		if version, err := argocd.ParseVersion(text); err == nil {
			settings.Version, settings.VersionKnown = version, true
			break
		}
	}
	settings.Prepare()
	return settings, holders
}

// newestVersion goes by the newest mention, as older ones tend to be left-overs and tools.
func newestVersion(level []held) string {
	var newest argocd.Version
	for _, found := range level {
		if version, err := argocd.ParseVersion(found.Version); err == nil && version.Major >= 2 && version.Major <= argocd.Newest.Major+1 && version.AtLeast(newest.Major, newest.Minor) {
			newest = version
		}
	}
	if newest.Major == 0 {
		return ""
	}
	return newest.String()
}

func (d *discovery) versionFor(t *tree) argocd.Version {
	if t.installation != nil && d.Version == "" {
		if version, err := argocd.ParseVersion(t.installation.ArgoCD.Version); err == nil {
			return version
		}
	}
	return d.known.settings.Version
}

// controlPlane returns Argo CD's own namespace, or "" if the configuration does not give it.
func (d *discovery) controlPlane(t *tree) string {
	if t.installation != nil {
		return cmp.Or(t.installation.ArgoCD.Namespace, d.Config.ArgoCD.Namespace)
	}
	return d.Config.ArgoCD.Namespace
}

// relevant leaves out the operator's ArgoCD resources that stand for other instances: an instance runs the Applications
// in its own namespace.
func (i *Installation) relevant(all []held) []held {
	return slices.DeleteFunc(slices.Clone(all), func(found held) bool {
		if found.holder == nil || found.holder.Body.Kind() != "ArgoCD" {
			return false
		}
		namespace, owner := found.holder.Body.Namespace(), found.holder.Owner
		if owner != nil && owner.Cluster.Key != owner.Host.Key {
			return true
		}
		return namespace != "" && i.Apps[0].Object.Namespace() != "" && namespace != i.Apps[0].Namespace
	})
}
