package fix

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/sift"
)

// checkApplications objects if an Application changes that does not have the finding. It catches what reach cannot
// foresee, such as a value that two templates read.
func (h *hearing) checkApplications() {
	earlier := map[fleet.AppID]*fleet.App{}
	for _, app := range h.before.Fleet.Apps {
		earlier[app.ID] = app
	}
	concerns := concernsOf(h.before)
	meant := map[objectName][]string{}
	for _, finding := range h.batch {
		for e := range editsOf(finding.Occurrences) {
			meant[nameOf(e.Object)] = append(meant[nameOf(e.Object)], e.Field)
		}
	}
	for _, app := range h.after.Fleet.Apps {
		old := earlier[app.ID]
		if old == nil || old.IsSet || old.Digest == app.Digest {
			continue
		}
		changes := changesBetween(ownObjects(h.before.Fleet, old), ownObjects(h.after.Fleet, app))
		if len(changes) == 0 {
			continue
		}
		strangers := slices.DeleteFunc(slices.Clone(h.batch), func(f sift.Finding) bool {
			return concerns[concern{f.Rule, f.Cause, old.ID}]
		})
		objection := "the edit would also change " + app.Name() + ", which has no such finding"
		switch {
		case len(strangers) == len(h.batch):
			h.object(h.editingFilesOf(old, strangers), objection)
		case !areMeant(changes, meant) && len(h.editingFilesOf(old, strangers)) > 0:
			// A stranger's edit may hide behind that of a finding which the Application has. A smaller batch will tell.
			h.object(nil, objection)
		}
	}
}

// concern is an Application that has a kind of finding, or in which its remedy lies.
type concern struct {
	rule, cause string
	app         fleet.AppID
}

func concernsOf(state State) map[concern]bool {
	concerns := map[concern]bool{}
	seen := map[*sift.Report]bool{}
	for _, o := range state.Unwanted {
		for _, app := range o.Apps {
			if app.Name() == o.Application {
				concerns[concern{o.Rule, o.Cause, app.ID}] = true
			}
		}
		if seen[o.Report] {
			continue
		}
		seen[o.Report] = true
		for e := range editsOf([]*sift.Occurrence{o}) {
			if app := cmp.Or(state.Fleet.DefinedBy(e.Object), e.Object.Owner); app != nil {
				concerns[concern{o.Rule, o.Cause, app.ID}] = true
			}
		}
	}
	return concerns
}

// ownObjects returns an Application's manifest and what it renders, but for the manifests of other Applications.
func ownObjects(f *fleet.Fleet, app *fleet.App) map[objectName]*fleet.Object {
	objects := map[objectName]*fleet.Object{nameOf(app.Manifest): app.Manifest}
	for _, object := range app.Objects {
		if f.DefinedBy(object) == nil {
			objects[nameOf(object)] = object
		}
	}
	return objects
}

// changesBetween returns the fields that differ in each object. The field "" stands for one that comes or goes.
func changesBetween(before, after map[objectName]*fleet.Object) map[objectName][]string {
	changes := map[objectName][]string{}
	for name := range after {
		if before[name] == nil {
			changes[name] = []string{""}
		}
	}
	for name, old := range before {
		if after[name] == nil {
			changes[name] = []string{""}
			continue
		}
		for _, field := range manifest.Differences(manifest.Map(old.Body), manifest.Map(after[name].Body)) {
			if !overlapsAny(field, old.Unstable) {
				changes[name] = append(changes[name], field)
			}
		}
	}
	return changes
}

func overlapsAny(field string, others []string) bool {
	return slices.ContainsFunc(others, func(other string) bool { return manifest.Overlap(field, other) })
}

// areMeant reports whether edits name all of the changed fields.
func areMeant(changes, meant map[objectName][]string) bool {
	for name, fields := range changes {
		for _, field := range fields {
			if !overlapsAny(field, meant[name]) {
				return false
			}
		}
	}
	return true
}

// editingFilesOf returns the fingerprints of those findings whose fixes edit a file that an Application is made from.
func (h *hearing) editingFilesOf(app *fleet.App, findings []sift.Finding) []string {
	files := map[string]bool{}
	for _, object := range append(slices.Clip(app.Objects), app.Manifest) {
		files[familyOf(object).path] = true
		if object.Render != nil {
			for _, layer := range object.Render.Layers {
				files[layer.Path] = true
			}
		}
	}
	var fingerprints []string
	for _, finding := range findings {
		for target := range planOf(h.before.Tree, finding) {
			if files[target.path] {
				fingerprints = append(fingerprints, finding.Fingerprint)
			}
		}
	}
	return fingerprints
}
