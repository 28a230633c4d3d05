package render

import (
	"bytes"
	"encoding/json"
	"errors"
	"path"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// maxDirectorySize is Argo CD's default for reposerver.max.combined.directory.manifests.size.
const maxDirectorySize = 10_000_000

// directory goes on after a broken file, so that the Applications in the other files are still followed.
func (j *job) directory() error {
	block := manifest.MapAt(j.Source, "directory")
	include, exclude := manifest.String(block, "include"), manifest.String(block, "exclude")
	total := 0
	source.Walk(j.files, j.dir, func(name string, entry source.Entry) bool {
		relative := source.Relative(j.dir, name)
		switch {
		case entry.Kind == source.Dir:
			return block["recurse"] == true
		case !slices.Contains([]string{".yaml", ".yml", ".json", ".jsonnet"}, path.Ext(name)),
			exclude != "" && argocd.Glob(exclude, relative),
			include != "" && !argocd.Glob(include, relative):
			return false
		}
		size, err := j.file(name, entry)
		if total += size; err != nil {
			j.result.Fail(output.Place{Field: "/path"}, err)
		}
		return false
	})
	if total > maxDirectorySize {
		problem := output.ProblemAt("/path", cause.DirectoryTooLarge, j.dir)
		problem.Doubt = doubt.SettingRaised.Of("reposerver.max.combined.directory.manifests.size")
		return problem
	}
	return nil
}

func (j *job) file(name string, entry source.Entry) (size int, err error) {
	if entry.Kind == source.Link {
		if _, kind := j.files.Stat(name); kind == source.Missing || kind == source.Dir {
			return 0, nil
		}
	}
	data, err := j.files.Read(name)
	if err != nil {
		return 0, err
	}
	if j.ArgoCD.AtLeast(3, 1) && bytes.Contains(data, []byte("+argocd:skip-file-rendering")) {
		return 0, nil
	}
	origin := output.Origin{Path: output.LocalPath(j.files, name)}
	if origin.Path != "" {
		j.result.Used = append(j.result.Used, origin.Path)
	}
	text, _ := manifest.DecodeText(data)
	var objects []output.Object
	switch path.Ext(name) {
	case ".jsonnet":
		if slices.Contains(j.Disabled, output.Directory) {
			return 0, nil
		}
		return 0, j.jsonnet(name, origin)
	case ".json":
		objects, err = readJSON(text, origin)
	default:
		objects, err = readYAML(text, origin)
	}
	j.result.Objects = append(j.result.Objects, objects...)
	if err != nil {
		return len(data), output.InFile(j.files, name, err)
	}
	return len(data), nil
}

func readYAML(text []byte, origin output.Origin) ([]output.Object, error) {
	var objects []output.Object
	var failure error
	for _, document := range manifest.Split(text) {
		origin.Line = document.Line
		found, err := output.Read(document, origin)
		if err != nil && len(objects) == 0 && !looksLikeManifest(text) && !document.IsRefusedStream() {
			return nil, nil // Argo CD takes it for a values file or the like, and passes over it.
		}
		if failure == nil {
			failure = err
		}
		objects = append(objects, found...)
	}
	return objects, failure
}

func looksLikeManifest(text []byte) bool {
	has := func(key string) bool { return bytes.Contains(text, []byte(key)) }
	return has("apiVersion:") && has("kind:") && has("metadata:")
}

func readJSON(text []byte, origin output.Origin) ([]output.Object, error) {
	if _, err := manifest.FromJSON(text); err != nil {
		failure := &manifest.SyntaxError{Line: 1, Message: "it is not one JSON object"}
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			failure.Line += bytes.Count(text[:max(0, min(int(syntax.Offset), len(text))-1)], []byte("\n"))
			failure.Message = syntax.Error()
		}
		return nil, failure
	}
	origin.Line = 1
	return output.Read(manifest.Document{Text: text, Line: 1}, origin)
}
