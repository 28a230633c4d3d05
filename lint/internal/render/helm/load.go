package helm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/ignore"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// maxNesting bounds directories and subcharts, which links or archives could nest without end.
const maxNesting = 40

// Charts loads each chart once. The zero value is ready, and is safe for concurrent use.
type Charts struct{ loaded sync.Map } // chartKey to func() *bundle

type chartKey struct {
	remote source.Remote
	dir    string
	argoCD argocd.Version
	isCopy bool
}

// bundle is a chart with its dependencies, and where its files came from.
type bundle struct {
	chart  *chart.Chart
	err    error
	argoCD argocd.Version
	// found holds the remotes that loading asked for, the Chart.yaml files it used, the charts' own values files, and
	// the problems that do not stop a render.
	found    output.Result
	recorder *source.Recorder
	origins  map[*chart.File]output.Origin
	// absent holds, by the one template of its empty stand-in, why a dependency is not at hand.
	absent map[*chart.File]error
	size   int
	// unvendored lists the top chart's dependencies that are not in its charts directory.
	unvendored []source.Remote
	// volatile holds the templates that can render differently each time.
	volatile map[*chart.File]*volatileTemplate
	// askedAPIs lists the API versions that the templates test for.
	askedAPIs []string
}

func (c *Charts) load(request Request) *bundle {
	load, _ := c.loaded.LoadOrStore(chartKey{request.Files.Remote, request.Dir, request.ArgoCD, request.IsCopy}, sync.OnceValue(func() *bundle {
		b := &bundle{
			argoCD: request.ArgoCD, recorder: request.Recorder.Fork(), origins: map[*chart.File]output.Origin{},
			absent: map[*chart.File]error{}, volatile: map[*chart.File]*volatileTemplate{},
		}
		files, err := b.recorder.Open(request.Files.Remote)
		if err == nil {
			b.chart, err = b.readFolder(files, request.Dir, request.IsCopy)
		}
		if err == nil {
			err = b.addDependencies(files, request.Dir)
		}
		b.err = err
		return b
	}))
	b := load.(func() *bundle)()
	request.Recorder.Join(b.recorder)
	return b
}

// ignorer applies the .helmignore of the chart at top. Helm reads no other, and none in a packed dependency.
type ignorer struct {
	rules *ignore.Rules
	top   string
}

func (i ignorer) ignores(name string, isDir bool) bool {
	return i.rules != nil && i.rules.Ignore(source.Relative(i.top, name), fileInfo{isDir: isDir})
}

// readFolder loads a chart under its own .helmignore.
func (b *bundle) readFolder(files source.View, dir string, vendored bool) (*chart.Chart, error) {
	rules := ignore.Empty()
	if text, err := files.Read(path.Join(dir, ignore.HelmIgnore)); err == nil {
		if rules, err = ignore.Parse(bytes.NewReader(text)); err != nil {
			return nil, fileProblem(files, path.Join(dir, ignore.HelmIgnore), err)
		}
	}
	rules.AddDefaults()
	return b.read(files, dir, ignorer{rules, dir}, vendored, 0)
}

// read loads a chart and those in its charts directory.
func (b *bundle) read(files source.View, dir string, rules ignorer, vendored bool, depth int) (*chart.Chart, error) {
	if depth > maxNesting {
		return nil, new(output.Limit(fmt.Sprintf("%s: subcharts nest deeper than the limit of %d", dir, maxNesting)))
	}
	own, err := b.collect(files, dir, ".", rules)
	if err != nil {
		return nil, err
	}
	loaded, err := loader.LoadFiles(own)
	if err != nil {
		for _, name := range []string{"Chart.yaml", "values.yaml"} {
			if _, syntax := output.ReadMap(files, path.Join(dir, name)); syntax != nil && strings.Contains(err.Error(), name) {
				return nil, syntax
			}
		}
		return nil, fileProblem(files, path.Join(dir, "Chart.yaml"), err)
	}
	if local := output.LocalPath(files, dir); local != "" {
		for _, file := range slices.Concat(loaded.Templates, loaded.Files) {
			b.origins[file] = output.Origin{Path: output.LocalPath(files, path.Join(dir, file.Name)), Vendored: vendored}
		}
		b.found.Used = append(b.found.Used, path.Join(local, "Chart.yaml"))
		if !vendored {
			b.found.Layers = slices.Insert(b.found.Layers, 0, output.Layer{Place: output.Place{Path: path.Join(local, "values.yaml")}})
		}
	}
	if isHelm4(b.argoCD) {
		if err := b.reloadAsHelm4(loaded, files, dir); err != nil {
			return nil, err
		}
	}
	for _, template := range loaded.Templates {
		b.inspect(template)
	}
	return loaded, b.readSubcharts(loaded, files, dir, rules, vendored, depth)
}

func fileProblem(files source.View, name string, err error) error {
	place := output.Place{Path: output.LocalPath(files, name), Line: 1}
	return output.NewProblem(place, cause.ChartFileInvalid.Of(name, err.Error())).Lacking(files, name)
}

// collect returns a chart's own files below sub.
func (b *bundle) collect(files source.View, dir, sub string, rules ignorer) ([]*loader.BufferedFile, error) {
	var collected []*loader.BufferedFile
	for _, entry := range files.List(path.Join(dir, sub)) {
		name, kind := path.Join(sub, entry.Name), entry.Kind
		if kind == source.Link {
			_, kind = files.Stat(path.Join(dir, name))
		}
		if name == "charts" || kind == source.Missing || rules.ignores(path.Join(dir, name), kind == source.Dir) {
			continue
		}
		if b.size += 512; b.size > source.MaxChartSize*4 || strings.Count(name, "/") > maxNesting {
			return nil, new(output.Limit(fmt.Sprintf("chart %s is over the chart size limit, or its links form a loop", dir)))
		}
		if kind == source.Dir {
			below, err := b.collect(files, dir, name, rules)
			if err != nil {
				return nil, err
			}
			collected = append(collected, below...)
			continue
		}
		data, err := files.Read(path.Join(dir, name))
		if err != nil {
			return nil, err
		}
		b.size += len(data)
		collected = append(collected, &loader.BufferedFile{Name: name, Data: bytes.TrimPrefix(data, []byte("\xEF\xBB\xBF"))})
	}
	return collected, nil
}

// fileInfo tells Helm's ignore rules the one thing that they ask.
type fileInfo struct {
	fs.FileInfo
	isDir bool
}

func (i fileInfo) IsDir() bool { return i.isDir }

func (b *bundle) readSubcharts(parent *chart.Chart, files source.View, dir string, rules ignorer, vendored bool, depth int) error {
	for _, entry := range files.List(path.Join(dir, "charts")) {
		name := path.Join(dir, "charts", entry.Name)
		isDir := files.Is(name, source.Dir)
		if strings.ContainsAny(entry.Name[:1], "_.") || rules.ignores(name, isDir) {
			continue
		}
		var sub *chart.Chart
		var err error
		switch {
		case isDir && files.Is(path.Join(name, "Chart.yaml"), source.File):
			isCopy := slices.ContainsFunc(parent.Metadata.Dependencies, func(d *chart.Dependency) bool {
				return d.Name == entry.Name && d.Repository != "" && !strings.HasPrefix(d.Repository, "file://")
			})
			sub, err = b.read(files, name, rules, vendored || isCopy, depth+1)
		case !isDir && path.Ext(name) == ".tgz":
			sub, err = b.readArchive(files, name, depth+1)
		default:
			continue
		}
		if err != nil {
			return err
		}
		parent.AddDependency(sub)
	}
	return nil
}

func (b *bundle) readArchive(files source.View, name string, depth int) (*chart.Chart, error) {
	data, err := files.Read(name)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
		return nil, new(output.NewGap(output.ChartGap, name+" is a Git LFS pointer", output.Advice{Action: output.PullLFS}))
	}
	tree, err := source.UnpackChart(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return b.read(source.Unrecorded(tree, source.Remote{Kind: source.FileRemote, URL: name}), ".", ignorer{}, true, depth)
}

// addDependencies does what "helm dependency build" would, which looks at the top chart only.
func (b *bundle) addDependencies(files source.View, dir string) error {
	vendored, stale := b.chart.Dependencies(), b.checkLock(files, dir)
	for i, dependency := range b.chart.Metadata.Dependencies {
		version := cmp.Or(b.locked(dependency), dependency).Version
		remote := source.Chart(dependency.Repository, dependency.Name, version)
		if slices.Contains(b.unvendored, remote) || slices.ContainsFunc(vendored, func(c *chart.Chart) bool { return c.Name() == dependency.Name }) {
			continue
		}
		b.unvendored = append(b.unvendored, remote)
		place := output.Place{Path: output.LocalPath(files, path.Join(dir, "Chart.yaml")), Field: manifest.Index("/dependencies", i)}
		var sub *chart.Chart
		var err error
		switch local, isLocal := strings.CutPrefix(dependency.Repository, "file://"); {
		case dependency.Repository == "":
			return output.NewProblem(place, cause.DependencyWithoutRepository.Of(dependency.Name)).
				Lacking(files, path.Join(dir, "charts", dependency.Name, "Chart.yaml"))
		case isLocal && !files.Is(path.Join(dir, local, "Chart.yaml"), source.File):
			return output.NewProblem(place, cause.DependencyMissing.Of(dependency.Name, path.Join(dir, local))).
				Lacking(files, path.Join(dir, local, "Chart.yaml"))
		case isLocal:
			if sub, err = b.readFolder(files, path.Join(dir, local), false); err == nil && !satisfies(sub.Metadata.Version, version) {
				return output.NewProblem(place, cause.DependencyVersion.Of(dependency.Name, sub.Metadata.Version, version))
			}
		default:
			if strings.HasPrefix(dependency.Repository, "@") || strings.HasPrefix(dependency.Repository, "alias:") {
				remote.URL = dependency.Repository
			}
			sub, err = b.readRemote(remote, dependency, place)
		}
		if err != nil {
			return err
		}
		b.chart.AddDependency(sub)
	}
	if len(b.unvendored) > 0 && stale != nil {
		b.found.Fail(output.Place{}, stale) // The chart still renders here, so that the rest is checked.
	}
	return nil
}

// checkLock finds a dependency that the lock does not cover, for which "helm dependency build" refuses to run.
func (b *bundle) checkLock(files source.View, dir string) error {
	if b.chart.Lock == nil || b.chart.Metadata.APIVersion != chart.APIVersionV2 {
		return nil
	}
	for i, dependency := range b.chart.Metadata.Dependencies {
		if b.locked(dependency) == nil {
			place := output.Place{Path: output.LocalPath(files, path.Join(dir, "Chart.yaml")), Field: manifest.Index("/dependencies", i)}
			return output.NewProblem(place, cause.LockLacksDependency.Of(dependency.Name, dependency.Version))
		}
	}
	return nil
}

func (b *bundle) locked(dependency *chart.Dependency) *chart.Dependency {
	if b.chart.Lock != nil {
		for _, locked := range b.chart.Lock.Dependencies {
			if locked != nil && locked.Name == dependency.Name && satisfies(locked.Version, dependency.Version) {
				return locked
			}
		}
	}
	return nil
}

func satisfies(version, constraint string) bool {
	parsed, versionErr := semver.NewVersion(version)
	allowed, constraintErr := semver.NewConstraint(constraint)
	return versionErr != nil || constraintErr != nil || allowed.Check(parsed)
}

// readRemote gives an empty stand-in for a chart that is not at hand, so that conditions and aliases still apply.
func (b *bundle) readRemote(remote source.Remote, dependency *chart.Dependency, place output.Place) (*chart.Chart, error) {
	files, err := b.found.Open(b.recorder, remote)
	if err == nil {
		return b.read(files, ".", ignorer{}, true, 1)
	}
	if _, isAbsent := errors.AsType[*output.Problem](err); isAbsent {
		b.found.Fail(place, output.AskedAt(place, err)) // Helm downloads a dependency even if it is switched off.
	}
	marker := &chart.File{Name: "templates/_absent"}
	b.absent[marker] = err
	// Helm pairs a dependency with its chart by version, and a range has none.
	version := "0.0.0"
	if _, err := semver.NewVersion(remote.Version); err == nil {
		version = remote.Version
	} else {
		dependency.Version = version
	}
	return &chart.Chart{
		Metadata:  &chart.Metadata{APIVersion: chart.APIVersionV2, Name: dependency.Name, Version: version, AppVersion: cmp.Or(remote.Version, "*")},
		Templates: []*chart.File{marker},
	}, nil
}
