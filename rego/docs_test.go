package rego

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

func TestRegoInTheManualWorks(t *testing.T) {
	manual, err := os.ReadFile("../docs/writing-rules.md")
	if err != nil {
		t.Fatal(err)
	}
	repository := fixture.Parse(t, `app a
app b
-- a/all.yaml --
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  externalIPs: [192.0.2.1] # want error[external-ips] "Service/web of a"
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  rules:
    - host: a.example.com
    - host: www.example.com # want warning[shared-host] "a and b serve www.example.com"
-- b/all.yaml --
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  rules:
    - host: www.example.com # want warning[shared-host]
`)
	policyBlock := regexp.MustCompile("(?s)```rego\n(.*?package policies.(\\w+).*?)```")
	for _, block := range policyBlock.FindAllStringSubmatch(strings.ReplaceAll(string(manual), "\r", ""), -1) {
		repository.Put(t, "p/"+block[2]+".rego", block[1])
	}
	for _, mismatch := range repository.Mismatches(&lint.Result{Findings: findings(t, repository, "")}) {
		t.Error(mismatch)
	}
	results, err := Test(t.Context(), repository.Dir, []string{"p"})
	if err != nil || len(results) == 0 {
		t.Fatalf("%d tests: %v", len(results), err)
	}
	for _, result := range results {
		if result.Failure != "" {
			t.Errorf("%s: %s", result.Name, result.Failure)
		}
	}
}
