package sift

import (
	"cmp"
	"slices"
	"time"

	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/narrow"
	"github.com/synclint/synclint/lint/internal/wildcard"
)

// staleRuleID gets its reports from this package, once the other rules have run.
const staleRuleID = "stale-suppression"

// changeRules report only on the one change that they are about, so their silence proves nothing.
var changeRules = []string{"destructive-change", "immutable-change", "lost-coverage", "pending-prune"}

// sight knows where a run saw enough to say that something hides nothing.
type sight struct {
	*Tree
	selection *narrow.Selection
	now       time.Time
	// staleRule is nil if it is off.
	staleRule *Rule
	ids       []string
	// complete says, by name, whether an Application was checked in full, and sawAll whether everything was.
	complete completeness
	sawAll   bool
}

// completeness holds true for a key only if all that was noted of it is complete.
type completeness map[string]bool

func (c completeness) note(key string, isComplete bool) {
	before, known := c[key]
	c[key] = isComplete && (before || !known)
}

func isComplete(app *fleet.App) bool { return !app.HasGaps() && !app.StandIn.Exists() }

func newSight(r Run) *sight {
	f := r.Fleet
	s := &sight{
		Tree:      r.Tree,
		selection: r.Selection,
		now:       r.Now,
		complete:  completeness{},
		sawAll:    len(f.Unread)+len(f.Faults) == 0 && len(f.Apps) > 0,
	}
	for _, rule := range r.Rules {
		s.ids = append(s.ids, rule.ID)
		if rule.ID == staleRuleID {
			s.staleRule = &rule
		}
	}
	for _, app := range f.All() {
		s.sawAll = s.sawAll && isComplete(app)
		s.complete.note(app.Name(), isComplete(app))
	}
	if f.Unreached == nil {
		s.complete[fleet.UnreachedName] = false
	}
	return s
}

func (s *sight) exists(id string) bool {
	return slices.Contains(s.ids, id) || s.Config.Rules[id] == config.Off
}

// ran reports whether a rule would have reported all that there is.
func (s *sight) ran(id string) bool {
	return slices.Contains(s.ids, id) && id != staleRuleID && !slices.Contains(changeRules, id)
}

// sawAllOf reports whether the Applications that a name or glob stands for were checked in full. If there are none, a
// gap may hide them.
func (s *sight) sawAllOf(pattern string) bool {
	if isComplete, isName := s.complete[pattern]; isName {
		return isComplete
	}
	if pattern == "" || s.sawAll {
		return s.sawAll
	}
	matched := false
	for name, isComplete := range s.complete {
		if name == fleet.UnreachedName || !wildcard.Match(pattern, name) {
			continue
		}
		if !isComplete {
			return false
		}
		matched = true
	}
	return matched
}

func (s *sight) occurrences(reports []Report) []*Occurrence {
	slices.SortFunc(reports, func(a, b Report) int {
		return cmp.Or(cmp.Compare(a.At.Path, b.At.Path), cmp.Compare(a.At.Line, b.At.Line), cmp.Compare(a.Cause, b.Cause))
	})
	return s.Occurrences(*s.staleRule, reports)
}

// filesInUse returns the files that Applications are defined in or rendered from, and for each whether all those
// Applications were checked in full.
func filesInUse(f *fleet.Fleet) completeness {
	files := completeness{}
	hasGapBelow := aboveGaps(f)
	for _, app := range f.All() {
		files.noteFilesOf(app, hasGapBelow[app])
	}
	for _, installation := range f.Installations {
		for _, holder := range installation.Holders {
			if holder != nil {
				files.note(holder.Origin.Path, true)
			}
		}
		for _, project := range installation.Projects {
			files.note(project.Origin.Path, true)
		}
	}
	for _, unread := range f.Unread {
		files[unread.Path] = false
	}
	delete(files, "")
	return files
}

// noteFilesOf counts a gap below the Application against its values and templates, as those shape what is below.
func (c completeness) noteFilesOf(app *fleet.App, hasGapBelow bool) {
	note := func(path string, shapesChildren bool) {
		isHidden := shapesChildren && hasGapBelow
		c.note(path, isComplete(app) && !isHidden)
	}
	note(app.Manifest.Origin.Path, app.IsSet)
	for _, object := range app.Objects {
		note(object.Origin.Path, false)
	}
	renders := app.Renders
	if app.Manifest.Render != nil && app.IsRoot() {
		renders = append(slices.Clip(renders), app.Manifest.Render)
	}
	for _, rendered := range renders {
		for _, path := range rendered.Used {
			note(path, len(rendered.Layers) > 0)
		}
		for _, layer := range rendered.Layers {
			note(layer.Path, true)
		}
	}
}

// aboveGaps returns the ancestors of the Applications that were not checked in full.
func aboveGaps(f *fleet.Fleet) map[*fleet.App]bool {
	above := map[*fleet.App]bool{}
	var mark func(*fleet.App)
	mark = func(app *fleet.App) {
		for _, parent := range app.Parents {
			if !above[parent] {
				above[parent] = true
				mark(parent)
			}
		}
	}
	for _, app := range f.Apps {
		if !isComplete(app) {
			mark(app)
		}
	}
	return above
}
