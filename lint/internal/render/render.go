// Package render turns one source of an Application into manifests, as Argo CD's repository server does. A render is a
// pure function of its Request and of the inputs that its Recorder notes.
package render

import (
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/helm"
	"github.com/synclint/synclint/lint/internal/render/kustomize"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/render/sops"
	"github.com/synclint/synclint/lint/internal/source"
)

// Request asks for one source to be rendered.
type Request struct {
	// Source is the source's spec, and From where its files are.
	Source manifest.Object
	From   source.Remote
	// Refs holds the sources that $name can refer to. It is nil for an Application with a single source.
	Refs map[string]source.Remote
	// Name, Instance, Namespace and Project describe the Application. Instance is Name with its namespace, where Argo
	// CD adds that.
	Name, Instance, Namespace, Project string
	ArgoCD                             argocd.Version
	Cluster                            helm.Cluster
	// Disabled lists the tools that Argo CD's settings turn off. Directory stands for Jsonnet.
	Disabled []output.Tool
}

// standInRevision takes the place of the commit, so that a new commit alone does not change a render.
const standInRevision = "abcdef0123456789abcdef0123456789abcdef01"

// Renderer renders sources, and keeps what several renders can share. It is safe for concurrent use.
type Renderer struct{ charts helm.Charts }

// job is one render under way.
type job struct {
	Request
	result   *output.Result
	recorder *source.Recorder
	charts   *helm.Charts
	files    source.View
	dir      string
	// chartMissing is set while values are gathered for a chart that is not at hand.
	chartMissing bool
	// given and ciphertexts are gathered with the values, for the fields of those names in a helm.Request.
	given       []helm.Given
	ciphertexts map[string]bool
}

// Render renders a source. Whatever goes wrong is in the Result.
func (r *Renderer) Render(request Request, recorder *source.Recorder) *output.Result {
	j := &job{Request: request, result: &output.Result{}, recorder: recorder, charts: &r.charts}
	if err := j.run(); err != nil {
		j.result.Fail(output.Place{}, err)
	}
	j.result.Problems = slices.DeleteFunc(j.result.Problems, j.mayComeFromUnseen)
	sops.Open(j.result)
	return j.result
}

func (j *job) run() (err error) {
	j.checkOCI()
	if j.files, err = j.result.Open(j.recorder, j.From); err != nil {
		j.noteMissingChart()
		return output.AskedAt(output.Place{Field: "/targetRevision"}, err)
	}
	if j.dir, err = j.sourceDir(); err != nil {
		return err
	}
	if err := j.applyOverrideFiles(); err != nil {
		return err
	}
	if j.result.Tool, err = j.tool(); err != nil {
		return err
	}
	switch j.result.Tool {
	case output.Helm:
		return j.helm()
	case output.Kustomize:
		return j.kustomize()
	}
	return j.directory()
}

// checkOCI records why Argo CD could not pull an oci:// URL. What is meant is plain, so the render goes on.
func (j *job) checkOCI() {
	spec := argocd.Source{Spec: j.Source}
	switch {
	case !spec.IsOCI():
	case !j.ArgoCD.AtLeast(3, 1):
		j.result.Fail(output.Place{}, output.ProblemAt("/repoURL", cause.OCIUnsupported, j.ArgoCD.String()))
	case j.From.Kind == source.ChartRemote:
		problem := output.ProblemAt("/repoURL", cause.OCIIgnoresChart, spec.Chart(), spec.RepoURL())
		problem.Doubt = doubt.ChartRenamed.Doubt()
		j.result.Fail(output.Place{}, problem)
	}
}

func (j *job) sourceDir() (string, error) {
	written := argocd.Source{Spec: j.Source}.Path()
	if j.From.Kind == source.ChartRemote {
		return ".", nil
	}
	if path.IsAbs(written) {
		return "", output.ProblemAt("/path", cause.PathAbsolute, written)
	}
	switch dir, kind := j.files.Stat(path.Clean(written)); kind {
	case source.Dir:
		return dir, nil
	case source.Outside:
		return "", output.ProblemAt("/path", cause.PathOutside, written)
	case source.File:
		return "", output.ProblemAt("/path", cause.PathIsFile, written)
	}
	return "", output.ProblemAt("/path", cause.PathMissing, written).Lacking(j.files, path.Clean(written))
}

func (j *job) applyOverrideFiles() error {
	for _, name := range []string{".argocd-source.yaml", ".argocd-source-" + j.Instance + ".yaml"} {
		name = path.Join(j.dir, name)
		if !j.files.Is(name, source.File) {
			continue
		}
		patch, err := output.ReadMap(j.files, name)
		if err != nil {
			return err
		}
		for _, fixed := range []string{"repoURL", "path", "chart", "targetRevision"} {
			delete(patch, fixed)
		}
		j.Source = manifest.MergePatch(j.Source, patch)
	}
	return nil
}

func (j *job) tool() (output.Tool, error) {
	var explicit []output.Tool
	for _, tool := range []output.Tool{output.Directory, output.Helm, output.Kustomize, output.Plugin} {
		if j.Source[string(tool)] != nil {
			explicit = append(explicit, tool)
		}
	}
	var tool output.Tool
	switch {
	case len(explicit) > 1:
		return "", output.ProblemAt("/"+string(explicit[0]), cause.TwoTools, string(explicit[0]), string(explicit[1]))
	case len(explicit) == 1 && explicit[0] != output.Plugin:
		tool = explicit[0]
	case len(explicit) == 1: // Only an override file can have brought it this far.
		reason := "an .argocd-source file in " + j.dir + " names a plugin, which cannot run offline"
		return "", new(output.NewGap(output.PluginGap, reason, output.Advice{Action: output.MovePluginBlock}))
	default:
		tool = Discover(j.files.List(j.dir))
	}
	if slices.Contains(j.Disabled, tool) {
		return output.Directory, nil
	}
	return tool, nil
}

// Discover returns the tool that Argo CD chooses for a directory with these entries.
func Discover(entries []source.Entry) output.Tool {
	tool := output.Directory
	for _, entry := range entries {
		switch {
		case entry.Kind == source.Dir:
		case strings.HasSuffix(entry.Name, "Chart.yaml"):
			tool = output.Helm
		case output.IsKustomization(entry.Name):
			tool = output.Kustomize
		}
	}
	return tool
}

// expand substitutes Argo CD's build environment. Unknown names become empty.
func (j *job) expand(text string) string {
	spec := argocd.Source{Spec: j.Source}
	return os.Expand(text, func(name string) string {
		return map[string]string{
			"$":                                 "$",
			"ARGOCD_APP_NAME":                   j.Instance,
			"ARGOCD_APP_NAMESPACE":              j.Namespace,
			"ARGOCD_APP_PROJECT_NAME":           j.Project,
			"ARGOCD_APP_REVISION":               standInRevision,
			"ARGOCD_APP_REVISION_SHORT":         standInRevision[:7],
			"ARGOCD_APP_REVISION_SHORT_8":       standInRevision[:8],
			"ARGOCD_APP_SOURCE_REPO_URL":        spec.RepoURL(),
			"ARGOCD_APP_SOURCE_PATH":            spec.Path(),
			"ARGOCD_APP_SOURCE_TARGET_REVISION": spec.Revision(),
		}[name]
	})
}

// clusterFor applies a helm or kustomize block's kubeVersion and apiVersions.
func (j *job) clusterFor(block manifest.Map) helm.Cluster {
	return j.Cluster.With(manifest.Text(block["kubeVersion"]), manifest.Strings(block, "apiVersions"))
}

func (j *job) kustomize() error {
	block := manifest.MapAt(j.Source, "kustomize")
	err := kustomize.Build(kustomize.Request{
		Files: j.files, Dir: j.dir, Overrides: block, Expand: j.expand, ArgoCD: j.ArgoCD,
		Cluster: j.clusterFor(block), Charts: j.charts, Recorder: j.recorder,
	}, j.result)
	if errors.Is(err, kustomize.ErrNoKustomization) {
		return output.ProblemAt("/kustomize", cause.NoKustomization, j.dir).
			Lacking(j.files, path.Join(j.dir, "kustomization.yaml"))
	}
	return err
}
