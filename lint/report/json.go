package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/synclint/synclint/lint"
)

// jsonVersion changes only when a field is removed or changes its meaning.
const jsonVersion = 1

type jsonReport struct {
	Version int `json:"version"`
	lint.Result
	Summary summary `json:"summary"`
}

func writeJSON(out *bytes.Buffer, result *lint.Result, _ Options) error {
	// A Result from lint.Run has no nil slice, but one that a caller made or filtered may.
	report := jsonReport{Version: jsonVersion, Result: *result, Summary: summarize(result)}
	report.Assumptions = cloneList(report.Assumptions)
	report.Unevaluated = cloneList(report.Unevaluated)
	report.Applications = cloneList(report.Applications)
	for i := range report.Applications {
		report.Applications[i].Gaps = cloneList(report.Applications[i].Gaps)
	}
	report.Findings = cloneList(report.Findings)
	for i := range report.Findings {
		f := &report.Findings[i]
		f.Applications, f.Fields, f.Related = cloneList(f.Applications), cloneList(f.Fields), cloneList(f.Related)
	}
	return encodeJSON(out, report)
}

// cloneList returns a copy that is never nil, and so is never encoded as null.
func cloneList[T any](list []T) []T { return append([]T{}, list...) }

var jsonCommands = strings.NewReplacer("##[", `##\u005b`, "##vso[", `##vso\u005b`)

// encodeJSON writes JSON that decodes to value unchanged, and yet is safe on a terminal and in a CI log.
func encodeJSON(out *bytes.Buffer, value any) error {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// What is replaced here can only occur inside a string.
	for _, r := range jsonCommands.Replace(encoded.String()) {
		if r == '\n' || !isHidden(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(out, `\u%04x`, unit)
		}
	}
	return nil
}
