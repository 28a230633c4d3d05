package output

import (
	"errors"
	"fmt"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
)

// LocalPath returns path if the view is of the linted tree, else "".
func LocalPath(view source.View, path string) string {
	if !view.Remote.IsLocal() {
		return ""
	}
	resolved, _ := view.Stat(path)
	return resolved
}

// Read turns a document into objects, as Argo CD does for every tool. An empty document gives none.
func Read(document manifest.Document, origin Origin) ([]Object, error) {
	value, syntax := document.Parse()
	if syntax != nil {
		return nil, syntax
	}
	if value == nil {
		return nil, nil
	}
	body, _ := value.(manifest.Map)
	if manifest.String(body, "kind") == "" {
		return nil, &manifest.SyntaxError{Line: document.FirstContentLine(), Message: "the document has no kind"}
	}
	return Flatten(body, origin), nil
}

// Flatten replaces an object that has items, whatever its kind, by those items.
func Flatten(body manifest.Map, origin Origin) []Object {
	items, hasItems := body["items"]
	if hasItems && items == nil && body["spec"] == nil && body["status"] == nil {
		return nil
	}
	if _, isList := items.([]any); !isList {
		return []Object{{Body: body, Origin: origin}}
	}
	var objects []Object
	for i, item := range manifest.Maps(body, "items") {
		if item != nil {
			origin.Item = fmt.Sprintf("/items/%d", i)
			objects = append(objects, Object{Body: item, Origin: origin})
		}
	}
	return objects
}

// ReadMap reads a file that holds one map, such as a values file. A syntax error comes back as a *Problem at its line.
func ReadMap(files source.View, name string) (manifest.Map, error) {
	data, err := files.Read(name)
	if err != nil {
		return nil, err
	}
	text, _ := manifest.DecodeText(data)
	values, err := manifest.ParseMap(text)
	if err != nil {
		return nil, InFile(files, name, err)
	}
	return values, nil
}

// InFile turns a file's syntax error into a *Problem at its line, or a *Gap if it is one of synclint's limits.
func InFile(files source.View, name string, err error) error {
	if syntax, ok := errors.AsType[*manifest.SyntaxError](err); ok && syntax.Limit {
		gap := Limit(name + ": " + err.Error())
		return &gap
	}
	place := Place{Path: LocalPath(files, name), Line: manifest.LineOfError(err)}
	return NewProblem(place, cause.UnreadableFile.Of(name, err.Error()))
}
