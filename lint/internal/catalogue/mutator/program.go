package mutator

import (
	"errors"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Program finds the controller that makes a change, for an entry that depends on how that is run.
type Program struct {
	Images    []string `json:"images" required:"true" doc:"Suffixes of its image's name, without the tag."`
	Charts    []string `json:"charts" doc:"Names of the charts that install it."`
	Hints     []string `json:"hints" doc:"One of these must occur in the URL of such a chart's repository."`
	Container string   `json:"container" doc:"jq expression that gives its container's args and env from the values of a chart that is not at hand."`
}

// RunsIn reports whether a container has the program's image.
func (p *Program) RunsIn(container manifest.Map) bool {
	image, _, _ := strings.Cut(manifest.String(container, "image"), "@")
	if tag := strings.LastIndexByte(image, ':'); tag > strings.LastIndexByte(image, '/') {
		image = image[:tag]
	}
	return slices.ContainsFunc(p.Images, func(suffix string) bool { return strings.HasSuffix("/"+image, "/"+suffix) })
}

// ContainerOf returns the container that a chart would run the program in, or nil if the chart is not the program's.
func (p *Program) ContainerOf(chart, repository string, values manifest.Map, namespace string) manifest.Map {
	isInURL := func(hint string) bool { return strings.Contains(repository, hint) }
	if !slices.Contains(p.Charts, chart) || len(p.Hints) > 0 && !slices.ContainsFunc(p.Hints, isInURL) {
		return nil
	}
	for _, output := range run(forHazards, p.Container, manifest.Merge(manifest.Map{}, values), chart, namespace) {
		if container, isMap := output.(manifest.Map); isMap {
			return container
		}
	}
	return nil
}

// Instance returns what an entry sees, in $programs, of a container that runs in a namespace.
func Instance(container manifest.Map, namespace string) manifest.Map {
	env := manifest.Map{}
	for _, variable := range manifest.Maps(container, "env") {
		value := variable["value"]
		if manifest.String(variable, "valueFrom", "fieldRef", "fieldPath") == "metadata.namespace" {
			value = namespace
		}
		env[manifest.String(variable, "name")] = value
	}
	args := slices.Concat([]any{}, manifest.List(container, "command"), manifest.List(container, "args"))
	return manifest.Map{"args": args, "env": env}
}

func (p *Program) validate() error {
	if len(p.Charts) > 0 && p.Container == "" {
		return errors.New("program.charts needs program.container")
	}
	return check(forHazards, "program.container", p.Container)
}
