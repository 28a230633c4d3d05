package gatekeeper

import (
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// constraint is one with the defaults of its parameters.
type constraint struct {
	policy.Object
	// template is nil if the repository lacks it.
	template *template
	match    criteria
	mode     policy.Mode
	// isIdle is set if it acts neither on admission nor in the audit.
	isIdle bool
	// isUnsure is set if what it matches or does cannot be read.
	isUnsure bool
}

var modes = map[string]policy.Mode{"": policy.Enforce, "deny": policy.Enforce, "warn": policy.Warn, "dryrun": policy.Audit}

func newConstraint(object policy.Object, t *template) *constraint {
	c := &constraint{Object: object, template: t}
	if t != nil {
		c.Object = t.withDefaults(object)
	}
	c.readAction()
	for field := range object.Unknown {
		c.isUnsure = c.isUnsure || manifest.Overlap(field, "/spec") && !manifest.Within(field, "/spec/parameters")
	}
	written := manifest.MapAt(object.Body, "spec", "match")
	decoded, err := policy.Decode[criteria](policy.Object{Body: written})
	switch {
	case err != nil || len(object.UnknownAt("/spec/match/kinds")) > 0:
		c.isUnsure = true
	case c.isUnsure:
		c.match.Kinds = decoded.Kinds
	default:
		c.match = *decoded
	}
	return c
}

// readAction takes the strictest of scoped actions. One that is only for the audit refuses nothing.
func (c *constraint) readAction() {
	action := manifest.String(c.Body, "spec", "enforcementAction")
	if action != "scoped" {
		mode, isKnown := modes[action]
		c.mode = mode
		c.isUnsure = !isKnown
		return
	}
	c.mode = policy.Audit
	c.isIdle = true
	for _, scoped := range manifest.Maps(c.Body, "spec", "scopedEnforcementActions") {
		mode, isKnown := modes[manifest.String(scoped, "action")]
		c.isUnsure = c.isUnsure || !isKnown
		for _, point := range manifest.Maps(scoped, "enforcementPoints") {
			name := manifest.String(point, "name")
			isOnAdmission := slices.Contains([]string{"*", webhookName, "vap.k8s.io"}, name)
			if isOnAdmission {
				c.mode = min(c.mode, mode)
			}
			c.isIdle = c.isIdle && !isOnAdmission && name != "audit.gatekeeper.sh"
		}
	}
}

// Conduct returns what a constraint does to requests.
func Conduct(object policy.Object) policy.Conduct {
	c := newConstraint(object, nil)
	if c.isIdle {
		return policy.Conduct{}
	}
	return policy.Conduct{Modes: []policy.Mode{c.mode}}
}

func refOf(object policy.Object) policy.Ref {
	return policy.Ref{Kind: object.Body.Kind(), Name: object.Body.Name()}
}
