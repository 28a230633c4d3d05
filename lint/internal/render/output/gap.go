package output

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/synclint/synclint/lint/internal/placeholder"
)

// GapKind groups gaps in the coverage summary.
type GapKind string

// The kinds of gap.
const (
	ChartGap      GapKind = "chart"
	RepositoryGap GapKind = "repository"
	PluginGap     GapKind = "plugin"
	GeneratorGap  GapKind = "generator"
	VariableGap   GapKind = "variable"
	LimitGap      GapKind = "limit"
	ErrorGap      GapKind = "error"
)

// Gap is something that synclint could not see. NewGap makes one.
type Gap struct {
	Kind   GapKind
	Reason string
	Advice Advice
	// Remedy is the Advice as text.
	Remedy string
	// Variable names the variable that is not set, if that is the reason.
	Variable string
}

// NewGap returns a Gap.
func NewGap(kind GapKind, reason string, advice Advice) Gap {
	return Gap{Kind: kind, Reason: reason, Advice: advice, Remedy: advice.String()}
}

func (g *Gap) Error() string { return g.Reason }

// Limit returns the gap for input that is over one of synclint's limits.
func Limit(reason string) Gap { return NewGap(LimitGap, reason, Advice{Action: Shrink}) }

// Unfilled returns the gap for a placeholder in a source, which the variables of the root at rootPath would fill.
func Unfilled(found placeholder.Placeholder, rootPath string) Gap {
	gap := NewGap(VariableGap, found.Text+" is not filled in", Advice{Action: SetVariable, Path: rootPath})
	gap.Variable = found.Name
	return gap
}

// UnfilledValues returns the gap for a helm.values that does not parse while it has placeholders.
func UnfilledValues(rootPath string) Gap {
	const reason = "helm.values has placeholders that are not filled in"
	return NewGap(VariableGap, reason, Advice{Action: SetVariable, Path: rootPath})
}

// StandInFails returns the gap for an Application of a stand-in cluster that does not render.
func StandInFails() Gap {
	return NewGap(GeneratorGap, "it does not render for a stand-in cluster", AddClusters)
}

// StandInInvalid returns the gap for an Application of a stand-in cluster whose spec Argo CD would refuse.
func StandInInvalid() Gap {
	return NewGap(GeneratorGap, "its spec is not valid for a stand-in cluster", AddClusters)
}

// EmptySubmodule returns the gap for a submodule that is not checked out.
func EmptySubmodule(dir string) Gap {
	return NewGap(RepositoryGap, "submodule "+dir+" is not checked out", Advice{Action: UpdateSubmodules})
}

// UnmappedPlugin returns the gap for a plugin that the configuration does not map. Its name may be empty.
func UnmappedPlugin(name string) Gap {
	entry := fmt.Sprintf("{name: %q, as: auto}", cmp.Or(name, "*"))
	reason := strings.TrimSpace("plugin "+name) + " cannot run offline"
	return NewGap(PluginGap, reason, Advice{Action: AddEntry, Key: "plugins", Entry: entry})
}

// Failed returns the gap that a failure to render leaves. Its remedy is the first line of the problem's.
func Failed(problem Problem) Gap {
	remedy, _, _ := strings.Cut(cmp.Or(problem.Remedy, "correct the source"), "\n")
	return Gap{Kind: ErrorGap, Reason: problem.Message, Remedy: remedy}
}

// BrokenRoot returns the gap for the root at rootPath, which tool could not render.
func BrokenRoot(problem Problem, rootPath string, tool Tool) Gap {
	advice := Advice{Action: ExcludeRoot, Path: rootPath}
	if tool == Helm {
		advice.Action = ExcludeChart
	}
	return NewGap(ErrorGap, problem.Message, advice)
}
