package view

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
)

// PoliciesJSON writes the standings, and the coverage that their counts rest on, as one JSON document.
func PoliciesJSON(w io.Writer, policies []lint.PolicyStanding, coverage []lint.Checked) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Version      int                   `json:"version"`
		Policies     []lint.PolicyStanding `json:"policies"`
		Applications []lint.Checked        `json:"applications"`
	}{1, policies, coverage})
}

// Policies writes the standings as a table, and then what the unknown verdicts need.
func Policies(w io.Writer, policies []lint.PolicyStanding, coverage []lint.Checked, listsFailures bool) error {
	out := bufio.NewWriter(w)
	if len(policies) == 0 {
		fmt.Fprintln(out, "No admission policies found. Name those that are kept elsewhere under admissionPolicies in .synclint.yaml.")
	} else if err := policyTable(out, policies); err != nil {
		return err
	}
	for _, policy := range policies {
		if listsFailures && len(policy.Failed) > 0 {
			writeFailures(out, policy)
		}
	}
	fmt.Fprintln(out)
	for _, note := range policyNotes(policies, listsFailures) {
		fmt.Fprintln(out, report.Printable(note))
	}
	result := &lint.Result{Applications: coverage}
	summary := result.CoverageSummary()
	if slices.ContainsFunc(coverage, func(checked lint.Checked) bool { return len(checked.Gaps) > 0 }) {
		summary += "; synclint check names the gaps, which may hide both policies and objects"
	}
	fmt.Fprintln(out, summary)
	return out.Flush()
}

func policyName(policy lint.PolicyStanding) string {
	return path.Join(policy.Kind, policy.Namespace, policy.Name)
}

func policyTable(w io.Writer, policies []lint.PolicyStanding) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "POLICY\tCLUSTER\tMODE\tPASS\tFAIL\tUNKNOWN")
	for _, p := range policies {
		mode := cmp.Or(strings.Join(p.Modes, ","), "none")
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%d\n",
			report.Printable(policyName(p)), report.Printable(p.Cluster), mode, p.Passed, len(p.Failed), p.Unknown)
	}
	return table.Flush()
}

func writeFailures(w io.Writer, policy lint.PolicyStanding) {
	fmt.Fprintf(w, "\n%s\n", report.Printable(policyName(policy)+" on "+policy.Cluster+" fails:"))
	for _, f := range policy.Failed {
		line := fmt.Sprintf("%s of %s (%s:%d): %s", f.Resource, f.Application, f.Location.Path, f.Location.Line, f.Message)
		fmt.Fprintln(w, "  "+report.Printable(line))
	}
}

func policyNotes(policies []lint.PolicyStanding, listsFailures bool) []string {
	var notes []string
	for _, policy := range policies {
		note := policyName(policy) + " needs " + policy.Needs
		if policy.Unknown > 0 && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	if !listsFailures && slices.ContainsFunc(policies, func(policy lint.PolicyStanding) bool { return len(policy.Failed) > 0 }) {
		notes = append(notes, "synclint policies --failures names the objects that fail")
	}
	return notes
}
