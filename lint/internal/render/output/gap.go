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
	// Key is that of the Problem which left the gap, if one did.
	Key string
}

// NewGap returns a Gap.
func NewGap(kind GapKind, reason string, advice Advice) Gap {
	return Gap{Kind: kind, Reason: reason, Advice: advice}
}

func (g *Gap) Error() string { return g.Reason }

// Limit returns the gap for input that is over one of synclint's limits.
func Limit(reason string) Gap { return NewGap(LimitGap, reason, Advice{Action: Shrink}) }

// Unfilled returns the gap for a placeholder in an Application that the root at rootPath leads to.
func Unfilled(found placeholder.Placeholder, rootPath string) Gap {
	switch found.Syntax {
	case placeholder.Encrypted:
		return NewGap(VariableGap, "SOPS has encrypted a part of its source", Advice{Action: EncryptLess})
	case placeholder.Template: // Variables fill those only in a Jinja file, where none would be left.
		return NewGap(VariableGap, found.Text+" is not filled in", Advice{Action: FillTemplate, Path: rootPath})
	}
	return UnsetVariable(found.Text+" is not filled in", found.Name, rootPath)
}

// UnsetVariable returns the gap that a variable of the root at rootPath closes.
func UnsetVariable(reason, name, rootPath string) Gap {
	return NewGap(VariableGap, reason, Advice{Action: SetVariable, Path: rootPath, Variable: name})
}

// UnfilledValues returns the gap for a helm.values that does not parse while it has placeholders.
func UnfilledValues(first placeholder.Placeholder, rootPath string) Gap {
	gap := Unfilled(first, rootPath)
	gap.Reason = "helm.values has placeholders that are not filled in"
	return gap
}

// StandInFails returns the gap for an Application of a stand-in cluster that does not render.
func StandInFails() Gap {
	return NewGap(GeneratorGap, "it does not render for a stand-in cluster", AddClusters)
}

// StandInInvalid returns the gap for an Application of a stand-in cluster whose spec Argo CD would refuse.
func StandInInvalid() Gap {
	return NewGap(GeneratorGap, "its spec is not valid for a stand-in cluster", AddClusters)
}

// UnmappedPlugin returns the gap for a plugin that the configuration does not map. Its name may be empty.
func UnmappedPlugin(name string) Gap {
	entry := fmt.Sprintf("{name: %q, as: auto}", cmp.Or(name, "*"))
	reason := strings.TrimSpace("plugin "+name) + " cannot run offline"
	return NewGap(PluginGap, reason, Advice{Action: AddEntry, Key: "plugins", Entry: entry})
}

// Failed returns the gap that a failure to render leaves.
func Failed(problem Problem) Gap {
	return Gap{Kind: ErrorGap, Reason: problem.Message, Advice: Advice{Action: Correct, Cause: problem.Cause}, Key: problem.Key}
}

// SwitchedOff returns the gap for a chart of Applications that gives none with the values at hand.
func SwitchedOff(chart string) Gap {
	entry := fmt.Sprintf("{path: %s, valueFiles: [FILE]}", chart)
	reason := "the values of chart " + chart + " switch off all its Applications"
	return NewGap(VariableGap, reason, Advice{Action: AddEntry, Key: "roots", Entry: entry})
}

// LeftBlank returns the gap for a source that does not render, and in which a root chart's values leave a blank.
func LeftBlank(chart string) Gap {
	entry := fmt.Sprintf("{path: %s, values: {KEY: VALUE}}", chart)
	reason := "it does not render while the values of chart " + chart + " leave a part of its source empty"
	return NewGap(VariableGap, reason, Advice{Action: AddEntry, Key: "roots", Entry: entry})
}

// NoPolicies returns the gap for admission policies that the configuration names, and that cannot be run.
func NoPolicies(reason string) Gap { return NewGap(ErrorGap, reason, Advice{Action: CorrectPolicies}) }

// Scripted returns the gap for a values file that is not committed, and that a script writes.
func Scripted(file, script string) Gap {
	return NewGap(VariableGap, "values file "+file+" is not committed, and "+script+" makes it", Advice{Action: CommitScriptOutput})
}

// BrokenRoot returns the gap for the root at rootPath, which tool could not render.
func BrokenRoot(problem Problem, rootPath string, tool Tool) Gap {
	advice := Advice{Action: ExcludeRoot, Path: rootPath}
	if tool == Helm {
		advice.Action = ExcludeChart
	}
	return NewGap(ErrorGap, problem.Message, advice)
}
