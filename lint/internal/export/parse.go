package export

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// Parse returns the objects of one file, with those of each List in its place.
func Parse(data []byte) ([]manifest.Object, *manifest.SyntaxError) {
	text, _ := manifest.DecodeText(data)
	// Files that were joined with cat keep their byte order marks.
	text = bytes.ReplaceAll(text, []byte("\n\ufeff"), []byte("\n"))
	// jq .items gives a bare list, which only inside an object is read as JSON. YAML refuses some of JSON's characters.
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) && json.Valid(text) {
		text = slices.Concat([]byte(`{"items":`), text, []byte("}"))
	}
	var objects []manifest.Object
	for _, document := range manifest.Split(text) {
		for _, part := range appendedOutputs(document) {
			found, err := objectsIn(part)
			if err != nil {
				return nil, err
			}
			objects = append(objects, found...)
		}
	}
	return objects, nil
}

// appendedOutputs cuts a document where another run of kubectl has appended to it. kubectl writes no separator, and a
// YAML parser would keep only the last of the repeated keys.
func appendedOutputs(document manifest.Document) []manifest.Document {
	var parts []manifest.Document
	start, offset := 0, 0
	startLine, line := document.Line, document.Line
	hasBegun := false
	for text := range bytes.Lines(document.Text) {
		begins := bytes.HasPrefix(text, []byte("apiVersion:"))
		if begins && hasBegun {
			parts = append(parts, manifest.Document{Text: document.Text[start:offset], Line: startLine})
			start, startLine = offset, line
		}
		hasBegun = hasBegun || begins
		offset += len(text)
		line++
	}
	if len(parts) == 0 {
		return []manifest.Document{document}
	}
	return append(parts, manifest.Document{Text: document.Text[start:], Line: startLine})
}

func objectsIn(document manifest.Document) ([]manifest.Object, *manifest.SyntaxError) {
	value, err := document.Parse()
	if err != nil || value == nil {
		return nil, err
	}
	body, _ := value.(manifest.Map)
	if items, isList := value.([]any); isList {
		body = manifest.Map{"items": items}
	}
	refusal := &manifest.SyntaxError{Line: document.FirstContentLine()}
	if body == nil {
		refusal.Message = "this is not what kubectl get -o yaml or -o json writes"
		return nil, refusal
	}
	var objects []manifest.Object
	for _, item := range output.Flatten(body, output.Origin{}) {
		object := withKindOfList(item.Body, body)
		if object.APIVersion() == "" || object.Kind() == "" || object.Name() == "" {
			refusal.Message = "an object needs apiVersion, kind and metadata.name; export with kubectl get -o yaml"
			return nil, refusal
		}
		objects = append(objects, object)
	}
	return objects, nil
}

// withKindOfList is for the API server's own lists, such as a DeploymentList, whose items do not repeat their kind.
func withKindOfList(item, list manifest.Object) manifest.Object {
	kind, isList := strings.CutSuffix(list.Kind(), "List")
	if !isList || item.Kind() != "" {
		return item
	}
	return manifest.Merge(item, manifest.Map{"apiVersion": list.APIVersion(), "kind": kind})
}
