package discover

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// byTier puts folders before the files that they list.
func byTier(roots []*tree) []*tree {
	return slices.SortedStableFunc(slices.Values(roots), func(a, b *tree) int { return cmp.Compare(a.tier, b.tier) })
}

// addUnread accounts for the roots that could not be read in full.
func (d *discovery) addUnread(contents *fleet.Contents, roots []*tree) {
	for _, t := range byTier(roots) {
		for _, gap := range t.opened.Gaps {
			contents.Unread = append(contents.Unread, fleet.Unread{Path: t.claim, Gap: gap})
		}
		if len(t.opened.Problems) == 0 || t.isGuessedFile() {
			continue
		}
		problem := t.opened.Problems[0]
		gap := output.BrokenRoot(problem, t.root.Path, t.opened.Tool)
		contents.Unread = append(contents.Unread, fleet.Unread{Path: t.claim, Gap: gap})

		isInKustomizedFile := t.opened.Tool == output.Kustomize && problem.Path != ""
		matters := t.tier == configured || d.holdsApps(problem.Path)
		if !isInKustomizedFile || !matters || hasRootFault(contents, problem.Path) {
			continue
		}
		if t.tier != configured {
			problem.Doubt = doubt.AppliedAsRoot.Of(t.root.Path)
		}
		contents.Faults = append(contents.Faults, fleet.Fault{Problem: problem})
	}
}

func (t *tree) isGuessedFile() bool { return t.tier != configured && !t.isDir }

func hasRootFault(contents *fleet.Contents, file string) bool {
	return slices.ContainsFunc(contents.Faults, func(fault fleet.Fault) bool { return fault.Path == file })
}

// brokenFiles returns, as path:line, the files that look like roots, do not parse, and have no fault to say so.
func brokenFiles(contents *fleet.Contents, roots []*tree) []string {
	var files []string
	for _, t := range byTier(roots) {
		if t.isGuessedFile() && len(t.opened.Problems) > 0 && !hasRootFault(contents, t.claim) {
			files = append(files, fmt.Sprintf("%s:%d", t.claim, t.opened.Problems[0].Line))
		}
	}
	return files
}
