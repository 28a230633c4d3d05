package render

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/go-jsonnet"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

func (j *job) jsonnet(name string, origin output.Origin) error {
	options := manifest.MapAt(j.Source, "directory", "jsonnet")
	imports := &importer{files: j.files, libraries: []string{j.dir}, loaded: map[string]jsonnet.Contents{}}
	for i, library := range manifest.Strings(options, "libs") {
		if j.files.Is(path.Join(".", library), source.Outside) {
			return output.ProblemAt(manifest.Index("/directory/jsonnet/libs", i), cause.LibraryOutside, library)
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
		return j.jsonnetProblem(name, err).Lacking(j.files, imports.missing...)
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

func (j *job) jsonnetProblem(name string, err error) *output.Problem {
	message, _, _ := strings.Cut(err.Error(), "\n")
	place := output.Place{Path: output.LocalPath(j.files, name), Line: 1}
	if match := jsonnetPlace.FindStringSubmatch(err.Error()); match != nil && j.files.Is(match[1], source.File) {
		place.Path = output.LocalPath(j.files, match[1])
		place.Line, _ = strconv.Atoi(match[2])
	}
	return output.NewProblem(place, cause.JsonnetFails.Of(name, message))
}

// importer keeps Jsonnet's imports inside the repository.
type importer struct {
	files     source.View
	libraries []string
	loaded    map[string]jsonnet.Contents
	// missing holds the places where an import that failed was looked for.
	missing []string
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
	i.missing = candidates
	return jsonnet.Contents{}, "", fmt.Errorf("import %q is not in the repository", imported)
}
