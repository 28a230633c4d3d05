package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint"
)

// effects returns those that describe what happened to the Application. It is empty if all went well.
func (a observedApplication) effects() []lint.Effect {
	switch conditions := strings.Join(a.Conditions, " "); {
	case strings.Contains(conditions, "SharedResourceWarning"), strings.Contains(conditions, "RepeatedResourceWarning"):
		return []lint.Effect{lint.Conflict}
	case a.Sync == "Unknown":
		return []lint.Effect{lint.AppError}
	case a.Operation == "Failed", a.Operation == "Error":
		return []lint.Effect{lint.SyncFails}
	case a.Operation == "Running":
		return []lint.Effect{lint.SyncHangs, lint.SyncFails}
	case len(a.OutOfSync) > 0:
		return []lint.Effect{lint.OutOfSync}
	case a.Health != "":
		return []lint.Effect{lint.Unhealthy}
	}
	return nil
}

// judge returns how findings disagree with what was observed.
func (o observation) judge(findings []lint.Finding) (disagreements []string) {
	claims := slices.DeleteFunc(slices.Clone(findings), func(f lint.Finding) bool {
		return f.Severity == lint.Note || f.Severity == lint.Warning && f.Effect == lint.NoEffect
	})
	seen, foreseen, onlyDrifts := map[lint.Effect]bool{}, false, true
	for name, application := range o.Applications {
		for _, effect := range application.effects() {
			seen[effect], onlyDrifts = true, onlyDrifts && effect == lint.OutOfSync
			foreseen = foreseen || slices.ContainsFunc(claims, func(f lint.Finding) bool {
				return f.Effect == effect && slices.Contains(f.Applications, name)
			})
		}
		if len(application.OutOfSync) > 0 {
			seen[lint.OutOfSync] = true
		}
	}
	if len(seen) > 0 && !foreseen {
		disagreements = append(disagreements, fmt.Sprintf("missed: %+v", o.Applications))
	}
	for _, f := range claims {
		if len(seen) == 0 || f.Severity == lint.Error && !seen[f.Effect] {
			disagreements = append(disagreements, fmt.Sprintf("false alarm: %s predicts %s: %s", f.Rule, f.Effect, f.Message))
		}
	}
	if len(disagreements) > 0 || !onlyDrifts {
		return disagreements
	}
	return o.judgeDrift(slices.DeleteFunc(claims, func(f lint.Finding) bool { return f.Effect != lint.OutOfSync }))
}

// judgeDrift checks that claims name each drifting object and field, and no other.
func (o observation) judgeDrift(claims []lint.Finding) (disagreements []string) {
	drifted := map[[2]string]bool{}
	for name, application := range o.Applications {
		for _, drift := range application.OutOfSync {
			drifted[[2]string{drift.Kind, drift.Name}] = true
			disagreements = append(disagreements, drift.judge(slices.DeleteFunc(slices.Clone(claims), func(f lint.Finding) bool {
				return f.Resource.Kind != drift.Kind || f.Resource.Name != drift.Name || !slices.Contains(f.Applications, name)
			}))...)
		}
	}
	for _, f := range claims {
		if !drifted[[2]string{f.Resource.Kind, f.Resource.Name}] {
			disagreements = append(disagreements, fmt.Sprintf("false alarm: %s: %s", f.Rule, f.Message))
		}
	}
	return disagreements
}

func (d observedDrift) judge(claims []lint.Finding) (disagreements []string) {
	if len(claims) == 0 {
		return []string{fmt.Sprintf("missed: %s/%s", d.Kind, d.Name)}
	}
	var named []string
	for _, f := range claims {
		for _, field := range f.Fields {
			named = append(named, field)
			if f.Severity == lint.Error && d.Fields != nil && !slices.ContainsFunc(d.Fields, func(other string) bool {
				return overlap(field, other)
			}) {
				disagreements = append(disagreements, fmt.Sprintf("false alarm: %s/%s does not differ at %s", d.Kind, d.Name, field))
			}
		}
	}
	for _, field := range d.Fields {
		// To name all of /spec is not to name a field of it.
		depth := min(2, strings.Count(field, "/"))
		if !slices.ContainsFunc(named, func(other string) bool { return overlap(field, other) && strings.Count(other, "/") >= depth }) {
			disagreements = append(disagreements, fmt.Sprintf("missed: %s/%s at %s", d.Kind, d.Name, field))
		}
	}
	return disagreements
}

func overlap(a, b string) bool {
	return strings.HasPrefix(a+"/", b+"/") || strings.HasPrefix(b+"/", a+"/")
}

func TestTheConformanceJudge(t *testing.T) {
	clean := observedApplication{Sync: "Synced", Operation: "Succeeded"}
	failed := observedApplication{Sync: "OutOfSync", Operation: "Failed"}
	drifting := observedApplication{Sync: "OutOfSync", Operation: "Succeeded",
		OutOfSync: []observedDrift{{"Deployment", "web", []string{"/spec/replicas"}}}}
	claim := func(severity lint.Severity, effect lint.Effect, name string, fields ...string) []lint.Finding {
		return []lint.Finding{{Severity: severity, Effect: effect, Applications: []string{"shop"},
			Resource: lint.Resource{Kind: "Deployment", Name: name}, Fields: fields}}
	}
	right := claim(lint.Error, lint.OutOfSync, "web", "/spec/replicas")
	for name, test := range map[string]struct {
		observed observedApplication
		findings []lint.Finding
		want     string
	}{
		"advice on a clean case":    {clean, claim(lint.Warning, lint.NoEffect, "web"), ""},
		"a warning on a clean case": {clean, claim(lint.Warning, lint.OutOfSync, "web"), "false alarm"},
		"a foreseen failure":        {failed, claim(lint.Warning, lint.SyncFails, "web"), ""},
		"another effect":            {failed, claim(lint.Warning, lint.AppError, "web"), "missed"},
		"an error besides": {failed,
			slices.Concat(claim(lint.Error, lint.SyncFails, "web"), claim(lint.Error, lint.Conflict, "web")), "false alarm"},
		"the right field":  {drifting, right, ""},
		"too wide a field": {drifting, claim(lint.Error, lint.OutOfSync, "web", "/spec"), "missed"},
		"a surplus field":  {drifting, claim(lint.Error, lint.OutOfSync, "web", "/spec/replicas", "/spec/paused"), "false alarm"},
		"a surplus object": {drifting, slices.Concat(right, claim(lint.Warning, lint.OutOfSync, "api")), "false alarm"},
		"silence":          {drifting, nil, "missed"},
	} {
		observed := observation{Applications: map[string]observedApplication{"shop": test.observed}}
		got, _, _ := strings.Cut(strings.Join(observed.judge(test.findings), "\n"), ":")
		if got != test.want {
			t.Errorf("%s: the verdict is %q, want %q", name, got, test.want)
		}
	}
}
