package limitrange

import (
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/policytest"
)

func newRange(t *testing.T, item string) *Range {
	return New(policytest.Object(t, "{kind: LimitRange, metadata: {name: team}, spec: {limits: [{"+item+"}]}}").Body)
}

func TestDefaults(t *testing.T) {
	for _, c := range []struct{ item, resources, want string }{
		{"default: {cpu: 1}", "", "{limits: {cpu: '1'}, requests: {cpu: '1'}}"},
		{"max: {cpu: 2}, defaultRequest: {cpu: 100m}", "", "{limits: {cpu: '2'}, requests: {cpu: 100m}}"},
		{"min: {cpu: 100m}", "", "{requests: {cpu: 100m}}"},
		{"default: {cpu: 1}", "requests: {cpu: UNKNOWN}", "{limits: {cpu: '1'}, requests: {cpu: UNKNOWN}}"},
	} {
		pod := policytest.Pod(t, "initContainers: [{name: a, resources: {"+c.resources+"}}]")
		change, _ := newRange(t, "type: Container, "+c.item).Mutate(pod)
		got, _ := manifest.Lookup(change.After, "/spec/initContainers/0/resources")
		if !manifest.Equal(got, manifest.Map(policytest.Object(t, c.want).Body)) {
			t.Errorf("%s: got %v", c.item, got)
		}
	}
	pod := policytest.Pod(t, "containers: [{name: a}]")
	if change, _ := newRange(t, "type: Pod, max: {cpu: 1}").Mutate(pod); change != nil {
		t.Errorf("a bound on pods gave defaults: %v", change.After)
	}
}

func TestBoundsOfPods(t *testing.T) {
	const first = "deny /spec/containers/0/resources"
	one := func(resources string) string { return "containers: [{name: a, resources: {" + resources + "}}]" }
	withInit := func(fields string) string {
		return one("limits: {cpu: 600m}") + ", initContainers: [{name: b, " + fields + "resources: {limits: {cpu: 600m}}}]"
	}
	for _, c := range []struct{ item, spec, want string }{
		{"type: Container, max: {memory: 1Gi}", one("limits: {memory: 1024Mi}"), ""},
		{"type: Container, max: {memory: 1Gi}", one("limits: {memory: 2Gi}"), first + "/limits/memory: maximum memory usage per Container is 1Gi, but limit is 2Gi"},
		{"type: Container, min: {cpu: 100m}", one("requests: {cpu: 99m}"), first + "/requests/cpu: minimum cpu usage per Container is 100m, but request is 99m"},
		{"type: Container, maxLimitRequestRatio: {cpu: 2}", one("requests: {cpu: 100m}, limits: {cpu: 200m}"), ""},
		{"type: Container, maxLimitRequestRatio: {cpu: 2}", one("requests: {cpu: 100m}, limits: {cpu: 250m}"), first + "/limits/cpu: cpu max limit to request ratio per Container is 2, but provided ratio is 2.500000"},
		{"type: Pod, max: {cpu: 1}", one(""), first + "/limits/cpu: maximum cpu usage per Pod is 1.  No limit is specified"},
		{"type: Pod, max: {cpu: 1}", withInit(""), ""},
		{"type: Pod, max: {cpu: 1}", withInit("restartPolicy: Always, "), first + "/limits/cpu: maximum cpu usage per Pod is 1, but limit is 1200m"},
		{"type: Container, min: {cpu: 100m}", one("requests: {cpu: UNKNOWN}"), "unknown value"},
		{"type: Container, max: {cpu: UNKNOWN}", one(""), "unknown definition"},
	} {
		policytest.Expect(t, newRange(t, c.item).Validate(policytest.Pod(t, c.spec)), c.want)
	}
}

func TestBoundsOfClaims(t *testing.T) {
	const head = "deny /spec/resources/requests/storage: "
	bounds := newRange(t, "type: PersistentVolumeClaim, min: {storage: 1Gi}, max: {storage: 5Gi}")
	for size, want := range map[string]string{
		"1Mi":  head + "minimum storage usage per PersistentVolumeClaim is 1Gi, but request is 1Mi",
		"5Gi":  "",
		"10Gi": head + "maximum storage usage per PersistentVolumeClaim is 5Gi, but request is 10Gi",
	} {
		claim := policytest.Create(t, "{apiVersion: v1, kind: PersistentVolumeClaim, spec: {resources: {requests: {storage: "+size+"}}}}")
		policytest.Expect(t, bounds.Validate(claim), want)
	}
}
