package apiserver

import (
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/rest"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingadmissionpolicy"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingadmissionpolicybinding"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/mutatingwebhookconfiguration"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/resolver"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingadmissionpolicy"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingadmissionpolicybinding"
	"k8s.io/kubernetes/pkg/registry/admissionregistration/validatingwebhookconfiguration"
	"k8s.io/kubernetes/pkg/registry/apps/controllerrevision"
	"k8s.io/kubernetes/pkg/registry/apps/daemonset"
	"k8s.io/kubernetes/pkg/registry/apps/deployment"
	"k8s.io/kubernetes/pkg/registry/apps/statefulset"
	"k8s.io/kubernetes/pkg/registry/autoscaling/horizontalpodautoscaler"
	"k8s.io/kubernetes/pkg/registry/batch/cronjob"
	"k8s.io/kubernetes/pkg/registry/certificates/clustertrustbundle"
	"k8s.io/kubernetes/pkg/registry/coordination/lease"
	"k8s.io/kubernetes/pkg/registry/core/endpoint"
	"k8s.io/kubernetes/pkg/registry/core/limitrange"
	"k8s.io/kubernetes/pkg/registry/core/podtemplate"
	"k8s.io/kubernetes/pkg/registry/core/resourcequota"
	"k8s.io/kubernetes/pkg/registry/discovery/endpointslice"
	"k8s.io/kubernetes/pkg/registry/flowcontrol/flowschema"
	"k8s.io/kubernetes/pkg/registry/flowcontrol/prioritylevelconfiguration"
	"k8s.io/kubernetes/pkg/registry/networking/ingress"
	"k8s.io/kubernetes/pkg/registry/networking/ingressclass"
	"k8s.io/kubernetes/pkg/registry/networking/ipaddress"
	"k8s.io/kubernetes/pkg/registry/networking/networkpolicy"
	"k8s.io/kubernetes/pkg/registry/networking/servicecidr"
	"k8s.io/kubernetes/pkg/registry/node/runtimeclass"
	"k8s.io/kubernetes/pkg/registry/policy/poddisruptionbudget"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrole"
	"k8s.io/kubernetes/pkg/registry/rbac/clusterrolebinding"
	"k8s.io/kubernetes/pkg/registry/rbac/role"
	"k8s.io/kubernetes/pkg/registry/rbac/rolebinding"
	"k8s.io/kubernetes/pkg/registry/resource/deviceclass"
	"k8s.io/kubernetes/pkg/registry/resource/devicetaintrule"
	"k8s.io/kubernetes/pkg/registry/scheduling/priorityclass"
	"k8s.io/kubernetes/pkg/registry/storage/csidriver"
	"k8s.io/kubernetes/pkg/registry/storage/csistoragecapacity"
	"k8s.io/kubernetes/pkg/registry/storage/storageclass"
	"k8s.io/kubernetes/pkg/registry/storage/volumeattributesclass"
)

// strategies returns the server's logic for each kind, by group. Kinds that only controllers write are left out.
var strategies = sync.OnceValue(func() map[string]map[string]rest.RESTCreateStrategy {
	// Bindings insist on a resolver, though they never ask it about an administrator's request.
	noResources := resolver.ResourceResolverFunc(func(schema.GroupVersionKind) (schema.GroupVersionResource, error) {
		return schema.GroupVersionResource{}, nil
	})
	return map[string]map[string]rest.RESTCreateStrategy{
		"": {
			"ConfigMap":             namespaced(nil, corevalidation.ValidateConfigMap),
			"Endpoints":             endpoint.Strategy,
			"LimitRange":            limitrange.Strategy,
			"Namespace":             clusterScoped(prepareNamespace, validateNamespace),
			"Node":                  clusterScoped(nil, corevalidation.ValidateNode).with(nodeConfig),
			"PersistentVolume":      clusterScoped(prepareVolume, validateVolume),
			"PersistentVolumeClaim": namespaced(prepareClaim, validateClaim),
			"Pod":                   namespaced(preparePod, validatePod),
			"PodTemplate":           podtemplate.Strategy,
			"ReplicationController": namespaced(prepareController, validateController),
			"ResourceQuota":         resourcequota.Strategy,
			"Secret":                namespaced(nil, corevalidation.ValidateSecret),
			"Service":               namespaced(prepareService, validateService),
			"ServiceAccount":        namespaced(nil, corevalidation.ValidateServiceAccount),
		},
		"admissionregistration.k8s.io": {
			"MutatingAdmissionPolicy":          mutatingadmissionpolicy.NewStrategy(nil, nil),
			"MutatingAdmissionPolicyBinding":   mutatingadmissionpolicybinding.NewStrategy(nil, nil, noResources),
			"MutatingWebhookConfiguration":     mutatingwebhookconfiguration.Strategy,
			"ValidatingAdmissionPolicy":        validatingadmissionpolicy.NewStrategy(nil, nil),
			"ValidatingAdmissionPolicyBinding": validatingadmissionpolicybinding.NewStrategy(nil, nil, noResources),
			"ValidatingWebhookConfiguration":   validatingwebhookconfiguration.Strategy,
		},
		"apiextensions.k8s.io": {
			"CustomResourceDefinition": clusterScoped(prepareDefinition, validateDefinition),
		},
		"apiregistration.k8s.io": {
			"APIService": clusterScoped(prepareAPIService, validateAPIService),
		},
		"apps": {
			"ControllerRevision": controllerrevision.Strategy,
			"DaemonSet":          daemonset.Strategy,
			"Deployment":         deployment.Strategy,
			"ReplicaSet":         namespaced(prepareReplicaSet, validateReplicaSet),
			"StatefulSet":        statefulset.Strategy,
		},
		"autoscaling": {
			"HorizontalPodAutoscaler": horizontalpodautoscaler.Strategy,
		},
		"batch": {
			"CronJob": cronjob.Strategy,
			"Job":     namespaced(prepareJob, validateJob).with(jobConfig),
		},
		"certificates.k8s.io": {
			"CertificateSigningRequest": clusterScoped(prepareSigningRequest, validateSigningRequest),
			"ClusterTrustBundle":        clustertrustbundle.Strategy,
		},
		"coordination.k8s.io": {
			"Lease": lease.Strategy,
		},
		"discovery.k8s.io": {
			"EndpointSlice": endpointslice.Strategy,
		},
		"flowcontrol.apiserver.k8s.io": {
			"FlowSchema":                 flowschema.Strategy,
			"PriorityLevelConfiguration": prioritylevelconfiguration.Strategy,
		},
		"networking.k8s.io": {
			"IPAddress":     ipaddress.Strategy,
			"Ingress":       ingress.Strategy,
			"IngressClass":  ingressclass.Strategy,
			"NetworkPolicy": networkpolicy.Strategy,
			"ServiceCIDR":   servicecidr.Strategy,
		},
		"node.k8s.io": {
			"RuntimeClass": runtimeclass.Strategy,
		},
		"policy": {
			"PodDisruptionBudget": poddisruptionbudget.Strategy,
		},
		"rbac.authorization.k8s.io": {
			"ClusterRole":        clusterrole.Strategy,
			"ClusterRoleBinding": clusterrolebinding.Strategy,
			"Role":               role.Strategy,
			"RoleBinding":        rolebinding.Strategy,
		},
		"resource.k8s.io": {
			"DeviceClass":           deviceclass.Strategy,
			"DeviceTaintRule":       devicetaintrule.Strategy,
			"ResourceClaim":         namespaced(prepareResourceClaim, validateResourceClaim).with(resourceConfig),
			"ResourceClaimTemplate": namespaced(prepareClaimTemplate, validateClaimTemplate).with(resourceConfig),
		},
		"scheduling.k8s.io": {
			"PriorityClass": priorityclass.Strategy,
		},
		"storage.k8s.io": {
			"CSIDriver":             csidriver.Strategy,
			"CSIStorageCapacity":    csistoragecapacity.Strategy,
			"StorageClass":          storageclass.Strategy,
			"VolumeAttributesClass": volumeattributesclass.Strategy,
		},
	}
})
