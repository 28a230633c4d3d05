// Package output is what a render returns. All of it is serialisable.
package output

import (
	"errors"
	"slices"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
)

// Tool is what renders a source.
type Tool string

// The tools. Each is also the name of its block in a source.
const (
	Directory Tool = "directory"
	Helm      Tool = "helm"
	Kustomize Tool = "kustomize"
	Plugin    Tool = "plugin"
)

// Result is the outcome of one render. Its paths are in the linted tree; "" stands for a file elsewhere.
type Result struct {
	_        struct{} `cbor:",toarray"`
	Tool     Tool
	Objects  []Object
	Problems []Problem
	Gaps     []Gap
	// Layers are the values and patches that shaped the objects, weakest first.
	Layers []Layer
	// Used lists the manifests, kustomizations and Chart.yaml files that the render took in.
	Used []string
	// ParameterFiles lists the files that an ApplicationSet's generators read.
	ParameterFiles []string
	// Charts and Remotes list what the render asked for, whether or not it was at hand.
	Charts  []Chart
	Remotes []source.Remote
	// AskedAPIs lists the API versions that templates test for and that were not on offer.
	AskedAPIs []string
	// Needs lists the kustomize.buildOptions without which Argo CD could not have rendered this.
	Needs []Need
	// Probes says whether the paths that were wanted from another repository exist in this one.
	Probes []Probe
	// StandIn says what was made up for the render, if more than the Unknown fields of its objects may depend on that.
	StandIn doubt.Doubt
	// Digest sums up the rest. The engine sets it.
	Digest source.Digest `cbor:"-"`
}

// Probe is evidence on whether a URL is another name for the linted repository.
type Probe struct {
	URL, Path string
	Exists    bool
}

// StandInValue is what a made-up parameter holds.
const StandInValue = "stand-in"

// Object is a rendered object.
type Object struct {
	_      struct{} `cbor:",toarray"` // A warm run decodes thousands.
	Body   manifest.Object
	Head   Head
	Origin Origin
	// Unstable points at the fields that differ from one render to the next, and Volatile names the functions at fault.
	Unstable []string
	Volatile []string
	// Unknown points at the fields that come from encrypted values.
	Unknown []string
	// StandIn is set on an Application that is made from made-up parameters, and says which.
	StandIn string
}

// Origin is the text that an object came from.
type Origin struct {
	_    struct{} `cbor:",toarray"`
	Path string
	// Line is where its document starts, or 0 if only the file is known.
	Line int
	// Item points at the object in its document, if that is a list, or at the generator that gave an Application.
	Item string
	// Template is set when the file is not YAML until it is rendered.
	Template bool
	// Vendored is set for a copy of someone else's file.
	Vendored bool
	// Prefix points at the part of the parent's values that this object's chart sees.
	Prefix string
	// Entry is the entry of a kustomization that brings in a chart or a remote resource.
	Entry *Place
}

// Place is a spot in a file or, without a Path, in the object that asked for the render.
type Place struct {
	Path string
	Line int
	// Field is a pointer into the file's document, or into the source or ApplicationSet.
	Field string
}

// LayerKind is how a Layer changes objects.
type LayerKind uint8

// The kinds of layer.
const (
	// Values is a Helm values document.
	Values LayerKind = iota
	// Parameter is one Helm parameter.
	Parameter
	// Kustomization is a kustomization file, or an Application's kustomize block.
	Kustomization
)

// Layer is a place from which a field of a rendered object may have come.
type Layer struct {
	_ struct{} `cbor:",toarray"`
	Place
	Kind LayerKind
	// Files lists, for a Kustomization, every file of resources that it covers.
	Files []string
	// Chart names the chart that the values were compared with, if any, and Unread lists those that it cannot read.
	Chart  string
	Unread []UnreadKey
}

// UnreadKey is the path of a key in some values, and a path close to it that the chart does read, if there is one.
type UnreadKey struct{ Path, Meant []string }

// Chart is a chart that a render uses.
type Chart struct {
	Name, Version, Repository string
	Missing, SkipCRDs         bool
	// Values are those that the repository gives it.
	Values manifest.Object
	// Prefix points at those values within the Layers.
	Prefix string
	// Release and Namespace are set for a missing chart of a kustomization, and Alias for a dependency that has one.
	Release, Namespace, Alias string
	// Entry is the entry of helmCharts that asks for a missing chart.
	Entry *Place
}

// Need is a kustomize build option and the place that needs it.
type Need struct {
	Place
	Option string
}

// Fail records why something did not render: as a Gap if synclint is at its limits, else as a Problem at place.
func (r *Result) Fail(place Place, err error) {
	if gap, ok := errors.AsType[*Gap](err); ok {
		r.AddGap(*gap)
	} else if unseen, ok := errors.AsType[*source.Unseen](err); ok {
		r.AddUnseen([]*source.Unseen{unseen})
	} else if problem, ok := errors.AsType[*Problem](err); ok {
		r.addProblem(*problem)
	} else if errors.Is(err, source.ErrTooLarge) || errors.Is(err, source.ErrUnpackLimit) {
		r.AddGap(Limit(err.Error()))
	} else {
		r.Problems = append(r.Problems, *NewProblem(place, cause.Unexplained.Of(err.Error())))
	}
}

func (r *Result) addProblem(problem Problem) {
	isSame := func(known Problem) bool { return known.Place == problem.Place && known.Cause == problem.Cause }
	if !slices.ContainsFunc(r.Problems, isSame) {
		r.Problems = append(r.Problems, problem)
	}
}

// AddGap records a gap once.
func (r *Result) AddGap(gap Gap) {
	if !slices.Contains(r.Gaps, gap) {
		r.Gaps = append(r.Gaps, gap)
	}
}
