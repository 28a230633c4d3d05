package helm

import (
	"fmt"
	"regexp"
	"slices"

	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

// Cluster is what a chart can learn about its destination.
type Cluster struct {
	KubeVersion    string
	VersionAssumed bool
	// APIs adds "group/version" and "group/version/Kind" entries to the built-in ones, or with OnlyAPIs to the few
	// that Helm always claims.
	APIs     []string
	OnlyAPIs bool
}

// With returns the cluster as a source's own kubeVersion and apiVersions describe it, where it gives them.
func (c Cluster) With(kubeVersion string, apis []string) Cluster {
	if kubeVersion != "" {
		c.KubeVersion, c.VersionAssumed = kubeVersion, false
	}
	if len(apis) > 0 {
		c.APIs, c.OnlyAPIs = apis, true
	}
	return c
}

var apiTest = regexp.MustCompile(`APIVersions\.Has\s+"([^"]+)"`)

func (c Cluster) capabilities() (*chartutil.Capabilities, error) {
	version, err := chartutil.ParseKubeVersion(c.KubeVersion)
	if err != nil {
		return nil, fmt.Errorf("%q is not a Kubernetes version", c.KubeVersion)
	}
	capabilities := chartutil.DefaultCapabilities.Copy()
	capabilities.KubeVersion = *version
	if c.OnlyAPIs {
		capabilities.APIVersions = slices.Concat(capabilities.APIVersions, c.APIs)
	} else {
		capabilities.APIVersions = slices.Concat(capabilities.APIVersions, builtin.StableAPIs(), c.APIs)
	}
	return capabilities, nil
}

// lacking returns those of asked that are neither on offer nor Kubernetes' own.
func (c Cluster) lacking(asked []string) []string {
	return slices.DeleteFunc(slices.Clone(asked), func(api string) bool {
		return slices.Contains(c.APIs, api) || builtin.OwnsAPI(api)
	})
}
