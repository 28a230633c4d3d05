package locate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// inKustomizations finds the last kustomization that sets a field.
func (l *Locator) inKustomizations(object *fleet.Object, pointer string) (Spot, bool) {
	have, rest := existing(object.Body, pointer)
	isTopLevel := len(manifest.Keys(have)) < 2
	if object.Render == nil || isTopLevel || have == "/metadata/name" || l.isMapOfBase(object, have) {
		return Spot{}, false
	}
	resource := sync.OnceValue(func() resource { return l.resourceOf(object) })
	for _, candidate := range slices.Backward(object.Render.Layers) {
		coversObject := object.Origin.Path == "" || slices.Contains(candidate.Files, object.Origin.Path)
		if candidate.Kind != output.Kustomization || !coversObject {
			continue
		}
		kustomization := l.layer(object.Render, candidate.Place)
		if field := transformer(kustomization.value, resource(), have); field != "" {
			return kustomization.find(field).indirect(), true
		}
		if spot, ok := l.inPatches(kustomization, resource(), have, rest); ok {
			return spot, true
		}
	}
	return Spot{}, false
}

// isMapOfBase reports whether a field is a map that the object's own file has. Many patches pass through a map on their
// way to other fields, so it belongs to the file that first has it.
func (l *Locator) isMapOfBase(object *fleet.Object, pointer string) bool {
	value, _ := manifest.Lookup(object.Body, pointer)
	_, isMap := value.(manifest.Map)
	if !isMap || !isOwnYAML(object.Origin) || isInReplacedList(object.Body, pointer) {
		return false
	}
	return l.open(object.Origin.Path).file != nil && l.inFile(object, pointer).Missing == 0
}

var listIndex = regexp.MustCompile(`/\d+(/|$)`)

// isInReplacedList reports whether a field is in a list of a custom resource, which a patch replaces whole.
func isInReplacedList(body manifest.Object, pointer string) bool {
	group := body.GroupKind().Group
	isKubernetesDomain := strings.HasSuffix(group, ".k8s.io") && !strings.HasPrefix(group, "gateway.")
	isCustom := strings.Contains(group, ".") && !isKubernetesDomain
	return isCustom && listIndex.MatchString(pointer)
}

// transformer returns the field of a kustomization that sets a field without a patch, or "".
func transformer(kustomization manifest.Map, object resource, pointer string) string {
	keys := manifest.Keys(pointer)
	last := keys[len(keys)-1]
	parent := manifest.Parent(pointer)
	switch {
	case pointer == "/spec/replicas":
		return replicasEntry(kustomization, object)
	case parent == "/metadata/annotations" && manifest.Get(kustomization, "commonAnnotations", last) != nil:
		return manifest.Pointer("commonAnnotations", last)
	case parent == "/metadata/labels":
		return labelEntry(kustomization, last)
	case last == "image":
		image, _ := manifest.Lookup(object.Object, pointer)
		return imageEntry(kustomization, manifest.Text(image))
	case pointer == "/metadata/namespace" && kustomization["namespace"] != nil:
		return "/namespace"
	}
	return ""
}

func replicasEntry(kustomization manifest.Map, object resource) string {
	for i, entry := range manifest.Maps(kustomization, "replicas") {
		if object.wasNamed(manifest.String(entry, "name")) {
			return manifest.Index("/replicas", i) + "/count"
		}
	}
	return ""
}

func labelEntry(kustomization manifest.Map, label string) string {
	if manifest.Get(kustomization, "commonLabels", label) != nil {
		return manifest.Pointer("commonLabels", label)
	}
	for i, entry := range slices.Backward(manifest.Maps(kustomization, "labels")) {
		if manifest.Get(entry, "pairs", label) != nil {
			return manifest.Index("/labels", i) + manifest.Pointer("pairs", label)
		}
	}
	return ""
}

func imageEntry(kustomization manifest.Map, image string) string {
	for i, entry := range manifest.List(kustomization, "images") {
		if setsImage(entry, image) {
			return manifest.Index("/images", i)
		}
	}
	return ""
}

// setsImage reports whether an entry of images, in a kustomization or an Application, ends in this image.
func setsImage(entry any, image string) bool {
	name := manifest.Text(entry)
	if fields, isMap := entry.(manifest.Map); isMap {
		name = cmp.Or(manifest.String(fields, "newName"), manifest.String(fields, "name"))
	}
	if _, newName, isRenamed := strings.Cut(name, "="); isRenamed {
		name = newName
	}
	return imageName(name) == imageName(image)
}

var imageVersion = regexp.MustCompile(`(:[^/@]*)?(@.*)?$`)

func imageName(image string) string { return imageVersion.ReplaceAllString(image, "") }
