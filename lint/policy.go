package lint

import (
	"github.com/synclint/synclint/lint/internal/denial"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/policy"
)

// Policy names a part of an admission policy.
type Policy struct {
	// Kind is that of the policy's object, or PodSecurity. Name is then a level and a version, such as baseline:latest.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Rule is the part that objects. It may be empty.
	Rule string `json:"rule"`
}

// PolicyDenialKind is a way in which a policy objects.
type PolicyDenialKind string

// The kinds of denial.
const (
	// PolicyViolation is a rule that the object breaks.
	PolicyViolation PolicyDenialKind = "violation"
	// PolicyError is an error in the policy, of which its failure policy makes a denial.
	PolicyError PolicyDenialKind = "policy-error"
	// InvalidMutation is a change by the policy, after which the API server's validation refuses the object.
	InvalidMutation PolicyDenialKind = "invalid-mutation"
	// QuotaExceeded is a quota without room for the object.
	QuotaExceeded PolicyDenialKind = "quota-exceeded"
	// BrokenPolicy is a fault in the object, which is the policy itself. In mode enforce its engine refuses to store it.
	BrokenPolicy PolicyDenialKind = "broken-policy"
)

// PolicyDenial is a policy's objection to an object, or to what a controller creates for it.
type PolicyDenial struct {
	Kind   PolicyDenialKind
	Policy Policy
	// Mode is enforce, warn or audit. Only the first refuses anything.
	Mode   string
	Object *Object
	// Child is the kind of what a controller creates for the object, such as Pod. It is "" if the object itself is meant.
	Child string
	// Fields holds JSON pointers into Object. It is empty if they cannot be told.
	Fields []string
	// Message is what the API server says.
	Message string
	// Effect is NoEffect for an enforced policy if the first sync applies the object before it.
	Effect Effect
	Doubts []string
	// Sources holds where the policy says so, and then what binds it. It is empty for a cluster's default.
	Sources []Place
	// Admitted and Copies say, for an exceeded quota, how many fit of how many. Sharers holds what has taken the rest.
	Admitted, Copies int
	Sharers          []*Object
}

var (
	denialKinds = map[policy.DenialKind]PolicyDenialKind{
		policy.Violated:    PolicyViolation,
		policy.Failed:      PolicyError,
		policy.Invalidated: InvalidMutation,
		policy.Exhausted:   QuotaExceeded,
		policy.Broken:      BrokenPolicy,
	}
	denialModes = map[policy.Mode]string{policy.Enforce: "enforce", policy.Warn: "warn", policy.Audit: "audit"}
)

// PolicyDenials returns what Pod Security, LimitRanges, ResourceQuotas, admission policies and Kyverno object to.
func (r *Repository) PolicyDenials() []PolicyDenial {
	s := r.snapshot
	return convert(denial.All(s.Fleet.All(), s.Verdicts().All, s.Sites()), r.newPolicyDenial)
}

func (r *Repository) newPolicyDenial(d denial.Denial) PolicyDenial {
	return PolicyDenial{
		Kind:     denialKinds[d.Kind],
		Policy:   Policy{Kind: d.Policy.Kind, Name: d.Policy.Name, Rule: d.Rule},
		Mode:     denialModes[d.Mode],
		Object:   r.object(d.Object),
		Child:    d.Child,
		Fields:   d.Fields,
		Message:  d.Message,
		Effect:   Effect(d.Effect),
		Doubts:   doubt.Clauses(d.Doubts),
		Sources:  convert(d.Places, func(p denial.Place) Place { return Place{Object: r.object(p.Object), Field: p.Field} }),
		Admitted: d.Admitted,
		Copies:   d.Copies,
		Sharers:  convert(d.Sharers, r.object),
	}
}

// Unevaluated is a policy that may deny or change some objects, and needs something that the repository does not show.
type Unevaluated struct {
	// Kind and Name are as in a Policy.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Needs says what is missing.
	Needs string `json:"needs"`
	// Objects counts those whose verdict is unknown, and Applications names those that render them.
	Objects      int      `json:"objects"`
	Applications []string `json:"applications"`
}

func newUnevaluated(u denial.Unknown) Unevaluated {
	return Unevaluated{
		Kind:         u.Policy.Kind,
		Name:         u.Policy.Name,
		Needs:        u.Needs(),
		Objects:      len(u.Objects),
		Applications: u.Applications(),
	}
}
