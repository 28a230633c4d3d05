package helm

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// outputError is a template whose output is no manifest.
type outputError struct {
	template, text string
	err            error
}

func (e *outputError) Error() string {
	return "the output of " + e.template + " cannot be read: " + e.err.Error()
}

var (
	templatePlace = regexp.MustCompile(`(?:template: |at \()([^\s:()][^:()]*):(\d+)(?::\d+)?\)?: `)
	executing     = regexp.MustCompile(`^executing "[^"]*" `)
)

// failingTemplate returns the name of the file that was being rendered when err arose.
func failingTemplate(err error) string {
	if invalid, ok := errors.AsType[*outputError](err); ok {
		return invalid.template
	}
	if match := templatePlace.FindStringSubmatch(err.Error()); match != nil {
		return match[1]
	}
	return ""
}

// explain gives one of Helm's errors the innermost line that is in the repository.
func (r *release) explain(err error) error {
	_, isProblem := errors.AsType[*output.Problem](err)
	if _, isGap := errors.AsType[*output.Gap](err); isProblem || isGap {
		return err
	}
	problem := output.ProblemAt("", cause.HelmFails, err.Error())
	if invalid, ok := errors.AsType[*outputError](err); ok {
		if syntax, ok := errors.AsType[*manifest.SyntaxError](invalid.err); ok && syntax.Limit {
			return new(output.Limit(invalid.Error()))
		}
		if template := r.templates[invalid.template]; template.file != nil {
			problem.Path, problem.Line = template.origin.Path, sourceLine(string(template.file.Data), invalid)
		}
		return problem
	}
	text, kind := err.Error(), cause.HelmFails
	if strings.HasPrefix(text, "parse error ") { // Helm gives it no type.
		kind = cause.TemplateUnparsable
	}
	for _, span := range templatePlace.FindAllStringSubmatchIndex(text, -1) {
		name, line := text[span[2]:span[3]], text[span[4]:span[5]]
		problem = output.NewProblem(problem.Place, kind.Of(name+":"+line+": "+executing.ReplaceAllString(text[span[1]:], "")))
		if local := r.templates[name].origin.Path; local != "" {
			problem.Path = local
			problem.Line, _ = strconv.Atoi(line)
		}
	}
	return problem
}

// sourceLine finds the template's line for a line of its output: the one with the longest start in common.
func sourceLine(template string, invalid *outputError) int {
	lines := strings.Split(invalid.text, "\n")
	wanted := lines[min(manifest.LineOfError(invalid.err), len(lines))-1]
	best, longest := 1, len(wanted)-len(strings.TrimLeft(wanted, " -"))
	for i, line := range strings.Split(template, "\n") {
		common := 0
		for common < len(line) && common < len(wanted) && line[common] == wanted[common] {
			common++
		}
		if common > longest {
			best, longest = i+1, common
		}
	}
	return best
}
