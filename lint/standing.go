package lint

import (
	"cmp"

	"github.com/synclint/synclint/lint/internal/denial"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/secret"
)

// PolicyStanding is how the objects of one cluster fare under one admission policy.
type PolicyStanding struct {
	Kind string `json:"kind"`
	// Namespace is empty for a cluster-scoped policy.
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Cluster is the name of the destination, or else its URL.
	Cluster string `json:"cluster"`
	// Modes holds any of enforce, warn, audit and mutate, in that order. It is empty if the policy judges no request.
	Modes    []string `json:"modes"`
	Location Location `json:"location"`
	// Passed and Unknown count objects. A mutating policy passes those that it changes.
	Passed  int             `json:"passed"`
	Unknown int             `json:"unknown"`
	Failed  []PolicyFailure `json:"failed"`
	// Needs says what is missing for the unknown verdicts.
	Needs string `json:"needs"`
}

// PolicyFailure is an object that violates a policy, itself or by its pods.
type PolicyFailure struct {
	Application string   `json:"application"`
	Resource    Resource `json:"resource"`
	Location    Location `json:"location"`
	Message     string   `json:"message"`
}

// Policies lists Kyverno's policies, Gatekeeper's constraints and the API server's admission policies, by cluster.
func (r *Repository) Policies() []PolicyStanding {
	return convert(r.snapshot.Standings(), r.newPolicyStanding)
}

func (r *Repository) newPolicyStanding(s *denial.Standing) PolicyStanding {
	locator := r.snapshot.Locator
	key := s.Policy.Key()
	standing := PolicyStanding{
		Kind:      key.Kind,
		Namespace: key.Namespace,
		Name:      key.Name,
		Cluster:   secret.Text(cmp.Or(s.Cluster.Name, s.Cluster.Server)),
		Modes:     convert(s.Modes, func(mode policy.Mode) string { return denialModes[mode] }),
		Location:  Location(locator.Start(s.Policy).Beginning()),
		Passed:    s.Passed,
		Unknown:   len(s.Unknown.Objects),
		Needs:     s.Unknown.Needs(),
	}
	if s.Mutates {
		standing.Modes = append(standing.Modes, "mutate")
	}
	standing.Failed = convert(s.Failures, func(f denial.Failure) PolicyFailure {
		return PolicyFailure{
			Application: f.Object.Owner.Name(),
			Resource:    newResource(f.Object.Resource()),
			Location:    Location(locator.Start(f.Object).Beginning()),
			Message:     secret.Text(f.Message),
		}
	})
	return standing
}
