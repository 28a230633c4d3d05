package locate

import (
	"path"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// inFile finds a field in the plain YAML that an object came from.
func (l *Locator) inFile(object *fleet.Object, pointer string) Spot {
	origin := object.Origin
	file := l.open(origin.Path).file
	if strings.HasSuffix(origin.Path, ".jsonnet") {
		return inJsonnet(origin.Path, file, pointer)
	}
	document, item := file.At(origin.Line), origin.Item
	if origin.Line == 0 && object.Render != nil {
		if output.IsKustomization(path.Base(origin.Path)) {
			return l.inGenerator(object, file)
		}
		document, item = documentOf(file, object.Body)
	}
	if document == nil {
		return l.Place(output.Place{Path: origin.Path, Line: 1})
	}
	written, _ := document.Value().(manifest.Map)
	below, _ := manifest.Lookup(written, item)
	translated, _ := translate(manifest.Map(object.Body), below, pointer)
	return inDocument(origin.Path, file, document, item+translated)
}

// inJsonnet settles for the last line that names the deepest key, as Jsonnet's output has no positions.
func inJsonnet(name string, file *manifest.File, pointer string) Spot {
	spot := Spot{Path: name, File: file, Indirect: true}
	spot.Line = 1
	for _, key := range manifest.Keys(pointer) {
		for i := spot.Line - 1; i < len(file.Lines); i++ {
			if line := strings.NewReplacer(`"`, "", `'`, "", "+", "").Replace(file.Lines[i]); strings.Contains(" "+line, " "+key+":") {
				spot.Line = i + 1
				break
			}
		}
	}
	return spot
}

func (l *Locator) inGenerator(object *fleet.Object, file *manifest.File) Spot {
	place := output.Place{Path: object.Origin.Path, Line: 1}
	if document := file.At(0); document != nil {
		written, _ := document.Value().(manifest.Map)
		key := map[string]string{"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"}[object.Body.Kind()]
		longest := -1
		for i, generator := range manifest.Maps(written, key) {
			if name := manifest.String(generator, "name"); strings.Contains(object.Body.Name(), name) && len(name) > longest {
				longest = len(name)
				place = output.Place{Path: place.Path, Field: manifest.Index("/"+key, i)}
			}
		}
	}
	spot := l.Place(place)
	spot.Indirect = true
	return spot
}

// documentOf picks the document, and the item in it, that Kustomize turned into object.
func documentOf(file *manifest.File, object manifest.Object) (found *manifest.Located, item string) {
	best := -1
	for _, document := range file.Documents {
		written, _ := document.Value().(manifest.Map)
		for _, candidate := range output.Flatten(written, output.Origin{}) {
			if score := likeness(candidate.Body, object); score > best {
				best, found, item = score, document, candidate.Origin.Item
			}
		}
	}
	return found, item
}

// likeness scores whether written is an earlier form of object, which may have gained a prefix, suffix or namespace.
func likeness(written, object manifest.Object) int {
	if written.Kind() != object.Kind() {
		return -1
	}
	score := 0
	if strings.Contains(object.Name(), written.Name()) {
		score = 2 * (1 + len(written.Name()))
	}
	if written.Namespace() == object.Namespace() {
		score++
	}
	return score
}

// translate rewrites a pointer into rendered as one into written, whose lists a patch may have reordered. It reports
// whether written has all of it.
func translate(rendered, written any, pointer string) (translated string, whole bool) {
	whole = true
	for _, key := range manifest.Keys(pointer) {
		rendered, _ = manifest.Child(rendered, key)
		if items, isList := written.([]any); isList {
			key = counterpart(rendered, items, key)
		}
		var found bool
		written, found = manifest.Child(written, key)
		translated, whole = translated+manifest.Pointer(key), whole && found
	}
	return translated, whole
}

var mergeKeys = []string{"name", "mountPath", "containerPort", "port"}

// counterpart returns the index of the item that stands for a rendered one, or one past the end if there is none.
func counterpart(rendered any, items []any, index string) string {
	entries, _ := rendered.(manifest.Map)
	same, _ := manifest.Child(items, index)
	for _, key := range mergeKeys {
		hasKey := func(item any) bool {
			written, _ := item.(manifest.Map)
			return manifest.Equal(written[key], entries[key])
		}
		if entries[key] == nil {
			continue
		}
		if hasKey(same) {
			return index
		}
		for i, item := range items {
			if hasKey(item) {
				return strconv.Itoa(i)
			}
		}
		// Kustomize and templates rewrite some names.
		if written, _ := same.(manifest.Map); written[key] != nil && !strings.Contains(manifest.Text(entries[key]), manifest.Text(written[key])) {
			return strconv.Itoa(len(items))
		}
		break
	}
	return index
}
