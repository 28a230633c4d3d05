package locate

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// layer is a values document or kustomization, and the way to its text.
type layer struct {
	value manifest.Map
	find  func(pointer string) Spot
	// dir is the folder that its relative paths start from.
	dir string
}

func (l *Locator) layer(rendered *fleet.Render, place output.Place) (found layer) {
	var root manifest.Map
	if place.Path != "" {
		if file := l.open(place.Path).file; file != nil && file.At(0) != nil {
			root, _ = file.At(0).Value().(manifest.Map)
			found.find = func(pointer string) Spot { return inDocument(place.Path, file, file.At(0), place.Field+pointer) }
		}
		found.dir = path.Dir(place.Path)
	} else if rendered.Holder != nil {
		root, place.Field, found.dir = rendered.Holder.Body, rendered.Field+place.Field, manifest.String(rendered.Source, "path")
		found.find = func(pointer string) Spot { return l.field(rendered.Holder, place.Field+pointer) }
	}
	value, _ := manifest.Lookup(root, place.Field)
	if text, isText := value.(string); isText {
		value, _ = manifest.Parse([]byte(text))
	}
	found.value, _ = value.(manifest.Map)
	return found
}

// patched finds the last kustomization that sets a field.
func (l *Locator) patched(object *fleet.Object, pointer string) (Spot, bool) {
	have, rest := existing(object.Body, pointer)
	if object.Render == nil || len(manifest.Keys(have)) < 2 || have == "/metadata/name" {
		return Spot{}, false
	}
	value, _ := manifest.Lookup(object.Body, have)
	// Many patches pass through a map on their way to other fields, so a map belongs to the file that first has it.
	if _, isMap := value.(manifest.Map); isMap && object.Origin.Path != "" && !object.Origin.Template && !object.Origin.Vendored && !l.inReplacedList(object, have) {
		if file := l.open(object.Origin.Path).file; file != nil && l.inFile(object, have).Missing == 0 {
			return Spot{}, false
		}
	}
	subject := sync.OnceValue(func() subject { return l.subjectOf(object) })
	for _, candidate := range slices.Backward(object.Render.Layers) {
		if candidate.Kind != output.Kustomization || !slices.Contains(candidate.Files, object.Origin.Path) && object.Origin.Path != "" {
			continue
		}
		kustomization := l.layer(object.Render, candidate.Place)
		if field := transformer(kustomization.value, subject(), have); field != "" {
			spot := kustomization.find(field)
			spot.Indirect = true
			return spot, true
		}
		if spot, ok := l.inPatches(kustomization, subject(), have, rest); ok {
			return spot, true
		}
	}
	return Spot{}, false
}

// inReplacedList reports whether a field is in a list of a custom resource, which a patch replaces whole.
func (*Locator) inReplacedList(object *fleet.Object, pointer string) bool {
	group := object.Body.GroupKind().Group
	return strings.Contains(group, ".") && (!strings.HasSuffix(group, ".k8s.io") || strings.HasPrefix(group, "gateway.")) && listStep.MatchString(pointer)
}

var listStep = regexp.MustCompile(`/\d+(/|$)`)

// transformer returns the field of a kustomization that sets a field without a patch, or "".
func transformer(kustomization manifest.Map, object subject, pointer string) string {
	keys := manifest.Keys(pointer)
	switch last := keys[len(keys)-1]; {
	case pointer == "/spec/replicas":
		for i, entry := range manifest.Maps(kustomization, "replicas") {
			if object.wasNamed(manifest.String(entry, "name")) {
				return manifest.Index("/replicas", i) + "/count"
			}
		}
	case manifest.Parent(pointer) == "/metadata/annotations" && manifest.Get(kustomization, "commonAnnotations", last) != nil:
		return manifest.Pointer("commonAnnotations", last)
	case manifest.Parent(pointer) == "/metadata/labels" && manifest.Get(kustomization, "commonLabels", last) != nil:
		return manifest.Pointer("commonLabels", last)
	case manifest.Parent(pointer) == "/metadata/labels":
		for i, entry := range slices.Backward(manifest.Maps(kustomization, "labels")) {
			if manifest.Get(entry, "pairs", last) != nil {
				return manifest.Index("/labels", i) + manifest.Pointer("pairs", last)
			}
		}
	case last == "image":
		image, _ := manifest.Lookup(object.Object, pointer)
		if i := slices.IndexFunc(manifest.List(kustomization, "images"), func(entry any) bool { return setsImage(entry, manifest.Text(image)) }); i >= 0 {
			return manifest.Index("/images", i)
		}
	case pointer == "/metadata/namespace" && kustomization["namespace"] != nil:
		return "/namespace"
	}
	return ""
}

// setsImage reports whether an entry of images, in a kustomization or an Application, ends in this image.
func setsImage(entry any, image string) bool {
	name := manifest.Text(entry)
	if fields, ok := entry.(manifest.Map); ok {
		name = cmp.Or(manifest.String(fields, "newName"), manifest.String(fields, "name"))
	}
	return imageName(name[strings.IndexByte(name, '=')+1:]) == imageName(image)
}

var imageVersion = regexp.MustCompile(`(:[^/@]*)?(@.*)?$`)

func imageName(image string) string { return imageVersion.ReplaceAllString(image, "") }

func (l *Locator) inPatches(kustomization layer, object subject, have, rest string) (Spot, bool) {
	for _, key := range []string{"patchesJson6902", "patches", "patchesStrategicMerge"} {
		for i, entry := range slices.Backward(manifest.List(kustomization.value, key)) {
			at := manifest.Index("/"+key, i)
			patch, isMap := entry.(manifest.Map)
			text, file := manifest.String(patch, "patch"), manifest.String(patch, "path")
			if isMap {
				at += "/patch"
			} else if text = manifest.Text(entry); !strings.Contains(text, "\n") {
				text, file = "", text
			}
			target := manifest.MapAt(patch, "target")
			if target != nil && !object.isTarget(target) {
				continue
			}
			if text != "" {
				value, _ := manifest.Parse([]byte(text))
				if field, ok := fieldInPatch(value, target != nil, object, have); ok {
					return kustomization.find(at + field + rest), true
				}
			} else if file = path.Join(kustomization.dir, file); l.open(file).file != nil {
				for _, document := range l.open(file).file.Documents {
					if field, ok := fieldInPatch(document.Value(), target != nil, object, have); ok {
						return inDocument(file, l.open(file).file, document, field+rest), true
					}
				}
			}
		}
	}
	return Spot{}, false
}

// fieldInPatch returns where a merge patch or a JSON patch sets a field to the value that it ends up with.
func fieldInPatch(patch any, targeted bool, subject subject, pointer string) (string, bool) {
	object := subject.Object
	want, _ := manifest.Lookup(object, pointer)
	sets := func(rendered, written any, below string) (string, bool) {
		field, whole := translate(rendered, written, below)
		got, _ := manifest.Lookup(manifest.Map{"": written}, "/"+field)
		return field, whole && agrees(got, want)
	}
	if merge, ok := patch.(manifest.Map); ok {
		if named := manifest.Object(merge); !targeted && (named.Kind() != object.Kind() || !subject.wasNamed(named.Name())) {
			return "", false
		}
		return sets(manifest.Map(object), merge, pointer)
	}
	for i, operation := range slices.Backward(manifest.Maps(manifest.Map{"": patch}, "")) {
		at := manifest.String(operation, "path")
		if list, appends := strings.CutSuffix(at, "/-"); appends && manifest.Within(pointer, list) && pointer != list {
			at = list + manifest.Pointer(manifest.Keys(pointer[len(list):])[0])
		}
		if value, given := operation["value"]; given && at != "" && manifest.Within(pointer, at) {
			rendered, _ := manifest.Lookup(object, at)
			if field, ok := sets(rendered, value, pointer[len(at):]); ok {
				return manifest.Index("", i) + "/value" + field, true
			}
		}
	}
	return "", false
}

// agrees reports whether all that is written is in the rendered value.
func agrees(written, rendered any) bool {
	entries, isMap := written.(manifest.Map)
	result, _ := rendered.(manifest.Map)
	if !isMap || result == nil {
		return manifest.Equal(written, rendered)
	}
	for key, value := range entries {
		if value != nil && !strings.HasPrefix(key, "$") && !agrees(value, result[key]) {
			return false
		}
	}
	return true
}
