package verdict

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/diff"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/chain"
	"github.com/synclint/synclint/lint/internal/site"
	"github.com/synclint/synclint/lint/internal/update"
)

// Change is a merge, and the clusters before and after it.
type Change struct {
	*fleet.Pairing
	// BaseSites is called only if a policy is asked about an update.
	BaseSites func() *site.Sites
	Sites     *site.Sites
}

// Judged returns what the policies say to an Application's objects on a cluster that runs the base revision, given what
// they say on a new one. An object that exists there is updated: a rule may compare it with its old form, or tolerate a
// violation that it had.
func (c Change) Judged(app *fleet.App, created []Judged) []Judged {
	before := c.Before(app)
	if before == nil || app.IsSet || before.Cluster.Key != app.Cluster.Key {
		return created
	}
	cluster := new(site.Log).Destination(c.Sites, app)
	policies := admit.PoliciesOf(cluster)
	if policies == nil || before.Digest == app.Digest && !slices.ContainsFunc(created, Judged.isRefused) {
		return created
	}
	var all []Judged
	for i, object := range app.Objects {
		judged := Judged{Object: fleet.Index(i)}
		if len(created) > 0 && created[0].Object == judged.Object {
			judged, created = created[0], created[1:]
		}
		old := c.Earlier(object)
		isUpdated := old != nil && object.IsCompared() && old.IsCompared() && !update.MayRecreate(old, object)
		if isUpdated && (judged.isRefused() || !manifest.Equal(manifest.Map(old.Body), manifest.Map(object.Body))) {
			judged = judged.after(c.asUpdate(cluster, policies, old, object))
		}
		if !judged.isEmpty() {
			all = append(all, judged)
		}
	}
	return all
}

// asUpdate returns nil if the update cannot be worked out, as a manifest does not fit its schema.
func (c Change) asUpdate(cluster site.Reader, policies *admit.Policies, old, object *fleet.Object) *admit.Judgement {
	earlier := new(site.Log).Destination(c.BaseSites(), old.Owner)
	stored := newest(admit.Admit(earlier, requestFor(admit.PoliciesOf(earlier), old.Owner, old)))
	request := requestFor(policies, object.Owner, object)
	// The server converts the stored object to the version of the request. Few fields differ between a kind's versions.
	live := manifest.Set(stored.Admitted, "/apiVersion", object.Body.APIVersion())
	apply := diff.Apply{Last: diff.Target(old.Body, old.Owner.Installation.Settings), Live: live, Desired: request.Object}
	written, err := apply.ClientSide()
	if err != nil {
		return nil
	}
	request.Object = written
	request.Old = new(site.AsSent(old, live))
	request.Lasts = false
	return new(admit.Admit(cluster, request).Judgement)
}

func newest(result admit.Result) admit.Outcome { return result.Outcomes[len(result.Outcomes)-1] }

// isRefused reports whether a policy enforces anything against the object itself.
func (j Judged) isRefused() bool {
	return slices.ContainsFunc(j.Violations, func(v chain.Violation) bool { return v.Mode == policy.Enforce && v.Child == "" })
}

// after puts the verdict on an update in place of that on a creation. What only a creation is refused for stays, as
// tolerated. So do the demands on quotas, which are those of the whole object.
func (j Judged) after(updated *admit.Judgement) Judged {
	if updated == nil {
		return j
	}
	violations := slices.Clone(updated.Violations)
	for _, v := range j.Violations {
		if !slices.ContainsFunc(updated.Violations, v.IsOfRule) {
			v.IsTolerated = true
			violations = append(violations, v)
		}
	}
	j.Violations = violations
	j.Unknowns = updated.Unknowns
	return j
}
