package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/helm"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// inflateCharts renders helmCharts with the embedded Helm, and lists the objects as resources.
func (k *kustomization) inflateCharts() error {
	legacy, globals := types.SplitHelmParameters(k.HelmChartInflationGenerator)
	if k.HelmGlobals != nil {
		globals = *k.HelmGlobals
	}
	for i, chart := range append(k.HelmCharts, legacy...) {
		place := k.place(manifest.Index("/helmCharts", i))
		if i == 0 {
			k.build.result.Needs = append(k.build.result.Needs, output.Need{Place: k.place("/helmCharts"), Option: EnableHelm})
		}
		err := k.inflate(chart, cmp.Or(globals.ChartHome, "charts"), place)
		if problem, ok := errors.AsType[*output.Problem](err); ok && problem.Path == "" {
			moved := *problem // Other renders of the chart may share it.
			moved.Place = place
			return &moved
		} else if gap, ok := errors.AsType[*output.Gap](err); ok {
			k.build.result.AddGap(*gap)
		} else if problem != nil {
			return err
		} else if err != nil {
			return output.NewProblem(place, cause.HelmChartsEntryFails.Of(err.Error()))
		}
	}
	k.HelmCharts, k.HelmGlobals, k.HelmChartInflationGenerator = nil, nil, nil
	return nil
}

func (k *kustomization) inflate(chart types.HelmChart, home string, place output.Place) error {
	b := k.build
	k.given = nil
	files, dir, notFound := k.findChart(chart, home)
	var values manifest.Map
	var err error
	if chart.ValuesFile != "" {
		values, err = k.readValues(chart.ValuesFile)
	} else if defaults := path.Join(dir, "values.yaml"); notFound == nil && files.Is(defaults, source.File) {
		k.noteOutside(path.Join(k.dir, home))
		values, err = helm.ReadValues(files, defaults, b.ArgoCD)
	}
	if err == nil {
		values, err = k.withMoreValues(values, chart, place)
	}
	if err != nil {
		return err
	}
	release, namespace := cmp.Or(chart.ReleaseName, chart.NameTemplate, "release-name"), cmp.Or(chart.Namespace, k.namespace())
	if notFound != nil {
		if missing, ok := helm.Describe(source.Chart(chart.Repo, chart.Name, chart.Version)); ok {
			missing.Missing, missing.SkipCRDs, missing.Values, missing.Entry = true, !chart.IncludeCRDs, helm.Plain(values), &place
			if missing.Release, missing.Namespace = release, namespace; !b.leavesChartNamespaces() {
				missing.Namespace = cmp.Or(k.namespace(), namespace)
			}
			b.result.Charts = append(b.result.Charts, missing)
		}
		return notFound
	}
	first := len(b.result.Objects)
	err = b.Charts.Render(helm.Request{
		Files: files, Dir: dir, Recorder: b.Recorder, ArgoCD: b.ArgoCD,
		Values: helm.AsValues(values), Cluster: b.Cluster.With(chart.KubeVersion, chart.ApiVersions),
		Release: release, Namespace: namespace, SkipCRDs: !chart.IncludeCRDs, SkipTests: chart.SkipTests, SkipHooks: chart.SkipHooks,
		VendoredOnly: files.Remote.IsLocal(), IsCopy: chart.Repo != "", Given: k.given,
	}, &b.result)
	for _, object := range b.result.Objects[first:] {
		object.Origin.Entry = &place
		body := manifest.Map(object.Body)
		if b.leavesChartNamespaces() {
			body = manifest.Set(body, manifest.Pointer("metadata", "annotations", konfig.HelmGeneratedAnnotation), "true")
		}
		k.Resources = append(k.Resources, b.add(k.dir, manifest.JSON(body), object))
		b.resources[k.dir] = append(b.resources[k.dir], object.Origin.Path)
	}
	b.result.Objects = b.result.Objects[:first]
	return err
}

// leavesChartNamespaces reports whether a kustomization's namespace passes over the objects of charts, as it does from
// Kustomize 5.8.
func (b *build) leavesChartNamespaces() bool { return b.ArgoCD.AtLeast(3, 3) }

// noteOutside records that Kustomize would load a file which its default restriction forbids.
func (k *kustomization) noteOutside(name string) {
	need := output.Need{Place: k.place("/helmCharts"), Option: NoLoadRestrictor}
	if resolved, _ := k.build.stat(name); !source.Holds(k.dir, resolved) && !slices.Contains(k.build.result.Needs, need) {
		k.build.result.Needs = append(k.build.result.Needs, need)
	}
}

func (k *kustomization) findChart(chart types.HelmChart, home string) (source.View, string, error) {
	dir := path.Join(k.dir, home, chart.Name)
	if chart.Repo != "" && chart.Version != "" {
		dir = path.Join(k.dir, home, chart.Name+"-"+chart.Version, chart.Name)
	}
	if files, _, within, ok := k.build.split(dir); ok && files.Is(path.Join(within, "Chart.yaml"), source.File) {
		return files, within, nil
	}
	if chart.Repo == "" {
		problem := output.ProblemAt("", cause.HelmChartMissing, chart.Name, k.build.describe(dir))
		return source.View{}, "", k.build.lacking(problem, path.Join(dir, "Chart.yaml"))
	}
	files, err := k.build.result.Open(k.build.Recorder, source.Chart(chart.Repo, chart.Name, chart.Version))
	return files, ".", err
}

// withMoreValues adds valuesInline and additionalValuesFiles. Kustomize merges the first itself, and there a null only
// deletes the key, so that Helm brings the chart's default back.
func (k *kustomization) withMoreValues(values manifest.Map, chart types.HelmChart, place output.Place) (manifest.Map, error) {
	if inline := helm.Plain(chart.ValuesInline); len(inline) > 0 {
		switch chart.ValuesMerge {
		case "replace":
			values = inline
		case "merge":
			values = manifest.MergePatch(inline, values)
		default:
			values = manifest.MergePatch(values, inline)
		}
		if place.Field += "/valuesInline"; place.Path != "" {
			k.build.result.Layers = append(k.build.result.Layers, output.Layer{Place: place})
			k.given = append(k.given, helm.Given{Place: place, Values: inline})
		}
	}
	for _, name := range chart.AdditionalValuesFiles {
		more, err := k.readValues(name)
		if err != nil {
			return nil, err
		}
		values = manifest.Merge(values, more)
	}
	return values, nil
}

func (k *kustomization) readValues(name string) (manifest.Map, error) {
	b := k.build
	if isHTTP(name) {
		files, err := b.result.Open(b.Recorder, source.Remote{Kind: source.FileRemote, URL: name})
		if err != nil {
			return nil, err
		}
		return helm.ReadValues(files, source.RemoteFileName, b.ArgoCD)
	}
	files, _, within, ok := b.split(path.Join(k.dir, name))
	if !ok {
		return nil, fmt.Errorf("%s: %w", name, source.ErrOutside)
	}
	k.noteOutside(path.Join(k.dir, name))
	values, err := helm.ReadValues(files, within, b.ArgoCD)
	if local := output.LocalPath(files, within); local != "" {
		b.result.Layers = append(b.result.Layers, output.Layer{Place: output.Place{Path: local}})
		k.given = append(k.given, helm.Given{Place: output.Place{Path: local}, Values: values})
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, output.ProblemAt("", cause.HelmChartsEntryFails, err.Error()).Lacking(files, within)
	}
	return values, err
}
