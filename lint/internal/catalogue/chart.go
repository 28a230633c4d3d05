package catalogue

import (
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// The ways in which a chart brings its CRDs: the values of Chart.CRDs.
const (
	// CRDsNone is a chart that brings none.
	CRDsNone = ""
	// CRDsTemplates is a chart that renders them like any other object.
	CRDsTemplates = "templates"
	// CRDsDirectory is a chart that holds them in crds/, which skipCrds leaves out.
	CRDsDirectory = "crds"
	// CRDsRuntime is a chart whose operator creates them when it starts.
	CRDsRuntime = "runtime"
)

// Chart is a Helm chart that installs a product, or a part of one.
type Chart struct {
	Name         string       `json:"name" doc:"Name of the chart."`
	Hints        []string     `json:"hints" doc:"Substrings of the repository URL, of which one must match. Empty matches any repository."`
	Except       []string     `json:"except" doc:"Substrings of the URLs of repositories whose chart of this name is a different one."`
	CRDs         string       `json:"crds" doc:"How it brings the CRDs: templates, crds (its crds directory), runtime (the operator creates them), or empty for not at all."`
	Switches     []string     `json:"switches" doc:"Dotted paths of the values that turn the CRDs on or off."`
	OffByDefault bool         `json:"offByDefault" yaml:"offByDefault" doc:"The CRDs are left out unless a switch is true."`
	Webhook      bool         `json:"webhook" doc:"It installs an admission webhook that fails closed for the product's kinds."`
	SameVersion  bool         `json:"sameVersion" yaml:"sameVersion" doc:"The chart's version is the product's version."`
	Versions     VersionSteps `json:"versions" doc:"Pairs chart=product, oldest first, such as \"2.5.0=1.7.0 2.6.0=1.8.0\". Each holds up to the next; the last holds for its minor version."`
	Oversized    []Oversized  `json:"oversized" doc:"Its CRDs that are too large for client-side apply."`
	Needs        []string     `json:"needs" doc:"Kinds, as group/Kind, that it renders and that something else must define."`
	Guards       []string     `json:"guards" doc:"Kinds of Kubernetes' own, as group/Kind, that its webhook also checks."`
	StuckHooks   []StuckHook  `json:"stuckHooks" yaml:"stuckHooks" doc:"Its upgrade hooks that cannot finish on a first sync."`
}

// StuckHook is a hook that Helm runs only on an upgrade, and that needs what the first installation brings.
type StuckHook struct {
	Name     string   `json:"name" doc:"Name of the Job."`
	Needs    string   `json:"needs" doc:"What it waits for, as Kind/name."`
	Charts   string   `json:"charts" doc:"Semver constraint on the chart versions that have it."`
	Switches []string `json:"switches" doc:"Dotted paths of the values that leave it out when false, the current one first."`
}

// Oversized is a CRD of over 262144 bytes as compact JSON that its chart does not annotate for server-side apply.
type Oversized struct {
	Name   string `json:"name" doc:"Name of the CRD."`
	Charts string `json:"charts" doc:"Semver constraint on the chart versions in which it is too large."`
	Bytes  int    `json:"bytes" doc:"Its approximate size as compact JSON, in the newest of those versions."`
}

// Matches reports whether a chart name and its repository's URL mean this chart.
func (c Chart) Matches(name, repositoryURL string) bool {
	inURL := func(part string) bool { return strings.Contains(strings.ToLower(repositoryURL), strings.ToLower(part)) }
	return name == c.Name && (len(c.Hints) == 0 || slices.ContainsFunc(c.Hints, inURL)) && !slices.ContainsFunc(c.Except, inURL)
}

// ProductVersion returns the version of the product that a version of the chart installs. It is nil if that is unknown:
// for a range, or a version that is older or newer than the data can tell.
func (c Chart) ProductVersion(chartVersion string) *semver.Version {
	version, err := semver.StrictNewVersion(strings.TrimPrefix(chartVersion, "v"))
	if err != nil {
		return nil
	}
	if c.SameVersion {
		return withoutSuffix(version)
	}
	return c.Versions.at(withoutSuffix(version))
}

// InstallsCRDs reports whether the product's CRDs come to exist, by any route, when the chart is installed with these
// values over its own defaults. One switch is enough to depart from the default.
func (c Chart) InstallsCRDs(values manifest.Map, skipCRDs bool) bool {
	if c.CRDs == CRDsNone || c.CRDs == CRDsDirectory && skipCRDs {
		return false
	}
	for _, path := range c.Switches {
		value := manifest.Get(values, strings.Split(path, ".")...)
		// As in a template's "if", anything that is not empty is on.
		if on := !manifest.IsZero(value); value != nil && on == c.OffByDefault {
			return on
		}
	}
	return !c.OffByDefault
}
