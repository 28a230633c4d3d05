package quota

import (
	"testing"

	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/policytest"
)

func newQuota(t *testing.T, name, spec string) *Quota {
	return New(policytest.Object(t, "{kind: ResourceQuota, metadata: {name: "+name+"}, spec: {"+spec+"}}").Body)
}

// admit returns the verdict on copies of an object in an empty namespace.
func admit(q *Quota, request policy.Request, copies int) policy.Verdict {
	charge, verdict := q.Validate(request)
	if charge == nil {
		return verdict
	}
	if shortfall := new(Ledger).Take([]*Charge{charge}, copies); shortfall != nil {
		verdict.Denials = append(verdict.Denials, shortfall.Denial)
	}
	return verdict
}

func TestPods(t *testing.T) {
	const (
		bare     = "containers: [{name: a}]"
		gigabyte = "containers: [{name: a, resources: {limits: {memory: 1Gi}}}]"
		none     = "hard: {pods: 0}, "
		refused  = "deny: exceeded quota: team, requested: pods=1, used: pods=0, limited: pods=0"
		high     = "scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}"
	)
	for _, c := range []struct {
		quota, spec string
		copies      int
		want        string
	}{
		{"hard: {limits.memory: 2Gi}", gigabyte, 2, ""},
		{"hard: {limits.memory: 2Gi}", gigabyte, 3, "deny /spec/containers/0/resources/limits/memory: exceeded quota: team, requested: limits.memory=1Gi, used: limits.memory=2Gi, limited: limits.memory=2Gi"},
		{"hard: {limits.memory: 2Gi}", gigabyte, 2_000_000_000, "deny…"},
		{"hard: {cpu: 1}", bare, 1, "deny /spec/containers/0/resources/requests/cpu: failed quota: team: must specify cpu for: a"},
		{"hard: {limits.cpu: 1}", bare + ", resources: {limits: {cpu: 1}}", 1, ""},
		{"hard: {requests.ephemeral-storage: 1Gi}", bare, 1, ""},
		{"hard: {requests.example.com/gpu: 1}", "containers: [{name: a, resources: {requests: {example.com/gpu: 2}}}]", 1, "deny…"},
		{"hard: {limits.memory: 0}", "containers: [{name: a, resources: {limits: {memory: UNKNOWN}}}]", 1, "unknown value"},
		{"hard: {limits.memory: 0}", "containers: [{name: a, resources: UNKNOWN}]", 1, "unknown value"},
		{"hard: {pods: 0}", "containers: [{name: a, resources: UNKNOWN}]", 1, refused},
		{"hard: {pods: UNKNOWN}", bare, 1, "unknown definition"},
		{none + "scopes: [BestEffort]", bare, 1, refused},
		{none + "scopes: [BestEffort]", gigabyte, 1, ""},
		{none + "scopes: [Terminating]", bare, 1, ""},
		{none + "scopes: [Terminating]", bare + ", activeDeadlineSeconds: 5", 1, refused},
		{none + high, bare, 1, ""},
		{none + high, bare + ", priorityClassName: high", 1, refused},
		{none + high, bare + ", priorityClassName: UNKNOWN", 1, "unknown value"},
		{none + "scopes: [CrossNamespacePodAffinity]", bare + ", affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{namespaces: [x]}]}}", 1, refused},
	} {
		policytest.Expect(t, admit(newQuota(t, "team", c.quota), policytest.Pod(t, c.spec), c.copies), c.want)
	}
}

func TestOtherKinds(t *testing.T) {
	claim := func(class string) string {
		return "{apiVersion: v1, kind: PersistentVolumeClaim, spec: {storageClassName: " + class + ", resources: {requests: {storage: 2Gi}}}}"
	}
	const fast = "hard: {fast.storageclass.storage.k8s.io/requests.storage: 1Gi}"
	for _, c := range []struct{ quota, object, want string }{
		{"hard: {count/deployments.apps: 0}", "{apiVersion: apps/v1, kind: Deployment}", "deny: exceeded quota: team, requested: count/deployments.apps=1…"},
		{"hard: {count/deployments.apps: 0}, scopes: [BestEffort]", "{apiVersion: apps/v1, kind: Deployment}", ""},
		{"hard: {configmaps: 1}", "{apiVersion: v1, kind: ConfigMap}", "deny: exceeded quota: team, requested: configmaps=1, used: configmaps=1…"},
		{"hard: {secrets: 1}", "{apiVersion: v1, kind: Secret}", ""},
		{"hard: {services.nodeports: 1}", "{apiVersion: v1, kind: Service, spec: {type: LoadBalancer, ports: [{port: 1}, {port: 2}]}}", "deny /spec/type…"},
		{"hard: {services.nodeports: 0}", "{apiVersion: v1, kind: Service, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{port: 1}]}}", ""},
		{"hard: {services.loadbalancers: 0}", "{apiVersion: v1, kind: Service, spec: {type: ClusterIP}}", ""},
		{"hard: {requests.storage: 1Gi}", claim("slow"), "deny /spec/resources/requests/storage…"},
		{fast, claim("fast"), "deny /spec/resources/requests/storage…"},
		{fast, claim("slow"), ""},
		{fast, claim("UNKNOWN"), "unknown value"},
	} {
		policytest.Expect(t, admit(newQuota(t, "team", c.quota), policytest.Create(t, c.object), 1), c.want)
	}
}

func TestLedgerChargesOnlyWhatEveryQuotaAdmits(t *testing.T) {
	pod := policytest.Pod(t, "containers: [{name: a}]")
	wide, _ := newQuota(t, "wide", "hard: {pods: 5}").Validate(pod)
	narrow, _ := newQuota(t, "narrow", "hard: {pods: 2}").Validate(pod)
	var ledger Ledger
	if shortfall := ledger.Take([]*Charge{wide, narrow}, 4); shortfall == nil || shortfall.Admitted != 2 || shortfall.Policy.Name != "narrow" {
		t.Errorf("got %+v", shortfall)
	}
	if shortfall := ledger.Try([]*Charge{wide}, 3); shortfall != nil {
		t.Errorf("refused pods were charged: %+v", shortfall)
	}
	if shortfall := ledger.Take([]*Charge{wide}, 4); shortfall == nil || shortfall.Admitted != 3 {
		t.Errorf("got %+v", shortfall)
	}
}
