package sift

import (
	"strings"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/narrow"
)

// selected returns the occurrences that the run is about, and the others.
func (r Run) selected(occurrences []*Occurrence) (inside, outside []*Occurrence) {
	return split(occurrences, func(o *Occurrence) bool { return !isSelected(r.Selection, o) })
}

func isSelected(selection *narrow.Selection, o *Occurrence) bool {
	switch {
	case !selection.HasRule(o.Rule):
		return false
	case o.Rule == staleRuleID:
		return true // Only what is selected was reviewed.
	case o.app == nil:
		return selection.HasFile(o.spot.Path) || selection.HasFile(o.shown.Path)
	case o.app.IsUnreached():
		return selection.Has(o.app) && selection.HasFile(o.spot.Path) // It holds unrelated files.
	}
	return selection.Has(o.app) || selection.Defines(o.Object) || selection.Defines(o.At.Object)
}

// selectsEntry reports whether an entry of a baseline is about a selected Application, or about its manifest.
func selectsEntry(selection *narrow.Selection, entry Identity) bool {
	kind, _, _ := strings.Cut(entry.Resource, "/")
	isManifest := kind == "Application.argoproj.io" || kind == "ApplicationSet.argoproj.io"
	name := entry.Resource[strings.LastIndex(entry.Resource, "/")+1:]
	return selection.HasNamed(entry.Application) || isManifest && selection.HasNamed(name)
}

// selectedFiles returns a test for the files of the selected Applications.
func selectedFiles(selection *narrow.Selection, f *fleet.Fleet) func(path string) bool {
	if selection.HasAllApps() {
		return func(string) bool { return true }
	}
	files := map[string]bool{}
	for _, app := range f.All() {
		if !selection.Has(app) {
			continue
		}
		for _, name := range narrow.FilesOf(app) {
			files[name] = true
		}
	}
	return func(path string) bool { return files[path] }
}
