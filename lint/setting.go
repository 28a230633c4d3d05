package lint

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Setting is one key of Argo CD's settings, however it is written: in a ConfigMap, in the chart's values, in the
// operator's resource or in synclint's configuration.
type Setting struct {
	// ConfigMap is argocd-cm or argocd-cmd-params-cm.
	ConfigMap, Key, Value string
	// At is where it is written. Its Object is nil for synclint's configuration.
	At Place
	// Ignores holds the entries of ignoreDifferences that it makes.
	Ignores []Ignore
	// Applications holds those that it applies to.
	Applications []*Application
}

// Parsed returns the value read as YAML.
func (s Setting) Parsed() (any, error) { return manifest.Parse([]byte(s.Value)) }

// Settings returns the settings of every Argo CD, each once.
func (r *Repository) Settings() []Setting {
	type key struct {
		at   Place
		name string
	}
	var all []Setting
	index := map[key]int{}
	for _, installation := range r.snapshot.Fleet.Installations {
		applications := slices.DeleteFunc(r.applicationsOf(installation.Apps), func(a *Application) bool { return a.IsSet })
		for i := range installation.Settings.Entries {
			entry := &installation.Settings.Entries[i]
			k := key{Place{Object: r.object(installation.Holders[entry.Holder]), Field: entry.Field}, entry.Key}
			if _, known := index[k]; !known {
				index[k] = len(all)
				all = append(all, newSetting(entry, k.at, installation.Settings.Ignores()))
			}
			setting := &all[index[k]]
			setting.Applications = append(setting.Applications, applications...)
		}
	}
	return all
}

func newSetting(entry *argocd.Setting, at Place, ignores []argocd.Ignore) Setting {
	setting := Setting{ConfigMap: entry.ConfigMap, Key: entry.Key, Value: entry.Value, At: at}
	for _, ignore := range ignores {
		if ignore.Setting == entry {
			setting.Ignores = append(setting.Ignores, newIgnore(ignore, at))
		}
	}
	return setting
}
