package verdict

import (
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
	"github.com/synclint/synclint/lint/internal/secret"
	"github.com/synclint/synclint/lint/internal/suggest"
)

// Refusal is something for which the API server's validation refuses an object.
type Refusal struct {
	apiserver.Refusal
	Object fleet.Index
	// ApplicationField is set if Argo CD takes the value from there, and not from the object.
	ApplicationField string
	// Meant is the allowed value of which Value is a near miss, or "".
	Meant  string
	Doubts []doubt.Doubt
	// OfPatch is set if the refusal is for what an evident patch leaves out, and so is harmless.
	OfPatch bool
	// Ratchets is set if an update that keeps the value is forgiven. Earlier then says if it may have been created so.
	Ratchets bool
	Earlier  doubt.Doubt
}

// Undecided is an object that validation gives no answer for.
type Undecided struct {
	Object fleet.Index
	Why    string
}

// refusals returns those that nothing else tells of. violations holds the ones that are reported.
func (t *trial) refusals(index fleet.Index, violations []Violation) []Refusal {
	found := t.admission.Refusals
	if len(found) == 0 || t.cluster.IsUnserved(t.object.Body) {
		return nil
	}
	omits := slices.ContainsFunc(found, func(r apiserver.Refusal) bool { return r.Omission })
	isMisspelt := slices.ContainsFunc(t.admission.Violations(), t.leavesRequiredOut)
	var all []Refusal
	for _, r := range found {
		mayFollowFromOmission := omits && !r.IsSelfContained()
		// OpenShift serves many of its kinds from API servers of its own, which allow more names.
		isAggregated := r.Condition.Kind == apiserver.DefinedByCRD && catalogue.IsOpenShiftKind(t.object.Body.GroupKind())
		if t.isPluginsToFill(r.Field) {
			continue
		}
		if isAggregated || t.isToldElsewhere(r, violations) || isMisspelt && mayFollowFromOmission && !r.Omission {
			continue
		}
		refusal := t.describe(r)
		refusal.Object = index
		if refusal.Ratchets = t.ratchets(r); refusal.Ratchets {
			refusal.Earlier = t.earlierDoubt(r)
		}
		if mayFollowFromOmission && !manifest.Within(r.Field, "/metadata/name") {
			t.excuseOmission(&refusal)
		}
		refusal.Doubts = slices.DeleteFunc(refusal.Doubts, func(d doubt.Doubt) bool { return !d.Exists() })
		all = append(all, refusal)
	}
	return withOneForPatch(all)
}

// isPluginsToFill reports whether a field has a text or a blank that a plugin, which was not run, may well replace.
// Putting in values is what plugins are for, and each has a syntax of its own for them.
func (t *trial) isPluginsToFill(field string) bool {
	if t.app.StandIn.Kind != doubt.WithoutPlugin {
		return false
	}
	value, isWritten := manifest.Lookup(t.object.Body, field)
	_, isText := value.(string)
	return isWritten && (isText || value == nil)
}

// leavesRequiredOut reports whether a violation is the misspelling of a field without which the object is refused.
func (t *trial) leavesRequiredOut(v admit.Violation) bool {
	return slices.ContainsFunc(t.admission.Refusals, func(r apiserver.Refusal) bool { return misspells(v, r) })
}

func misspells(v admit.Violation, r apiserver.Refusal) bool {
	isUnknown := v.Kind == admit.UnknownField || v.Kind == admit.MiscasedField
	meant := manifest.Parent(v.Field) + manifest.Pointer(v.Detail)
	return isUnknown && v.Detail != "" && r.Omission && manifest.Within(r.Field, meant)
}

// isToldElsewhere reports whether a violation, a failure to render or the object's size is the same fault.
func (t *trial) isToldElsewhere(r apiserver.Refusal, violations []Violation) bool {
	isViolation := slices.ContainsFunc(violations, func(v Violation) bool {
		stops := v.Effect == SyncFails || v.Effect == AppError
		isOfField := manifest.Within(r.Field, v.Field) && (v.Kind != admit.RepeatedKey || r.Reason != apiserver.Required)
		return misspells(v.Violation, r) || stops && isOfField
	})
	isFault := slices.ContainsFunc(t.app.Faults, func(f fleet.Fault) bool {
		return f.Object == t.object && manifest.Overlap(f.Field, r.Field)
	})
	appliesClientSide := !t.app.AppliesServerSide(t.object.Body) && !t.app.Replaces(t.object.Body)
	isTooLarge := r.Field == "/metadata/annotations" && r.Reason == apiserver.TooLong && appliesClientSide
	// Discovery checks the fields without which an Application cannot be rendered, and says more of them.
	isArgoCDs := t.object.Body.GroupKind() == manifest.Application && (r.Omission || r.Field == "/metadata/name")
	return isViolation || isFault || isTooLarge || isArgoCDs
}

func (t *trial) describe(r apiserver.Refusal) Refusal {
	refusal := Refusal{Refusal: r, ApplicationField: t.applicationField(r.Field)}
	if !r.OfKey && secret.IsAt(t.object.Body, r.Field) {
		refusal.Value = nil
	}
	if text, isText := refusal.Value.(string); isText && text != "" {
		refusal.Meant = nearest(text, r.Allowed)
	}
	refusal.Doubts = []doubt.Doubt{t.conditionDoubt(r.Condition)}
	if schemas := t.admission.Schemas; !schemas.VersionKnown {
		refusal.Doubts = append(refusal.Doubts, t.schemaDoubt(r.Field))
	}
	if rendered := t.object.Render; rendered != nil && len(rendered.Gaps) > 0 {
		refusal.Doubts = append(refusal.Doubts, doubt.OwnGapChanges.Doubt())
	}
	refusal.Doubts = append(refusal.Doubts, t.installerDoubt(), t.ignoredDoubt(r.Field))
	return refusal
}

// installerDoubt is for what is rendered from a value that a root's installer is meant to set.
func (t *trial) installerDoubt() doubt.Doubt {
	if t.app.Unfilled == "" || t.object.Render == nil || t.object.Render.Tool != output.Helm {
		return doubt.None
	}
	return doubt.InstallerSets.Of(t.app.Unfilled)
}

// applicationField returns the field of the Application from which Argo CD fills one of the object's, or "".
func (t *trial) applicationField(field string) string {
	_, isMark := t.object.Marks()[field]
	switch {
	case isMark:
		return "/metadata/name"
	case field == "/metadata/namespace" && t.object.Body.Namespace() == "" && t.object.Owner != nil:
		return "/spec/destination/namespace"
	}
	return ""
}

// nearest returns the allowed value that a text misspells, or else the only one that has it as a part.
func nearest(text string, allowed []string) string {
	if closest := suggest.Closest(text, allowed); closest != "" {
		return closest
	}
	const leastPart = 4
	holders := slices.DeleteFunc(slices.Clone(allowed), func(value string) bool {
		return len(text) < leastPart || !strings.Contains(strings.ToLower(value), strings.ToLower(text))
	})
	if len(holders) != 1 {
		return ""
	}
	return holders[0]
}

func (t *trial) conditionDoubt(condition apiserver.Condition) doubt.Doubt {
	version := "1." + strconv.Itoa(condition.Minor)
	switch condition.Kind {
	case apiserver.OlderThan:
		return doubt.KubernetesBefore.Of(version)
	case apiserver.GateOff:
		return doubt.FeatureGate.Of(version)
	case apiserver.NoNewValue:
		return doubt.KubernetesAdded.Of(version)
	case apiserver.DefinedByCRD:
		return doubt.AggregatedAPI.Doubt()
	case apiserver.DefaultNodePorts:
		return doubt.NodePortRange.Doubt()
	}
	return doubt.None
}
