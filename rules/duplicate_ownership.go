package rules

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

var duplicateOwnership = &lint.Rule{
	ID:       "duplicate-ownership",
	Summary:  "One object on one cluster in two Applications, or twice in one.",
	Severity: lint.Error,
	Effect:   lint.Conflict,
	Doc:      page("duplicate-ownership"),
	Run: func(pass *lint.Pass) error {
		type identity struct {
			cluster string
			lint.Resource
		}
		copies := map[identity][]*lint.Object{}
		var shared []identity
		for _, application := range slices.Concat(pass.Applications(), pass.ApplicationSets()) {
			if application.IsUnreached() || application.IsSet && slices.ContainsFunc(application.Children, (*lint.Application).IsStandIn) {
				continue
			}
			reportRepeats(pass, application)
			for _, object := range application.Objects {
				if key := (identity{application.Cluster().ID, object.Resource}); object.IsApplied() && !object.Hook {
					if copies[key] = append(copies[key], object); len(copies[key]) == 2 {
						shared = append(shared, key)
					}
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
	},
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
			Object: object, At: lint.Place{Field: "/metadata/name"}, Cause: "repeated", Label: "this copy is not applied", Remedy: "delete or rename one of them",
			Message: fmt.Sprintf("{apps} will warn of a repeated resource: %s is rendered twice, and only the last is applied", object),
			Related: []lint.Place{{Object: last[object.Resource], Field: "/metadata/name", Message: "the copy that wins"}},
		}
		// Overriding one source by another is a feature, and an exact copy loses nothing.
		if len(sources) > 1 || reflect.DeepEqual(object.Body, last[object.Resource].Body) {
			report.Severity = lint.Warning
		}
		pass.Report(report)
	}
}

// overlap is all that one set of Applications shares. Each entry of objects has one copy for each of them.
type overlap struct {
	objects [][]*lint.Object
	certain bool
}

type overlaps struct {
	byOwners map[string]*overlap
	sharing  map[[2]*lint.Application]lint.Sharing
}

// maxInstallations bounds how many Argo CDs one object's copies are sorted into, which keeps the join linear.
const maxInstallations = 50

// add sorts the copies of one object by the Argo CD that applies them.
func (o *overlaps) add(copies []*lint.Object) {
	var groups [][]*lint.Object
	for _, object := range copies {
		i := slices.IndexFunc(groups, func(group []*lint.Object) bool { return o.share(group[0], object) == lint.Shared })
		if i < 0 && len(groups) < maxInstallations {
			groups = append(groups, []*lint.Object{object})
		} else if i >= 0 && groups[i][0].Application.Name != object.Application.Name {
			groups[i] = append(groups[i], object)
		}
	}
	var unsure []*lint.Object
	for _, group := range groups {
		o.record(group, true)
		if !slices.ContainsFunc(unsure, func(other *lint.Object) bool { return o.share(other, group[0]) == lint.Separate }) {
			unsure = append(unsure, group[0])
		}
	}
	o.record(unsure, false)
}

func (o *overlaps) share(a, b *lint.Object) lint.Sharing {
	pair := [2]*lint.Application{a.Application, b.Application}
	sharing, known := o.sharing[pair]
	if !known {
		sharing = pair[0].SharesArgoCD(pair[1])
		o.sharing[pair] = sharing
	}
	return sharing
}

func (o *overlaps) record(copies []*lint.Object, certain bool) {
	if len(copies) < 2 {
		return
	}
	var key strings.Builder
	for _, object := range copies {
		fmt.Fprintf(&key, "%p", object.Application)
	}
	if o.byOwners[key.String()] == nil {
		o.byOwners[key.String()] = &overlap{certain: certain}
	}
	found := o.byOwners[key.String()]
	found.objects = append(found.objects, copies)
}

// maxSharedApart is how many shared objects are reported one by one. More have their cause in the sources.
const maxSharedApart = 8

func (o *overlap) report(pass *lint.Pass) {
	fighting := slices.DeleteFunc(o.objects, func(copies []*lint.Object) bool {
		return isCRD(copies[0]) && !slices.ContainsFunc(copies, func(other *lint.Object) bool { return !reflect.DeepEqual(other.Body["spec"], copies[0].Body["spec"]) })
	})
	if len(fighting) == 0 {
		return
	}
	first := fighting[0]
	isWhole := slices.ContainsFunc(first, func(object *lint.Object) bool { return len(object.Application.Objects) == len(fighting) })
	if len(fighting) <= maxSharedApart && (o.certain && !isWhole || len(fighting) == 1) {
		for _, copies := range fighting {
			pass.Report(o.describe(copies))
		}
		return
	}
	report := o.describe(first, fmt.Sprintf("and %d more objects", len(fighting)-1))
	report.Cause, report.Label, report.Remedy = "sources", "overlaps another Application", "keep one of the Applications, or give their sources or destinations nothing in common"
	report.Related = nil
	for _, object := range first {
		report.At = lint.Place{Object: object.Application.Manifest, Field: "/spec/source/path", Message: object.Application.Name}
		report.Related = append(report.Related, report.At)
	}
	for _, copies := range fighting {
		report.Related = append(report.Related, lint.Place{Object: copies[0], Field: "/metadata/name", Message: copies[0].String() + " is shared"})
	}
	pass.Report(report)
}

func isCRD(object *lint.Object) bool {
	return object.Group == "apiextensions.k8s.io" && object.Kind == "CustomResourceDefinition"
}

func (o *overlap) describe(copies []*lint.Object, more ...string) lint.Report {
	// The place to edit is in the repository's own files, if any copy is.
	object := copies[max(0, slices.IndexFunc(copies, (*lint.Object).IsEditable))]
	what := object.String()
	if object.Namespace != "" {
		what += " in " + object.Namespace
	}
	report := lint.Report{
		Object: object, At: lint.Place{Field: "/metadata/name"}, Cause: "shared", Label: "has more than one owner",
		Message: "{apps} will fight over " + strings.Join(append([]string{what}, more...), " "),
		Remedy:  "keep it in one Application, or give each copy its own name or namespace",
	}
	for _, other := range copies {
		owner := other.Application
		report.Applications = append(report.Applications, owner)
		if len(report.Related) < maxSharedApart {
			report.Related = append(report.Related,
				lint.Place{Object: other, Field: "/metadata/name", Message: "rendered for " + owner.Name},
				lint.Place{Object: owner.Manifest, Field: "/metadata/name", Message: owner.Manifest.Kind + " " + owner.Name})
		}
	}
	if isCRD(object) && len(more) == 0 {
		report.Effect, report.Fields = lint.OutOfSync, []string{"/spec"}
		report.Message += ", as their copies differ"
	}
	if !o.certain {
		doubt(&report, "if one Argo CD runs them; installations in .synclint.yaml says so")
	}
	return report
}
