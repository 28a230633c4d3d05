// Package kustomize builds kustomizations as "kustomize build" does, but never clones, downloads or runs anything: it
// rewrites each kustomization as Kustomize reads it.
package kustomize

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/helm"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/source"
)

// The build options that Argo CD does not pass unless it is told to.
const (
	EnableHelm       = "--enable-helm"
	NoLoadRestrictor = "--load-restrictor LoadRestrictionsNone"
)

// ErrNoKustomization is the error for a directory without a kustomization.
var ErrNoKustomization = errors.New("no kustomization")

// Request asks for one build.
type Request struct {
	Files source.View
	Dir   string
	// Overrides is the Application's kustomize block, and Expand substitutes the build environment.
	Overrides manifest.Map
	Expand    func(string) string
	ArgoCD    argocd.Version
	Cluster   helm.Cluster
	Charts    *helm.Charts
	Recorder  *source.Recorder
}

// tolerance is how much of a kustomization is given up because part of its resources is not at hand.
type tolerance int

const (
	exact tolerance = iota
	// optionalPatches lets patches match nothing.
	optionalPatches
	// resourcesOnly also drops whatever else refers to a resource.
	resourcesOnly
)

// build is one attempt.
type build struct {
	Request
	*files
	result       output.Result
	top          string
	tolerance    tolerance
	unrestricted bool
	// resources holds the files that each kustomization lists, and nested its directories.
	resources, nested map[string][]string
	// namespaces holds, by directory, the namespace that the kustomizations above it set.
	namespaces   map[string]string
	remoteBases  []remoteBase
	customSchema bool
	keepsOrigins bool
	// marks is nil if Kustomize's annotations trace the resources.
	marks *marks
}

// global guards kyaml's OpenAPI schema, which is one variable for the whole process.
var global sync.Mutex

// Build adds a kustomization's objects to result.
func Build(request Request, result *output.Result) error {
	if !slices.ContainsFunc(request.Files.List(request.Dir), func(e source.Entry) bool { return output.IsKustomization(e.Name) }) {
		return ErrNoKustomization
	}
	global.Lock()
	defer global.Unlock()
	b := &build{Request: request, tolerance: exact, marks: &marks{}}
	err := b.tryInTurn()
	// Marks also shift the lines that Kustomize's errors name.
	if errors.Is(err, errUntraced) || err != nil && len(b.marks.files) > 0 && b.refusal == nil {
		b = &build{Request: request, tolerance: exact}
		err = b.tryInTurn()
	}
	b.report(result, err == nil)
	if err == nil || len(b.result.Gaps) > 0 && b.refusal == nil {
		return nil // What is missing may be why it failed, and is on record.
	}
	return b.explain(err)
}

// tryInTurn builds, and again with less strictness as long as that could help.
func (b *build) tryInTurn() error {
	resources, err := b.run()
	var outside output.Place
	for err != nil {
		if match := outsideRoot.FindStringSubmatch(err.Error()); match != nil && !b.unrestricted {
			outside, b.unrestricted = b.culprit(b.kustomizationIn(match[2]), match[1]), true
		} else if len(b.result.Gaps) > 0 && b.tolerance < resourcesOnly && b.refusal == nil {
			b.tolerance++
		} else {
			break
		}
		resources, err = b.run()
	}
	if b.unrestricted {
		b.result.Needs = append(b.result.Needs, output.Need{Place: outside, Option: NoLoadRestrictor})
	}
	if err != nil {
		return err
	}
	return b.collect(resources)
}

func (b *build) run() (resmap.ResMap, error) {
	if b.marks != nil {
		b.marks = &marks{due: map[string]int{}}
	}
	b.files = &files{made: map[string][]byte{}, origins: map[string]output.Object{}, intercept: b.intercept}
	b.result, b.resources, b.nested = output.Result{}, map[string][]string{}, map[string][]string{}
	b.namespaces, b.remoteBases = map[string]string{}, nil
	b.top = path.Join(b.mount(b.Files), b.Dir)
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified
	if b.unrestricted {
		options.LoadRestrictions = types.LoadRestrictionsNone
	}
	defer func() {
		if b.customSchema {
			openapi.ResetOpenAPI()
		}
	}()
	resources, err := krusty.MakeKustomizer(options).Run(b.files, filepath.FromSlash(b.top))
	if b.refusal != nil {
		return nil, b.refusal
	}
	return resources, err
}

func (b *build) kustomizationIn(dir string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if name = path.Join(filepath.ToSlash(dir), name); b.Exists(name) {
			return name
		}
	}
	return ""
}

func (b *build) report(result *output.Result, succeeded bool) {
	result.Gaps, result.Problems = append(result.Gaps, b.result.Gaps...), append(result.Problems, b.result.Problems...)
	result.Charts, result.Remotes = append(result.Charts, b.result.Charts...), append(result.Remotes, b.result.Remotes...)
	result.AskedAPIs, result.Needs = append(result.AskedAPIs, b.result.AskedAPIs...), append(result.Needs, b.result.Needs...)
	for _, name := range b.read {
		// After a failure its files count as unused, so that the Applications in them are checked on their own.
		if local := b.local(name); local != "" && (succeeded || output.IsKustomization(path.Base(name))) {
			result.Used = append(result.Used, local)
		}
	}
	if !succeeded {
		return
	}
	result.Objects, result.Used = append(result.Objects, b.result.Objects...), append(result.Used, b.result.Used...)
	result.Layers = append(result.Layers, b.result.Layers...)
	covered := b.addLayers(b.top, nil, result, map[string]bool{})
	if len(b.Overrides) > 0 {
		place := output.Place{Field: "/kustomize"}
		result.Layers = append(result.Layers, output.Layer{Place: place, Kind: output.Kustomization, Files: covered})
	}
}

// addLayers lists kustomizations from the innermost outward, and returns the local resource files below dir.
func (b *build) addLayers(dir string, inherited []string, result *output.Result, open map[string]bool) []string {
	if open[dir] {
		return nil
	}
	open[dir] = true
	defer delete(open, dir)
	covered := slices.Concat(inherited, b.resources[dir])
	for _, below := range b.nested[dir] {
		if component, isComponent := strings.CutPrefix(below, componentMark); isComponent {
			covered = b.addLayers(component, covered, result, open)
		} else {
			covered = append(covered, b.addLayers(below, nil, result, open)...)
		}
	}
	if local := b.local(b.kustomizationIn(dir)); local != "" {
		layer := output.Layer{Place: output.Place{Path: local}, Kind: output.Kustomization, Files: slices.Clone(covered)}
		result.Layers = append(result.Layers, layer)
	}
	return covered
}

// errUntraced says that marks did not show where an object came from.
var errUntraced = errors.New("an object has no mark")

func (b *build) collect(resources resmap.ResMap) error {
	for _, built := range resources.Resources() {
		body, err := decode(built)
		if err != nil {
			return err
		}
		var file string
		if b.marks == nil {
			file = b.takeAnnotation(body)
		} else if file = b.marks.take(body); file == "" || b.marks.spoiled {
			return errUntraced
		}
		showEncrypted(body)
		origin := b.origin(file)
		object := output.Object{Body: body, Origin: origin.Origin, Unstable: origin.Unstable, Volatile: origin.Volatile}
		b.result.Objects = append(b.result.Objects, object)
	}
	return nil
}

func decode(built *resource.Resource) (manifest.Map, error) {
	value, isPlain := plainValue(built.YNode())
	if !isPlain {
		text, err := built.MarshalJSON()
		if err != nil {
			return nil, err
		}
		if value, err = manifest.FromJSON(text); err != nil {
			return nil, err
		}
	}
	body, _ := value.(manifest.Map)
	return body, nil
}
