package live

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/internal/phrase"
	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Remedy returns what clears a difference: a sentence and, where ignoring is one way, the lines to paste after it.
func (d Difference) Remedy() string {
	better := d.betterRemedy()
	if len(d.Ignore) == 0 {
		return cmp.Or(better, "make Git and the cluster agree; ignoring less than all of the object does not hide it")
	}
	holder := "the spec of " + d.App.Name()
	if set := d.App.Set(); set != nil {
		holder = "spec.template.spec of the ApplicationSet " + set.Name()
	}
	advice := "add to " + holder + ":\n" + d.ignoreYAML()
	if better == "" {
		return advice
	}
	return better + "; or " + advice
}

// betterRemedy returns the advice that comes before ignoring, or "".
func (d Difference) betterRemedy() string {
	sync := "sync " + d.App.Name()
	switch d.Kind {
	case Predicted:
		return cmp.Or(d.Drift.Account(d.Object).Remedy, d.remedyOfSchema())
	case Catalogued:
		return d.Entry.Remedy
	case Edited:
		return sync + " to undo it, or " + d.adoption()
	case Redeployed:
		return "take the object out of " + d.Writer.Title + " and " + sync
	case Autoscaled:
		return "delete replicas from the manifest, and leave the number to the autoscaler"
	case Unsynced, NotOnCluster:
		return sync
	case Shared:
		return "declare it in only one of the two, and sync that one"
	case LeftGit:
		return d.remedyOfLeftover()
	case UnknownController:
		return d.adoption() + ", if it stays as it is"
	case UnknownWebhook:
		return d.adoption()
	}
	return sync + ", and if the difference comes back, " + d.adoption()
}

// adoption returns the advice to make Git say what the cluster has.
func (d Difference) adoption() string {
	switch {
	case !slices.ContainsFunc(d.Fields, func(field Field) bool { return field.Live != "" }):
		return "delete it from the manifest"
	case d.Key.GroupKind == manifest.Secret:
		return "give the Secret's source the live value"
	}
	return "commit the live value"
}

func (d Difference) remedyOfSchema() string {
	switch d.Drift.Kind {
	case admit.Dropped, admit.Pruned, admit.Defaulted, admit.Respelt:
		return d.adoption()
	case admit.Unstable:
		return "give it a fixed value in the chart's values"
	}
	return ""
}

func (d Difference) remedyOfLeftover() string {
	switch d.Prune {
	case argocd.Refused:
		return "put it back into Git, or delete it yourself: Prune=false keeps a sync from doing so"
	case argocd.OnConfirmation:
		return "put it back into Git, or sync " + d.App.Name() + " with pruning and confirm its deletion"
	}
	return "put it back into Git, or sync " + d.App.Name() + " with pruning, which deletes it"
}

const respectOption = "RespectIgnoreDifferences=true"

func (d Difference) ignoreYAML() string {
	lines := []string{"ignoreDifferences:", "  - kind: " + manifest.Inline(d.Key.Kind)}
	if d.Key.Group != "" {
		lines = append(lines, "    group: "+manifest.Inline(d.Key.Group))
	}
	lines = append(lines, "    name: "+manifest.Inline(d.Key.Name))
	isNamesake := func(other *fleet.Object) bool {
		return other.Namespace != d.Object.Namespace && other.Body.Name() == d.Key.Name && other.Body.Kind() == d.Key.Kind
	}
	if slices.ContainsFunc(d.App.Objects, isNamesake) {
		lines = append(lines, "    namespace: "+manifest.Inline(d.Object.Namespace))
	}
	lines = append(lines, "    jqPathExpressions:")
	for _, path := range d.Ignore {
		lines = append(lines, "      - "+phrase.SingleQuoted(path))
	}
	if d.isHarmfulToUndo() && !d.App.HasSyncOption(respectOption) {
		lines = append(lines, "syncPolicy:", "  syncOptions:", "    - "+respectOption)
	}
	return strings.Join(lines, "\n")
}

// isHarmfulToUndo reports whether a sync should leave the fields alone, once they are ignored.
func (d Difference) isHarmfulToUndo() bool {
	switch d.Kind {
	case Predicted:
		return d.Drift.IsHarmfulToUndo()
	case Catalogued:
		return d.Entry.Respect
	}
	return d.Kind == Autoscaled
}

var notInID = regexp.MustCompile(`[^a-z0-9]+`)

// CatalogueEntry returns the lines for .synclint.yaml with which check would predict a difference, or "".
func (d Difference) CatalogueEntry() string {
	if d.Change == "" {
		return ""
	}
	writer, stage := "a webhook", "      by: webhook"
	if d.Kind == UnknownController {
		names := make([]any, len(d.Managers))
		for i, name := range d.Managers {
			names[i] = name
		}
		writer, stage = phrase.And(d.Managers), "      managers: "+manifest.Inline(names)
	}
	id := notInID.ReplaceAllString(strings.ToLower(strings.TrimPrefix(writer, "a ")+" "+d.Key.Label()), "-")
	var keys []string
	for _, field := range d.Fields {
		named := slices.DeleteFunc(manifest.Keys(field.Pointer), manifest.IsIndex)
		keys = append(keys, named[max(0, len(named)-1):]...)
	}
	kind := d.Key.GroupKind
	return strings.Join([]string{
		"catalogue:",
		"  mutators:",
		"    - id: " + manifest.Inline(strings.Trim(id, "-")),
		"      kinds: " + manifest.Inline([]any{kind.String()}),
		"      change: " + phrase.SingleQuoted(d.Change),
		stage,
		"      cause: " + manifest.Inline(writer+" changes "+phrase.Few(phrase.Distinct(keys), maxNamed)),
	}, "\n")
}
