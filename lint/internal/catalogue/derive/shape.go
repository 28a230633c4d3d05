package derive

import (
	"maps"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/schema"
)

// controllerWritten lists the groups and kinds that nobody keeps in Git. Only their scope is catalogued.
var controllerWritten = []string{
	"acme.cert-manager.io",
	"apiextensions.crossplane.io/CompositionRevision",
	"argoproj.io/AnalysisRun",
	"cilium.io/CiliumBGPNodeConfig",
	"cilium.io/CiliumEndpoint",
	"cilium.io/CiliumEndpointSlice",
	"cilium.io/CiliumIdentity",
	"cilium.io/CiliumNode",
	"generators.external-secrets.io/GeneratorState",
	"karpenter.sh/NodeClaim",
	"kyverno.io/AdmissionReport",
	"kyverno.io/BackgroundScanReport",
	"kyverno.io/ClusterAdmissionReport",
	"kyverno.io/ClusterBackgroundScanReport",
	"kyverno.io/ClusterReportChangeRequest",
	"kyverno.io/GenerateRequest",
	"kyverno.io/ReportChangeRequest",
	"kyverno.io/UpdateRequest",
	"longhorn.io/Engine",
	"longhorn.io/InstanceManager",
	"longhorn.io/Orphan",
	"longhorn.io/Replica",
	"longhorn.io/ShareManager",
	"longhorn.io/VolumeAttachment",
	"metallb.io/ConfigurationState",
	"metallb.io/ServiceBGPStatus",
	"metallb.io/ServiceL2Status",
	"pkg.crossplane.io/ConfigurationRevision",
	"pkg.crossplane.io/FunctionRevision",
	"pkg.crossplane.io/Lock",
	"pkg.crossplane.io/ProviderRevision",
	"postgresql.cnpg.io/FailoverQuorum",
	"reports.kyverno.io",
	"status.gatekeeper.sh",
	"velero.io/DataDownload",
	"velero.io/DataUpload",
	"velero.io/DownloadRequest",
	"velero.io/PodVolumeBackup",
	"velero.io/PodVolumeRestore",
	"velero.io/ServerStatusRequest",
	"wgpolicyk8s.io",
}

func scopeOnly(gk manifest.GroupKind) bool {
	return slices.Contains(controllerWritten, gk.Group) || slices.Contains(controllerWritten, gk.String())
}

// withOpenStatus drops the detail of status, which Git does not declare and Argo CD does not compare.
func withOpenStatus(root *schema.Schema) *schema.Schema {
	if root.Properties["status"] == nil {
		return root
	}
	trimmed := *root
	trimmed.Properties = maps.Clone(root.Properties)
	trimmed.Properties["status"] = &schema.Schema{Open: true}
	if root.Constraints != nil {
		// The default that would have met the demand is gone with the rest.
		constraints := *root.Constraints
		constraints.Required = slices.DeleteFunc(slices.Clone(constraints.Required), func(name string) bool { return name == "status" })
		trimmed.Constraints = constraints.OrNil()
	}
	return &trimmed
}

// widen returns base with the fields that only extra has. Such a field loses its own default, since the cluster may
// not have it; the defaults below it stay, since they apply only where a manifest uses it. What either of the
// two accepts is accepted.
func widen(base, extra *schema.Schema) *schema.Schema {
	if extra == nil {
		return base
	}
	if base == nil {
		added := *extra
		added.Default = nil
		return &added
	}
	wide := *base
	wide.Constraints = loosest(base.Constraints, extra.Constraints)
	wide.Items, wide.Values = widen(base.Items, extra.Items), widen(base.Values, extra.Values)
	wide.Properties = map[string]*schema.Schema{}
	maps.Copy(wide.Properties, base.Properties)
	for name, field := range extra.Properties {
		wide.Properties[name] = widen(base.Properties[name], field)
	}
	return &wide
}
