package fleet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// addAssumptions says once what was taken for granted, and accounts for the roots that could not be read.
func (d *discovery) addAssumptions(fleet *Fleet, roots []*tree) {
	assume := func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !slices.Contains(fleet.Assumptions, text) {
			fleet.Assumptions = append(fleet.Assumptions, text)
		}
	}
	for _, installation := range fleet.Installations {
		settings := installation.Settings
		if !settings.VersionKnown {
			assume("Argo CD is taken to be %s, the newest that synclint knows; --argocd-version or argocd.version sets it", settings.Version)
		} else if nearest := settings.Version.Nearest(); nearest != settings.Version {
			assume("Argo CD %s is taken to behave as %s, the nearest version that synclint knows", settings.Version, nearest)
		}
		if !settings.Seen[argocd.MainConfigMap] && !settings.Seen[argocd.ParamsConfigMap] {
			assume("Argo CD's settings are not in the repository, so they are taken to be its defaults; argocd.cm and argocd.params set them")
		} else if !settings.Seen[argocd.MainConfigMap] || !settings.Seen[argocd.ParamsConfigMap] {
			missing := map[bool]string{true: argocd.ParamsConfigMap, false: argocd.MainConfigMap}[settings.Seen[argocd.MainConfigMap]]
			assume("%s is not in the repository, so it is taken to have Argo CD's defaults; argocd.cm and argocd.params set them", missing)
		}
	}
	for _, alias := range fleet.Aliases {
		if alias.Version != "" {
			assume("the working tree is taken to be meant for the branch %s, which the Applications track; repository.revisions confirms it", alias.Version)
		} else {
			assume("%s is taken to be this repository, as its paths exist here; repository.urls confirms it, and sources says otherwise", source.WithoutCredentials(alias.URL))
		}
	}
	if fleet.HasStandInCluster() {
		assume("no cluster is known, so cluster generators get a stand-in, for which nothing is an error; clusters lists the real ones")
	}
	if len(d.testFolders) > 0 {
		assume("%s is taken for test data, and not searched for roots; roots lists those that are real", strings.Join(manifest.SortedKeys(d.testFolders), ", "))
	}
	var unreadable []string
	broken := map[string]bool{}
	// Folders come before the files that they list.
	for _, t := range slices.SortedStableFunc(slices.Values(roots), func(a, b *tree) int { return int(a.tier - b.tier) }) {
		if t.tier == bootstrap && t.guess != "" && len(t.apps) > 0 {
			assume("%s; roots gives its values", t.guess)
			fleet.Guessed = append(fleet.Guessed, t.root)
		}
		if t.lacksURL {
			assume("chart %s leaves repoURL empty, which is taken to mean this repository; roots gives its values", t.root.Path)
		}
		for _, gap := range t.skipped.Gaps {
			fleet.Unread = append(fleet.Unread, Unread{t.claim, gap})
		}
		for _, problem := range t.skipped.Problems {
			if t.tier == configured || t.isDir {
				remedy := fmt.Sprintf("correct that, or add to .synclint.yaml: exclude: [%s]", t.root.Path)
				if t.skipped.Tool == output.Helm {
					remedy += fmt.Sprintf(" or roots: [{path: %s, valueFiles: [FILE]}]", t.root.Path)
				}
				fleet.Unread = append(fleet.Unread, Unread{t.claim, output.Gap{Kind: output.ErrorGap, Reason: problem.Message, Remedy: remedy}})
				if t.skipped.Tool == output.Kustomize && !broken[problem.Path] && problem.Path != "" && (t.tier == configured || d.holdsApps(problem.Path)) {
					if t.tier != configured {
						problem.Doubt = "if " + t.root.Path + " is applied as a root"
					}
					broken[problem.Path], fleet.Faults = true, append(fleet.Faults, Fault{Problem: problem})
				}
			} else if !broken[t.claim] {
				unreadable = append(unreadable, fmt.Sprintf("%s:%d", t.claim, problem.Line))
			}
			break
		}
	}
	for _, file := range d.files {
		if file.unreadable != nil && isYAML(file.path) {
			assume("passed over %v", file.unreadable)
		}
	}
	if len(unreadable) > 3 {
		unreadable = append(unreadable[:3], fmt.Sprintf("%d more", len(unreadable)-3))
	}
	if len(unreadable) > 0 {
		assume("passed over what looks like an Application but is not valid YAML, and that no source reads: %s", strings.Join(unreadable, ", "))
	}
}

// HasStandInCluster reports whether any Application was generated for a cluster that is made up.
func (f *Fleet) HasStandInCluster() bool {
	return slices.ContainsFunc(f.Apps, func(app *App) bool { return app.selector != "" })
}
