package verdict

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Drift is one cause of difference between an object's manifest and what the cluster will hold.
type Drift struct {
	// Cause has, as its Field, the field of the manifest that is to blame.
	diff.Cause
	Object fleet.Index
	// Values holds what the cluster has at the cause's own fields. It is empty for a Secret.
	Values map[string]any
	Doubts []doubt.Doubt
	// Paths holds the narrowest jq paths that would hide it.
	Paths []string
	// Unlikely is set if only some versions of an operator have it, and the manifest looks written for another.
	Unlikely bool
}

// IsIntermittent reports whether a sync cures it until something else happens, so that self-heal does not loop.
func (d Drift) IsIntermittent() bool { return d.OnSync || d.Kind == admit.Unstable }

// IsHarmfulToUndo reports whether a sync should leave the field alone, once it is ignored.
func (d Drift) IsHarmfulToUndo() bool {
	return d.Kind == admit.Unstable || d.Mutator != nil && d.Mutator.Respect
}

func (t *trial) drift(index fleet.Index, c cause) Drift {
	d := Drift{Cause: c.Cause, Object: index, Values: t.liveValues(c), Doubts: t.doubts(c), Paths: t.ignorePaths(c)}
	if c.Kind == admit.Defaulted && len(c.Own) > 0 {
		d.Field = c.Own[0]
		d.Unlikely = c.Mutator == nil && t.admission.Schemas.IsSpelledOutFor(t.object.Body, c.Own)
	}
	return d
}

func (t *trial) liveValues(c cause) map[string]any {
	values := map[string]any{}
	if t.object.Body.GroupKind() == manifest.Secret {
		return values
	}
	for _, field := range c.Own {
		if value, has := manifest.Lookup(c.live, field); has {
			values[field] = value
		}
	}
	return values
}

func (t *trial) ignorePaths(c cause) []string {
	if c.Mutator != nil && c.Mutator.Ignore != "" {
		return []string{c.Mutator.Ignore}
	}
	fields := c.Own
	if len(fields) == 0 {
		fields = c.Fields
	}
	return t.shown.JQPaths(fields)
}

func (t *trial) doubts(c cause) []doubt.Doubt {
	var presumed doubt.Doubt
	if p := t.object.Presumption; p != nil {
		presumed = doubt.PresumedFromValues.Of(p.Chart)
	}
	all := slices.Concat([]doubt.Doubt{presumed, c.Doubt}, t.schemaDoubts(c), t.timingDoubts(c), t.settingDoubts(c))
	return slices.DeleteFunc(all, func(d doubt.Doubt) bool { return !d.Exists() })
}

// schemaDoubts is for what a schema causes that the cluster may not have.
func (t *trial) schemaDoubts(c cause) []doubt.Doubt {
	isSchemas := c.Mutator == nil && !c.ByArgoCD && c.Kind != admit.Unstable && !manifest.Within(c.Field, "/metadata")
	hasRivals := len(t.admission.Outcomes) > 1
	switch schemas := t.admission.Schemas; {
	case !isSchemas:
	case schemas.Product != "" && !schemas.VersionKnown:
		return []doubt.Doubt{doubt.ProductVersion.Of(schemas.Product).With(c.releases.String())}
	case schemas.Foreign, schemas.Product == "" && hasRivals:
		return []doubt.Doubt{doubt.HasCRDOf.Of(schemas.DefinedBy)}
	}
	return nil
}

// timingDoubts is for what Argo CD does to a child Application only as that one syncs.
func (t *trial) timingDoubts(c cause) (doubts []doubt.Doubt) {
	if !c.OnSync {
		return nil
	}
	if child := (argocd.Application{Object: t.object.Body}); !child.Automated() {
		doubts = append(doubts, doubt.OnceSynced.Of(t.object.Resource().Name))
	} else if t.app.SelfHeals() {
		doubts = append(doubts, doubt.UntilSelfHeal.Doubt())
	}
	if c.Kind == admit.Defaulted {
		doubts = append(doubts, doubt.NotObserved.Doubt())
	}
	return doubts
}

// settingDoubts is for settings of Argo CD that would hide it, and that the repository does not show.
func (t *trial) settingDoubts(c cause) (doubts []doubt.Doubt) {
	settings := t.app.Installation.Settings
	modeIsUnseen := !settings.Seen[argocd.ParamsConfigMap] || settings.Unreadable[argocd.ServerSideDiffKey] != ""
	optsOut := argocd.HasItem(t.app.Object, argocd.CompareOptionsAnnotation, "ServerSideDiff=false")
	if c.Curable && modeIsUnseen && !optsOut {
		doubts = append(doubts, doubt.ServerSideDiffUnseen.Doubt())
	}
	for _, key := range manifest.SortedKeys(settings.Unreadable) {
		subject, isIgnore := strings.CutPrefix(key, "resource.customizations.ignoreDifferences.")
		coversKind := isIgnore && (subject == "all" || strings.HasSuffix(subject, t.object.Body.Kind()))
		if coversKind || key == "resource.customizations" {
			return append(doubts, doubt.IgnoredInScript.Of(settings.Unreadable[key]))
		}
	}
	return doubts
}
