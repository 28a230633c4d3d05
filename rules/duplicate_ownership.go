package rules

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/synclint/synclint/lint"
)

var duplicateOwnership = &lint.Rule{
	ID:       "duplicate-ownership",
	Summary:  "One object on one cluster in two Applications, or twice in one.",
	Severity: lint.Error,
	Effect:   lint.Conflict,
	Doc:      page("duplicate-ownership"),
	Run:      checkOwnership,
}

func checkOwnership(pass *lint.Pass) error {
	type identity struct {
		cluster string
		lint.Resource
	}
	copies := map[identity][]*lint.Object{}
	var shared []identity
	for _, application := range slices.Concat(pass.Applications(), pass.ApplicationSets()) {
		generatesStandIns := application.IsSet && slices.ContainsFunc(application.Children, (*lint.Application).IsStandIn)
		if application.IsUnreached() || generatesStandIns {
			continue
		}
		reportRepeats(pass, application)
		for _, object := range application.Objects {
			if !object.IsApplied() || object.Hook {
				continue
			}
			key := identity{application.Cluster().ID, object.Resource}
			copies[key] = append(copies[key], object)
			if len(copies[key]) == 2 {
				shared = append(shared, key)
			}
		}
	}
	o := overlaps{byOwners: map[string]*overlap{}, sharing: map[[2]*lint.Application]lint.Sharing{}}
	for _, key := range shared {
		o.add(copies[key])
	}
	for _, found := range o.byOwners {
		found.report(pass)
	}
	return nil
}

func reportRepeats(pass *lint.Pass, application *lint.Application) {
	if !slices.ContainsFunc(application.Objects, (*lint.Object).IsSuperseded) {
		return
	}
	last := map[lint.Resource]*lint.Object{}
	for _, object := range application.Objects {
		last[object.Resource] = object
	}
	sources, _ := application.Spec()["sources"].([]any)
	for _, object := range application.Objects {
		if !object.IsSuperseded() {
			continue
		}
		report := lint.Report{
			Object: object, At: lint.Place{Field: "/metadata/name"}, Cause: "repeated",
			Symptom: "{apps} will warn of a repeated resource",
			Message: fmt.Sprintf("%s is rendered twice, and only the last is applied", object),
			Label:   "this copy is not applied", Remedy: "delete or rename one of them",
			Related: []lint.Place{{Object: last[object.Resource], Field: "/metadata/name", Message: "the copy that wins"}},
		}
		// Overriding one source by another is a feature, and an exact copy loses nothing.
		if len(sources) > 1 || reflect.DeepEqual(object.Body, last[object.Resource].Body) {
			report.Severity = lint.Warning
		}
		pass.Report(report)
	}
}
