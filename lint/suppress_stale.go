package lint

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/fleet"
)

const (
	// staleRule gets its reports from this package, once the other rules have run.
	staleRule = "stale-suppression"
	// changeRule reports only on the one change that it is about, so its silence proves nothing.
	changeRule = "immutable-change"
)

// staleness knows where a run saw enough to say that something hides nothing.
type staleness struct {
	repository *Repository
	// rule is nil if it is off.
	rule *Rule
	ids  []string
	// seen says, by name, whether an Application was checked in full, and sawAll whether everything was.
	seen   map[string]bool
	sawAll bool
}

func newStaleness(r *Repository, rules []*Rule) *staleness {
	s := &staleness{repository: r, seen: map[string]bool{}, sawAll: len(r.fleet.Unread)+len(r.fleet.Faults) == 0 && len(r.fleet.Apps) > 0}
	for _, rule := range rules {
		if s.ids = append(s.ids, rule.ID); rule.ID == staleRule {
			s.rule = rule
		}
	}
	for _, app := range r.fleet.All() {
		s.sawAll = s.sawAll && isComplete(app)
		narrow(s.seen, app.Name(), isComplete(app))
	}
	if r.fleet.Unreached == nil {
		s.seen[fleet.UnreachedName] = false
	}
	return s
}

// narrow leaves a key true only if every call for it says so.
func narrow(all map[string]bool, key string, holds bool) {
	before, known := all[key]
	all[key] = holds && (before || !known)
}

func isComplete(app *fleet.App) bool { return len(app.Gaps)+len(app.Faults) == 0 && app.StandIn == "" }

func (s *staleness) exists(id string) bool {
	return slices.Contains(s.ids, id) || s.repository.config.settings.Rules[id] == config.Off
}

// ran reports whether a rule would have reported all that there is.
func (s *staleness) ran(id string) bool {
	return slices.Contains(s.ids, id) && id != staleRule && id != changeRule
}

// sawAllOf reports whether the Applications that a name or glob stands for were checked in full. If there are none, a
// gap may hide them.
func (s *staleness) sawAllOf(pattern string) bool {
	if complete, isName := s.seen[pattern]; isName || pattern == "" || s.sawAll {
		return complete || !isName && s.sawAll
	}
	matched := false
	for name, complete := range s.seen {
		if name != fleet.UnreachedName && argocd.Glob(pattern, name) {
			if matched = true; !complete {
				return false
			}
		}
	}
	return matched
}

func (s *staleness) occurrences(reports []Report) []*occurrence {
	slices.SortFunc(reports, func(a, b Report) int {
		return cmp.Or(cmp.Compare(a.At.Path, b.At.Path), a.At.Line-b.At.Line, cmp.Compare(a.Cause, b.Cause))
	})
	var occurrences []*occurrence
	for _, report := range reports {
		occurrences = append(occurrences, s.repository.occurrences(s.rule, report)...)
	}
	return occurrences
}

// filesInUse returns the files that Applications are defined in or rendered from, and for each whether all those
// Applications were checked in full.
func (r *Repository) filesInUse() map[string]bool {
	files := map[string]bool{}
	// Values and templates shape the Applications below, so a gap in one of those counts too.
	gapBelow := map[*fleet.App]bool{}
	var markAbove func(*fleet.App)
	markAbove = func(app *fleet.App) {
		for _, parent := range app.Parents {
			if !gapBelow[parent] {
				gapBelow[parent] = true
				markAbove(parent)
			}
		}
	}
	all := r.fleet.All()
	for _, app := range all {
		if !isComplete(app) {
			markAbove(app)
		}
	}
	for _, app := range all {
		complete := isComplete(app)
		narrow(files, app.Manifest.Origin.Path, complete && (!app.IsSet || !gapBelow[app]))
		for _, object := range app.Objects {
			narrow(files, object.Origin.Path, complete)
		}
		renders := app.Renders
		if app.Manifest.Render != nil && app.Manifest.Owner == nil {
			renders = append(slices.Clip(renders), app.Manifest.Render)
		}
		for _, rendered := range renders {
			for _, path := range rendered.Used {
				narrow(files, path, complete && (len(rendered.Layers) == 0 || !gapBelow[app]))
			}
			for _, layer := range rendered.Layers {
				narrow(files, layer.Path, complete && !gapBelow[app])
			}
		}
	}
	for _, installation := range r.fleet.Installations {
		for _, holder := range installation.Holders {
			if holder != nil {
				narrow(files, holder.Origin.Path, true)
			}
		}
		for _, project := range installation.Projects {
			narrow(files, project.Origin.Path, true)
		}
	}
	for _, unread := range r.fleet.Unread {
		files[unread.Path] = false
	}
	delete(files, "")
	return files
}
