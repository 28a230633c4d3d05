package denial

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/admissionpolicy"
	"github.com/synclint/synclint/lint/internal/policy/gatekeeper"
	"github.com/synclint/synclint/lint/internal/policy/kyverno"
	"github.com/synclint/synclint/lint/internal/site"
	"github.com/synclint/synclint/lint/internal/verdict"
)

// Standing is how the objects of one cluster fare under one policy. Each object that the policy applies to is counted
// once: it fails if any rule objects to it or to its pods, and is otherwise unknown if any rule's verdict is.
type Standing struct {
	Policy  *fleet.Object
	Cluster fleet.Cluster
	policy.Conduct
	Passed   int
	Failures []Failure
	Unknown  Unknown
}

// Failure is an object, and the first thing that a policy has against it.
type Failure struct {
	Object  *fleet.Object
	Message string
}

// Standings lists the policies of Kyverno, Gatekeeper and the API server's own admission policies, by cluster. judged
// has what verdict.Audit returns for each Application.
func Standings(apps []*fleet.App, judged [][]verdict.Judged, sites *site.Sites) []*Standing {
	var all []*Standing
	type key struct {
		policy  *fleet.Object
		cluster string
	}
	listed := map[key]*Standing{}
	for i, app := range apps {
		if app.IsSet || app.IsUnreached() {
			continue
		}
		at := sites.Destination(app)
		here := roster{}
		for _, held := range at.Policies() {
			k := key{held.Source, app.Cluster.Key}
			if listed[k] == nil {
				listed[k] = &Standing{Policy: held.Source, Cluster: app.Cluster, Conduct: conductOf(held, at)}
				all = append(all, listed[k])
			}
			here[placed(held.Source.Key())] = listed[k]
		}
		for _, j := range judged[i] {
			here.count(app.At(j.Object), j)
		}
	}
	slices.SortStableFunc(all, func(a, b *Standing) int {
		return cmp.Or(
			cmp.Compare(a.Cluster.Key, b.Cluster.Key),
			cmp.Compare(a.Policy.Key().Label(), b.Policy.Key().Label()),
			cmp.Compare(a.Policy.Namespace, b.Policy.Namespace),
		)
	})
	return all
}

func conductOf(held site.Held, at site.Site) policy.Conduct {
	switch kind := held.Source.GroupKind(); {
	case kyverno.IsPolicy(kind):
		return kyverno.Conduct(held.Object())
	case gatekeeper.IsConstraint(kind):
		return gatekeeper.Conduct(held.Object())
	}
	var bindings []policy.Object
	for _, kind := range []manifest.GroupKind{admissionpolicy.ValidatingBinding, admissionpolicy.MutatingBinding} {
		for _, binding := range at.Held(kind, "") {
			bindings = append(bindings, binding.Object())
		}
	}
	return admissionpolicy.Conduct(held.Object(), bindings)
}

// roster holds the standings of the policies that one Application meets.
type roster map[placedRef]*Standing

// placedRef tells apart the policies of one name that act in different namespaces.
type placedRef struct {
	policy.Ref
	namespace string
}

func placed(key fleet.Key) placedRef {
	ref := placedRef{Ref: policy.Ref{Kind: key.Kind, Name: key.Name}}
	if slices.Contains(kyverno.NamespacedKinds, key.GroupKind) {
		ref.namespace = key.Namespace
	}
	return ref
}

func (r roster) count(object *fleet.Object, judged verdict.Judged) {
	standingOf := func(ref policy.Ref) *Standing {
		return cmp.Or(r[placedRef{ref, object.Namespace}], r[placedRef{ref, ""}])
	}
	isCounted := map[*Standing]bool{nil: true}
	for _, violation := range judged.Violations {
		s := standingOf(violation.Policy)
		if !isCounted[s] && violation.Kind != policy.Broken {
			s.Failures = append(s.Failures, Failure{object, violation.Message})
			isCounted[s] = true
		}
	}
	for _, unknown := range judged.Unknowns {
		if s := standingOf(unknown.Policy); !isCounted[s] {
			s.Unknown.add(object, unknown.Missing)
		}
	}
	for _, unknown := range judged.Unknowns {
		isCounted[standingOf(unknown.Policy)] = true
	}
	for _, ref := range judged.Met {
		if s := standingOf(ref); !isCounted[s] {
			s.Passed++
			isCounted[s] = true
		}
	}
}
