package mutator

import (
	"errors"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Hazard stands in for a chart that is not at hand, with the objects of it that are known to drift.
type Hazard struct {
	ID       string   `json:"id" required:"true" doc:"Name of the entry, in kebab case."`
	Charts   []string `json:"charts" required:"true" doc:"Names of the charts."`
	Hints    []string `json:"hints" doc:"Substrings of the repository URL, of which one must match. Empty matches any."`
	Versions string   `json:"versions" doc:"Semver range of the chart's versions."`
	Objects  string   `json:"objects" required:"true" doc:"jq expression that gives, from the values, the parts of objects that the chart renders. It can use $release and $namespace. The string \"<random>\" marks a value that differs at each render."`
	Cause    string   `json:"cause" doc:"Why the random values are there."`
	Remedy   string   `json:"remedy" doc:"The values that avoid the drift."`
	Source   string   `json:"source" doc:"Link to the evidence."`
}

// Random marks a value in a Hazard's objects that differs from one render to the next.
const Random = "<random>"

// Matches reports whether the hazard is about a chart. A range of versions stands for the newest that it allows.
func (h *Hazard) Matches(name, repository, version string) bool {
	inRepository := func(hint string) bool { return strings.Contains(repository, hint) }
	if !slices.Contains(h.Charts, name) || len(h.Hints) > 0 && !slices.ContainsFunc(h.Hints, inRepository) {
		return false
	}
	if h.Versions == "" {
		return true
	}
	picked := newest(version)
	return picked != nil && InRange(h.Versions, picked)
}

// StandIns returns the objects that the chart would render with these values.
func (h *Hazard) StandIns(values manifest.Map, release, namespace string) []manifest.Object {
	var objects []manifest.Object
	for _, output := range run(forHazards, h.Objects, manifest.Merge(nil, values), release, namespace) {
		if object, ok := manifest.Normalize(output).(manifest.Map); ok {
			objects = append(objects, object)
		}
	}
	return objects
}

// Validate reports expressions and ranges that do not parse.
func (h Hazard) Validate() error {
	return errors.Join(check(forHazards, "objects", h.Objects), checkRange(h.Versions))
}
