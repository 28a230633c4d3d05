package site

import (
	"cmp"

	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// program is a controller that an Application runs, as the mutator that depends on it sees it.
type program struct {
	entry    *mutator.Mutator
	instance manifest.Map
}

// programsOf finds them in an Application's workloads, and in the values of its charts that are not at hand.
func (s *Surveyor) programsOf(app *fleet.App) []program {
	var programs []program
	for i := range s.mutators {
		if entry := &s.mutators[i]; entry.Program != nil {
			for _, instance := range instancesOf(entry.Program, app) {
				programs = append(programs, program{entry, instance})
			}
		}
	}
	return programs
}

func instancesOf(wanted *mutator.Program, app *fleet.App) []manifest.Map {
	var instances []manifest.Map
	for _, object := range app.Objects {
		for _, container := range object.Containers() {
			if object.IsApplied() && wanted.RunsIn(container) {
				instances = append(instances, mutator.Instance(container, object.Namespace))
			}
		}
	}
	for _, rendered := range app.Renders {
		for _, chart := range rendered.Charts {
			if !chart.Missing {
				continue
			}
			namespace := cmp.Or(chart.Namespace, app.Destination().Namespace)
			if container := wanted.ContainerOf(chart.Name, chart.Repository, chart.Values, namespace); container != nil {
				instances = append(instances, mutator.Instance(container, namespace))
			}
		}
	}
	return instances
}

// runningProgram is a program and the Application that runs it.
type runningProgram struct {
	program
	app *fleet.App
}

func (s Site) programsOf(mutatorID string) []any {
	var instances []any
	for _, running := range s.cluster.programs {
		if running.entry.ID == mutatorID && s.has(running.app) {
			instances = append(instances, running.instance)
		}
	}
	return instances
}
