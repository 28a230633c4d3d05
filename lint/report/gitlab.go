package report

import (
	"bytes"
	"cmp"

	"github.com/synclint/synclint/lint"
)

// gitlabIssue is one entry of a GitLab Code Quality report.
type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

var gitlabSeverities = map[lint.Severity]string{lint.Error: "major", lint.Warning: "minor", lint.Note: "info"}

func writeGitLab(out *bytes.Buffer, result *lint.Result, _ Options) error {
	issues := make([]gitlabIssue, len(result.Findings))
	for i, f := range result.Findings {
		issue := &issues[i]
		issue.Description = Printable(f.Message)
		issue.CheckName = Printable(f.Rule)
		issue.Fingerprint = f.Fingerprint
		issue.Severity = cmp.Or(gitlabSeverities[f.Severity], "minor")
		// Both are required.
		issue.Location.Path = cmp.Or(f.Location.Path, ".")
		issue.Location.Lines.Begin = max(f.Location.Line, 1)
	}
	return encodeJSON(out, issues)
}
