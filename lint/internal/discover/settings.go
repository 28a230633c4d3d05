package discover

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// settingsFrom builds one Argo CD's settings, and returns the documents that hold them. Each ConfigMap comes from the
// first level that has it; the configuration comes before them all.
func (d *discovery) settingsFrom(installation *config.Installation, levels ...[]held) (*argocd.Settings, []*fleet.Object) {
	given := []config.ArgoCD{d.Config.ArgoCD}
	if installation != nil {
		given = []config.ArgoCD{installation.ArgoCD, d.Config.ArgoCD}
	}
	b := settingsBuilder{
		Settings: &argocd.Settings{Seen: map[string]bool{}, Unreadable: d.unreadableKeys},
		holders:  []*fleet.Object{nil}, // Holder 0 is the configuration.
	}
	for _, part := range given {
		b.Namespace = cmp.Or(b.Namespace, part.Namespace)
		b.addConfigured(argocd.MainConfigMap, "cm", part.CM)
	}
	b.addFound(argocd.MainConfigMap, levels)
	for _, part := range given {
		b.addConfigured(argocd.ParamsConfigMap, "params", part.Params)
	}
	b.addFound(argocd.ParamsConfigMap, levels)
	b.Version, b.VersionKnown = d.versionFrom(given, levels)
	b.Prepare()
	return b.Settings, b.holders
}

type settingsBuilder struct {
	*argocd.Settings
	holders []*fleet.Object
}

// addConfigured adds a block of the configuration's argocd.
func (b *settingsBuilder) addConfigured(configMap, block string, entries map[string]string) {
	if entries != nil {
		b.Seen[configMap] = true
	}
	for _, key := range manifest.SortedKeys(entries) {
		field := manifest.Pointer("argocd", block, key)
		b.Entries = append(b.Entries, argocd.Setting{ConfigMap: configMap, Key: key, Value: entries[key], Field: field})
	}
}

func (b *settingsBuilder) addFound(configMap string, levels [][]held) {
	for _, level := range levels {
		for _, found := range level {
			for _, entry := range found.Entries {
				if entry.ConfigMap == configMap {
					entry.Holder = len(b.holders)
					b.holders = append(b.holders, found.holder)
					b.Entries = append(b.Entries, entry)
				}
			}
		}
		if !holdsConfigMap(level, configMap) {
			continue
		}
		b.Seen[configMap] = true
		// The patches are then among the files of a later level.
		if !slices.ContainsFunc(level, func(found held) bool { return found.mayBePatched }) {
			return
		}
	}
}

func holdsConfigMap(level []held, configMap string) bool {
	return slices.ContainsFunc(level, func(found held) bool { return slices.Contains(found.ConfigMaps, configMap) })
}

// versionFrom returns Argo CD's version by the command line, else the configuration, else the first level that shows it.
func (d *discovery) versionFrom(given []config.ArgoCD, levels [][]held) (_ argocd.Version, isKnown bool) {
	texts := []string{d.Version}
	for _, part := range given {
		texts = append(texts, part.Version)
	}
	for _, text := range texts {
		if version, err := argocd.ParseVersion(text); err == nil {
			return version, true
		}
	}
	for _, level := range levels {
		if version := newestVersion(level); version.Major > 0 {
			return version, true
		}
	}
	return argocd.Newest, false
}

// newestVersion goes by the newest mention, as older ones tend to be left-overs and tools.
func newestVersion(level []held) (newest argocd.Version) {
	for _, found := range level {
		version, err := argocd.ParseVersion(found.Version)
		isPlausible := err == nil && version.Major >= 2 && version.Major <= argocd.Newest.Major+1
		if isPlausible && version.AtLeast(newest.Major, newest.Minor) {
			newest = version
		}
	}
	return newest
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
