package locate

import (
	"path"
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
	document := file.At(origin.Line)
	item := origin.Item
	// Kustomize tells only the file.
	if origin.Line == 0 && object.Render != nil {
		if output.IsKustomization(path.Base(origin.Path)) {
			return l.inGenerator(object, file)
		}
		document, item = documentOf(file, object.Body)
	}
	if document == nil {
		return l.Place(output.Place{Path: origin.Path, Line: 1})
	}
	written, _ := manifest.Lookup(rootOf(document), item)
	translated, _ := translate(manifest.Map(object.Body), written, pointer)
	return inDocument(origin.Path, file, document, item+translated)
}

// jsonnetPunctuation drops what may stand around a key.
var jsonnetPunctuation = strings.NewReplacer(`"`, "", `'`, "", "+", "")

// inJsonnet looks for each key below the last, as Jsonnet's output has no positions.
func inJsonnet(name string, file *manifest.File, pointer string) Spot {
	spot := Spot{Path: name, File: file, Indirect: true}
	spot.Line = 1
	for _, key := range manifest.Keys(pointer) {
		for i := spot.Line - 1; i < len(file.Lines); i++ {
			line := " " + jsonnetPunctuation.Replace(file.Lines[i])
			if strings.Contains(line, " "+key+":") {
				spot.Line = i + 1
				break
			}
		}
	}
	return spot
}

var generatorFields = map[string]string{"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"}

// inGenerator finds the entry of a kustomization that generates an object, whose name may have grown at both ends.
func (l *Locator) inGenerator(object *fleet.Object, file *manifest.File) Spot {
	place := output.Place{Path: object.Origin.Path, Line: 1}
	kustomization := file.At(0)
	if kustomization == nil {
		return l.Place(place).indirect()
	}
	field := generatorFields[object.GroupKind().Kind]
	longest := -1
	for i, generator := range manifest.Maps(rootOf(kustomization), field) {
		name := manifest.String(generator, "name")
		if strings.Contains(object.Name(), name) && len(name) > longest {
			longest = len(name)
			place = output.Place{Path: place.Path, Field: manifest.Index("/"+field, i)}
		}
	}
	return l.Place(place).indirect()
}

// documentOf picks the document, and the item in it, that Kustomize turned into object.
func documentOf(file *manifest.File, object manifest.Object) (found *manifest.Located, item string) {
	best := -1
	for _, document := range file.Documents {
		for _, candidate := range output.Flatten(rootOf(document), output.Origin{}) {
			if score := likeness(candidate.Body, object); score > best {
				best = score
				found, item = document, candidate.Origin.Item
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
