package helm

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/ignore"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// maxNesting bounds directories and subcharts, which links or archives could nest without end.
const maxNesting = 40

func nestingLimit(where string) error {
	return new(output.Limit(fmt.Sprintf("%s: subcharts nest deeper than the limit of %d", where, maxNesting)))
}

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
	unvendored []string
	// archives holds the subcharts that were packed.
	archives map[*chart.Chart]bool
	// defaultsFile is the top chart's values.yaml, if that is in the linted tree.
	defaultsFile string
	// schemas holds the charts' schemas by their text.
	schemas  map[string]func() valuesSchema
	analysis func() *chartAnalysis
	// volatile holds the templates that can render differently each time.
	volatile map[*chart.File]*volatileTemplate
	// askedAPIs lists the API versions that the templates test for.
	askedAPIs []string
}

func (c *Charts) load(request Request) *bundle {
	key := chartKey{request.Files.Remote, request.Dir, request.ArgoCD, request.IsCopy}
	load, _ := c.loaded.LoadOrStore(key, sync.OnceValue(func() *bundle {
		b := &bundle{
			argoCD: request.ArgoCD, recorder: request.Recorder.Fork(), origins: map[*chart.File]output.Origin{},
			absent: map[*chart.File]error{}, volatile: map[*chart.File]*volatileTemplate{},
			archives: map[*chart.Chart]bool{}, schemas: map[string]func() valuesSchema{},
		}
		b.analysis = sync.OnceValue(b.analyse)
		b.err = b.readTop(key)
		return b
	}))
	b := load.(func() *bundle)()
	request.Recorder.Join(b.recorder)
	return b
}

func (b *bundle) readTop(key chartKey) error {
	files, err := b.recorder.Open(key.remote)
	if err != nil {
		return err
	}
	if b.chart, err = b.readFolder(files, key.dir, key.isCopy); err != nil {
		return err
	}
	if local := output.LocalPath(files, key.dir); local != "" && !key.isCopy {
		b.defaultsFile = path.Join(local, "values.yaml")
	}
	if err := b.addDependencies(files, key.dir); err != nil {
		return err
	}
	b.askedAPIs = askedAPIs(templateTexts(b.chart))
	return nil
}

func templateTexts(c *chart.Chart) [][]byte {
	var texts [][]byte
	for _, file := range c.Templates {
		texts = append(texts, file.Data)
	}
	for _, sub := range c.Dependencies() {
		texts = append(texts, templateTexts(sub)...)
	}
	return texts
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
		return nil, nestingLimit(dir)
	}
	own, err := b.collect(files, dir, ".", rules)
	if err != nil {
		return nil, err
	}
	loaded, err := b.assemble(own)
	if err != nil {
		for _, name := range []string{"Chart.yaml", "values.yaml"} {
			if _, syntax := ReadValues(files, path.Join(dir, name), b.argoCD); syntax != nil && strings.Contains(err.Error(), name) {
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
	b.noteSchema(loaded, files, dir)
	for _, template := range loaded.Templates {
		b.inspect(template)
	}
	return loaded, b.readSubcharts(loaded, files, dir, rules, vendored, depth)
}

// assemble makes a chart of its own files.
func (b *bundle) assemble(files []*loader.BufferedFile) (*chart.Chart, error) {
	at := slices.IndexFunc(files, func(file *loader.BufferedFile) bool { return file.Name == "values.yaml" })
	if at < 0 {
		return loader.LoadFiles(files)
	}
	defaults, err := majorFor(b.argoCD).readDefaults(files[at].Data)
	if err != nil {
		return nil, fmt.Errorf("cannot load values.yaml: %w", err)
	}
	loaded, err := loader.LoadFiles(slices.Delete(files, at, at+1))
	if err != nil {
		return nil, err
	}
	loaded.Values = defaults
	return loaded, nil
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
		// Packaging would have put in what the link leads to, such as the licence of the publisher's repository.
		if kind == source.Outside && files.IsFolder() && !files.Remote.IsLocal() {
			reason := fmt.Sprintf("%s of %s is a link that leaves its folder", name, files.Remote)
			b.found.AddGap(output.NewGap(output.ChartGap, reason, output.Advice{Action: output.CorrectSources}))
			continue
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
			b.archives[sub] = true
		default:
			b.noteStray(files, name, rules)
			continue
		}
		if err != nil {
			return err
		}
		parent.AddDependency(sub)
	}
	return nil
}

// noteStray records an entry of charts/ that is no chart, for which Helm refuses the whole. The chart still renders here.
func (b *bundle) noteStray(files source.View, name string, rules ignorer) {
	strays := []string{name}
	if files.Is(name, source.Dir) {
		inside, _ := b.collect(files, name, ".", rules) // What cannot be read is not known to be a stray.
		strays = nil
		for _, file := range inside {
			strays = append(strays, path.Join(name, file.Name))
		}
	}
	at := slices.IndexFunc(strays, func(stray string) bool { return path.Ext(stray) != ".prov" && files.Is(stray, source.File) })
	if at >= 0 {
		place := output.Place{Path: output.LocalPath(files, strays[at]), Line: 1}
		b.found.Fail(place, output.NewProblem(place, cause.StrayInCharts.Of(name)))
	}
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
