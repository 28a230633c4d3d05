package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"path"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/helm"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// inflateCharts renders helmCharts with the embedded Helm, and lists the objects as resources.
func (k *kustomization) inflateCharts() error {
	legacy, globals := types.SplitHelmParameters(k.HelmChartInflationGenerator) //nolint:staticcheck // Deprecated, but in use.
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
			return &output.Problem{Place: place, Message: problem.Message, Remedy: problem.Remedy}
		} else if gap, ok := errors.AsType[*output.Gap](err); ok {
			k.build.result.AddGap(*gap)
		} else if problem != nil {
			return err
		} else if err != nil {
			return &output.Problem{Place: place, Message: err.Error(), Remedy: "correct the helmCharts entry"}
		}
	}
	k.HelmCharts, k.HelmGlobals, k.HelmChartInflationGenerator = nil, nil, nil //nolint:staticcheck // As above.
	return nil
}

func (k *kustomization) inflate(chart types.HelmChart, home string, place output.Place) error {
	b := k.build
	values, err := k.chartValues(chart, place)
	if err != nil {
		return err
	}
	files, dir, err := k.findChart(chart, home)
	if err != nil {
		if missing, ok := helm.Describe(source.Chart(chart.Repo, chart.Name, chart.Version)); ok {
			missing.Missing, missing.SkipCRDs, missing.Values = true, !chart.IncludeCRDs, helm.Plain(values)
			missing.Release, missing.Namespace = cmp.Or(chart.ReleaseName, chart.NameTemplate, "release-name"), cmp.Or(k.Namespace, chart.Namespace)
			b.result.Charts = append(b.result.Charts, missing)
		}
		return err
	}
	cluster := b.Cluster
	cluster.KubeVersion = cmp.Or(chart.KubeVersion, cluster.KubeVersion)
	cluster.APIs = append(chart.ApiVersions, cluster.APIs...)
	first := len(b.result.Objects)
	err = b.Charts.Render(helm.Request{
		Files: files, Dir: dir, Recorder: b.Recorder, Values: helm.AsValues(values), Cluster: cluster,
		Release: cmp.Or(chart.ReleaseName, chart.NameTemplate, "release-name"), Namespace: cmp.Or(chart.Namespace, k.Namespace),
		SkipCRDs: !chart.IncludeCRDs, SkipTests: chart.SkipTests, SkipHooks: chart.SkipHooks,
	}, &b.result)
	for _, object := range b.result.Objects[first:] {
		k.Resources = append(k.Resources, b.add(k.dir, manifest.JSON(object.Body), object))
		b.resources[k.dir] = append(b.resources[k.dir], object.Origin.Path)
	}
	b.result.Objects = b.result.Objects[:first]
	return err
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
		return source.View{}, "", fmt.Errorf("chart %s has no repo and is not at %s", chart.Name, k.build.describe(dir))
	}
	files, err := k.build.result.Open(k.build.Recorder, source.Chart(chart.Repo, chart.Name, chart.Version))
	return files, ".", err
}

func (k *kustomization) chartValues(chart types.HelmChart, place output.Place) (manifest.Map, error) {
	values, err := k.readValues(chart.ValuesFile)
	if err != nil {
		return nil, err
	}
	if inline := helm.Plain(chart.ValuesInline); len(inline) > 0 {
		switch chart.ValuesMerge {
		case "replace":
			values = inline
		case "merge":
			values = manifest.Merge(inline, values)
		default:
			values = manifest.Merge(values, inline)
		}
		if place.Field += "/valuesInline"; place.Path != "" {
			k.build.result.Layers = append(k.build.result.Layers, output.Layer{Place: place})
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
	if name == "" {
		return nil, nil
	}
	if isHTTP(name) {
		files, err := b.result.Open(b.Recorder, source.Remote{Kind: source.FileRemote, URL: name})
		if err != nil {
			return nil, err
		}
		return output.ReadMap(files, source.RemoteFileName)
	}
	files, _, within, ok := b.split(path.Join(k.dir, name))
	if !ok {
		return nil, fmt.Errorf("%s: %w", name, source.ErrOutside)
	}
	if local := output.LocalPath(files, within); local != "" {
		b.result.Layers = append(b.result.Layers, output.Layer{Place: output.Place{Path: local}})
	}
	return output.ReadMap(files, within)
}
