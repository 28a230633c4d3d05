package update

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/catalogue/mutator"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/placeholder"
	"github.com/synclint/synclint/lint/internal/site"
)

// trial is one object's update on one cluster.
type trial struct {
	at          site.Site
	server      *apiserver.Server
	old, object *fleet.Object
	// last and desired are their manifests as they are sent.
	last, desired manifest.Object
}

func newTrial(at site.Site, old, object *fleet.Object) *trial {
	t := &trial{at: at, server: at.Server(), old: old, object: object, last: sent(old), desired: sent(object)}
	// The server converts the stored object to the version of the request. Few fields differ between a kind's versions.
	t.last = manifest.Set(t.last, "/apiVersion", t.desired.APIVersion())
	return t
}

func sent(object *fleet.Object) manifest.Object {
	body := manifest.Remove(manifest.Remove(object.Body, "/status"), "/metadata/namespace")
	if object.Namespace != "" {
		body = manifest.Set(body, "/metadata/namespace", object.Namespace)
	}
	return manifest.WithoutNulls(body)
}

func (t *trial) changesRole() bool {
	differs := func(key string) bool {
		return manifest.Get(t.last, "roleRef", key) != manifest.Get(t.desired, "roleRef", key)
	}
	isWellFormed := manifest.String(t.desired, "roleRef", "kind") != "" && manifest.String(t.desired, "roleRef", "name") != ""
	return isBinding(t.desired) && isWellFormed && (differs("kind") || differs("name"))
}

// refusals returns what the server refuses of the update under every schema that the kind may have. The catalogue's
// schemas have no rules about updates.
func (t *trial) refusals(by method) []Refusal {
	schemas := t.at.Schemas(t.desired)
	if schemas.Product != "" {
		return nil
	}
	var common []Refusal
	for i, candidate := range schemas.Candidates {
		found := t.refusalsUnder(candidate, by)
		if i > 0 {
			found = slices.DeleteFunc(found, func(r Refusal) bool {
				return !slices.ContainsFunc(common, func(other Refusal) bool { return other.Field == r.Field })
			})
		}
		common = found
	}
	if schemas.Foreign {
		return withDoubt(common, doubt.ForeignCRD.Of(schemas.DefinedBy))
	}
	return common
}

func (t *trial) refusalsUnder(candidate site.Candidate, by method) []Refusal {
	w := write{trial: t, by: by}
	if validators := candidate.Validators(); len(validators) > 0 {
		w.schema = validators[0]
	}
	if w.live = t.server.Stored(w.request(t.last)); w.live == nil {
		return nil
	}
	var err error
	apply := diff.Apply{Last: t.last, Live: w.live, Desired: t.desired, Schema: candidate.Schema}
	switch {
	case by == replace:
		w.written = t.desired
	// On a change of method, which defaults stay depends on how the fields' owners are migrated. Few stay this way.
	case by == clientSide || t.object.Owner.AppliesServerSide(t.desired) && !t.old.Owner.AppliesServerSide(t.last):
		w.written, err = apply.ClientSide()
	default:
		w.written, err = apply.ServerSide()
	}
	if err != nil { // A manifest does not fit its schema, which is reported as that.
		return nil
	}
	return w.refusals()
}

// guarded returns what the webhooks of the kind's operator refuse.
func (t *trial) guarded() []Refusal {
	var refusals []Refusal
	sides := manifest.Map{"old": manifest.Map(t.last), "new": manifest.Map(t.desired)}
	for _, guard := range catalogue.Guards(t.desired.GroupKind()) {
		for _, field := range mutator.Paths(guard.Refused, sides) {
			changed := t.meant([]string{field})
			if len(changed) == 0 {
				continue
			}
			refusals = append(refusals, Refusal{
				Field:     field,
				Changed:   changed,
				Kind:      Guarded,
				Detail:    guard.Verdict,
				HoldsData: guard.HoldsData,
				Doubts:    []doubt.Doubt{doubt.WebhookRuns.Of(t.at.Title(guard.Product))},
			})
		}
	}
	return refusals
}

// meant leaves out the changed fields that a sync does not write, and those whose value is not known.
func (t *trial) meant(changed []string) []string {
	respects := t.object.Owner.HasSyncOption("RespectIgnoreDifferences=true") && !t.object.Timing.Hook
	return slices.DeleteFunc(changed, func(field string) bool {
		return slices.ContainsFunc([]*fleet.Object{t.old, t.object}, func(side *fleet.Object) bool {
			isIgnored := respects && diff.OptionsFor(side.Owner, side).Hides(side.Body, field)
			isUnstable := slices.ContainsFunc(side.Unstable, func(unstable string) bool { return manifest.Within(field, unstable) })
			value, _ := manifest.Lookup(side.Body, field)
			return isIgnored || isUnstable || isFilledIn(value)
		})
	})
}

// isFilledIn reports whether a value is nothing but a placeholder. A script that mentions $HOME is known.
func isFilledIn(value any) bool {
	text, _ := value.(string)
	found, has := placeholder.Find(text, placeholder.InValue)
	return has && found.Text == text
}
