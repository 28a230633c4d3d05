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
	var all []Setting
	type key struct {
		at  Place
		key string
	}
	index := map[key]int{}
	for _, installation := range r.fleet.Installations {
		applications := slices.DeleteFunc(r.applicationsOf(installation.Apps), func(a *Application) bool { return a.IsSet })
		for i := range installation.Settings.Entries {
			entry := &installation.Settings.Entries[i]
			at := Place{Object: r.object(installation.Holders[entry.Holder]), Field: entry.Field}
			if at.Object == nil {
				at.Field = manifest.Pointer("argocd", map[string]string{argocd.MainConfigMap: "cm", argocd.ParamsConfigMap: "params"}[entry.ConfigMap], entry.Key)
			}
			n, known := index[key{at, entry.Key}]
			if !known {
				n, index[key{at, entry.Key}] = len(all), len(all)
				all = append(all, Setting{ConfigMap: entry.ConfigMap, Key: entry.Key, Value: entry.Value, At: at})
				for _, ignore := range installation.Settings.Ignores() {
					if ignore.Setting == entry {
						all[n].Ignores = append(all[n].Ignores, newIgnore(ignore, at))
					}
				}
			}
			all[n].Applications = append(all[n].Applications, applications...)
		}
	}
	return all
}
