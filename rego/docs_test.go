package rego

import (
	"fmt"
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
-- b/pod.yaml --
{apiVersion: v1, kind: Pod, metadata: {name: bare}} # want error[conftest] "a bare Pod"
-- p/main.rego --
package main

deny contains "a bare Pod" if input.kind == "Pod"
-- limits.yaml --
protected: [a/]
-- .synclint.yaml --
version: 1
policies: [p]
data: [limits.yaml]
`)
	policyBlock := regexp.MustCompile("(?s)```rego\n(.*?package policies.(\\w+).*?)```")
	for _, block := range policyBlock.FindAllStringSubmatch(strings.ReplaceAll(string(manual), "\r", ""), -1) {
		repository.Put(t, "p/"+block[2]+".rego", block[1])
	}
	for _, mismatch := range repository.Mismatches(&lint.Result{Findings: findings(t, repository, "")}) {
		t.Error(mismatch)
	}
	const workload = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: %d}}\n"
	repository.Put(t, "a/web.yaml", fmt.Sprintf(workload, 4))
	repository.Commit(t)
	repository.Put(t, "a/web.yaml", fmt.Sprintf(workload, 2))
	if got := messagesSince(t, repository, "HEAD", ""); got != "web goes from 4 replicas to 2" {
		t.Errorf("the change gives %q", got)
	}
	results, err := TestConfig(t.Context(), repository.Config(t))
	if err != nil || len(results) == 0 {
		t.Fatalf("%d tests: %v", len(results), err)
	}
	for _, result := range results {
		if result.Failure != "" {
			t.Errorf("%s: %s", result.Name, result.Failure)
		}
	}
}
