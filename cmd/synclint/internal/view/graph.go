package view

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
)

// edge joins two nodes, by their index. It leads from a parent to its child, or from a provider to its consumer.
type edge struct {
	from, to             int
	label                string
	isDependency, isRisk bool
}

// graphOf has the selected Applications, those that lead to them, and those that they need or that need them.
func graphOf(repository *lint.Repository) (nodes []*lint.Application, edges []edge) {
	drawn := inTree(repository)
	dependencies := slices.DeleteFunc(slices.Clone(repository.Dependencies()), func(d lint.Dependency) bool {
		return !d.Provider.IsSelected() && !d.Consumer.IsSelected()
	})
	for _, d := range dependencies {
		drawn[d.Provider] = true
		drawn[d.Consumer] = true
	}
	nodes = drawn.among(everything(repository))
	index := map[*lint.Application]int{}
	for i, node := range nodes {
		index[node] = i
	}
	for _, parent := range nodes {
		labels := childLabels(parent)
		for _, child := range byWave(drawn.among(parent.Children)) {
			edges = append(edges, edge{from: index[parent], to: index[child], label: labels[child.Manifest.Kind+"/"+child.Name]})
		}
	}
	// One edge stands for all that a consumer needs of one provider.
	joined, needs := map[[2]int]int{}, map[int][]string{}
	for _, d := range dependencies {
		pair := [2]int{index[d.Provider], index[d.Consumer]}
		if pair[0] == pair[1] {
			continue
		}
		at, known := joined[pair]
		if !known {
			at, joined[pair], edges = len(edges), len(edges), append(edges, edge{from: pair[0], to: pair[1], isDependency: true})
		}
		if name := shortNeed(d); !slices.Contains(needs[at], name) {
			needs[at] = append(needs[at], name)
		}
		edges[at].isRisk = edges[at].isRisk || d.Order != lint.Ordered && d.Order != lint.ByHand
	}
	for at, names := range needs {
		if len(names) > 3 {
			names = append(names[:2], fmt.Sprintf("%d more", len(names)-2))
		}
		edges[at].label = strings.Join(names, ", ")
	}
	return nodes, edges
}

// childLabels returns the wave or step of each child, by Kind/name, if a parent's children are not all alike.
func childLabels(parent *lint.Application) map[string]string {
	labels, isPlain := map[string]string{}, true
	if len(parent.Children) == 0 {
		return nil
	}
	for _, step := range parent.Steps() {
		label := fmt.Sprintf("wave %d", step.Wave)
		if parent.IsSet {
			label = fmt.Sprintf("step %d", step.Wave)
		} else if step.Phase != "Sync" {
			label = step.Phase + " " + label
		}
		for _, object := range step.Objects {
			if object.Group == "argoproj.io" && strings.HasPrefix(object.Kind, "Application") {
				labels[object.String()], isPlain = label, isPlain && label == "wave 0"
			}
		}
	}
	if isPlain {
		return nil
	}
	return labels
}

func shortNeed(d lint.Dependency) string {
	switch d.Need {
	case lint.NeedsKind:
		return d.Name[strings.LastIndexByte(d.Name, '/')+1:]
	case lint.NeedsWebhook:
		return "webhook"
	}
	return d.String()
}

var mermaidEscapes = strings.NewReplacer("#", "#35;", `"`, "#quot;", "<", "#lt;", ">", "#gt;", "&", "#amp;", "`", "#96;", "|", "#124;", "%", "#37;")

// Mermaid writes the Applications as a Mermaid flowchart.
func Mermaid(w io.Writer, repository *lint.Repository) error {
	quote := func(text string) string { return `"` + mermaidEscapes.Replace(report.Printable(text)) + `"` }
	nodes, edges := graphOf(repository)
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "flowchart LR")
	for i, node := range nodes {
		if node.IsSet {
			fmt.Fprintf(out, "  n%d[[%s]]\n", i, quote(node.Name))
		} else {
			fmt.Fprintf(out, "  n%d[%s]\n", i, quote(node.Name))
		}
	}
	var risks []string
	for i, e := range edges {
		arrow := "-->"
		if e.isDependency {
			arrow = "-.->"
		}
		if e.label != "" {
			arrow += "|" + quote(e.label) + "|"
		}
		if e.isRisk {
			risks = append(risks, fmt.Sprint(i))
		}
		fmt.Fprintf(out, "  n%d %s n%d\n", e.from, arrow, e.to)
	}
	if len(risks) > 0 {
		fmt.Fprintf(out, "  linkStyle %s stroke:red\n", strings.Join(risks, ","))
	}
	return out.Flush()
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// Dot writes the Applications as a Graphviz digraph.
func Dot(w io.Writer, repository *lint.Repository) error {
	label := func(text string) string { return `label="` + dotEscapes.Replace(report.Printable(text)) + `"` }
	nodes, edges := graphOf(repository)
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "digraph applications {\n  rankdir=LR\n  node [shape=box]")
	for i, node := range nodes {
		attributes := label(node.Name)
		if node.IsSet {
			attributes += ", peripheries=2"
		}
		fmt.Fprintf(out, "  n%d [%s]\n", i, attributes)
	}
	for _, e := range edges {
		attributes := label(e.label)
		if e.isDependency {
			attributes += ", style=dashed, constraint=false"
		}
		if e.isRisk {
			attributes += ", color=red"
		}
		fmt.Fprintf(out, "  n%d -> n%d [%s]\n", e.from, e.to, attributes)
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}
