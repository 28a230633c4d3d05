package policy_test

import (
	"slices"
	"testing"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy/policytest"
)

func TestAnUnknownLimitIsAnUnknownRequest(t *testing.T) {
	pod := policytest.Pod(t, "containers: [{name: a, resources: {limits: {cpu: UNKNOWN, memory: UNKNOWN}, requests: {cpu: 1}}}]")
	got := manifest.SortedKeys(pod.Defaulted(apiserver.New("").Default).Unknown)
	want := []string{
		"/spec/containers/0/resources/limits/cpu",
		"/spec/containers/0/resources/limits/memory",
		"/spec/containers/0/resources/requests/memory",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestUnknownValuesFollowAMutation(t *testing.T) {
	before := policytest.Pod(t, "containers: [{name: a, image: UNKNOWN}]")
	for after, want := range map[string][]string{
		"containers: [{name: proxy, image: proxy}, {name: a, image: UNKNOWN}]": {"/spec/containers/1/image"},
		"containers: [{name: a, image: mirror}]":                               nil,
		"containers: []":                                                       nil,
	} {
		got := manifest.SortedKeys(before.Changed(policytest.Pod(t, after).Body).Unknown)
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v", after, got)
		}
	}
}
