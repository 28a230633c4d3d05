package verdict

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/admit"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/chain"
	"github.com/synclint/synclint/lint/internal/site"
)

// Judged is what the policies say to one object. What comes of that depends on other Applications too.
type Judged struct {
	admit.Judgement
	Object fleet.Index
	// Doubt is set if the object may have defaults that the policies were not shown.
	Doubt doubt.Doubt
}

// Audit returns what the policies say to each of an Application's objects, with the policies that it passes.
func Audit(app *fleet.App, sites *site.Sites) []Judged {
	cluster := new(site.Log).Destination(sites, app)
	policies := admit.PoliciesOf(cluster)
	if policies == nil || app.IsSet {
		return nil
	}
	var all []Judged
	for i, object := range app.Objects {
		if object.IsApplied() {
			admission := admit.Admit(cluster, requestFor(policies, app, object))
			all = append(all, Judged{Judgement: admission.Judgement, Object: fleet.Index(i)})
		}
	}
	return all
}

func (t *trial) judged(index fleet.Index) Judged {
	judged := Judged{Judgement: t.admission.Judgement, Object: index}
	if t.admission.Schemas.Candidates[0].Schema == nil && slices.ContainsFunc(judged.Violations, mayReadDefaults) {
		judged.Doubt = doubt.DefaultsUnseen.Of(t.object.Body.Kind())
	}
	return judged
}

// mayReadDefaults reports whether a violation is about more than metadata, which a CRD gives no defaults.
func mayReadDefaults(v chain.Violation) bool {
	return slices.ContainsFunc(v.Fields, func(field string) bool { return !manifest.Within(field, "/metadata") })
}

func (j Judged) isEmpty() bool { return len(j.Violations)+len(j.Unknowns)+len(j.Demands) == 0 }

// refuses reports whether the object itself is turned down.
func (j Judged) refuses() bool {
	return !j.Doubt.Exists() && slices.ContainsFunc(j.Violations, func(v chain.Violation) bool {
		return v.Mode == policy.Enforce && v.Child == "" && len(v.Unevaluated) == 0
	})
}
