package appset

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
	"github.com/synclint/synclint/lint/internal/wildcard"
)

func (g *generation) git(spec manifest.Map, at string) ([]row, error) {
	if len(manifest.List(spec, "directories"))+len(manifest.List(spec, "files")) == 0 {
		return nil, output.ProblemAt(at, cause.GitGeneratorEmpty)
	}
	url := manifest.String(spec, "repoURL")
	remote := source.Repository(url, manifest.Text(spec["revision"]))
	if g.Aliases.Covers(remote) {
		remote = source.Remote{}
	}
	files, err := g.result.Open(g.recorder, remote)
	if err != nil {
		g.probe(url, spec)
		if found, ok := placeholder.Find(url+" "+remote.Version, placeholder.Variable|placeholder.Token); ok {
			return nil, new(output.Unfilled(found, ""))
		}
		return nil, output.AskedAt(output.Place{Field: at}, err)
	}
	var rows []row
	for _, name := range g.matches(files, spec) {
		contents := []manifest.Map{nil}
		dir, filename := name, ""
		if len(manifest.List(spec, "directories")) == 0 {
			dir, filename = path.Dir(name), path.Base(name)
			if contents, err = readParameters(files, name); err != nil {
				return nil, err
			}
			if local := output.LocalPath(files, name); local != "" {
				g.result.ParameterFiles = append(g.result.ParameterFiles, local)
			}
		}
		for _, content := range contents {
			parameters := manifest.Merge(g.inDialect(decoded(content)), nil)
			maps.Copy(parameters, g.pathParameters(manifest.String(spec, "pathParamPrefix"), dir, filename))
			if parameters, err = g.withValues(parameters, spec, at); err != nil {
				return nil, err
			}
			rows = append(rows, row{parameters: parameters})
		}
		if len(rows) > MaxApplications {
			return nil, tooMany()
		}
	}
	return rows, nil
}

// probe notes whether a generator for a repository that is not at hand would find anything in this one.
func (g *generation) probe(url string, spec manifest.Map) {
	local, _ := g.recorder.Open(source.Remote{}) // The linted tree is always there.
	for _, item := range slices.Concat(manifest.Maps(spec, "directories"), manifest.Maps(spec, "files")) {
		if pattern := manifest.String(item, "path"); item["exclude"] != true && !strings.HasPrefix(pattern, "*") {
			g.result.Probes = append(g.result.Probes, output.Probe{URL: url, Path: pattern, Exists: len(g.matches(local, spec)) > 0})
		}
	}
}

// matches returns the directories or files that a git generator selects, in order.
func (g *generation) matches(files source.View, spec manifest.Map) []string {
	items, wantsDirs := manifest.Maps(spec, "directories"), true
	match := func(pattern, name string) bool {
		matched, _ := path.Match(pattern, name) // A malformed pattern matches nothing.
		return matched
	}
	if len(items) == 0 {
		items, wantsDirs, match = manifest.Maps(spec, "files"), false, g.matchFile
	}
	listsHidden := g.HiddenDirectories && g.ArgoCD.AtLeast(2, 12)
	var found []string
	source.Walk(files, ".", func(name string, entry source.Entry) bool {
		if wantsDirs && !listsHidden && strings.HasPrefix(entry.Name, ".") {
			return false
		}
		included, excluded, leadsOn := false, false, false
		for _, item := range items {
			pattern := manifest.String(item, "path")
			fixed := strings.TrimPrefix(pattern[:strings.IndexAny(pattern+"*", `*?[{\`)], "./")
			reachesDeeper := !wantsDirs || strings.Count(pattern, "/") > strings.Count(name, "/")
			leadsOn = leadsOn || reachesDeeper && (strings.HasPrefix(fixed, name+"/") || strings.HasPrefix(name, fixed))
			if (entry.Kind == source.Dir) == wantsDirs && match(pattern, name) {
				excludes := item["exclude"] == true && (wantsDirs || g.ArgoCD.AtLeast(3, 1))
				included, excluded = included || !excludes, excluded || excludes
			}
		}
		if included && !excluded {
			found = append(found, name)
		}
		return leadsOn
	})
	slices.Sort(found)
	return found
}

func (g *generation) matchFile(pattern, name string) bool {
	pattern = strings.TrimPrefix(pattern, "./")
	if g.NewGlobbing {
		matched, _ := doublestar.Match(pattern, name) // A malformed pattern matches nothing.
		return matched
	}
	// A git pathspec: * crosses slashes, braces are literal, and a directory stands for all in it.
	escaped := strings.NewReplacer("{", `\{`, "}", `\}`).Replace(pattern)
	return source.Holds(strings.TrimSuffix(pattern, "/"), name) || wildcard.Match(escaped, name)
}

func readParameters(files source.View, name string) ([]manifest.Map, error) {
	data, err := files.Read(name)
	if err != nil {
		return nil, err
	}
	text, _ := manifest.DecodeText(data)
	value, err := manifest.Parse(text)
	switch value := value.(type) {
	case nil:
		if err == nil {
			return []manifest.Map{nil}, nil
		}
	case manifest.Map:
		return []manifest.Map{value}, nil
	case []any:
		return manifest.Maps(manifest.Map{"": value}, ""), nil
	default:
		err = &manifest.SyntaxError{Line: 1, Message: "it is neither a map nor a list of maps"}
	}
	return nil, output.InFile(files, name, err)
}

func (g *generation) pathParameters(prefix, dir, filename string) manifest.Map {
	about := manifest.Map{"basename": path.Base(dir), "basenameNormalized": normalize(path.Base(dir))}
	if filename != "" {
		about["filename"], about["filenameNormalized"] = filename, normalize(filename)
	}
	segments := strings.Split(dir, "/")
	if g.goTemplate {
		listed := make([]any, len(segments))
		for i, segment := range segments {
			listed[i] = segment
		}
		about["path"], about["segments"] = dir, listed
		if prefix != "" {
			return manifest.Map{prefix: manifest.Map{"path": about}}
		}
		return manifest.Map{"path": about}
	}
	key := strings.TrimPrefix(prefix+".path", ".")
	parameters := g.inDialect(manifest.Map{key: about})
	parameters[key] = dir
	for i, segment := range segments {
		parameters[key+"["+strconv.Itoa(i)+"]"] = segment
	}
	return parameters
}
