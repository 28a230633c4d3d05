// Package helm renders charts as "helm template" does. It is the only package that imports Helm.
package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// Request asks for one release of a chart.
type Request struct {
	Files    source.View
	Dir      string
	Recorder *source.Recorder
	ArgoCD   argocd.Version

	Release, Namespace string
	// Values must come from AsValues.
	Values manifest.Map
	// Given holds the parts that Values was merged from, and Ciphertexts the strings in it that stand for unknown values.
	Given       []Given
	Ciphertexts map[string]bool

	Cluster                                    Cluster
	SkipCRDs, SkipTests, SkipHooks, SkipSchema bool
	// VendoredOnly is set where nothing runs "helm dependency build".
	VendoredOnly bool
	// IsCopy is set for a copy of someone else's chart.
	IsCopy bool
}

// Describe returns the chart that a Remote names, if it names one.
func Describe(remote source.Remote) (output.Chart, bool) {
	name := remote.Chart
	if remote.Kind == source.OCIRemote {
		name = path.Base(remote.URL)
	}
	return output.Chart{Name: name, Version: remote.Version, Repository: source.WithoutCredentials(remote.URL)}, name != ""
}

// Render adds a release's objects to result.
func (c *Charts) Render(request Request, result *output.Result) error {
	b := c.load(request)
	result.Used = append(result.Used, b.found.Used...)
	result.Remotes = append(result.Remotes, b.found.Remotes...)
	result.Problems = append(result.Problems, b.found.Problems...)
	result.Gaps = append(result.Gaps, b.found.Gaps...)
	result.Layers = append(slices.Clone(b.found.Layers), result.Layers...)
	if b.err != nil {
		return b.err
	}
	if request.VendoredOnly && len(b.unvendored) > 0 {
		return output.ProblemAt("", cause.DependencyNotVendored, b.unvendored[0], b.chart.Name())
	}
	version, err := request.Cluster.version(request.ArgoCD)
	if err != nil {
		return err
	}
	if err := checkRelease(b.chart, request, version); err != nil {
		return err
	}
	if !request.Cluster.OnlyAPIs {
		result.AskedAPIs = append(result.AskedAPIs, request.Cluster.lacking(b.askedAPIs)...)
	}
	r := &release{
		Request: request, bundle: b, result: result, kubeVersion: version,
		dropped: map[*chart.File]bool{}, crds: map[*chart.File][]output.Object{}, encrypted: map[string]bool{},
	}
	r.noteUnread()
	if len(request.Ciphertexts) > 0 {
		r.findEncrypted(request.Values, nil)
	}
	objects, err := r.renderAsFarAsPossible()
	for _, problem := range r.brokenSchemas {
		result.Problems = append(result.Problems, *problem)
	}
	if err != nil {
		return err
	}
	if len(b.volatile) > 0 {
		r.markUnstable(objects)
	}
	if len(r.encrypted) > 0 {
		r.markUnknown(objects)
	}
	result.Objects = append(result.Objects, objects...)
	return nil
}

func checkRelease(top *chart.Chart, request Request, version kubeVersion) error {
	if err := chartutil.ValidateReleaseName(request.Release); err != nil {
		return output.ProblemAt("", cause.ReleaseNameInvalid, request.Release)
	}
	if top.Metadata.Type == "library" {
		return output.ProblemAt("", cause.LibraryChart, top.Name())
	}
	constraint := top.Metadata.KubeVersion
	if constraint == "" || chartutil.IsCompatibleRange(constraint, version.Version) {
		return nil
	}
	why := cause.KubernetesUnsupported.Of(top.Name(), constraint, strings.TrimPrefix(version.Version, "v"))
	if request.Cluster.VersionAssumed {
		return new(output.NewGap(output.VariableGap, why.Message(), output.Advice{Action: output.SetKubernetesVersion}))
	}
	return output.NewProblem(output.Place{}, why)
}

// release is one render of a bundle.
type release struct {
	Request
	*bundle
	result      *output.Result
	kubeVersion kubeVersion
	// templates holds the last attempt's templates, by the names that Helm gives them.
	templates map[string]template
	// dropped holds the templates that cannot render without a dependency that is not at hand.
	dropped map[*chart.File]bool
	// crds holds the objects of each file in a crds folder that has been read.
	crds map[*chart.File][]output.Object
	// partial is set once an enabled dependency turns out not to be at hand.
	partial, surveyed bool
	// brokenSchemas holds those of the enabled charts. The release still renders here.
	brokenSchemas []*output.Problem
	// encrypted points at the values that are unknown, and madeUpVariant picks those that stand for them.
	encrypted     map[string]bool
	madeUpVariant variant
}

type template struct {
	file   *chart.File
	origin output.Origin
}

// maxDroppedTemplates bounds the attempts to render around missing dependencies.
const maxDroppedTemplates = 25

func (r *release) renderAsFarAsPossible() ([]output.Object, error) {
	objects, err := r.render(firstVariant)
	if lacking := r.Cluster.lacking(r.askedAPIs); err != nil && len(lacking) > 0 && !r.Cluster.OnlyAPIs {
		// Charts refuse to render without an API that the real cluster may well serve.
		without := r.Cluster
		r.Cluster.APIs = slices.Concat(without.APIs, lacking)
		if objects, retryErr := r.render(firstVariant); retryErr == nil {
			return objects, nil
		}
		r.Cluster = without
	}
	for err != nil && r.partial {
		culprit := r.templates[failingTemplate(err)].file
		if culprit == nil || r.dropped[culprit] || len(r.dropped) == maxDroppedTemplates {
			return nil, nil // The gap for the dependency is recorded, and the error may be due to it.
		}
		r.dropped[culprit] = true
		objects, err = r.render(firstVariant)
	}
	switch {
	case err == nil:
		return objects, nil
	case len(r.encrypted) > 0:
		return nil, r.explainWithMadeUp(err)
	}
	return nil, r.explain(err)
}

func (r *release) render(variant variant) ([]output.Object, error) {
	originals := map[*chart.File]*chart.File{}
	top := r.copyChart(r.chart, variant, originals)
	target := target{
		release: r.Release, namespace: cmp.Or(r.Namespace, "default"), kubeVersion: r.kubeVersion, apis: r.Cluster.apis(),
	}
	ready, err := majorFor(r.ArgoCD).prepare(top, r.values(), target)
	if err != nil {
		return nil, err
	}
	r.templates = map[string]template{}
	r.survey(ready.chart, r.Files.Remote.URL, ready.values, "", originals)
	r.surveyed = true
	if variant == firstVariant && !r.SkipSchema {
		if err := r.validate(ready.chart, ready.values, ""); err != nil {
			return nil, err
		}
	}
	texts, err := ready.render()
	if err != nil {
		return nil, err
	}
	return r.objects(ready.chart, texts)
}

// copyChart copies the parts of a chart that Helm changes as it renders.
func (r *release) copyChart(original *chart.Chart, variant variant, originals map[*chart.File]*chart.File) *chart.Chart {
	copied, metadata := *original, *original.Metadata
	copied.Metadata, copied.Templates, metadata.Dependencies = &metadata, nil, nil
	for _, dependency := range original.Metadata.Dependencies {
		metadata.Dependencies = append(metadata.Dependencies, new(*dependency))
	}
	for _, file := range original.Templates {
		used := file
		if volatile := r.volatile[file]; volatile != nil {
			used = volatile.variants[variant]
		}
		if originals[used] = file; !r.dropped[file] {
			copied.Templates = append(copied.Templates, used)
		}
	}
	copied.SetDependencies()
	for _, dependency := range original.Dependencies() {
		copied.AddDependency(r.copyChart(dependency, variant, originals))
	}
	return &copied
}

// survey notes the templates and charts that are in use once conditions have been applied.
func (r *release) survey(
	c *chart.Chart, repository string, values manifest.Map, prefix string, originals map[*chart.File]*chart.File,
) {
	use := output.Chart{
		Name: c.Name(), Version: c.Metadata.Version, Repository: source.WithoutCredentials(repository),
		SkipCRDs: r.SkipCRDs, Prefix: prefix,
	}
	if declared := declaration(c); declared != nil {
		use.Name, use.Alias = r.unaliased(c, declared), declared.Alias
	}
	for _, file := range c.Templates {
		origin := r.origins[originals[file]]
		origin.Template, origin.Prefix = true, prefix
		r.templates[path.Join(c.ChartFullPath(), file.Name)] = template{originals[file], origin}
		if gap := r.absent[file]; gap != nil {
			r.partial, use.Missing, use.Version, use.Values = true, true, c.Metadata.AppVersion, Plain(values)
			r.result.Fail(output.Place{}, gap)
		}
	}
	if !r.surveyed {
		r.result.Charts = append(r.result.Charts, use)
	}
	for _, sub := range c.Dependencies() {
		repository := ""
		if declared := declaration(sub); declared != nil {
			repository = declared.Repository
		}
		r.survey(sub, repository, manifest.MapAt(values, sub.Name()), prefix+manifest.Pointer(sub.Name()), originals)
	}
}

// declaration returns a subchart's entry in its parent's dependencies.
func declaration(sub *chart.Chart) *chart.Dependency {
	if sub.IsRoot() {
		return nil
	}
	for _, dependency := range sub.Parent().Metadata.Dependencies {
		if dependency.Name == sub.Name() {
			return dependency
		}
	}
	return nil
}

// unaliased returns a subchart's own name, which Helm has overwritten with its alias.
func (r *release) unaliased(sub *chart.Chart, declared *chart.Dependency) string {
	for _, original := range r.chart.Metadata.Dependencies {
		if declared.Alias != "" && original.Alias == declared.Alias {
			return original.Name
		}
	}
	return sub.Name()
}
