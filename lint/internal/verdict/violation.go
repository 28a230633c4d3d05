package verdict

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Violation is a field that does not fit its kind's schema, and what comes of that.
type Violation struct {
	admit.Violation
	Object fleet.Index
	Effect Effect
	// Doubt names the schema, if the repository does not show that the cluster has that one, or what may spare the field.
	Doubt doubt.Doubt
}

func (v Violation) surelyStops() bool {
	return (v.Effect == SyncFails || v.Effect == AppError) && !v.Doubt.Exists()
}

// violations returns those that matter, and that no failure to render already tells of.
func (t *trial) violations(index fleet.Index) []Violation {
	if t.object.Presumption != nil {
		return nil
	}
	var all []Violation
	for _, found := range t.admission.Violations() {
		failsRender := func(f fleet.Fault) bool { return f.Object == t.object && f.Field == found.Field }
		effect, matters := t.effectOf(found)
		if effect != AppError && t.leavesRequiredOut(found) {
			effect = SyncFails
		}
		if found.Kind == admit.WrongType && t.isPluginsToFill(found.Field) {
			continue
		}
		if matters && !slices.ContainsFunc(t.app.Faults, failsRender) {
			all = append(all, Violation{Violation: found, Object: index, Effect: effect, Doubt: t.doubtAbout(found, effect)})
		}
	}
	return all
}

func (t *trial) effectOf(v admit.Violation) (_ Effect, matters bool) {
	effect := t.effectOfStrictness(v.Field)
	switch v.Kind {
	case admit.WrongType:
		return SyncFails, true
	case admit.NullValue:
		return effect, effect == SyncFails || effect == AppError && t.mode() == diff.ServerSide
	case admit.RepeatedKey:
		if !t.admission.Schemas.BuiltIn {
			return SyncFails, true
		}
		return effect, effect != NoEffect
	}
	return effect, true
}

// effectOfStrictness returns what comes of a field that client-side apply lets through, and server-side apply does not.
func (t *trial) effectOfStrictness(field string) Effect {
	showsAsPruned := func(c cause) bool { return c.Kind == admit.Pruned && c.Field == field && !c.Ignored }
	switch {
	case t.object.Owner == nil:
		return NoEffect
	case t.app.AppliesServerSide(t.object.Body):
		return SyncFails
	case t.mode() != diff.ClientSide && !t.object.Timing.Hook:
		return AppError
	case slices.ContainsFunc(t.causes, showsAsPruned):
		return OutOfSync
	}
	return NoEffect
}

func (t *trial) doubtAbout(v admit.Violation, effect Effect) doubt.Doubt {
	if ofSchema := t.schemaDoubt(v.Field); ofSchema.Exists() || effect != SyncFails {
		return ofSchema
	}
	// A custom resource's null is refused only after the webhooks have run.
	if v.Kind == admit.NullValue && !t.admission.Schemas.BuiltIn {
		if webhook := t.cluster.MutatingWebhook(t.object.GroupKind()); webhook != "" {
			return doubt.WebhookFillsIn.Of(webhook)
		}
	}
	return t.ignoredDoubt(v.Field)
}

// ignoredDoubt is for a field that a sync leaves out when it updates the object.
func (t *trial) ignoredDoubt(field string) doubt.Doubt {
	respectsIgnores := t.object.Owner != nil && t.object.IsCompared() && t.app.HasSyncOption("RespectIgnoreDifferences=true")
	if respectsIgnores && diff.OptionsFor(t.app, t.object).Hides(t.object.Body, field) {
		return doubt.IgnoredInUpdates.Doubt()
	}
	return doubt.None
}

// schemaDoubt names the schema that a field was judged by, if the cluster may have another.
func (t *trial) schemaDoubt(field string) doubt.Doubt {
	switch schemas := t.admission.Schemas; {
	case manifest.Within(field, "/metadata"):
	case schemas.Product != "":
		return doubt.CatalogueSchema.Of(schemas.Product).With(schemas.Releases().String())
	case schemas.Foreign:
		return doubt.ForeignCRD.Of(schemas.DefinedBy)
	}
	return doubt.None
}
