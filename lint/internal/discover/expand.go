package discover

import (
	"cmp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/render"
	"github.com/synclint/synclint/lint/internal/render/appset"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// expansion renders one Application, or generates an ApplicationSet's. Several run at once, so each writes only to
// itself and its Application.
type expansion struct {
	*discovery
	tree *tree
	app  *fleet.App
	// probes holds the evidence on whether other repositories are this one.
	probes []probe
}

func (x *expansion) run() {
	app := x.app
	// One whose spec was replaced is expanded again.
	app.Renders, app.Objects, app.Gaps, app.Faults = nil, nil, nil, nil
	if app.IsSet {
		x.generate()
		return
	}
	if !x.acceptsSpec() {
		return
	}
	refs := x.refs()
	for _, s := range app.Sources() {
		if s.Renders() {
			x.renderSource(s, refs)
			x.checkRefs(s)
		}
	}
	checkTracking(app, x.known.settings)
}

// refs returns the sources that $name can refer to. It is nil for an Application with a single source.
func (x *expansion) refs() map[string]source.Remote {
	if !x.app.IsMultiSource() {
		return nil
	}
	refs := map[string]source.Remote{}
	for _, s := range x.app.Sources() {
		switch {
		case s.Ref() == "":
		case x.app.Selector != "" && strings.Contains(s.RepoURL(), appset.StandInValue):
			refs[s.Ref()] = source.Remote{}
		default:
			refs[s.Ref()] = x.remote(s, "") // Argo CD resolves a ref without its tagPrefix.
		}
	}
	return refs
}

func (x *expansion) renderSource(s argocd.Source, refs map[string]source.Remote) {
	app := x.app
	request := render.Request{Source: s.Spec, From: x.remote(s, x.tagPrefix(s)), Refs: refs}
	blindSpot := x.blindSpot(s)
	if plugin := manifest.MapAt(s.Spec, "plugin"); plugin != nil {
		var gap *output.Gap
		request.Source, gap = withoutPlugin(s.Spec, plugin, x.Config.Plugins)
		if gap != nil {
			addGap(app, *gap)
			app.StandIn = cmp.Or(app.StandIn, doubt.WithoutPlugin.Doubt())
			blindSpot = gap
		}
	}
	isNowhere := isUnfilled(request.From.URL+request.From.Version) || strings.Contains(request.From.URL, appset.StandInValue)
	if isNowhere && blindSpot != nil {
		addGap(app, *blindSpot)
		return
	}
	request.Name = app.Name()
	request.Instance = app.Instance(x.controlPlane(x.tree))
	request.Namespace = app.Destination().Namespace
	request.Project = app.Project()
	result := x.render(request, clusterOf(app), x.tree)
	if atHand, lacks := x.withoutUnseenValues(request); lacks && len(result.Objects) == 0 && len(result.Gaps) > 0 {
		x.take(&fleet.Render{Result: result, Field: s.Field, Source: request.Source}, blindSpot)
		app.StandIn = cmp.Or(app.StandIn, doubt.ValuesAtHand.Doubt())
		blindSpot = &result.Gaps[0]
		result = x.render(atHand, clusterOf(app), x.tree)
	}
	isInValues := func(problem output.Problem) bool { return problem.Field == "/helm/values" }
	unfilled, hasUnfilled := placeholder.Find(manifest.String(s.Spec, "helm", "values"), placeholder.InSource)
	if hasUnfilled && slices.ContainsFunc(result.Problems, isInValues) {
		blindSpot = new(output.UnfilledValues(unfilled, x.tree.root.Path))
	}
	if blindSpot == nil && len(result.Problems) > 0 && request.From.IsLocal() {
		blindSpot = x.claimedGap(s)
	}
	x.take(&fleet.Render{Result: result, Field: s.Field, Source: request.Source, Local: request.From.IsLocal()}, blindSpot)
}

// withoutUnseenValues drops the values files that lie in a repository which is not at hand, if the chart itself is.
func (d *discovery) withoutUnseenValues(request render.Request) (_ render.Request, lacksSome bool) {
	isAtHand := func(remote source.Remote) bool { return remote.IsLocal() || d.Workspace.Has(remote) }
	files := manifest.List(request.Source, "helm", "valueFiles")
	atHand := slices.DeleteFunc(slices.Clone(files), func(file any) bool {
		first, _, _ := strings.Cut(manifest.Text(file), "/")
		ref, isRef := strings.CutPrefix(first, "$")
		return isRef && !isAtHand(request.Refs[ref])
	})
	if len(atHand) == len(files) || !isAtHand(request.From) {
		return request, false
	}
	request.Source = manifest.Set(request.Source, "/helm/valueFiles", atHand)
	return request, true
}

// blindSpot returns what synclint does not know about a source, and that could explain why it fails to render.
func (x *expansion) blindSpot(s argocd.Source) *output.Gap {
	names := append([]string{s.RepoURL(), s.Path(), s.Revision()}, manifest.Strings(s.Spec, "helm", "valueFiles")...)
	if found, has := placeholder.Find(strings.Join(names, " "), placeholder.InSource); has {
		return new(output.Unfilled(found, x.tree.root.Path))
	}
	if x.app.Selector != "" {
		return new(output.StandInFails())
	}
	return x.tree.blankGap(s)
}

// take gives the Application a render, with its objects, gaps and problems.
func (x *expansion) take(rendered *fleet.Render, blindSpot *output.Gap) {
	app := x.app
	rendered.Holder = app.Manifest
	app.StandIn = cmp.Or(app.StandIn, rendered.StandIn)
	app.Renders = append(app.Renders, rendered)
	objects := make([]fleet.Object, len(rendered.Objects))
	for i, object := range rendered.Objects {
		objects[i] = fleet.Object{Object: object, Owner: app, Render: rendered, Timing: argocd.TimingOf(object.Annotated())}
		app.Objects = append(app.Objects, &objects[i])
	}
	x.takeFailures(rendered, blindSpot)
}

// takeFailures records a render's gaps, and its problems as faults unless something unseen may explain them.
func (x *expansion) takeFailures(rendered *fleet.Render, blindSpot *output.Gap) {
	for _, gap := range rendered.Gaps {
		if gap.Advice.Action == output.Fetch && len(rendered.Remotes) == 1 && x.isOtherBranch(rendered.Remotes[0]) {
			gap.Advice = output.Advice{Action: output.FetchBranch, Revision: rendered.Remotes[0].Version}
		}
		addGap(x.app, gap)
	}
	for _, problem := range rendered.Problems {
		if gap := x.excuse(problem, rendered.Tool, blindSpot); gap != nil {
			addGap(x.app, *gap)
			continue
		}
		if problem.Path == "" {
			problem.Field = rendered.Field + problem.Field
		}
		version := x.known.settings.Version
		if rendered.Tool == output.Kustomize && version.Major == 2 && !version.AtLeast(2, 7) {
			problem.Doubt = cmp.Or(problem.Doubt, doubt.KustomizeFive.Doubt())
		}
		addFault(x.app, &problem)
	}
}

// excuse returns the gap that may be the real reason for a problem, or nil.
func (x *expansion) excuse(problem output.Problem, tool output.Tool, blindSpot *output.Gap) *output.Gap {
	if i := slices.IndexFunc(x.missingSubmodules, problem.LacksWithin); i >= 0 {
		return new(output.UnseenGap(&source.Unseen{Obstacle: source.NotCheckedOut, Path: x.missingSubmodules[i]}))
	}
	if problem.Cause.Kind == cause.ValuesFileMissing && len(problem.Missing) > 0 {
		if writer := x.scripts.Writing(problem.Missing[0]); writer != "" {
			return new(output.Scripted(problem.Missing[0], writer))
		}
	}
	// A broken manifest is broken for a real cluster too, whereas a template may fail on a stand-in's values.
	isInManifest := problem.Path != "" && tool != output.Helm
	isOfValues := blindSpot != nil && (blindSpot.Kind == output.GeneratorGap || *blindSpot == output.LeftBlank(x.tree.root.Path))
	if isOfValues && isInManifest {
		return nil
	}
	return blindSpot
}
