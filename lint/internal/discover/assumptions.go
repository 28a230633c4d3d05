package discover

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
)

// assumptions holds what was taken for granted, each once.
type assumptions []string

func (a *assumptions) add(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(*a, text) {
		*a = append(*a, text)
	}
}

func (d *discovery) addAssumptions(contents *fleet.Contents, roots []*tree) {
	var all assumptions
	for _, installation := range contents.Installations {
		all.aboutSettings(installation.Settings)
	}
	for _, alias := range contents.Aliases {
		all.aboutAlias(alias)
	}
	if contents.HasStandInCluster() {
		all.add("no cluster is known, so cluster generators get a stand-in, for which nothing is an error; " +
			"clusters lists the real ones")
	}
	if len(d.testFolders) > 0 {
		folders := strings.Join(manifest.SortedKeys(d.testFolders), ", ")
		all.add("%s is taken for test data, and not searched for roots; roots lists those that are real", folders)
	}
	for _, t := range byTier(roots) {
		if t.tier == bootstrap && t.guess.Exists() && len(t.apps) > 0 {
			all.add("%s; roots gives its values", t.guess.Statement())
			contents.Guessed = append(contents.Guessed, t.root)
		}
		if t.chartForStandIn != "" {
			all.add("the chart that a cluster's annotations name is taken to be %s; clusters gives them", t.chartForStandIn)
		}
		if t.lacksURL {
			all.add("chart %s leaves repoURL empty, which is taken to mean this repository; roots gives its values", t.root.Path)
		}
	}
	all.aboutUnseen(d.unseen)
	contents.PassedOver = manifest.SortedKeys(d.fedCharts)
	for _, unseen := range d.unseen {
		contents.PassedOver = append(contents.PassedOver, unseen.Path)
	}
	for _, file := range d.files {
		_, isUnseen := errors.AsType[*source.Unseen](file.unreadable)
		if file.unreadable != nil && !isUnseen && isYAML(file.path) {
			all.add("passed over %v", file.unreadable)
			contents.PassedOver = append(contents.PassedOver, file.path)
		}
	}
	d.aboutCharts(&all, roots)
	all.aboutTemplates(contents)
	contents.Assumptions = append(all, contents.Assumptions...)
}

// aboutCharts says which Applications in charts were not reached.
func (d *discovery) aboutCharts(all *assumptions, roots []*tree) {
	for _, chart := range manifest.SortedKeys(d.fedCharts) {
		feeder := d.fedCharts[chart]
		all.add("chart %s gets its values from %s %s, which could not render it here, so its Applications are not checked; "+
			"roots gives its values", chart, feeder.Kind(), feeder.Name())
	}
	// A template is idle only if none of a chart's values files switches it on.
	idle := map[string][]string{}
	for _, t := range roots {
		if !t.isGuessedChart() || len(t.tops) == 0 {
			continue
		}
		templates := d.idleTemplates(t)
		if earlier, known := idle[t.root.Path]; known {
			templates = slices.DeleteFunc(templates, func(name string) bool { return !slices.Contains(earlier, name) })
		}
		idle[t.root.Path] = templates
	}
	for _, chart := range manifest.SortedKeys(idle) {
		if len(idle[chart]) > 0 {
			all.add("the values of chart %s switch off %s, so those Applications are not checked; roots gives other values",
				chart, phrase.Few(idle[chart], maxNamed))
		}
	}
}

// maxNamed is how many files an assumption names, before it counts them.
const maxNamed = 3

// aboutTemplates names the files that look like roots, but seem to be meant for some other tool to fill in.
func (a *assumptions) aboutTemplates(contents *fleet.Contents) {
	var places []string
	for _, fault := range contents.Excused {
		if fault.Path == fault.Root && fault.Cause.Kind == cause.UnreadableFile {
			places = append(places, fmt.Sprintf("%s:%d", fault.Path, fault.Line))
			contents.PassedOver = append(contents.PassedOver, fault.Path)
		}
	}
	if len(places) > 0 {
		a.add("passed over what looks like the template of an Application, as it is not valid YAML and no source reads it: %s",
			phrase.First(places, maxNamed))
	}
}

func (a *assumptions) aboutSettings(settings *argocd.Settings) {
	version := settings.Version
	if !settings.VersionKnown {
		a.add("Argo CD is taken to be %s, the newest that synclint knows; --argocd-version or argocd.version sets it", version)
	} else if version.Nearest() != version {
		a.add("Argo CD %s is taken to behave as %s, the nearest version that synclint knows", version, version.Nearest())
	}
	const advice = "argocd.cm and argocd.params set them"
	unseen := slices.DeleteFunc([]string{argocd.MainConfigMap, argocd.ParamsConfigMap}, func(name string) bool {
		return settings.Seen[name]
	})
	switch len(unseen) {
	case 1:
		a.add("%s is not in the repository, so it is taken to have Argo CD's defaults; %s", unseen[0], advice)
	case 2:
		a.add("Argo CD's settings are not in the repository, so they are taken to be its defaults; %s", advice)
	}
}

func (a *assumptions) aboutAlias(alias source.Remote) {
	if alias.Version != "" {
		a.add("the working tree is taken to be meant for the branch %s, which the Applications track; "+
			"repository.revisions confirms it", alias.Version)
		return
	}
	a.add("%s is taken to be this repository, as its paths exist here; "+
		"repository.urls confirms it, and sources says otherwise", source.WithoutCredentials(alias.URL))
}
