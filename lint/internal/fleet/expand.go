package fleet

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/config"
	"github.com/synclint/synclint/lint/internal/engine"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render"
	"github.com/synclint/synclint/lint/internal/render/appset"
	"github.com/synclint/synclint/lint/internal/render/helm"
	"github.com/synclint/synclint/lint/internal/render/loose"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// AssumedKubernetes is the version that charts see unless the configuration gives one.
const AssumedKubernetes = "1.34.3"

// expand renders an Application, or generates an ApplicationSet's.
func (d *discovery) expand(app *App, t *tree) {
	app.Renders, app.Objects, app.Gaps, app.Faults, app.probes = nil, nil, nil, nil, nil
	if app.IsSet {
		d.generate(app, t)
		return
	}
	if !d.acceptsSpec(app) {
		return
	}
	sources := app.Sources()
	var refs map[string]source.Remote
	if app.IsMultiSource() {
		refs = map[string]source.Remote{}
		for _, s := range sources {
			if s.Ref() != "" && app.selector != "" && strings.Contains(s.RepoURL(), appset.StandInValue) {
				refs[s.Ref()] = source.Remote{}
			} else if s.Ref() != "" {
				refs[s.Ref()] = d.remote(app, s)
			}
		}
	}
	for _, s := range sources {
		if s.Renders() {
			d.renderSource(app, s, refs, t)
		}
	}
	checkTracking(app, d.known.settings)
}

// remote says where a source's files are, and gathers evidence on a repository that is not at hand.
func (d *discovery) remote(app *App, s argocd.Source) source.Remote {
	if s.Chart() != "" && !strings.HasPrefix(s.RepoURL(), "oci://") {
		return source.Chart(s.RepoURL(), s.Chart(), s.Revision())
	}
	remote := source.Repository(s.RepoURL(), s.Revision())
	if s.Chart() != "" && path.Base(remote.URL) != s.Chart() {
		return source.Chart(s.RepoURL(), s.Chart(), s.Revision()) // Not Argo CD's spelling, but its meaning is plain.
	}
	isOwn := d.Workspace.IsOwn(remote.URL)
	switch {
	case isOwn && (d.Workspace.IsLinted(remote.Version) || unfilled(remote.Version) != ""):
		return source.Remote{}
	case d.known.aliases.Covers(remote):
		app.Guess = cmp.Or(app.Guess, source.WithoutCredentials(remote.URL)+" is taken to be this repository")
		return source.Remote{}
	case isOwn || remote.Kind != source.GitRemote:
		return remote
	}
	wanted := []string{s.Path()}
	for _, other := range app.Sources() {
		for _, file := range manifest.Strings(other.Spec, "helm", "valueFiles") {
			if rest, ok := strings.CutPrefix(file, "$"+s.Ref()+"/"); ok && manifest.Get(other.Spec, "helm", "ignoreMissingValueFiles") != true {
				wanted = append(wanted, rest)
			}
		}
	}
	for _, name := range wanted {
		if name = path.Clean(name); name != "." && unfilled(name) == "" && !strings.Contains(name, appset.StandInValue) {
			_, kind := d.Workspace.Local.Stat(name)
			app.probes = append(app.probes, output.Probe{URL: remote.URL, Path: name, Exists: kind == source.File || kind == source.Dir})
		}
	}
	return remote
}

func (d *discovery) renderSource(app *App, s argocd.Source, refs map[string]source.Remote, t *tree) {
	request := render.Request{Source: s.Spec, From: d.remote(app, s), Refs: refs}
	blindSpot := d.blindSpot(app, s, t)
	if plugin := manifest.MapAt(s.Spec, "plugin"); plugin != nil {
		var gap *output.Gap
		if request.Source, gap = d.withoutPlugin(s.Spec, plugin); gap != nil {
			app.addGap(*gap)
			app.StandIn, blindSpot = cmp.Or(app.StandIn, "its files, read without its plugin"), gap
		}
	}
	if unfilled(request.From.URL+request.From.Version) != "" || strings.Contains(request.From.URL, appset.StandInValue) {
		if blindSpot != nil {
			app.addGap(*blindSpot)
			return
		}
	}
	if d.dependsOnApplication(request) {
		request.Name, request.Instance = app.Name(), app.Instance(d.controlPlane(t))
		request.Namespace, request.Project = app.Destination().Namespace, app.Project()
	}
	result := d.run(request, t)
	if atHand, lacks := d.withoutUnseenValues(request); lacks && len(result.Objects) == 0 && len(result.Gaps) > 0 {
		app.Renders = append(app.Renders, &Render{Result: result, Holder: app.Manifest, Field: s.Field, Source: request.Source})
		d.takeOutcome(app, result, s.Field, blindSpot)
		app.StandIn, blindSpot = cmp.Or(app.StandIn, "the values that are at hand"), &result.Gaps[0]
		result = d.run(atHand, t)
	}
	if values := manifest.String(s.Spec, "helm", "values"); unfilled(values) != "" && slices.ContainsFunc(result.Problems, func(p output.Problem) bool { return p.Field == "/helm/values" }) {
		blindSpot = &output.Gap{Kind: output.VariableGap, Reason: "helm.values has placeholders that are not filled in", Remedy: loose.VariablesRemedy(t.root.Path)}
	}
	rendered := &Render{Result: result, Holder: app.Manifest, Field: s.Field, Source: request.Source, Local: request.From.IsLocal()}
	app.Renders = append(app.Renders, rendered)
	objects := make([]Object, len(result.Objects))
	for i, object := range result.Objects {
		objects[i] = Object{Object: object, Owner: app, Render: rendered, Timing: argocd.TimingOf(object.Body)}
		app.Objects = append(app.Objects, &objects[i])
	}
	d.takeOutcome(app, result, s.Field, blindSpot)
}

// withoutUnseenValues drops the values files that lie in a repository which is not at hand, if the chart itself is.
func (d *discovery) withoutUnseenValues(request render.Request) (render.Request, bool) {
	files := manifest.List(request.Source, "helm", "valueFiles")
	atHand := slices.DeleteFunc(slices.Clone(files), func(file any) bool {
		name, _, _ := strings.Cut(manifest.Text(file), "/")
		remote := request.Refs[strings.TrimPrefix(name, "$")]
		return strings.HasPrefix(name, "$") && !remote.IsLocal() && !d.Workspace.Has(remote)
	})
	if len(atHand) == len(files) || !request.From.IsLocal() && !d.Workspace.Has(request.From) {
		return request, false
	}
	request.Source = manifest.Set(request.Source, "/helm/valueFiles", atHand)
	return request, true
}

// dependsOnApplication reports whether a render could differ between two Applications with the same source. If not,
// they share it.
func (d *discovery) dependsOnApplication(request render.Request) bool {
	spec := argocd.Source{Spec: request.Source}
	if !request.From.IsLocal() || request.Source["helm"] != nil {
		return true
	}
	for _, block := range []string{"kustomize", "directory"} {
		if strings.Contains(manifest.Text(request.Source[block]), "$") {
			return true
		}
	}
	return slices.ContainsFunc(d.Workspace.Local.List(path.Clean(spec.Path())), func(entry source.Entry) bool {
		return strings.HasPrefix(entry.Name, ".argocd-source") || strings.HasSuffix(entry.Name, "Chart.yaml")
	})
}

// run renders a source, and again if its chart tests for an API that the repository installs.
func (d *discovery) run(request render.Request, t *tree) *output.Result {
	request.ArgoCD = d.versionFor(t)
	request.Cluster = helm.Cluster{
		KubeVersion: cmp.Or(d.Config.KubernetesVersion, AssumedKubernetes), VersionAssumed: d.Config.KubernetesVersion == "", APIs: d.Config.APIVersions,
	}
	for tool, key := range map[output.Tool]string{output.Helm: "helm.enable", output.Kustomize: "kustomize.enable", output.Directory: "jsonnet.enable"} {
		if d.known.settings.Value(argocd.MainConfigMap, key) == "false" {
			request.Disabled = append(request.Disabled, tool)
		}
	}
	slices.Sort(request.Disabled)
	result := d.Engine.Run(d.ctx, engine.Request{Source: &request})
	served := slices.DeleteFunc(slices.Clone(result.AskedAPIs), func(api string) bool { return !d.known.groups[apiGroup(api)] })
	if len(served) == 0 {
		return result
	}
	request.Cluster.APIs = slices.Concat(request.Cluster.APIs, served)
	if richer := d.Engine.Run(d.ctx, engine.Request{Source: &request}); len(richer.Problems) == 0 {
		withGates := *richer
		withGates.AskedAPIs = result.AskedAPIs
		return &withGates
	}
	return result
}

func apiGroup(api string) string {
	group, _, _ := strings.Cut(api, "/")
	return group
}

// blindSpot returns what synclint does not know about a source, and that could explain why it fails to render.
func (d *discovery) blindSpot(app *App, s argocd.Source, t *tree) *output.Gap {
	text := s.RepoURL() + " " + s.Path() + " " + s.Revision() + " " + strings.Join(manifest.Strings(s.Spec, "helm", "valueFiles"), " ")
	if placeholder := unfilled(text); placeholder != "" {
		return &output.Gap{Kind: output.VariableGap, Reason: placeholder + " is not filled in", Remedy: loose.VariablesRemedy(t.root.Path)}
	}
	if app.selector != "" {
		return &output.Gap{Kind: output.GeneratorGap, Reason: "it does not render for a stand-in cluster", Remedy: appset.ClustersRemedy}
	}
	return nil
}

// unfilled returns the first placeholder in text that some other tool is meant to fill in, or "".
func unfilled(text string) string {
	if start := strings.Index(text, "{{"); start >= 0 {
		if length := strings.Index(text[start:], "}}"); length >= 0 {
			return text[start : start+length+2]
		}
	}
	return loose.Placeholder(text)
}

// takeOutcome records a render's gaps and problems. field points at what was rendered in the Application.
func (d *discovery) takeOutcome(app *App, result *output.Result, field string, blindSpot *output.Gap) {
	for _, gap := range result.Gaps {
		app.addGap(gap)
	}
	for _, problem := range result.Problems {
		isInFile := problem.Path != "" && result.Tool != output.Helm
		submodule := slices.IndexFunc(d.emptySubmodules, func(dir string) bool { return strings.Contains(problem.Message, path.Base(dir)) })
		switch {
		case submodule >= 0:
			app.addGap(output.Gap{Kind: output.RepositoryGap, Reason: "submodule " + d.emptySubmodules[submodule] + " is not checked out", Remedy: "run git submodule update --init"})
		case blindSpot != nil && (!isInFile || blindSpot.Kind != output.GeneratorGap):
			app.addGap(*blindSpot)
		default:
			if problem.Path == "" {
				problem.Field = field + problem.Field
			}
			if version := d.known.settings.Version; result.Tool == output.Kustomize && version.Major == 2 && !version.AtLeast(2, 7) {
				problem.Doubt = cmp.Or(problem.Doubt, "with Kustomize 5, which Argo CD has from 2.7")
			}
			app.Faults = append(app.Faults, Fault{Problem: problem, Object: app.Manifest, Apps: []*App{app}})
		}
	}
}

// withoutPlugin returns the source that stands for a plugin's, and the gap if the configuration names none.
func (d *discovery) withoutPlugin(spec, plugin manifest.Map) (manifest.Map, *output.Gap) {
	name := manifest.String(plugin, "name")
	spec = manifest.Remove(spec, "/plugin")
	i := slices.IndexFunc(d.Config.Plugins, func(p config.Plugin) bool { return p.Name == "" || argocd.Glob(p.Name, name) })
	if i < 0 {
		return spec, &output.Gap{
			Kind: output.PluginGap, Reason: strings.TrimSpace("plugin "+name) + " cannot run offline",
			Remedy: fmt.Sprintf("add to .synclint.yaml: plugins: [{name: %q, as: auto}]", cmp.Or(name, "*")),
		}
	}
	mapping := d.Config.Plugins[i]
	if mapping.As == "auto" {
		return spec, nil
	}
	options := manifest.Transform(manifest.Merge(nil, mapping.Options), func(leaf any) any {
		text, isText := leaf.(string)
		if !isText {
			return leaf
		}
		return os.Expand(text, func(variable string) string {
			for _, entry := range manifest.Maps(plugin, "env") {
				if entry["name"] == strings.TrimPrefix(variable, "ARGOCD_ENV_") {
					return manifest.Text(entry["value"])
				}
			}
			return "${" + variable + "}"
		})
	})
	return manifest.Set(spec, "/"+mapping.As, options), nil
}
