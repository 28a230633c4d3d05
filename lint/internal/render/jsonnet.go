package render

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/go-jsonnet"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

func (j *job) jsonnet(name string, origin output.Origin) error {
	options := manifest.MapAt(j.Source, "directory", "jsonnet")
	imports := &importer{files: j.files, libraries: []string{j.dir}, loaded: map[string]jsonnet.Contents{}}
	for i, library := range manifest.Strings(options, "libs") {
		if j.files.Is(path.Join(".", library), source.Outside) {
			return problemAt(manifest.Index("/directory/jsonnet/libs", i), "give a path from the top of the repository",
				"library %q leads outside the repository", library)
		}
		imports.libraries = append(imports.libraries, path.Join(".", library))
	}
	vm := jsonnet.MakeVM()
	vm.Importer(imports)
	bind := func(key string, asText, asCode func(name, value string)) {
		for _, variable := range manifest.Maps(options, key) {
			set := asText
			if variable["code"] == true {
				set = asCode
			}
			set(manifest.String(variable, "name"), j.expand(manifest.Text(variable["value"])))
		}
	}
	bind("extVars", vm.ExtVar, vm.ExtCode)
	bind("tlas", vm.TLAVar, vm.TLACode)

	text, err := vm.EvaluateFile(name)
	if err != nil {
		return j.jsonnetProblem(name, err)
	}
	value, err := manifest.FromJSON([]byte(text))
	if err != nil {
		return j.jsonnetProblem(name, err)
	}
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	origin.Template = true
	for _, item := range items {
		if item == nil { // What an "if" without "else" gives.
			continue
		}
		body, _ := item.(manifest.Map)
		if manifest.String(body, "kind") == "" {
			return j.jsonnetProblem(name, errors.New("it must give an object with a kind, or a list of those"))
		}
		j.result.Objects = append(j.result.Objects, output.Flatten(body, origin)...)
	}
	return nil
}

var jsonnetPlace = regexp.MustCompile(`(\S+sonnet):\(?(\d+):\S+`)

func (j *job) jsonnetProblem(name string, err error) error {
	message, _, _ := strings.Cut(err.Error(), "\n")
	place := output.Place{Path: output.LocalPath(j.files, name), Line: 1}
	if match := jsonnetPlace.FindStringSubmatch(err.Error()); match != nil && j.files.Is(match[1], source.File) {
		place.Path = output.LocalPath(j.files, match[1])
		place.Line, _ = strconv.Atoi(match[2])
	}
	return &output.Problem{Place: place, Message: name + " does not evaluate: " + message, Remedy: "correct the Jsonnet"}
}

// importer keeps Jsonnet's imports inside the repository.
type importer struct {
	files     source.View
	libraries []string
	loaded    map[string]jsonnet.Contents
}

func (i *importer) Import(from, imported string) (jsonnet.Contents, string, error) {
	if path.IsAbs(imported) {
		return jsonnet.Contents{}, "", fmt.Errorf("import %q: %w", imported, source.ErrOutside)
	}
	// The importing file's directory comes first, then the libraries from last to first.
	candidates := []string{path.Join(path.Dir(from), imported)}
	for n := range i.libraries {
		candidates = append(candidates, path.Join(i.libraries[len(i.libraries)-1-n], imported))
	}
	for _, name := range candidates {
		if contents, ok := i.loaded[name]; ok {
			return contents, name, nil
		}
		if i.files.Is(name, source.File) {
			data, err := i.files.Read(name)
			i.loaded[name] = jsonnet.MakeContentsRaw(data)
			return i.loaded[name], name, err
		}
	}
	return jsonnet.Contents{}, "", fmt.Errorf("import %q is not in the repository", imported)
}
