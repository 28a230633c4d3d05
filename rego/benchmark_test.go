package rego

import (
	"fmt"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

// BenchmarkList is what every run pays.
func BenchmarkList(b *testing.B) {
	for b.Loop() {
		if _, err := Rules("", nil); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkCompile is what a run pays once if the cache misses.
func BenchmarkCompile(b *testing.B) {
	for b.Loop() {
		if _, err := compileEmbedded(); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkApplication is what each miss pays, for an Application of six Deployments.
func BenchmarkApplication(b *testing.B) {
	var manifests strings.Builder
	for i := range 6 {
		fmt.Fprintf(&manifests, `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web-%d, labels: {app: web, tier: front, team: shop}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:1", ports: [{containerPort: 80}]}]}
`, i)
	}
	repository, err := lint.Open(b.Context(), fixture.Parse(b, "app web\n-- web/all.yaml --\n"+manifests.String()).Config(b))
	if err != nil {
		b.Fatal(err)
	}
	policies, err := builtInPolicies()
	if err != nil {
		b.Fatal(err)
	}
	e, err := newEvaluator(b.Context(), &task{}, newStore(nil))
	if err != nil {
		b.Fatal(err)
	}
	r := &run{repository: repository, perApplication: queryFor(policies, applicationInput), limits: defaultLimits}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := r.oneApplication(e, repository.Applications()[0]); err != nil {
			b.Fatal(err)
		}
	}
}
