package output

import "fmt"

// Action is a way to close a Gap.
type Action uint8

// The actions. The comments say which fields of the Advice each uses.
const (
	NoAction Action = iota
	Fetch
	CorrectSources
	// AddEntry adds Entry to the list under Key in the configuration.
	AddEntry
	// SetVariable gives variables to the root at Path.
	SetVariable
	// ExcludeRoot is for the root at Path, which does not render. ExcludeChart is for one that may only lack its values.
	ExcludeRoot
	ExcludeChart
	SetKubernetesVersion
	UpdateSubmodules
	PullLFS
	Shrink
	MovePluginBlock
	UsePlainValues
	CommitPluginOutput
	CommitDownload
	ReportBug
)

var fixedAdvice = map[Action]string{
	Fetch:                "run synclint fetch",
	CorrectSources:       "correct sources in .synclint.yaml, or run synclint fetch",
	SetKubernetesVersion: "set kubernetesVersion in .synclint.yaml",
	UpdateSubmodules:     "run git submodule update --init",
	PullLFS:              "run git lfs pull",
	Shrink:               "make it smaller, or list it under exclude in .synclint.yaml",
	MovePluginBlock:      "move the plugin block into the Application, and map it under plugins in .synclint.yaml",
	UsePlainValues:       "keep the values that are no secret in a plain file",
	CommitPluginOutput:   "commit what the plugin makes, if that is no secret",
	CommitDownload:       "commit that file, or list the Application's file under exclude in .synclint.yaml",
	ReportBug:            "check that helm or kustomize can render it; if so, report this to synclint",
}

// Advice is what closes a Gap.
type Advice struct {
	Action Action
	// Key is a key of the configuration, and Entry an item for its list, in YAML's flow style.
	Key, Entry string
	Path       string
}

// AddClusters closes the gaps that a stand-in cluster leaves.
var AddClusters = Advice{Action: AddEntry, Key: "clusters", Entry: "{name: NAME, server: URL, labels: {}, annotations: {}}"}

// ConfigEntry returns the entry that the advice adds to the configuration, and its key. Both are empty if it adds none.
func (a Advice) ConfigEntry() (key, entry string) {
	switch a.Action {
	case SetVariable:
		return "roots", fmt.Sprintf("{path: %s, variables: {NAME: VALUE}}", a.Path)
	case ExcludeRoot, ExcludeChart:
		return "exclude", a.Path
	}
	return a.Key, a.Entry
}

func (a Advice) String() string {
	key, entry := a.ConfigEntry()
	add := fmt.Sprintf("add to .synclint.yaml: %s: [%s]", key, entry)
	switch a.Action {
	case AddEntry, SetVariable:
		return add
	case ExcludeRoot:
		return "correct that, or " + add
	case ExcludeChart:
		return fmt.Sprintf("correct that, or %s or roots: [{path: %s, valueFiles: [FILE]}]", add, a.Path)
	}
	return fixedAdvice[a.Action]
}
