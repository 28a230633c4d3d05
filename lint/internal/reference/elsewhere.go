package reference

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/memo"
	"github.com/synclint/synclint/lint/internal/script"
	"github.com/synclint/synclint/lint/internal/source"
)

// elsewhere looks outside the renders for what may make an object.
type elsewhere struct {
	scripts script.Scripts
	files   *source.Tree
	// manifests lists the YAML files, and declarers those that declare an object of any namespace.
	manifests func() []string
	declarers memo.Table[fleet.Key, []string]
}

func lookIn(files *source.Tree) *elsewhere {
	return &elsewhere{scripts: script.In(files), files: files, manifests: sync.OnceValue(func() (names []string) {
		source.Walk(files, ".", func(name string, entry source.Entry) bool {
			if entry.Kind == source.File && (path.Ext(name) == ".yaml" || path.Ext(name) == ".yml") {
				names = append(names, name)
			}
			return true
		})
		return names
	})}
}

// makes reports whether a script mentions something, or a manifest outside an Application's sources declares it. One
// within them that is not rendered is what was forgotten.
func (e *elsewhere) makes(key fleet.Key, app *fleet.App) bool {
	if e.scripts.Mentioning(key.Name) != "" {
		return true
	}
	key.Namespace = ""
	declarers := e.declarers.Get(key, func() []string {
		return slices.DeleteFunc(slices.Clone(e.manifests()), func(file string) bool { return !e.declares(file, key) })
	})
	return slices.ContainsFunc(declarers, func(file string) bool {
		return !slices.ContainsFunc(app.Sources(), func(s argocd.Source) bool { return strings.HasPrefix(file, path.Clean(s.Path())+"/") })
	})
}

func (e *elsewhere) declares(file string, key fleet.Key) bool {
	mentions := func(text []byte) bool {
		return bytes.Contains(text, []byte(key.Name)) && bytes.Contains(text, []byte(key.Kind))
	}
	data, _ := e.files.Read(file) // What cannot be read declares nothing.
	text, _ := manifest.DecodeText(data)
	return mentions(text) && slices.ContainsFunc(manifest.Split(text), func(document manifest.Document) bool {
		if !mentions(document.Text) || !mayHaveKind(document.Text, key.Kind) {
			return false
		}
		body, _ := manifest.ParseMap(document.Text)
		return strings.HasSuffix(manifest.Object(body).Kind(), key.Kind) && manifest.Object(body).Name() == key.Name
	})
}

// mayHaveKind spares the parsing of a document whose first column shows another kind.
func mayHaveKind(document []byte, kind string) bool {
	for line := range bytes.Lines(document) {
		if written, isKind := bytes.CutPrefix(line, []byte("kind: ")); isKind {
			return bytes.Contains(written, []byte(kind))
		}
	}
	return true
}
