package helm

import (
	"slices"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"

	"github.com/synclint/synclint/lint/internal/manifest"
)

type helm3 struct{}

func (helm3) readDefaults(data []byte) (manifest.Map, error) { return chartutil.ReadValues(data) }

func (helm3) prepare(top *chart.Chart, values manifest.Map, target target) (*prepared, error) {
	if err := chartutil.ProcessDependenciesWithMerge(top, values); err != nil {
		return nil, err
	}
	capabilities := chartutil.DefaultCapabilities.Copy()
	capabilities.KubeVersion = chartutil.KubeVersion(target.kubeVersion)
	capabilities.APIVersions = slices.Concat(capabilities.APIVersions, target.apis)
	options := chartutil.ReleaseOptions{Name: target.release, Namespace: target.namespace, Revision: 1, IsInstall: true}
	scope, err := chartutil.ToRenderValuesWithSchemaValidation(top, values, options, capabilities, true)
	if err != nil {
		return nil, err
	}
	merged, _ := scope["Values"].(chartutil.Values)
	render := func() (map[string]string, error) { return engine.Render(top, scope) }
	return &prepared{chart: top, values: merged, render: render}, nil
}
