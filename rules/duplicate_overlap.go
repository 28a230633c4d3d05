package rules

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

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
		sharesArgoCD := func(group []*lint.Object) bool { return o.share(group[0], object) == lint.Shared }
		i := slices.IndexFunc(groups, sharesArgoCD)
		if i < 0 && len(groups) < maxInstallations {
			groups = append(groups, []*lint.Object{object})
		} else if i >= 0 && groups[i][0].Application.Name != object.Application.Name {
			groups[i] = append(groups[i], object)
		}
	}
	var unsure []*lint.Object
	for _, group := range groups {
		o.record(group, true)
		isSeparate := func(other *lint.Object) bool { return o.share(other, group[0]) == lint.Separate }
		if !slices.ContainsFunc(unsure, isSeparate) {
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
	fighting := slices.DeleteFunc(o.objects, areEqualCRDs)
	if len(fighting) == 0 {
		return
	}
	first := fighting[0]
	isWhole := slices.ContainsFunc(first, func(object *lint.Object) bool {
		return len(object.Application.Objects) == len(fighting)
	})
	areStrays := len(fighting) <= maxSharedApart && o.certain && !isWhole
	if areStrays || len(fighting) == 1 {
		for _, copies := range fighting {
			pass.Report(o.describe(copies))
		}
		return
	}
	report := o.describe(first, fmt.Sprintf("and %d more objects", len(fighting)-1))
	report.Cause = "sources"
	report.Label = "overlaps another Application"
	report.Remedy = "keep one of the Applications, or give their sources or destinations nothing in common"
	report.Related = nil
	for _, object := range first {
		owner := object.Application
		report.At = lint.Place{Object: owner.Manifest, Field: "/spec/source/path", Message: owner.Name}
		report.Related = append(report.Related, report.At)
	}
	for _, copies := range fighting {
		report.Related = append(report.Related, nameOf(copies[0], copies[0].String()+" is shared"))
	}
	pass.Report(report)
}

// areEqualCRDs reports whether the copies are of a CRD, which carries no tracking mark, and do not differ.
func areEqualCRDs(copies []*lint.Object) bool {
	differs := func(other *lint.Object) bool { return !reflect.DeepEqual(other.Body["spec"], copies[0].Body["spec"]) }
	return isCRD(copies[0]) && !slices.ContainsFunc(copies, differs)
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
		Headline: "{apps} will fight over objects",
		Message:  "{apps} will fight over " + strings.Join(append([]string{what}, more...), " "),
		Remedy:   "keep it in one Application, or give each copy its own name or namespace",
	}
	for _, other := range copies {
		owner := other.Application
		report.Applications = append(report.Applications, owner)
		if len(report.Related) < maxSharedApart {
			report.Related = append(report.Related,
				nameOf(other, "rendered for "+owner.Name),
				nameOf(owner.Manifest, owner.Manifest.Kind+" "+owner.Name))
		}
	}
	if isCRD(object) && len(more) == 0 {
		report.Effect = lint.OutOfSync
		report.Fields = []string{"/spec"}
		report.Message += ", as their copies differ"
	}
	if !o.certain {
		report.Doubts = []string{"if one Argo CD runs them; installations in .synclint.yaml says so"}
	}
	return report
}
