// Package appset generates the Applications of an ApplicationSet.
package appset

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// MaxApplications is the most that one ApplicationSet may generate.
const MaxApplications = 20_000

// Request asks for one ApplicationSet's Applications.
type Request struct {
	Set      manifest.Object
	ArgoCD   argocd.Version
	Clusters []Cluster
	// ClustersInferred is set if Clusters comes from Secrets in the repository, and so may lack some.
	ClustersInferred bool
	// StandInNames, if set, names the clusters to make up, in place of one stand-in or of the default name in-cluster.
	StandInNames []string
	// Aliases says what else is taken to be the linted tree.
	Aliases source.Aliases
	// Parameters holds stand-in output for generators that need a live system, by generator.
	Parameters map[string][]manifest.Object
	// NewGlobbing is applicationsetcontroller.enable.new.git.file.globbing.
	NewGlobbing bool
	// HiddenDirectories is reposerver.include.hidden.directories.
	HiddenDirectories bool
}

// row is one set of parameters.
type row struct {
	parameters manifest.Map
	// standIn says what was made up to get them.
	standIn string
}

type generation struct {
	Request
	templater
	// strict fails on any parameter that is missing.
	strict   templater
	recorder *source.Recorder
	result   *output.Result
}

// Generate returns the Applications. Whatever goes wrong is in the Result.
func Generate(request Request, recorder *source.Recorder) *output.Result {
	spec := manifest.MapAt(request.Set, "spec")
	g := &generation{Request: request, recorder: recorder, result: &output.Result{}}
	g.templater = newTemplater(spec["goTemplate"] == true, manifest.Strings(spec, "goTemplateOptions"))
	g.strict = g.failingOnMissing()
	if err := g.run(spec); err != nil {
		g.result.Objects = nil // One error stops the whole set.
		g.result.Fail(output.Place{Field: "/spec/generators"}, err)
	}
	return g.result
}

// standInGap returns the gap for an error that made-up parameters may have caused.
func standInGap(standIn string, err error) output.Gap {
	return output.NewGap(output.GeneratorGap, "with "+standIn+": "+err.Error(), output.AddClusters)
}

func tooMany() error {
	return new(output.Limit(fmt.Sprintf("it generates more than the limit of %d Applications", MaxApplications)))
}

func (g *generation) run(spec manifest.Map) error {
	for i, entry := range manifest.Maps(spec, "generators") {
		at, kinds := manifest.Index("/spec/generators", i), kindsOf(entry)
		// Argo CD only logs this, and runs the others. A plain {} is meant, as a slot that an operator fills.
		if len(kinds) == 0 && len(entry) > 0 {
			g.result.Fail(output.Place{}, output.ProblemAt(at, cause.GeneratorEmpty))
		}
		for _, kind := range kinds {
			if err := g.generate(manifest.Map{kind: entry[kind], "selector": entry["selector"]}, spec, at); err != nil {
				return err
			}
		}
	}
	return nil
}

// generate adds the Applications of one top-level generator.
func (g *generation) generate(generator, spec manifest.Map, at string) error {
	rows, err := g.rows(generator, at, 0)
	if gap, ok := errors.AsType[*output.Gap](err); ok {
		g.result.AddGap(*gap)
		return nil
	} else if err != nil {
		return err
	}
	if len(g.result.Objects)+len(rows) > MaxApplications {
		return tooMany()
	}
	template := fillIn(manifest.MapAt(generator, kindOf(generator), "template"), manifest.MapAt(spec, "template"))
	for _, row := range rows {
		application, err := g.application(template, manifest.String(spec, "templatePatch"), row.parameters)
		if err != nil && row.standIn != "" {
			g.result.AddGap(standInGap(row.standIn, err))
			continue
		} else if err != nil {
			return err
		}
		origin := output.Origin{Item: at + "/" + kindOf(generator)}
		g.result.Objects = append(g.result.Objects, output.Object{Body: application, Origin: origin, StandIn: row.standIn})
	}
	return nil
}

// fillIn gives a generator's template the fields that it leaves zero. A valuesObject is one field.
func fillIn(own, shared manifest.Map) manifest.Map {
	if len(own) == 0 {
		return shared
	}
	filled := maps.Clone(own)
	for key, value := range shared {
		if key == "valuesObject" && own[key] != nil {
			continue
		}
		if inner, ok := value.(manifest.Map); ok {
			filled[key] = fillIn(manifest.MapAt(own, key), inner)
		} else if manifest.IsZero(own[key]) {
			filled[key] = value
		}
	}
	return filled
}

func (g *generation) application(template manifest.Map, patch string, parameters manifest.Map) (manifest.Object, error) {
	rendered, err := g.renderMap(template, parameters, "/spec/template")
	if err != nil {
		return nil, err
	}
	metadata := manifest.Map{}
	for _, key := range []string{"name", "labels", "annotations", "finalizers"} {
		if value := manifest.Get(rendered, "metadata", key); !manifest.IsZero(value) {
			metadata[key] = value
		}
	}
	if metadata["finalizers"] == nil && manifest.Get(g.Set, "spec", "syncPolicy", "preserveResourcesOnDeletion") != true {
		metadata["finalizers"] = []any{"resources-finalizer.argocd.argoproj.io"}
	}
	application := manifest.Map{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": metadata, "spec": rendered["spec"]}
	if patch != "" {
		if application, err = g.patch(application, patch, parameters); err != nil {
			return nil, err
		}
	}
	if namespace := g.Set.Namespace(); namespace != "" {
		application = manifest.Set(application, "/metadata/namespace", namespace)
	}
	return application, nil
}

var liveGenerators = []string{"scmProvider", "pullRequest", "clusterDecisionResource", "plugin"}

// kindsOf returns the generators that one entry holds.
func kindsOf(entry manifest.Map) []string {
	all := slices.Concat([]string{"list", "clusters", "git", "matrix", "merge"}, liveGenerators)
	return slices.DeleteFunc(all, func(kind string) bool { return entry[kind] == nil })
}

func kindOf(entry manifest.Map) string { return cmp.Or(kindsOf(entry)...) }

// rows runs one generator, which lies depth levels inside matrix and merge generators.
func (g *generation) rows(generator manifest.Map, at string, depth int, wanted ...manifest.Map) (rows []row, err error) {
	if kinds := kindsOf(generator); len(kinds) > 1 {
		return nil, output.ProblemAt(at+"/"+kinds[1], cause.TwoGenerators, kinds[0], kinds[1])
	}
	kind := kindOf(generator)
	spec, field := manifest.MapAt(generator, kind), at+"/"+kind
	switch kind {
	case "":
		return nil, output.ProblemAt(at, cause.GeneratorEmpty)
	case "list":
		rows, err = g.list(spec, field)
	case "clusters":
		rows, err = g.clusters(spec, field, wanted)
	case "git":
		rows, err = g.git(spec, field)
	case "matrix", "merge":
		if depth > 1 {
			return nil, output.ProblemAt(field, cause.GeneratorsTooDeep)
		}
		if kind == "matrix" {
			rows, err = g.matrix(spec, field, depth+1)
		} else {
			rows, err = g.merge(spec, field, depth+1)
		}
	default:
		rows, err = g.live(kind, spec, field)
	}
	appliesSelector := depth < 2 || g.ArgoCD.AtLeast(3, 0) || manifest.Get(g.Set, "spec", "applyNestedSelectors") == true
	if selector := manifest.MapAt(generator, "selector"); err == nil && selector != nil && appliesSelector {
		rows = slices.DeleteFunc(rows, func(r row) bool { return !selects(selector, g.selectable(r.parameters)) })
	}
	return rows, err
}
