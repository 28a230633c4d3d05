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

// resource is a rendered object as kustomizations refer to it.
type resource struct {
	manifest.Object
	// originalName is its name before any prefix or suffix, or "" if that is not known.
	originalName string
}

func (l *Locator) resourceOf(object *fleet.Object) resource {
	isGenerated := output.IsKustomization(path.Base(object.Origin.Path))
	if isGenerated {
		return resource{Object: object.Body}
	}
	name, isWritten := l.writtenName(object)
	if !isWritten {
		name = l.nameWithoutAffixes(object)
	}
	return resource{Object: object.Body, originalName: name}
}

// writtenName returns the name that an object has in its own file.
func (l *Locator) writtenName(object *fleet.Object) (name string, ok bool) {
	if object.Origin.Path == "" || object.Origin.Template {
		return "", false
	}
	file := l.open(object.Origin.Path).file
	if file == nil {
		return "", false
	}
	document, item := documentOf(file, object.Body)
	if document == nil {
		return "", false
	}
	written, _ := manifest.Lookup(rootOf(document), item+"/metadata/name")
	return manifest.Text(written), true
}

func (l *Locator) nameWithoutAffixes(object *fleet.Object) string {
	name := object.Name()
	for _, candidate := range slices.Backward(object.Render.Layers) {
		if candidate.Kind == output.Kustomization {
			kustomization := l.layer(object.Render, candidate.Place).value
			name = strings.TrimPrefix(name, manifest.String(kustomization, "namePrefix"))
			name = strings.TrimSuffix(name, manifest.String(kustomization, "nameSuffix"))
		}
	}
	return name
}

// wasNamed reports whether the object may have had this name at some stage of the build.
func (r resource) wasNamed(name string) bool {
	if name == "" {
		return false
	}
	isIntermediate := strings.Contains(r.Name(), name) && strings.Contains(name, r.originalName)
	return name == r.originalName || isIntermediate
}

// isTarget reports whether a patch's target selects the object.
func (r resource) isTarget(target manifest.Map) bool {
	if !matchesAny(manifest.String(target, "kind"), r.Kind()) {
		return false
	}
	name := manifest.String(target, "name")
	if !matchesAny(name, r.Name(), r.originalName) && !r.wasNamed(name) {
		return false
	}
	return r.isSelected(manifest.String(target, "labelSelector"), "labels") &&
		r.isSelected(manifest.String(target, "annotationSelector"), "annotations")
}

// matchesAny reads a field of a target as Kustomize does: as an anchored pattern that, if empty, matches all.
func matchesAny(pattern string, texts ...string) bool {
	// Most are plain, and compiling is slow.
	if regexp.QuoteMeta(pattern) == pattern {
		return pattern == "" || slices.Contains(texts, pattern)
	}
	compiled, err := regexp.Compile("^(?:" + pattern + ")$")
	return err == nil && slices.ContainsFunc(texts, compiled.MatchString)
}

// isSelected applies a selector to one map of the object's metadata.
func (r resource) isSelected(selector, field string) bool {
	parsed, err := labels.Parse(selector)
	return err != nil || parsed.Matches(labels.Set(manifest.StringMap(r.Object, "metadata", field)))
}
