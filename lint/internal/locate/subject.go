package locate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// subject is a rendered object as kustomizations refer to it.
type subject struct {
	manifest.Object
	// original is its name before any prefix or suffix, or "" if that is not known.
	original string
}

func (l *Locator) subjectOf(object *fleet.Object) subject {
	origin, name := object.Origin, object.Body.Name()
	if output.IsKustomization(path.Base(origin.Path)) {
		return subject{object.Body, ""}
	}
	if origin.Path != "" && !origin.Template && l.open(origin.Path).file != nil {
		if document, item := documentOf(l.open(origin.Path).file, object.Body); document != nil {
			root, _ := document.Value().(manifest.Map)
			written, _ := manifest.Lookup(root, item+"/metadata/name")
			return subject{object.Body, manifest.Text(written)}
		}
	}
	for _, candidate := range slices.Backward(object.Render.Layers) {
		if candidate.Kind == output.Kustomization {
			kustomization := l.layer(object.Render, candidate.Place).value
			name = strings.TrimSuffix(strings.TrimPrefix(name, manifest.String(kustomization, "namePrefix")), manifest.String(kustomization, "nameSuffix"))
		}
	}
	return subject{object.Body, name}
}

// wasNamed reports whether the object may have had this name at some stage of the build.
func (s subject) wasNamed(name string) bool {
	return name != "" && (name == s.original || strings.Contains(s.Name(), name) && strings.Contains(name, s.original))
}

// isTarget reports whether a patch's target selects the object.
func (s subject) isTarget(target manifest.Map) bool {
	matches := func(key string, texts ...string) bool {
		wanted := manifest.String(target, key)
		if regexp.QuoteMeta(wanted) == wanted { // Most are plain, and compiling is slow.
			return wanted == "" || slices.Contains(texts, wanted)
		}
		pattern, err := regexp.Compile("^(?:" + wanted + ")$")
		return err == nil && slices.ContainsFunc(texts, pattern.MatchString)
	}
	selects := func(key, field string) bool {
		selector, err := labels.Parse(manifest.String(target, key))
		return err != nil || selector.Matches(labels.Set(manifest.StringMap(s.Object, "metadata", field)))
	}
	return matches("kind", s.Kind()) && (matches("name", s.Name(), s.original) || s.wasNamed(manifest.String(target, "name"))) &&
		selects("labelSelector", "labels") && selects("annotationSelector", "annotations")
}
