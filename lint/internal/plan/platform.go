package plan

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema/builtin"
)

// hasKind reports whether a cluster may be taken to serve a kind before Argo CD has synced anything. Any destination
// may be the cluster that Argo CD runs in, which has Argo CD's own kinds and a network.
func hasKind(kind manifest.GroupKind) bool {
	return builtin.IsGroup(kind.Group) || kind.Group == "cilium.io" ||
		kind == manifest.Application || kind == manifest.ApplicationSet || kind == manifest.AppProject ||
		kind == manifest.GroupKind{Group: "argoproj.io", Kind: "ArgoCD"}
}

// openShiftGroups holds the groups outside openshift.io that OpenShift serves.
var openShiftGroups = kindSet(`operators.coreos.com packages.operators.coreos.com olm.operatorframework.io monitoring.coreos.com
	k8s.cni.cncf.io whereabouts.cni.cncf.io k8s.ovn.org metal3.io snapshot.storage.k8s.io migration.k8s.io
	policy.networking.k8s.io gateway.networking.k8s.io ipam.cluster.x-k8s.io`)

// openShiftPrefixes holds the X of every X.openshift.io that needs no operator to be installed.
var openShiftPrefixes = kindSet(`apiserver apps authorization autoscaling build cloud.network cloudcredential config console
	controlplane.operator helm image imageregistry.operator ingress.operator insights machine machineconfiguration
	monitoring network network.operator oauth operator performance project quota route samples.operator security
	security.internal template tuned user`)

func isOpenShifts(kind manifest.GroupKind) bool {
	prefix, ok := strings.CutSuffix(kind.Group, ".openshift.io")
	return ok && openShiftPrefixes[prefix] || openShiftGroups[kind.Group]
}

// hasNamespace reports whether an Application's cluster may be taken to have a namespace from the start.
func hasNamespace(app *fleet.App, name string) bool {
	if slices.Contains([]string{"", "default", "kube-system", "kube-public", "kube-node-lease"}, name) || strings.HasPrefix(name, "openshift") {
		return true
	}
	return name == app.Namespace || name == app.Installation.Settings.Namespace
}
