package rules

import (
	"fmt"
	"strings"

	"github.com/synclint/synclint/lint"
)

var policyDenied = &lint.Rule{
	ID:       "policy-denied",
	Summary:  "An object, or its pod, that Pod Security, a LimitRange, a ResourceQuota, an admission policy, Kyverno or Gatekeeper refuses.",
	Severity: lint.Error,
	Effect:   lint.SyncFails,
	Doc:      page("policy-denied"),
	Run:      checkPolicies,
}

const (
	podSecurityKind = "PodSecurity"
	templateKind    = "ConstraintTemplate"
)

func checkPolicies(pass *lint.Pass) error {
	for _, d := range pass.PolicyDenials() {
		report := lint.Report{
			Effect:  d.Effect,
			Doubts:  d.Doubts,
			Object:  d.Object,
			Fields:  d.Fields,
			Policy:  &d.Policy,
			Cause:   denialCause(d),
			Topic:   denialCause(d),
			Label:   denialLabel(d),
			Remedy:  denialRemedy(d),
			Related: denialPlaces(d),
			Blame:   denialBlame(d),
		}
		describeDenial(&report, d)
		switch {
		case d.Mode != "enforce" && d.Kind != lint.BrokenPolicy:
			report.Severity = lint.Note
		case d.Effect == lint.NoEffect:
			report.Severity = lint.Warning
		}
		pass.Report(report)
	}
	return nil
}

// denialCause leaves out the version of a Pod Security level, and the checks that fail: mending one is no new finding.
func denialCause(d lint.PolicyDenial) string {
	if d.Policy.Kind == podSecurityKind {
		level, _, _ := strings.Cut(d.Policy.Name, ":")
		return podSecurityKind + "/" + level
	}
	return strings.TrimSpace(policyName(d.Policy) + " " + d.Policy.Rule)
}

func policyName(policy lint.Policy) string {
	if policy.Kind == podSecurityKind {
		return "Pod Security"
	}
	return policy.Kind + "/" + policy.Name
}

var childNouns = map[string]string{"Pod": "pods", "PersistentVolumeClaim": "claims", "Job": "Jobs"}

// deniedSubject returns "Service/web", "the pods of Deployment/web" or "1 of the 3 pods of Deployment/web".
func deniedSubject(d lint.PolicyDenial) string {
	switch {
	case d.Child == "":
		return d.Object.String()
	case d.Admitted > 0:
		return fmt.Sprintf("%d of the %d %s of %s", d.Copies-d.Admitted, d.Copies, childNouns[d.Child], d.Object)
	}
	return fmt.Sprintf("the %s of %s", childNouns[d.Child], d.Object)
}

func describeDenial(report *lint.Report, d lint.PolicyDenial) {
	policy := policyName(d.Policy)
	subject := deniedSubject(d)
	switch {
	case d.Kind == lint.BrokenPolicy && d.Mode == "enforce" && d.Policy.Kind == templateKind:
		report.Symptom = failsToSync
		report.Message = fmt.Sprintf("Gatekeeper refuses %s: %s", subject, d.Message)
	case d.Kind == lint.BrokenPolicy && d.Mode == "enforce":
		report.Symptom = failsToSync
		report.Message = fmt.Sprintf("Kyverno refuses %s: %s", subject, d.Message)
	case d.Kind == lint.BrokenPolicy:
		report.Headline = "a policy of {apps} does not compile"
		report.Message = fmt.Sprintf("in {apps}, an expression of %s does not compile, so it was not run: %s",
			subject, d.Message)
	case d.Mode == "warn":
		report.Headline = "a policy warns of {apps}"
		report.Message = fmt.Sprintf("in {apps}, %s warns of %s: %s", policy, subject, d.Message)
	case d.Mode == "audit":
		report.Headline = "a policy logs a violation in {apps}"
		report.Message = fmt.Sprintf("in {apps}, %s logs %s as a violation: %s", policy, subject, d.Message)
	case d.Tolerated:
		report.Headline = "an object of {apps} could not be created again"
		report.Message = fmt.Sprintf("in {apps}, %s lets %s be updated, but would refuse to create it again: %s",
			policy, subject, d.Message)
	default:
		describeEnforcement(report, d)
	}
}

func describeEnforcement(report *lint.Report, d lint.PolicyDenial) {
	policy := policyName(d.Policy)
	subject := deniedSubject(d)
	refusal := policy + " refuses " + subject
	switch d.Kind {
	case lint.PolicyError:
		refusal = fmt.Sprintf("%s fails on %s, which counts as a refusal", policy, subject)
	case lint.InvalidMutation:
		refusal = fmt.Sprintf("%s makes %s invalid", policy, subject)
	}
	report.Symptom = map[lint.Effect]string{
		lint.SyncFails: failsToSync,
		lint.SyncHangs: "{apps} will never finish syncing",
		lint.Unhealthy: "{apps} will sync, but not run",
		lint.NoEffect:  "{apps} will get through a first sync only because the policy comes in a later wave",
	}[d.Effect]
	report.Message = refusal + ": " + d.Message
}

// denialBlame leads to the edit that has made a policy stricter, if there is one.
func denialBlame(d lint.PolicyDenial) *lint.Blame {
	if d.Tightening == nil {
		return nil
	}
	policy := policyName(d.Policy)
	edit := map[string]string{"enforced": "now enforces", "added": "is new", "edited": "has changed"}[d.Tightening.Kind]
	blame := &lint.Blame{
		At:          d.Tightening.Place,
		Headline:    "a stricter policy will refuse objects of {apps}",
		Message:     fmt.Sprintf("%s %s, and will refuse {objects} of {apps}", policy, edit),
		Label:       "this is what refuses them",
		Remedy:      "correct those objects first, or exempt them from the policy",
		Consequence: fmt.Sprintf("it refuses %s: %s", deniedSubject(d), d.Message),
	}
	if d.Tolerated {
		blame.Message += " if they are ever created again"
		blame.Consequence = fmt.Sprintf("it refuses only to create %s again: %s", deniedSubject(d), d.Message)
	}
	if doubts := strings.Join(d.Doubts, "; "); doubts != "" {
		blame.Message += " (" + doubts + ")"
		blame.Consequence += " (" + doubts + ")"
	}
	return blame
}

func denialLabel(d lint.PolicyDenial) string {
	switch {
	case len(d.Fields) == 0:
		return ""
	case !has(d.Object, d.Fields[0]):
		return "this lacks " + lackingKeys(d.Object, d.Fields[0])
	case d.Kind == lint.BrokenPolicy:
		return "this is the fault"
	case d.Kind == lint.QuotaExceeded:
		return "this goes over the quota"
	}
	return policyName(d.Policy) + " objects to this"
}

// lackingKeys returns the dotted rest of a pointer, below what the object has.
func lackingKeys(object *lint.Object, field string) string {
	present := field
	for present != "" && !has(object, present) {
		present = present[:strings.LastIndexByte(present, '/')]
	}
	return strings.NewReplacer("/", ".", "~1", "/", "~0", "~").Replace(field[len(present)+1:])
}

func denialRemedy(d lint.PolicyDenial) string {
	isConstraint := len(d.Sources) > 0 && d.Sources[0].Object.Group == "constraints.gatekeeper.sh"
	isKyverno := len(d.Sources) > 0 && strings.HasSuffix(d.Sources[0].Object.Group, "kyverno.io")
	switch {
	case d.Kind == lint.BrokenPolicy:
		return "correct the policy"
	case isConstraint && d.Kind == lint.PolicyError:
		return "set the field that the template reads, or correct the template"
	case isConstraint:
		return "meet the constraint, or leave the object out of its match"
	case d.Kind == lint.PolicyError && (d.Policy.Kind == "ClusterPolicy" || d.Policy.Kind == "Policy"):
		return "set the field that the policy reads, or correct the policy: || gives an optional field a default"
	case d.Kind == lint.InvalidMutation && isKyverno:
		return "correct the policy's mutation, or exclude the object from it"
	case d.Kind == lint.PolicyViolation && isKyverno:
		return "meet the policy, or exclude the object from it"
	case d.Kind == lint.PolicyError:
		return "set the field that the policy reads, or correct the policy: has() tests for an optional field"
	case d.Kind == lint.InvalidMutation && d.Policy.Kind == "LimitRange":
		return "state both the request and the limit, so that no default applies"
	case d.Kind == lint.InvalidMutation:
		return "correct the policy's mutation, or leave the object out of its binding"
	case d.Kind == lint.QuotaExceeded:
		return "ask for less, or raise " + d.Policy.Rule + " in " + policyName(d.Policy)
	}
	switch d.Policy.Kind {
	case podSecurityKind:
		return "change what the message lists, or give namespace " + d.Object.Namespace +
			" a lower level with the label pod-security.kubernetes.io/" + d.Mode
	case "ResourceQuota":
		return "state it for each container, or give the namespace a LimitRange with defaults"
	case "LimitRange":
		return "keep within the bound, or change " + d.Policy.Rule + " in " + policyName(d.Policy)
	}
	return "meet the policy, or leave the object out of its binding"
}

func denialPlaces(d lint.PolicyDenial) []lint.Place {
	var places []lint.Place
	for i, place := range d.Sources {
		switch {
		case d.Policy.Kind == podSecurityKind:
			place.Message = "this label sets the level"
		case i == 0:
			place.Message = policyName(d.Policy) + " says so here"
		case place.Object.Kind == templateKind:
			place.Message = place.Object.String() + " holds its code"
		case place.Object.Kind == "ExpansionTemplate":
			place.Message = place.Object.String() + " applies it to the workload"
		case strings.HasSuffix(place.Object.Kind, "Binding"):
			place.Message = place.Object.String() + " binds it"
		default:
			place.Message = place.Object.String() + " is its parameter"
		}
		places = append(places, place)
	}
	for _, sharer := range d.Sharers {
		places = append(places, lint.Place{Object: sharer, Field: "/kind", Message: sharer.String() + " takes from the same quota"})
	}
	return places
}
