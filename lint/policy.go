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
	// Effect is NoEffect for an enforced policy if the first sync applies the object before it, or if it is Tolerated.
	Effect Effect
	Doubts []string
	// Tolerated is set if the base revision has the object, and the policy refuses only to create it.
	Tolerated bool
	// Tightening is set if an edit to the policy, since the base revision, brings the denial about.
	Tightening *Tightening
	// Sources holds where the policy says so, and then what binds it. It is empty for a cluster's default.
	Sources []Place
	// Admitted and Copies say, for an exceeded quota, how many fit of how many. Sharers holds what has taken the rest.
	Admitted, Copies int
	Sharers          []*Object
}

// Tightening is an edit that has a policy refuse more.
type Tightening struct {
	Place
	// Kind is enforced for a change of mode, added for a new policy or binding, and otherwise edited.
	Kind string
}

var (
	tighteningKinds = map[denial.TighteningKind]string{denial.Enforced: "enforced", denial.Added: "added", denial.Edited: "edited"}
	denialKinds     = map[policy.DenialKind]PolicyDenialKind{
		policy.Violated:    PolicyViolation,
		policy.Failed:      PolicyError,
		policy.Invalidated: InvalidMutation,
		policy.Exhausted:   QuotaExceeded,
		policy.Broken:      BrokenPolicy,
	}
	denialModes = map[policy.Mode]string{policy.Enforce: "enforce", policy.Warn: "warn", policy.Audit: "audit"}
)

// PolicyDenials returns what Pod Security, LimitRanges, ResourceQuotas, admission policies, Kyverno and Gatekeeper
// object to. With a base revision, an object that it has is judged as an update.
func (r *Repository) PolicyDenials() []PolicyDenial {
	s := r.snapshot
	return convert(denial.All(s.Fleet.All(), s.Judged(r.comparison), s.Sites(), r.pairing), r.newPolicyDenial)
}

func (r *Repository) newPolicyDenial(d denial.Denial) PolicyDenial {
	place := func(p denial.Place) Place { return Place{Object: r.object(p.Object), Field: p.Field} }
	view := PolicyDenial{
		Kind:      denialKinds[d.Kind],
		Policy:    Policy{Kind: d.Policy.Kind, Name: d.Policy.Name, Rule: d.Rule},
		Mode:      denialModes[d.Mode],
		Object:    r.object(d.Object),
		Child:     d.Child,
		Fields:    d.Fields,
		Message:   d.Message,
		Effect:    Effect(d.Effect),
		Doubts:    doubt.Clauses(d.Doubts),
		Sources:   convert(d.Places, place),
		Tolerated: d.IsTolerated,
		Admitted:  d.Admitted,
		Copies:    d.Copies,
		Sharers:   convert(d.Sharers, r.object),
	}
	if t := d.Tightening; t != nil {
		view.Tightening = &Tightening{place(t.Place), tighteningKinds[t.Kind]}
	}
	return view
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
