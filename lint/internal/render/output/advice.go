package output

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/source"
)

// Action is a way to close a Gap.
type Action uint8

// The actions. The comments say which fields of the Advice each uses.
const (
	NoAction Action = iota
	// Correct removes the Cause of a failure to render.
	Correct
	Fetch
	// FetchBranch is Fetch for the branch of this repository that Revision names.
	FetchBranch
	CorrectSources
	CorrectPolicies
	// AddEntry adds Entry to the list under Key in the configuration.
	AddEntry
	// MapSource is AddEntry for a URL that cannot be fetched, and may be a mistake.
	MapSource
	// SetVariable gives Variable a value for the root at Path, or without a Path for all roots.
	SetVariable
	// FillTemplate is for the root at Path, which is a template that no variable can fill.
	FillTemplate
	// ExcludeRoot is for the root at Path, which does not render. ExcludeChart is for one that may only lack its values.
	ExcludeRoot
	ExcludeChart
	SetKubernetesVersion
	UpdateSubmodules
	AddressSubmodule
	// WidenCheckout adds the folder at Path to a sparse checkout.
	WidenCheckout
	CompleteClone
	AllowReading
	PullLFS
	Shrink
	MovePluginBlock
	UsePlainValues
	CommitPluginOutput
	CommitDownload
	EncryptLess
	CommitScriptOutput
	ReportBug
)

var fixedAdvice = map[Action]string{
	Fetch:                "run synclint fetch",
	CorrectSources:       "correct sources in .synclint.yaml, or run synclint fetch",
	CorrectPolicies:      "correct that, or the entry under admissionPolicies in .synclint.yaml",
	SetKubernetesVersion: "set kubernetesVersion in .synclint.yaml",
	UpdateSubmodules:     "run git submodule update --init --recursive",
	AddressSubmodule:     "give it a whole URL in .gitmodules, or run git fetch in it",
	CompleteClone:        "lint a clone that was made without --filter; if this is one, git fsck says what is wrong",
	AllowReading:         "let the user who runs synclint read it",
	PullLFS:              "run git lfs pull",
	Shrink:               "make it smaller or, if it is a root, list it under exclude in .synclint.yaml",
	MovePluginBlock:      "move the plugin block into the Application, and map it under plugins in .synclint.yaml",
	UsePlainValues:       "keep the values that are no secret in a plain file",
	CommitPluginOutput:   "commit what the plugin makes, if that is no secret, and list that in its place",
	CommitDownload:       "commit that file, and refer to it by its path",
	CommitScriptOutput:   "run that script, and commit the file",
	EncryptLess:          "encrypt only its secret values, with encrypted_regex: ^(data|stringData)$ in .sops.yaml",
	ReportBug:            "check that helm or kustomize can render it; if so, report this to synclint",
}

// Advice is what closes a Gap.
type Advice struct {
	Action Action
	// Key is a key of the configuration, and Entry an item for its list, in YAML's flow style.
	Key, Entry     string
	Path, Variable string
	Revision       string
	Cause          cause.Cause
}

// AddClusters closes the gaps that a stand-in cluster leaves.
var AddClusters = Advice{Action: AddEntry, Key: "clusters", Entry: "{name: NAME, server: URL, labels: {}, annotations: {}}"}

// ConfigEntry returns the entry that the advice adds to the configuration, and its key. Both are empty if it adds none.
func (a Advice) ConfigEntry() (key, entry string) {
	switch a.Action {
	case SetVariable:
		if a.Path != "" {
			return "roots", fmt.Sprintf("{path: %s, variables: %s}", manifest.Inline(a.Path), a.assignment())
		}
	case ExcludeRoot, ExcludeChart, FillTemplate:
		return "exclude", manifest.Inline(a.Path)
	}
	return a.Key, a.Entry
}

func (a Advice) assignment() string { return "{" + cmp.Or(a.Variable, "NAME") + ": VALUE}" }

// String returns the advice as one line, without the credentials of any URL.
func (a Advice) String() string { return source.WithoutCredentials(a.text()) }

func (a Advice) text() string {
	key, entry := a.ConfigEntry()
	add := fmt.Sprintf("add to .synclint.yaml: %s: [%s]", key, entry)
	switch a.Action {
	case Correct:
		firstLine, _, _ := strings.Cut(a.Cause.Remedy(), "\n")
		return cmp.Or(firstLine, "correct the source")
	case AddEntry:
		return add
	case SetVariable:
		if a.Path == "" {
			return "add to .synclint.yaml: variables: " + a.assignment()
		}
		return add
	case FetchBranch:
		const track = "or, if the working tree is what that branch will hold, add to .synclint.yaml: repository: {revisions: [%s]}"
		return fixedAdvice[Fetch] + "; " + fmt.Sprintf(track, manifest.Inline(a.Revision))
	case MapSource:
		return "give the real address, or " + add
	case FillTemplate:
		return "render the template before the check, and " + add
	case WidenCheckout:
		return widenCheckout(a.Path)
	case ExcludeRoot:
		return "correct that, or " + add
	case ExcludeChart:
		return fmt.Sprintf("correct that, or %s or roots: [{path: %s, valueFiles: [FILE]}]", add, entry)
	}
	return fixedAdvice[a.Action]
}

func widenCheckout(dir string) string {
	const disable = "git sparse-checkout disable"
	if dir == "." {
		return "run " + disable
	}
	return fmt.Sprintf("run git sparse-checkout add %s, or %s", dir, disable)
}
