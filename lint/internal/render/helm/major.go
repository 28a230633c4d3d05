package helm

import (
	"helm.sh/helm/v3/pkg/chart"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// major is a major version of Helm. Both read a chart's files alike, so Helm 3's chart type serves for both.
type major interface {
	// readDefaults reads a chart's own values.yaml.
	readDefaults(data []byte) (manifest.Map, error)
	// prepare applies conditions and aliases, and lays values over the defaults. It may change top and values. It does
	// not validate them, because Helm would load whatever a schema's $ref names.
	prepare(top *chart.Chart, values manifest.Map, target target) (*prepared, error)
}

// target is what templates see as .Release and .Capabilities.
type target struct {
	release, namespace string
	kubeVersion        kubeVersion
	// apis adds to those that Helm always claims.
	apis []string
}

// prepared is a release that is ready to render.
type prepared struct {
	// chart has only the enabled subcharts, under their aliases.
	chart  *chart.Chart
	values manifest.Map
	// render gives each template's output by its name.
	render func() (map[string]string, error)
}

func isHelm4(version argocd.Version) bool { return version.AtLeast(3, 5) }

// majorFor returns the Helm that a version of Argo CD runs.
func majorFor(version argocd.Version) major {
	if isHelm4(version) {
		return helm4{}
	}
	return helm3{}
}
