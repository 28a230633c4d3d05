// Package view prints a rendered repository: its manifests, its tree, its diffs and its plans.
package view

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
)

// ManifestsYAML writes what Applications render as one YAML stream.
func ManifestsYAML(w io.Writer, applications []*lint.Application) error {
	return writeManifests(w, applications, func(object *lint.Object) map[string]any { return object.Body })
}

// MaskedManifests is ManifestsYAML without the secret values.
func MaskedManifests(w io.Writer, applications []*lint.Application) error {
	return writeManifests(w, applications, (*lint.Object).Masked)
}

func writeManifests(w io.Writer, applications []*lint.Application, bodyOf func(*lint.Object) map[string]any) error {
	out := bufio.NewWriter(w)
	for _, application := range applications {
		for _, object := range application.Objects {
			text, err := asYAML(bodyOf(object))
			if err != nil {
				return fmt.Errorf("%s of %s: %w", object.Resource, application.Name, err)
			}
			fmt.Fprintf(out, "---\n# Application: %s\n%s", report.Printable(application.Name), text)
		}
	}
	return out.Flush()
}

type renderedApplication struct {
	Name        string           `json:"name"`
	Labels      map[string]any   `json:"labels"`
	Destination map[string]any   `json:"destination"`
	Coverage    lint.Coverage    `json:"coverage"`
	Gaps        []lint.Gap       `json:"gaps"`
	Manifests   []map[string]any `json:"manifests"`
}

// ManifestsJSON writes what Applications render as one JSON document.
func ManifestsJSON(w io.Writer, applications []*lint.Application) error {
	document := struct {
		Version      int                   `json:"version"`
		Applications []renderedApplication `json:"applications"`
	}{1, []renderedApplication{}}
	for _, application := range applications {
		labels, _ := application.Manifest.Get("/metadata/labels")
		rendered := renderedApplication{
			Name: application.Name, Labels: asMap(labels), Destination: asMap(application.Spec()["destination"]),
			Coverage: application.Coverage(), Gaps: application.Gaps(), Manifests: []map[string]any{},
		}
		for _, object := range application.Objects {
			rendered.Manifests = append(rendered.Manifests, object.Body)
		}
		document.Applications = append(document.Applications, rendered)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

func asMap(value any) map[string]any {
	if entries, ok := value.(map[string]any); ok {
		return entries
	}
	return map[string]any{}
}

// Gaps writes what could not be seen of Applications, and reports whether Argo CD itself would fail to render one.
func Gaps(w io.Writer, applications []*lint.Application) (failed bool) {
	if len(applications) == 0 {
		fmt.Fprintln(w, "No Applications found")
	}
	for _, application := range applications {
		for _, gap := range application.Gaps() {
			failed = failed || gap.Kind == "error"
			fmt.Fprintln(w, report.Printable(fmt.Sprintf("%s is incomplete: %s; %s", application.Name, gap.Reason, gap.Remedy)))
		}
	}
	return failed
}
