package discover

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/engine"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render"
	"github.com/synclint/synclint/lint/internal/render/helm"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// dependsOnApplication reports whether a render could differ between two Applications with the same source. If not,
// they share it.
func (d *discovery) dependsOnApplication(request render.Request) bool {
	if !request.From.IsLocal() || request.Source["helm"] != nil {
		return true
	}
	for _, block := range []string{"kustomize", "directory"} {
		if strings.Contains(manifest.Text(request.Source[block]), "$") {
			return true
		}
	}
	dir := path.Clean(argocd.Source{Spec: request.Source}.Path())
	return slices.ContainsFunc(d.Workspace.Local.List(dir), func(entry source.Entry) bool {
		return strings.HasPrefix(entry.Name, ".argocd-source") || strings.HasSuffix(entry.Name, "Chart.yaml")
	})
}

// anonymous leaves out of a request all that tells who asks.
func anonymous(request render.Request) render.Request {
	spec := maps.Clone(request.Source)
	if !(argocd.Source{Spec: spec}).IsOCI() {
		delete(spec, "repoURL")
	}
	delete(spec, "targetRevision")
	return render.Request{Source: spec, From: request.From}
}

// render renders a source, and again if its chart tests for an API that the repository installs on that cluster.
func (d *discovery) render(request render.Request, cluster clusterID, t *tree) *output.Result {
	if !d.dependsOnApplication(request) {
		request = anonymous(request)
	}
	request.ArgoCD = d.versionFor(t)
	request.Disabled = disabledTools(d.known.settings)
	request.Cluster = helm.Cluster{
		KubeVersion:    cmp.Or(d.Config.KubernetesVersion, config.AssumedKubernetes),
		VersionAssumed: d.Config.KubernetesVersion == "",
		APIs:           d.Config.APIVersions,
	}
	result := d.Renders.Run(d.ctx, engine.Request{Source: &request})
	served, isSure := d.known.served(result.AskedAPIs, cluster)
	if len(served) == 0 {
		return result
	}
	request.Cluster.APIs = slices.Concat(request.Cluster.APIs, served)
	richer := *d.Renders.Run(d.ctx, engine.Request{Source: &request})
	if len(richer.Problems) > len(result.Problems) && !isSure {
		return result
	}
	richer.AskedAPIs = result.AskedAPIs
	return &richer
}

func disabledTools(settings *argocd.Settings) []output.Tool {
	var disabled []output.Tool
	for _, toggle := range []struct {
		key  string
		tool output.Tool
	}{{"jsonnet.enable", output.Directory}, {"helm.enable", output.Helm}, {"kustomize.enable", output.Kustomize}} {
		if settings.Value(argocd.MainConfigMap, toggle.key) == "false" {
			disabled = append(disabled, toggle.tool)
		}
	}
	return disabled
}
