package workload

import (
	"fmt"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/policytest"
)

const template = "template: {spec: {containers: [{name: a, image: UNKNOWN}]}}"

func TestChildren(t *testing.T) {
	for _, c := range []struct{ kind, spec, want string }{
		{"apps/v1, kind: Deployment", template, "1 Pod /spec/template"},
		{"apps/v1, kind: Deployment", template + ", replicas: 0", ""},
		{"apps/v1, kind: Deployment", template + ", paused: true", ""},
		{"apps/v1, kind: StatefulSet", template + ", replicas: 3, volumeClaimTemplates: [{metadata: {name: data}}]",
			"3 PersistentVolumeClaim /spec/volumeClaimTemplates/0, 3 Pod /spec/template"},
		{"batch/v1, kind: Job", template + ", parallelism: 5", "1 Pod /spec/template"},
		{"batch/v1, kind: Job", template + ", suspend: true", ""},
		{"batch/v1, kind: CronJob", "jobTemplate: {spec: {" + template + "}}", "1 Job /spec/jobTemplate"},
		{"v1, kind: ConfigMap", template, ""},
	} {
		var got []string
		for _, child := range Children(policytest.Object(t, "{apiVersion: "+c.kind+", metadata: {name: web}, spec: {"+c.spec+"}}")) {
			got = append(got, fmt.Sprint(child.Copies, " ", child.Body.Kind(), " ", child.Template))
			if child.Body.GroupKind() == policy.Pod && len(child.UnknownAt("/spec/containers/0/image")) == 0 {
				t.Errorf("%s: the image is known", c.kind)
			}
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s %s: got %v", c.kind, c.spec, got)
		}
	}
}

type accounts []policy.Object

func (a accounts) Objects(kind manifest.GroupKind, _ string) []policy.Object {
	if kind == serviceAccount {
		return a
	}
	return nil
}

func TestTokenIsMountedUnlessThePodOrItsAccountDeclines(t *testing.T) {
	cluster := accounts{policytest.Object(t, "{metadata: {name: shy}, automountServiceAccountToken: false}")}
	for spec, want := range map[string]bool{
		"":                                      true,
		"automountServiceAccountToken: false, ": false,
		"serviceAccountName: shy, ":             false,
		"serviceAccountName: shy, automountServiceAccountToken: true, ": true,
	} {
		pod := Complete(policytest.Pod(t, spec+"containers: [{name: a}]").Object, cluster)
		if got := manifest.Has(pod.Body, "/spec/volumes/0/projected"); got != want {
			t.Errorf("%q: got %v", spec, got)
		}
	}
}
