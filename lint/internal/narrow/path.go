package narrow

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/source"
	"github.com/synclint/synclint/lint/internal/suggest"
)

// byPath matches the Applications that are defined in, or rendered from, a file that a glob or folder covers.
func byPath(pattern string, in Input) criterion {
	return byFiles(pattern, func(name string) bool { return config.MatchesPath(pattern, name) }, in)
}

// MadeFrom returns what byPath matches for one file, under any name that leads to it, and what those sets generate.
func MadeFrom(file string, in Input) []*fleet.App {
	isTheFile := func(name string) bool {
		resolved, _ := in.Files.Stat(name)
		return resolved == file
	}
	matches := byFiles(file, isTheFile, in).matches
	return only(in.apps(), func(app *fleet.App) bool { return matches(app) || app.Set() != nil && matches(app.Set()) })
}

func byFiles(pattern string, covers func(name string) bool, in Input) criterion {
	c := criterion{
		matches:     func(app *fleet.App) bool { return slices.ContainsFunc(FilesOf(app), covers) },
		isMetByFile: slices.ContainsFunc(unreadFiles(in.Head), covers),
		complaint: func() string {
			known := withFolders(valuesOf(in, FilesOf))
			hint := cmp.Or(suggest.Hint(pattern, known), "; paths lead from the top of the repository")
			return fmt.Sprintf("no Application is defined in or rendered from %q%s", pattern, hint)
		},
	}
	name := path.Clean(strings.TrimPrefix(pattern, "/"))
	_, kind := in.Files.Stat(name)
	if kind == source.Missing || c.isMetByFile || slices.ContainsFunc(in.apps(), c.matches) {
		return c
	}
	// No object comes from a chart's helpers or a generator's input. They go with the nearest chart or kustomization.
	nearest := ""
	for _, folder := range valuesOf(in, builtFolders) {
		if source.Holds(folder, name) {
			nearest = folder
		}
	}
	c.matches = func(app *fleet.App) bool { return slices.Contains(builtFolders(app), nearest) }
	return c
}

// FilesOf returns the files and folders that an Application is defined in or rendered from. A file that defines one of
// its children is that child's.
func FilesOf(app *fleet.App) []string {
	var files []string
	for _, object := range app.Objects {
		files = append(files, object.Origin.Path)
	}
	for _, rendered := range app.Renders {
		files = slices.Concat(files, rendered.Used, rendered.ParameterFiles)
		for _, layer := range rendered.Layers {
			files = append(files, layer.Path)
		}
		for _, problem := range rendered.Problems {
			files = append(files, problem.Path)
		}
		if folder, isText := rendered.Source["path"].(string); isText && rendered.Local {
			files = append(files, path.Clean(folder))
		}
	}
	isChilds := map[string]bool{}
	for _, child := range app.Children {
		isChilds[child.Manifest.Origin.Path] = true
	}
	for _, object := range app.Objects {
		if object.GroupKind().Group != app.Object.GroupKind().Group {
			delete(isChilds, object.Origin.Path)
		}
	}
	files = slices.DeleteFunc(files, func(name string) bool { return isChilds[name] })
	files = append(files, app.Manifest.Origin.Path)
	return slices.DeleteFunc(files, func(name string) bool { return name == "" })
}

// builtFolders returns those of an Application's charts and kustomizations.
func builtFolders(app *fleet.App) []string {
	var folders []string
	for _, rendered := range app.Renders {
		for _, name := range rendered.Used {
			base := path.Base(name)
			if base == "Chart.yaml" || strings.HasPrefix(strings.ToLower(base), "kustomization") {
				folders = append(folders, path.Dir(name))
			}
		}
	}
	return folders
}

// unreadFiles returns the roots that are broken, or could not be read in full.
func unreadFiles(f *fleet.Fleet) []string {
	var files []string
	for _, unread := range f.Unread {
		files = append(files, unread.Path)
	}
	for _, fault := range f.Faults {
		if fault.Root != "" {
			files = append(files, fault.Root)
		}
	}
	return files
}

func withFolders(files []string) []string {
	var all []string
	for _, name := range files {
		for ; name != "." && name != "/"; name = path.Dir(name) {
			all = append(all, name)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
