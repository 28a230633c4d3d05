package impact

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// unreadFileOf returns the file or folder that still declares what a chain of deletions starts with, although the
// merge does not name it for removal. It is "" if there is none.
func (p *prediction) unreadFileOf(first *Change) string {
	old := first.Before
	switch {
	case first.Reason == NotGenerated:
		return p.folderMissedByGlob(first)
	case first.Reason != Pruned || old.Render == nil || old.Origin.Path == "":
		return ""
	case !exists(p.HeadFiles, old.Origin.Path):
		return p.movedCopyOf(old)
	case old.Render.Tool == output.Directory && len(p.hunksOf(old.Origin.Path)) == 0 && !namesFile(first.App, old.Origin.Path):
		return old.Origin.Path
	}
	return ""
}

// namesFile reports whether a source excludes a file by its name.
func namesFile(app *fleet.App, file string) bool {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return slices.ContainsFunc(app.Sources(), func(s argocd.Source) bool {
		exclude := manifest.String(s.Spec, "directory", "exclude")
		return strings.Contains(exclude, name) || strings.Contains(exclude, path.Base(path.Dir(file)))
	})
}

// shelf matches the folders to which people move what they mean to switch off.
var shelf = regexp.MustCompile(`(?i)(^|/)[._]?(disabled?|archived?|deprecated|retired|inactive|unused|old|backup|attic)(/|$)`)

// movedCopyOf returns a new file below an object's source that declares it, or "".
func (p *prediction) movedCopyOf(old *fleet.Object) (found string) {
	dir := path.Clean(argocd.Source{Spec: old.Render.Source}.Path())
	source.Walk(p.HeadFiles, dir, func(name string, entry source.Entry) bool {
		isManifest := slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name))
		if entry.Kind == source.File && isManifest && !exists(p.BaseFiles, name) && p.declares(name, old) {
			found = cmp.Or(found, name)
		}
		return !shelf.MatchString(entry.Name)
	})
	return found
}

func (p *prediction) declares(file string, old *fleet.Object) bool {
	for _, document := range manifest.Split([]byte(textOf(p.HeadFiles, file))) {
		body, _ := manifest.ParseMap(document.Text) // What does not parse declares nothing.
		if object := manifest.Object(body); object.Kind() == old.GroupKind().Kind && object.Name() == old.Name() {
			return true
		}
	}
	return false
}

// folderMissedByGlob is for an edit to a git generator's pattern that loses a folder which is still there. Adding an
// exclusion or dropping a pattern is meant to.
func (p *prediction) folderMissedByGlob(first *Change) string {
	was, now := first.Before.Owner.Object, first.App.Object
	isEditedPattern := func(field string) bool {
		isPattern := strings.Contains(field, "/git/") && strings.HasSuffix(field, "/path")
		list := manifest.Parent(manifest.Parent(field))
		return isPattern && lengthAt(was, list) == lengthAt(now, list)
	}
	if !slices.ContainsFunc(manifest.Differences(manifest.Map(was), manifest.Map(now)), isEditedPattern) {
		return ""
	}
	for _, s := range (argocd.Application{Object: first.Before.Body}).Sources() {
		if s.Path() != "" && exists(p.HeadFiles, s.Path()) {
			return path.Clean(s.Path())
		}
	}
	return ""
}

func lengthAt(object manifest.Object, pointer string) int {
	value, _ := manifest.Lookup(object, pointer)
	items, _ := value.([]any)
	return len(items)
}
