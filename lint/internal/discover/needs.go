package discover

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/kustomize"
	"github.com/synclint/synclint/lint/internal/render/output"
)

const buildOptionsKey = "kustomize.buildOptions"

// checkAgainstSettings finds the renders that work only with settings which Argo CD does not have.
func (d *discovery) checkAgainstSettings(contents *fleet.Contents) {
	var localApps []*fleet.App
	customary := customaryOptions(contents.Apps)
	for _, option := range manifest.SortedKeys(customary) {
		contents.Assumptions = append(contents.Assumptions, fmt.Sprintf(
			"Argo CD is taken to pass %s to Kustomize, as %d files need it; argocd.cm sets %s", option, customary[option], buildOptionsKey))
	}
	for _, app := range contents.Apps {
		for _, rendered := range app.Renders {
			checkKustomizeVersion(app, rendered)
			checkBuildOptions(app, rendered, customary)
		}
		if slices.ContainsFunc(app.Renders, func(rendered *fleet.Render) bool { return rendered.Local }) {
			localApps = append(localApps, app)
		}
	}
	allowsLinks := d.known.settings.Value(argocd.ParamsConfigMap, "reposerver.allow.oob.symlinks") == "true"
	if len(d.escapingLinks) > 0 && len(localApps) > 0 && !allowsLinks {
		first := localApps[0]
		problem := output.ProblemAt(first.Renders[0].Field, cause.LinkOutside, d.escapingLinks[0])
		problem.Doubt = doubt.LinkCommitted.Doubt()
		contents.Faults = append(contents.Faults, fleet.Fault{Problem: *problem, Object: first.Manifest, Apps: localApps})
	}
}

// customaryOptions returns the build options that several files need of an Argo CD whose settings are unseen, with the
// number of those files. Whoever wrote the second had seen the first work.
func customaryOptions(apps []*fleet.App) map[string]int {
	counts := map[string]int{}
	seen := map[[2]string]bool{}
	for _, app := range apps {
		for _, rendered := range app.Renders {
			for _, need := range rendered.Needs {
				use := [2]string{need.Option, need.Path}
				if !app.Installation.Settings.Seen[argocd.MainConfigMap] && !seen[use] {
					seen[use] = true
					counts[need.Option]++
				}
			}
		}
	}
	maps.DeleteFunc(counts, func(_ string, files int) bool { return files < 2 })
	return counts
}

func checkBuildOptions(app *fleet.App, rendered *fleet.Render, customary map[string]int) {
	settings := app.Installation.Settings
	isPlugin := manifest.Has(app.Object, rendered.Field+"/plugin")
	if isPlugin || settings.Unreadable[buildOptionsKey] != "" {
		return
	}
	options := settings.Value(argocd.MainConfigMap, buildOptionsKey)
	for _, need := range rendered.Needs {
		// An option's value may follow it after a space or an equals sign.
		if words := strings.Fields(need.Option); strings.Contains(options, words[len(words)-1]) {
			continue
		}
		if !settings.Seen[argocd.MainConfigMap] && customary[need.Option] > 0 {
			continue
		}
		kind := cause.NeedsLoadRestrictor
		if need.Option == kustomize.EnableHelm {
			kind = cause.NeedsEnableHelm
		}
		problem := output.NewProblem(need.Place, kind.Of(strings.TrimSpace(options+" "+need.Option)))
		if problem.Path == "" {
			problem.Field = rendered.Field
		}
		if !settings.Seen[argocd.MainConfigMap] {
			problem.Doubt = doubt.BuildOptionsUnseen.Doubt()
		} else if options == "" {
			problem.Doubt = doubt.BuildOptionsElsewhere.Doubt()
		}
		addFault(app, problem)
	}
}

// checkKustomizeVersion finds a source that asks for a version of Kustomize which argocd-cm does not register.
func checkKustomizeVersion(app *fleet.App, rendered *fleet.Render) {
	settings := app.Installation.Settings
	version := manifest.String(rendered.Source, "kustomize", "version")
	if version == "" || !settings.Seen[argocd.MainConfigMap] {
		return
	}
	for _, key := range []string{"kustomize.path." + version, "kustomize.version." + version} {
		if settings.Value(argocd.MainConfigMap, key) != "" || settings.Unreadable[key] != "" {
			return
		}
	}
	problem := output.ProblemAt(rendered.Field+"/kustomize/version", cause.KustomizeUnregistered, version)
	problem.Doubt = doubt.RegisteredElsewhere.Doubt()
	addFault(app, problem)
}
