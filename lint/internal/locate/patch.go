package locate

import (
	"path"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// patch is an entry of one of a kustomization's lists of patches.
type patch struct {
	// text is set for an inline patch, and field then points at it. Otherwise it is in a file at path.
	text, field string
	path        string
	// target is nil for a patch that names its object itself.
	target manifest.Map
}

// patchesOf returns a kustomization's patches, from the last that Kustomize applies to the first.
func patchesOf(kustomization manifest.Map) []patch {
	var patches []patch
	for _, key := range []string{"patchesJson6902", "patches", "patchesStrategicMerge"} {
		for i, entry := range slices.Backward(manifest.List(kustomization, key)) {
			patches = append(patches, readPatch(entry, manifest.Index("/"+key, i)))
		}
	}
	return patches
}

func readPatch(entry any, pointer string) patch {
	if fields, isMap := entry.(manifest.Map); isMap {
		return patch{
			text:   manifest.String(fields, "patch"),
			field:  pointer + "/patch",
			path:   manifest.String(fields, "path"),
			target: manifest.MapAt(fields, "target"),
		}
	}
	// An entry of patchesStrategicMerge is either the patch or its path.
	text := manifest.Text(entry)
	if strings.Contains(text, "\n") {
		return patch{text: text, field: pointer}
	}
	return patch{path: text}
}

// inPatches finds the last patch that sets the field at have. rest leads on from there, to what the object lacks.
func (l *Locator) inPatches(kustomization layer, object resource, have, rest string) (Spot, bool) {
	for _, p := range patchesOf(kustomization.value) {
		if p.target != nil && !object.isTarget(p.target) {
			continue
		}
		if p.text != "" {
			content, _ := manifest.Parse([]byte(p.text))
			if field, ok := p.sets(content, object, have); ok {
				return kustomization.find(p.field + field + rest), true
			}
			continue
		}
		name := path.Join(kustomization.dir, p.path)
		file := l.open(name).file
		if file == nil {
			continue
		}
		for _, document := range file.Documents {
			if field, ok := p.sets(document.Value(), object, have); ok {
				return inDocument(name, file, document, field+rest), true
			}
		}
	}
	return Spot{}, false
}

// sets returns where one document of the patch sets a field to the value that it ends up with.
func (p patch) sets(content any, object resource, pointer string) (field string, ok bool) {
	switch content := content.(type) {
	case manifest.Map:
		named := manifest.Object(content)
		namesObject := named.Kind() == object.Kind() && object.wasNamed(named.Name())
		if p.target != nil || namesObject {
			return inWritten(manifest.Map(object.Object), content, pointer)
		}
	case []any:
		return inJSONPatch(content, object.Object, pointer)
	}
	return "", false
}

func inJSONPatch(operations []any, object manifest.Object, pointer string) (field string, ok bool) {
	for i, item := range slices.Backward(operations) {
		operation, _ := item.(manifest.Map)
		value, hasValue := operation["value"]
		at := resolveAppend(manifest.String(operation, "path"), pointer)
		if !hasValue || at == "" || !manifest.Within(pointer, at) {
			continue
		}
		rendered, _ := manifest.Lookup(object, at)
		if field, ok := inWritten(rendered, value, pointer[len(at):]); ok {
			return manifest.Index("", i) + "/value" + field, true
		}
	}
	return "", false
}

// resolveAppend takes an operation that appends to a list to have added the item that pointer is in.
func resolveAppend(operationPath, pointer string) string {
	list, appends := strings.CutSuffix(operationPath, "/-")
	isInItem := manifest.Within(pointer, list) && pointer != list
	if !appends || !isInItem {
		return operationPath
	}
	index := manifest.Keys(pointer[len(list):])[0]
	return list + manifest.Pointer(index)
}

// inWritten returns where written has a field of rendered, and whether it gives it that value.
func inWritten(rendered, written any, pointer string) (field string, ok bool) {
	field, whole := translate(rendered, written, pointer)
	return field, whole && agrees(valueAt(written, field), valueAt(rendered, pointer))
}

// valueAt is manifest.Lookup for a root that need not be a map.
func valueAt(root any, pointer string) any {
	for _, key := range manifest.Keys(pointer) {
		root, _ = manifest.Child(root, key)
	}
	return root
}
