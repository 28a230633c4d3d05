package kyverno

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// Conduct returns what a policy does to requests, in any of its rules and under any of its overrides.
func Conduct(object policy.Object) policy.Conduct {
	d := newDefinition(object)
	var conduct policy.Conduct
	if d.key.Group == celGroup {
		p := d.cel[asWritten]()
		if p.mutates() {
			return policy.Conduct{Mutates: true}
		}
		conduct.Add(p.mode())
		return conduct
	}
	for _, r := range d.rules[asWritten]() {
		conduct.Mutates = conduct.Mutates || r.mutates()
		parts := manifest.Maps(r.body, "verifyImages")
		if r.validates() {
			parts = append(slices.Clip(parts), manifest.MapAt(r.body, "validate"))
		}
		for _, part := range parts {
			conduct.Add(r.modeFor(r.enforces(part)))
			for _, override := range r.overrides(part) {
				conduct.Add(r.modeFor(isEnforce(override["action"])))
			}
		}
	}
	return conduct
}

func isEnforce(action any) bool { return action == "Enforce" || action == "enforce" }

// enforces takes the part of the rule that may state its own failure action, as overrides does.
func (r *rule) enforces(part manifest.Map) bool {
	return isEnforce(cmp.Or(manifest.String(part, "failureAction"), manifest.String(r.spec, "validationFailureAction")))
}

func (r *rule) overrides(part manifest.Map) []manifest.Map {
	if own := manifest.Maps(part, "failureActionOverrides"); len(own) > 0 {
		return own
	}
	return manifest.Maps(r.spec, "validationFailureActionOverrides")
}

func (r *rule) modeFor(enforces bool) policy.Mode {
	switch {
	case !r.admits():
		return policy.Audit
	case enforces:
		return policy.Enforce
	case r.spec["emitWarning"] == true:
		return policy.Warn
	}
	return policy.Audit
}

// mode returns the mode for the request. If an override may or may not apply, it is the milder of the two.
func (t *trial) mode(part manifest.Map) (mode policy.Mode, missing []policy.Missing) {
	if !t.admits() {
		return policy.Audit, nil
	}
	enforces := t.enforces(part)
	// The first override that applies decides, so the earlier ones are laid over the later.
	for _, override := range slices.Backward(t.overrides(part)) {
		applies := matchesText(manifest.Strings(override, "namespaces"), t.request.Object, "/metadata/namespace", &t.budget)
		if selector := decodeSelector(override["namespaceSelector"]); selector != nil {
			applies = applies.And(matchesNamespace(selector, t.request, &t.budget))
		}
		switch {
		case applies.IsCertain():
			enforces = isEnforce(override["action"])
			missing = nil
		case applies.Possible && enforces != isEnforce(override["action"]):
			enforces = false
			missing = append(missing, applies.Missing...)
		}
	}
	return t.modeFor(enforces), missing
}

// failsClosed reports whether an error in a policy refuses the request.
func (e *evaluation) failsClosed(d *definition) bool {
	stated := cmp.Or(manifest.String(d.spec, "webhookConfiguration", "failurePolicy"), manifest.String(d.spec, "failurePolicy"))
	return stated != "Ignore" && e.set.settings.flags["forceFailurePolicyIgnore"] != "true"
}
