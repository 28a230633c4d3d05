package view

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
)

// LiveJSON writes what an export shows, with nothing left out.
func LiveJSON(w io.Writer, found *lint.LiveDiff) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Version int `json:"version"`
		*lint.LiveDiff
	}{1, found})
}

// These keep the text short enough to read. The JSON has everything.
const (
	maxFieldsShown = 10
	maxNamed       = 4
	// maxUnasked bounds the Applications that are said to be incomplete, and the objects in their commands.
	maxUnasked = 10
)

// liveWriter writes lines that are safe for a terminal.
type liveWriter struct {
	out   *bufio.Writer
	color bool
}

func (w liveWriter) line(format string, arguments ...any) {
	fmt.Fprintln(w.out, colored(report.Printable(fmt.Sprintf(format, arguments...)), w.color))
}

// labelled writes a text whose first line has a label, and whose others are to be pasted.
func (w liveWriter) labelled(label, text string) {
	first, rest, _ := strings.Cut(text, "\n")
	w.line("  %s: %s", label, first)
	for line := range strings.Lines(rest) {
		w.line("      %s", strings.TrimSuffix(line, "\n"))
	}
}

// LiveText writes what an export shows: the differences, what was left out, and a count.
func LiveText(out io.Writer, found *lint.LiveDiff, color bool) error {
	w := liveWriter{bufio.NewWriter(out), color}
	differing := w.differences(found.Differences)
	for _, line := range Skipped(found.Skipped) {
		w.line("Not compared: %s", line)
	}
	w.missing(found.Missing)
	for _, note := range found.Notes {
		w.line("Note: %s", note)
	}
	switch {
	case differing > 0:
		w.line("%s OutOfSync; %d compared.", phrase.Count(differing, "object"), found.Compared)
	case found.Compared > 0:
		w.line("No difference in %s.", phrase.Count(found.Compared, "compared object"))
	default:
		w.line("Nothing is compared yet.")
	}
	return w.out.Flush()
}

// differences writes each under its object's heading, and returns the number of objects.
func (w liveWriter) differences(all []lint.LiveDifference) int {
	files := map[string]bool{}
	for _, d := range all {
		files[d.File] = true
	}
	delete(files, "")
	type object struct {
		application, file string
		lint.Resource
	}
	headed := map[object]bool{}
	// first has the first object of each story, which a chart may repeat in dozens.
	first := map[string]lint.Resource{}
	for _, d := range all {
		if id := (object{d.Application, d.File, d.Resource}); !headed[id] {
			headed[id] = true
			w.heading(d, len(files) > 1)
		}
		story := fmt.Sprintf("%q", []any{d.Application, d.Resource.Kind, d.Fields, d.Values, d.Managers, d.Cause, d.Detail})
		if earlier, isRepeat := first[story]; isRepeat && len(d.Fields) > 0 {
			w.line("%s: as in %s", phrase.Few(d.Fields, maxNamed), earlier)
			w.location(d)
		} else {
			first[story] = d.Resource
			w.difference(d)
		}
		w.line("")
	}
	return len(headed)
}

func (w liveWriter) location(d lint.LiveDifference) {
	if at := d.Location; at != nil && at.Path != "" {
		w.line("  declared at: %s:%d", at.Path, at.Line)
	}
}

func (w liveWriter) heading(d lint.LiveDifference, namesFile bool) {
	heading := d.Application + ": " + d.Resource.String()
	if d.Resource.Namespace != "" {
		heading += " in " + d.Resource.Namespace
	}
	if namesFile && d.File != "" {
		heading += ", from " + d.File
	}
	if d.Mode != "" {
		heading += " (" + d.Mode + ")"
	}
	w.line("===== %s =====", heading)
}

func (w liveWriter) difference(d lint.LiveDifference) {
	for i, field := range d.Fields[:min(len(d.Fields), maxFieldsShown)] {
		w.line("%s", field)
		w.line("- live: %s", cmp.Or(d.Values[i].Live, "(absent)"))
		w.line("+ Git:  %s", cmp.Or(d.Values[i].Desired, "(absent)"))
	}
	if more := len(d.Fields) - maxFieldsShown; more > 0 {
		w.line("and %s, which --format json lists", phrase.Count(more, "more field"))
	}
	if len(d.Managers) > 0 {
		w.labelled("written by", strings.TrimSuffix(phrase.And(d.Managers)+", last at "+d.Time, ", last at "))
	}
	cause := strings.TrimSuffix(d.Cause+": "+d.Detail, ": ")
	w.line("  cause: %s", strings.Join(append([]string{cause}, d.Doubts...), ", "))
	w.location(d)
	w.labelled("fix", d.Remedy)
	if d.CatalogueEntry != "" {
		w.labelled("catalogue", "to have synclint check predict it, add to .synclint.yaml:\n"+d.CatalogueEntry)
	}
}

// Skipped returns a line for each reason why exported objects were not compared.
func Skipped(objects []lint.SkippedObject) (lines []string) {
	var reasons []string
	names := map[string][]string{}
	for _, object := range objects {
		if names[object.Reason] == nil {
			reasons = append(reasons, object.Reason)
		}
		names[object.Reason] = append(names[object.Reason], object.Resource.String())
	}
	for _, reason := range reasons {
		lines = append(lines, phrase.Few(names[reason], maxNamed)+": "+reason)
	}
	return lines
}

func (w liveWriter) missing(all []lint.Unexported) {
	unasked := 0
	for _, missing := range all {
		if !missing.Asked {
			unasked++
		}
		if missing.Asked || unasked <= maxUnasked {
			w.unexported(missing)
		}
	}
	if more := unasked - maxUnasked; more > 0 {
		w.line("Not in the export: objects of %s, which --format json lists", phrase.Count(more, "more Application"))
	}
}

func (w liveWriter) unexported(missing lint.Unexported) {
	what := phrase.Count(len(missing.Resources), "object") + " of " + missing.Application
	if missing.OutOfSync {
		what += " that Argo CD lists as OutOfSync"
	}
	if !missing.Asked && len(missing.Resources) > maxUnasked {
		w.line("Not in the export: %s. Export the Application to learn which of them matter.", what)
		return
	}
	w.line("Not in the export: %s. Run this against the cluster %s, and add --live more.yaml:", what, missing.Cluster)
	for _, command := range missing.Commands {
		w.line("      %s >> more.yaml", command)
	}
}
