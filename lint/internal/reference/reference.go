// Package reference finds what objects need, and the repository has evidently forgotten. Git is not the whole cluster,
// so it keeps quiet wherever something else could plausibly make the thing.
package reference

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/parallel"
	"github.com/synclint/synclint/lint/internal/script"
	"github.com/synclint/synclint/lint/internal/site"
	"github.com/synclint/synclint/lint/internal/source"
	"github.com/synclint/synclint/lint/internal/verdict"
)

// Missing is a namespace or an object that is needed, and that nothing makes.
type Missing struct {
	Key fleet.Key
	// User needs it, and Field points at that need.
	User  *fleet.Object
	Field string
	// Meant is the name that was probably meant, and Maker what makes that, if it is an object.
	Meant string
	Maker *fleet.Object
}

// Find returns what is missing in a fleet.
func Find(f *fleet.Fleet, sites *site.Sites, files *source.Tree) []Missing {
	s := &search{sites: sites, scripts: script.In(files), files: files}
	found := make([][]Missing, len(f.Apps))
	parallel.Indexed(len(f.Apps), func(i int) {
		if app := f.Apps[i]; !app.IsSet && !app.HasGaps() {
			found[i] = append(s.namespaces(app), s.objects(app)...)
		}
	})
	return slices.Concat(found...)
}

type search struct {
	sites   *site.Sites
	scripts script.Scripts
	files   *source.Tree
}

// isMadeElsewhere reports whether a script mentions something, or a manifest outside an Application's sources declares
// it. One within them that is not rendered is what was forgotten.
func (s *search) isMadeElsewhere(key fleet.Key, app *fleet.App) (found bool) {
	if s.scripts.Mentioning(key.Name) != "" {
		return true
	}
	source.Walk(s.files, ".", func(name string, entry source.Entry) bool {
		isOwn := slices.ContainsFunc(app.Sources(), func(src argocd.Source) bool { return path.Clean(src.Path()) == name })
		isYAML := path.Ext(name) == ".yaml" || path.Ext(name) == ".yml"
		found = found || entry.Kind == source.File && isYAML && s.declares(name, key)
		return !found && !isOwn
	})
	return found
}

func (s *search) declares(file string, key fleet.Key) bool {
	data, _ := s.files.Read(file) // What cannot be read declares nothing.
	text, _ := manifest.DecodeText(data)
	if !bytes.Contains(text, []byte(key.Name)) || !bytes.Contains(text, []byte(key.Kind)) {
		return false
	}
	return slices.ContainsFunc(manifest.Split(text), func(document manifest.Document) bool {
		body, _ := manifest.ParseMap(document.Text)
		return strings.HasSuffix(manifest.Object(body).Kind(), key.Kind) && manifest.Object(body).Name() == key.Name
	})
}

// Effect returns what comes of it.
func (m Missing) Effect() verdict.Effect {
	if m.Key.GroupKind == manifest.Namespace {
		return verdict.SyncFails
	}
	return verdict.Unhealthy
}
