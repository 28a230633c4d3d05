package builtin

import (
	"slices"
	"testing"
)

func TestServedAPIs(t *testing.T) {
	for _, c := range []struct {
		api         string
		with, lacks int
	}{
		{"admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy", 30, 29},
		{"autoscaling/v2", 23, 22},
		{"batch/v1beta1/CronJob", 24, 25},
		{"policy/v1beta1/PodSecurityPolicy", 24, 25},
	} {
		if !slices.Contains(ServedAPIs(c.with), c.api) || slices.Contains(ServedAPIs(c.lacks), c.api) {
			t.Errorf("1.%d should serve %s, and 1.%d should not", c.with, c.api, c.lacks)
		}
	}
	if beta := "resource.k8s.io/v1beta1"; slices.Contains(ServedAPIs(33), beta) {
		t.Errorf("%s is off by default", beta)
	}
}
