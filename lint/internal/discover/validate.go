package discover

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// acceptsSpec records why Argo CD would refuse an Application, and reports whether it can be rendered.
func (x *expansion) acceptsSpec() bool {
	app := x.app
	lacksVersion := func(s argocd.Source) bool { return s.Chart() != "" && s.Revision() == "" && x.tree.blankGap(s) != nil }
	problem := specProblem(app)
	switch {
	case problem == nil:
		return true
	case app.Selector != "":
		addGap(app, output.StandInInvalid())
	case slices.ContainsFunc(app.Sources(), lacksVersion):
		addGap(app, output.LeftBlank(x.tree.root.Path))
	default:
		addFault(app, problem)
	}
	return false
}

// specProblem returns the first thing that is wrong with an Application itself, or nil.
func specProblem(app *fleet.App) *output.Problem {
	if app.Set() != nil {
		if problem := unresolvedParameter(app); problem != nil {
			return problem
		}
	}
	if faults := app.Validate(); len(faults) > 0 {
		return output.NewProblem(output.Place{Field: faults[0].Field}, faults[0].Cause)
	}
	if name := app.Name(); !isUnfilled(name) && len(validation.IsDNS1123Subdomain(name)) > 0 {
		return output.ProblemAt("/metadata/name", cause.NameInvalid, name)
	}
	return nil
}

// unresolvedParameter finds a placeholder that no generator filled.
func unresolvedParameter(app *fleet.App) *output.Problem {
	for _, field := range literalFields(app) {
		value, _ := manifest.Lookup(app.Object, field)
		text := manifest.Text(value)
		if strings.Contains(text, "<no value>") {
			return output.ProblemAt(field, cause.NoValue)
		}
		found, has := placeholder.Find(text, placeholder.InSource)
		if !has || found.Syntax != placeholder.Template {
			continue
		}
		if strings.HasPrefix(strings.TrimLeft(found.Text, "{- "), ".") {
			return output.ProblemAt(field, cause.ParameterHasDot, found.Text)
		}
		return output.ProblemAt(field, cause.ParameterUnknown, found.Text)
	}
	return nil
}

// literalFields returns the fields of an Application in which a placeholder cannot be meant for Helm.
func literalFields(app *fleet.App) []string {
	fields := []string{
		"/metadata/name", "/spec/project",
		"/spec/destination/server", "/spec/destination/name", "/spec/destination/namespace",
	}
	for _, s := range app.Sources() {
		fields = append(fields, s.Field+"/repoURL", s.Field+"/path", s.Field+"/chart", s.Field+"/targetRevision")
		if ignoresMissingValues(s) {
			continue
		}
		for i := range manifest.List(s.Spec, "helm", "valueFiles") {
			fields = append(fields, manifest.Index(s.Field+"/helm/valueFiles", i))
		}
	}
	return fields
}

// checkTracking finds the values that keep Argo CD from marking an object as its own, which fails the whole render.
func checkTracking(app *fleet.App, settings *argocd.Settings) {
	var marked []string
	label, annotates := settings.Tracking()
	if annotates {
		marked = append(marked, "annotations")
	}
	if label != "" {
		marked = append(marked, "labels")
	}
	for _, object := range app.Objects {
		if !object.HasOddMarks() || object.GroupKind() == manifest.CRD {
			continue
		}
		for _, block := range marked {
			wrong := keysOfNonStrings(manifest.MapAt(object.Body, "metadata", block))
			if len(wrong) == 0 {
				continue
			}
			key := slices.Min(wrong)
			field := manifest.Pointer("metadata", block, key)
			problem := output.ProblemAt(field, cause.MetadataNotString, key, block, object.GroupKind().Kind, object.Name())
			app.Faults = append(app.Faults, fleet.Fault{Problem: *problem, Object: object, Apps: []*fleet.App{app}})
		}
	}
}

func keysOfNonStrings(entries manifest.Map) []string {
	var keys []string
	for key, value := range entries {
		if _, isText := value.(string); !isText && value != nil {
			keys = append(keys, key)
		}
	}
	return keys
}
