package view

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
	nodes "go.yaml.in/yaml/v3"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
)

const contextLines = 3

var lineColors = map[byte]string{'=': "1", '@': "36", '#': "33", '-': "31", '+': "32"}

// colored gives a line the colour that its first character stands for, if color is set.
func colored(line string, color bool) string {
	if !color || line == "" || lineColors[line[0]] == "" {
		return line
	}
	return "\x1b[" + lineColors[line[0]] + "m" + line + "\x1b[0m"
}

// Diff writes the differences that Argo CD will show for Applications, and reports whether there are any. An object
// that cannot be shown hides no other.
func Diff(w io.Writer, applications []*lint.Application, drift []lint.Drift, color bool) (differs bool, err error) {
	drifting, causes := map[*lint.Application][]*lint.Object{}, map[*lint.Object][]lint.Drift{}
	for _, d := range drift {
		if d.Ignored {
			continue
		}
		if causes[d.Object] == nil {
			drifting[d.Object.Application] = append(drifting[d.Object.Application], d.Object)
		}
		causes[d.Object] = append(causes[d.Object], d)
	}
	out := bufio.NewWriter(w)
	var failures []error
	for _, application := range applications {
		for _, object := range drifting[application] {
			lines, err := objectDiff(object, causes[object])
			if err != nil {
				failures = append(failures, fmt.Errorf("%s of %s: %w", object.Resource, application.Name, err))
			}
			for _, line := range lines {
				differs = true
				fmt.Fprintln(out, colored(report.Printable(line), color))
			}
		}
	}
	if !differs && len(failures) == 0 && len(applications) > 0 {
		fmt.Fprintln(out, "No difference is predicted in what could be rendered.")
	}
	return differs, errors.Join(append(failures, out.Flush())...)
}

func objectDiff(object *lint.Object, causes []lint.Drift) ([]string, error) {
	liveBody, desiredBody := object.Diff()
	live, liveErr := newSide(liveBody)
	desired, desiredErr := newSide(desiredBody)
	if err := cmp.Or(liveErr, desiredErr); err != nil {
		return nil, err
	}
	unified, err := udiff.ToUnifiedDiff("", "", live.text, udiff.Lines(live.text, desired.text), contextLines)
	if err != nil || len(unified.Hunks) == 0 {
		return nil, err
	}
	lines := []string{fmt.Sprintf("===== %s: %s =====", object.Application.Name, object.Resource), "--- live", "+++ desired"}
	shift := 0
	for _, hunk := range unified.Hunks {
		var body, changed []string
		start := hunk.FromLine + shift
		inLive, inDesired := hunk.FromLine, start
		for _, line := range hunk.Lines {
			switch text := strings.TrimSuffix(line.Content, "\n"); line.Kind {
			case udiff.Delete:
				body, changed = append(body, "-"+text), append(changed, live.fieldAt(inLive))
				inLive++
			case udiff.Insert:
				body, changed = append(body, "+"+text), append(changed, desired.fieldAt(inDesired))
				inDesired++
			default:
				body, inLive, inDesired = append(body, " "+text), inLive+1, inDesired+1
			}
		}
		header := fmt.Sprintf("@@ -%d,%d +%d,%d @@", hunk.FromLine, inLive-hunk.FromLine, start, inDesired-start)
		shift = inDesired - inLive
		lines = slices.Concat(lines, []string{header}, causeLines(causes, changed), body)
	}
	return append(lines, ""), nil
}

// causeLines names the causes of the changed fields, or all of the object's if the diff has lined them up otherwise.
func causeLines(causes []lint.Drift, changed []string) []string {
	explains := func(d lint.Drift) bool {
		return slices.ContainsFunc(d.Fields, func(field string) bool {
			return slices.ContainsFunc(changed, func(other string) bool {
				return strings.HasPrefix(field+"/", other+"/") || strings.HasPrefix(other+"/", field+"/")
			})
		})
	}
	anyExplains := slices.ContainsFunc(causes, explains)
	var lines []string
	for _, d := range causes {
		if anyExplains && !explains(d) {
			continue
		}
		at := d.Object.Location(d.Field)
		line := fmt.Sprintf("# %s:%d: %s", at.Path, at.Line, strings.Join(append([]string{d.Why}, d.Doubts...), ", "))
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// side is an object as YAML.
type side struct {
	text string
	// fields holds the deepest field that starts on a line.
	fields map[int]string
}

func newSide(body map[string]any) (side, error) {
	text, err := asYAML(body)
	if err != nil {
		return side{}, err
	}
	var document nodes.Node
	if err := nodes.Unmarshal(text, &document); err != nil {
		return side{}, err
	}
	s := side{string(text), map[int]string{}}
	s.index(document.Content[0], "")
	return s, nil
}

func (s side) index(node *nodes.Node, at string) {
	for i, child := range node.Content {
		field := at + "/" + strconv.Itoa(i)
		if node.Kind == nodes.MappingNode {
			field = at + lint.Pointer(node.Content[i-i%2].Value)
		}
		s.fields[child.Line] = field
		s.index(child, field)
	}
}

func (s side) fieldAt(line int) string {
	for line > 1 && s.fields[line] == "" {
		line-- // A long text goes on over several lines.
	}
	return s.fields[line]
}
