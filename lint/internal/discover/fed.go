package discover

import (
	"path"
	"regexp"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
)

// feed is a source that gives values to the charts whose folders match a pattern. Such a chart is no root, even where
// synclint cannot tell with which values it is rendered.
type feed struct {
	pattern string
	app     *fleet.App
	tree    *tree
}

var parameter = regexp.MustCompile(`(?s)\{\{.*?\}\}`)

func (d *discovery) feedsOf(t *tree) []feed {
	var feeds []feed
	for _, app := range t.apps {
		spec := app.Application
		if app.IsSet {
			spec = argocd.Application{Object: manifest.MapAt(app.Object, "spec", "template")}
		}
		for _, s := range spec.Sources() {
			pattern := path.Clean(parameter.ReplaceAllString(s.Path(), "*"))
			namesFolder := s.Path() != "" && strings.Trim(pattern, "*/") != ""
			if namesFolder && s.Spec["helm"] != nil && d.mayBeOwn(s.RepoURL()) {
				feeds = append(feeds, feed{pattern, app, t})
			}
		}
	}
	return feeds
}

func (d *discovery) mayBeOwn(url string) bool {
	return isUnfilled(url) || d.Workspace.IsOwn(url) || d.known.aliases.Covers(source.Repository(url, ""))
}

// feederOf returns an Application of another tree that gives values to a guessed chart, or nil.
func feederOf(chart *tree, feeds []feed) *fleet.App {
	if !chart.isGuessedChart() {
		return nil
	}
	for _, f := range feeds {
		// The feeder would have named one of the chart's own values files, so those are the better guess.
		if chart.environment != "" && f.tree.isStoppedByBlank(f.app) {
			continue
		}
		if matches, _ := path.Match(f.pattern, chart.root.Path); matches && f.tree.seed != chart.seed {
			return f.app
		}
	}
	return nil
}

// noteFed says of each guessed chart that is no root, and that nothing rendered, which Application stands for it.
func (d *discovery) noteFed(grown, roots []*tree) {
	users := usersOf(roots, grown)
	d.fedCharts = map[string]*fleet.App{}
	for _, t := range grown {
		if feeder := feederOf(t, users.feeds); feeder != nil && len(users.ofFile[t.claim]) == 0 {
			d.fedCharts[t.root.Path] = feeder
		}
	}
}
