package discover

import (
	"regexp"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/parallel"
)

var namedAfterArgoCD = regexp.MustCompile(`(?i)argo-?cd`)

// foreseeVersion renders first the Applications of a level that may install Argo CD, and takes the version that they
// show. It only saves work: the others would be rendered once for the assumed version, and again in the next round.
func (d *discovery) foreseeVersion(level []*expansion) {
	if !d.isFirstRound || d.known.settings.VersionKnown {
		return
	}
	var scouts []*expansion
	var apps []*fleet.App
	for _, x := range level {
		if !x.app.IsSet && namedAfterArgoCD.MatchString(x.app.Name()) {
			scout := *x.app
			scouts = append(scouts, &expansion{discovery: d, tree: x.tree, app: &scout})
			apps = append(apps, &scout)
		}
	}
	if len(scouts) == 0 {
		return
	}
	parallel.Each(scouts, (*expansion).run)
	if shown, _ := d.settingsFrom(nil, renderedSettings(apps), d.looseSettings); shown.VersionKnown {
		d.known.settings = shown
	}
}
