package catalogue

import (
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
)

func TestPlatformKinds(t *testing.T) {
	type facts struct{ preinstalled, openShift, namespaced, scopeKnown bool }
	for kind, want := range map[manifest.GroupKind]facts{
		manifest.Application:                                    {preinstalled: true, namespaced: true, scopeKnown: true},
		{Group: "argoproj.io", Kind: "Rollout"}:                 {namespaced: true, scopeKnown: true},
		{Group: "route.openshift.io", Kind: "Route"}:            {openShift: true, namespaced: true},
		{Group: "logging.openshift.io", Kind: "ClusterLogging"}: {namespaced: true},
		{Group: "constraints.gatekeeper.sh", Kind: "Labels"}:    {scopeKnown: true},
	} {
		got := facts{preinstalled: IsPreinstalled(kind), openShift: IsOpenShiftKind(kind)}
		got.namespaced, got.scopeKnown = Scope(kind)
		if got != want {
			t.Errorf("%s: got %+v, want %+v", kind, got, want)
		}
	}
}

func TestPlatformNames(t *testing.T) {
	for name, want := range map[string]bool{"kube-system": true, "openshift-config": true, "kube-flannel": false} {
		if IsSystemNamespace(name) != want {
			t.Errorf("namespace %s: want %t", name, want)
		}
	}
	for name, want := range map[string]bool{"local-path": true, "longhorn": false} {
		if WaitsForFirstConsumer(name) != want {
			t.Errorf("StorageClass %s: want %t", name, want)
		}
	}
}
