package discover

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// byTier puts folders before the files that they list.
func byTier(roots []*tree) []*tree {
	return slices.SortedStableFunc(slices.Values(roots), func(a, b *tree) int { return cmp.Compare(a.tier, b.tier) })
}

// addUnread accounts for the roots that could not be read in full.
func (d *discovery) addUnread(contents *fleet.Contents, roots []*tree) {
	for _, t := range byTier(roots) {
		if len(t.tops) > 0 && len(t.opened.Problems) == 0 {
			contents.SoundRoots = append(contents.SoundRoots, t.claim)
		}
		for _, gap := range t.opened.Gaps {
			contents.Unread = append(contents.Unread, fleet.Unread{Path: t.claim, Gap: gap})
		}
		if len(t.opened.Problems) > 0 {
			d.addBrokenRoot(contents, t)
		}
		if len(t.opened.Problems)+len(t.opened.Gaps)+len(t.tops) == 0 && len(d.idleTemplates(t)) > 0 {
			contents.Unread = append(contents.Unread, fleet.Unread{Path: t.claim, Gap: output.SwitchedOff(t.root.Path)})
		}
		for _, document := range t.documents {
			d.addBrokenDocument(contents, t, document)
		}
	}
}

// addBrokenRoot is for a root that does not parse or render.
func (d *discovery) addBrokenRoot(contents *fleet.Contents, t *tree) {
	problem := t.opened.Problems[0]
	if hasRootFault(contents, problem.Path) && !t.isDir {
		return // The kustomization that lists it has said so.
	}
	text := d.textOf(problem.Path)
	isTemplate := !t.isDir && templateSyntax.MatchString(text)
	conflict := conflictMarker.FindStringIndex(text)
	fault := fleet.Fault{Problem: problem, Root: t.claim}
	switch {
	case conflict != nil:
		place := output.Place{Path: problem.Path, Line: 1 + strings.Count(text[:conflict[0]], "\n")}
		problem = *output.NewProblem(place, cause.MergeConflict.Of(problem.Path))
		fault.Problem = problem
	case t.tier == configured && !t.isGuessedAt(problem):
	case isTemplate:
		contents.Excused = append(contents.Excused, fault)
		return
	case t.isDir && !d.holdsApps(problem.Path), t.isGuessedAt(problem):
		contents.Unread = append(contents.Unread, t.unread(problem))
		contents.Excused = append(contents.Excused, fault)
		return
	default:
		fault.Doubt = doubt.AppliedAsRoot.Of(t.root.Path)
	}
	contents.Unread = append(contents.Unread, t.unread(problem))
	if fault = fault.Anchored(); !hasRootFault(contents, fault.Path) {
		contents.Faults = append(contents.Faults, fault)
	}
}

// isGuessedAt reports whether a root's problem may only come from values that its installer passes.
func (t *tree) isGuessedAt(problem output.Problem) bool {
	return t.opened.Tool == output.Helm && problem.DependsOnValues()
}

func (t *tree) unread(problem output.Problem) fleet.Unread {
	return fleet.Unread{Path: t.claim, Gap: output.BrokenRoot(problem, t.root.Path, t.opened.Tool)}
}

// templateSyntax matches a line or a value that starts with some tool's directive, which YAML would have to quote.
var templateSyntax = regexp.MustCompile(`(?m)^ *(- +)?(([\w./-]+: +)?(\{\{|\{%|<%|%\{|@\w)|\$[{(\w]|<[A-Z])`)

// conflictMarker matches what git leaves of a merge that was not finished. No tool fills that in.
var conflictMarker = regexp.MustCompile(`(?ms)^<{7} .*^={7}\r?$.*^>{7} `)

func (d *discovery) textOf(file string) string {
	data, _ := d.Workspace.Local.Read(file) // What cannot be read shows nothing.
	text, _ := manifest.DecodeText(data)
	return string(text)
}

func hasRootFault(contents *fleet.Contents, file string) bool {
	return slices.ContainsFunc(contents.Faults, func(fault fleet.Fault) bool { return fault.Path == file })
}

// addBrokenDocument is for a root's document that was meant to be an Application, and is none.
func (d *discovery) addBrokenDocument(contents *fleet.Contents, t *tree, document *fleet.Object) {
	fault := fleet.Fault{Object: document, Root: t.claim}
	if problem := misspelling(document.Body); problem != nil {
		fault.Problem = *problem
		if t.tier != configured {
			fault.Doubt = doubt.AppliedAsRoot.Of(t.root.Path)
		}
		contents.Faults = append(contents.Faults, fault)
		contents.Unread = append(contents.Unread, t.unread(*problem))
	} else if isApp(document) && t.tier != configured && !isWhole(document.Body) && len(t.tops) == 0 {
		fault.Problem = *output.ProblemAt("/spec", cause.Incomplete, document.GroupKind().Kind)
		contents.Excused = append(contents.Excused, fault)
	}
}

// idleTemplates returns the templates of a guessed chart that declare Applications, and gave none.
func (d *discovery) idleTemplates(t *tree) []string {
	if !t.isGuessedChart() {
		return nil
	}
	var idle []string
	for _, file := range d.files {
		cameFromIt := func(document *fleet.Object) bool { return document.Origin.Path == file.path }
		if file.chart == t.root.Path && file.startsApp && !slices.ContainsFunc(t.documents, cameFromIt) {
			idle = append(idle, file.path)
		}
	}
	return idle
}
