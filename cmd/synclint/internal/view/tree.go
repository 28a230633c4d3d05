package view

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
)

// Tree writes the selected Applications below their parents, each with its coverage.
func Tree(w io.Writer, repository *lint.Repository) error {
	out, shown := bufio.NewWriter(w), map[*lint.Application]bool{}
	drawn := inTree(repository)
	var draw func(application *lint.Application, first, rest string)
	draw = func(application *lint.Application, first, rest string) {
		if shown[application] {
			fmt.Fprintf(out, "%s%s (see above)\n", first, report.Printable(application.Name))
			return
		}
		shown[application] = true
		fmt.Fprintln(out, first+report.Printable(describe(application)))
		children := byWave(drawn.among(application.Children))
		for i, child := range children {
			if i < len(children)-1 {
				draw(child, rest+"├── ", rest+"│   ")
			} else {
				draw(child, rest+"└── ", rest+"    ")
			}
		}
	}
	all := drawn.among(everything(repository))
	// The second round is for roots that manage themselves, and so have a parent.
	for _, onlyOrphans := range []bool{true, false} {
		for _, application := range all {
			if !shown[application] && (!onlyOrphans || len(application.Parents) == 0) {
				draw(application, "", "")
			}
		}
	}
	if len(all) > 0 {
		fmt.Fprintln(out)
	}
	checked := lint.Result{Applications: repository.Coverage(), Narrowed: repository.Narrowed()}
	fmt.Fprintln(out, checked.CoverageSummary())
	return out.Flush()
}

func byWave(applications []*lint.Application) []*lint.Application {
	return slices.SortedStableFunc(slices.Values(applications), func(a, b *lint.Application) int {
		return cmp.Or(cmp.Compare(a.Manifest.Wave, b.Manifest.Wave), strings.Compare(a.Name, b.Name))
	})
}

func describe(application *lint.Application) string {
	if !application.IsSelected() {
		return application.Name + " (not selected)"
	}
	var facts []string
	if application.Environment != "" {
		facts = append(facts, "environment "+application.Environment)
	}
	if application.IsSet {
		facts = append(facts, "ApplicationSet")
	} else if count := len(application.Objects); count == 1 {
		facts = append(facts, "1 object")
	} else if count > 1 || application.Coverage() == lint.FullCoverage {
		facts = append(facts, fmt.Sprintf("%d objects", count))
	}
	if wave := application.Manifest.Wave; wave != 0 {
		facts = append(facts, fmt.Sprintf("wave %d", wave))
	}
	if application.Manifest.Application == nil {
		facts = append(facts, "from "+application.Manifest.Location("").Path)
	}
	if gaps := application.Gaps(); len(gaps) > 0 {
		degree := map[lint.Coverage]string{lint.PartialCoverage: "checked in part: ",
			lint.NoCoverage: "not checked: "}[application.Coverage()]
		facts = append(facts, degree+gaps[0].Reason)
	}
	return application.Name + " (" + strings.Join(facts, ", ") + ")"
}
