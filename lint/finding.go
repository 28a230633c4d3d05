package lint

import (
	"github.com/synclint/synclint/lint/internal/fix"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/sift"
)

// Severity is how sure, and how serious, a finding is.
type Severity string

// The severities.
const (
	// Error means that it follows from the repository that Argo CD will misbehave.
	Error Severity = "error"
	// Warning means that it will, given something unseen that the message names, or that a setting cannot do what
	// its author meant.
	Warning Severity = "warning"
	// Note means harmless but needless.
	Note Severity = "note"
)

// AtLeast reports whether s is as severe as other.
func (s Severity) AtLeast(other Severity) bool { return sift.Severity(s).AtLeast(sift.Severity(other)) }

// Effect is what the user would see in Argo CD.
type Effect string

// The effects.
const (
	OutOfSync Effect = "out-of-sync"
	// Conflict is a shared or repeated resource.
	Conflict Effect = "conflict"
	// DataLoss is the deletion of something that holds data.
	DataLoss  Effect = "data-loss"
	SyncFails Effect = "sync-fails"
	SyncHangs Effect = "sync-hangs"
	// AppError is the status Unknown: the Application does not render or compare, or its spec is refused.
	AppError Effect = "app-error"
	// Unhealthy is an Application that is Synced, but whose pods are refused.
	Unhealthy Effect = "unhealthy"
	NoEffect  Effect = "none"
)

// Finding is one cause of trouble. Its text may quote the repository, so a reporter must escape it.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Effect   Effect   `json:"effect"`
	// Message is one line that says what will happen, and why.
	Message string `json:"message"`
	// Label is a few words about the field at Location. It may be empty.
	Label string `json:"label"`
	// Remedy is one line of advice. Any further lines are YAML to paste.
	Remedy string `json:"remedy"`
	// Fingerprint identifies the finding, whatever its line. It is unique within a Result.
	Fingerprint string `json:"fingerprint"`
	// Applications names those that show the effect.
	Applications []string `json:"applications"`
	// Environments names the readings of a root in which they do, if it is read for several.
	Environments []string `json:"environments,omitempty"`
	Resource     Resource `json:"resource"`
	// Fields holds JSON pointers into the resource.
	Fields   []string `json:"fields"`
	Location Location `json:"location"`
	// Snippet is the line at Location, with any secret value masked.
	Snippet string    `json:"snippet"`
	Related []Related `json:"related"`
	// Policy is the admission policy that objects, or nil.
	Policy *Policy `json:"policy,omitempty"`
	// Fix says whether synclint can make the remedy itself.
	Fix FixKind `json:"fix"`
	// Gist is for the reports that people read. It may be zero.
	Gist Gist `json:"-"`
}

// Gist says how a finding is laid out in text and Markdown, and which others share its entry.
type Gist struct {
	// Topic is the same for the findings of a rule that have one cause. A finding without one stands alone.
	Topic string
	// Headline is a few words, in which {apps} stands for the names of Applications, and Detail is what the message
	// adds to them. Both are empty if the rule gives no headline.
	Headline, Detail string
	// FirstInstall is set if clustersRunning in the configuration would make the finding a note.
	FirstInstall bool
	// Change is the line whose change since the base revision brings the finding, if that is known and is not its own.
	// ChangeSnippet is that line, with any secret value masked.
	Change        Location
	ChangeSnippet string
}

// FixKind says how far a fix can be trusted.
type FixKind string

// The kinds of fix.
const (
	NoFix FixKind = "none"
	// SafeFix leaves the cluster as the manifest's author meant it.
	SafeFix FixKind = "safe"
	// UnsafeFix changes how a sync behaves.
	UnsafeFix FixKind = "unsafe"
)

// Resource identifies an object on a cluster.
type Resource struct {
	Group     string `json:"group"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// String returns Kind/name.
func (r Resource) String() string { return r.Kind + "/" + r.Name }

// Location is part of one line. Lines and columns count from 1, columns in Unicode code points.
type Location struct {
	// Path leads from the top of the repository, with forward slashes.
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// EndColumn is one past the last character.
	EndColumn int `json:"endColumn"`
}

// Related is another place that has a part in a finding.
type Related struct {
	Location
	Message string `json:"message"`
}

func newFinding(f sift.Finding, kind fix.Kind) Finding {
	return Finding{
		Rule:         f.Rule,
		Severity:     Severity(f.Severity),
		Effect:       Effect(f.Effect),
		Message:      f.Message,
		Label:        f.Label,
		Remedy:       f.Remedy,
		Fingerprint:  f.Fingerprint,
		Applications: append([]string{}, f.Applications...),
		Environments: f.Environments,
		Resource:     newResource(f.Resource),
		Fields:       append([]string{}, f.Fields...),
		Location:     Location(f.Location),
		Snippet:      f.Snippet,
		Related:      convert(f.Related, func(r sift.Related) Related { return Related{Location(r.Location), r.Message} }),
		Policy:       (*Policy)(f.Policy),
		Fix:          FixKind(kind),
		Gist: Gist{
			Topic:         f.Topic,
			Headline:      f.Headline,
			Detail:        f.Detail,
			FirstInstall:  f.FirstInstall,
			Change:        Location(f.Change),
			ChangeSnippet: f.ChangeSnippet,
		},
	}
}

func newResource(key fleet.Key) Resource {
	return Resource{Group: key.Group, Kind: key.Kind, Namespace: key.Namespace, Name: key.Name}
}
