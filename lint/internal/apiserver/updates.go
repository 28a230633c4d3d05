package apiserver

import (
	"context"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/kubernetes/pkg/api/persistentvolumeclaim"
	podutil "k8s.io/kubernetes/pkg/api/pod"
	"k8s.io/kubernetes/pkg/apis/apps"
	appsvalidation "k8s.io/kubernetes/pkg/apis/apps/validation"
	"k8s.io/kubernetes/pkg/apis/batch"
	batchvalidation "k8s.io/kubernetes/pkg/apis/batch/validation"
	"k8s.io/kubernetes/pkg/apis/core"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/apis/resource"
	resourcevalidation "k8s.io/kubernetes/pkg/apis/resource/validation"
	"k8s.io/kubernetes/pkg/features"
	"k8s.io/utils/ptr"
)

// settle does to a new object what controllers soon do, as far as that decides which updates are allowed.
func settle(object runtime.Object) {
	switch object := object.(type) {
	case *core.PersistentVolumeClaim:
		object.Status.Phase = core.ClaimBound
		object.Status.Capacity = object.Spec.Resources.Requests
		if object.Spec.VolumeName == "" {
			object.Spec.VolumeName = Assigned
		}
		if object.Spec.StorageClassName == nil && object.Annotations[core.BetaStorageClassAnnotation] == "" {
			object.Spec.StorageClassName = new(Assigned)
		}
	case *apiextensions.CustomResourceDefinition:
		established := apiextensions.CustomResourceDefinitionCondition{Type: apiextensions.Established, Status: apiextensions.ConditionTrue}
		object.Status.Conditions = []apiextensions.CustomResourceDefinitionCondition{established}
	}
}

// validateStandInUpdate prepares and validates an update of a kind that has a stand-in strategy. The kinds that are not
// named here have no field that is fixed.
func validateStandInUpdate(object, old runtime.Object) field.ErrorList {
	switch object := object.(type) {
	case *core.ConfigMap:
		return corevalidation.ValidateConfigMapUpdate(object, old.(*core.ConfigMap))
	case *core.Secret:
		return corevalidation.ValidateSecretUpdate(object, old.(*core.Secret))
	case *core.Service:
		return updateService(object, old.(*core.Service))
	case *core.PersistentVolume:
		return updateVolume(object, old.(*core.PersistentVolume))
	case *core.PersistentVolumeClaim:
		return updateClaim(object, old.(*core.PersistentVolumeClaim))
	case *core.Pod:
		return updatePod(object, old.(*core.Pod))
	case *apps.ReplicaSet:
		return updateReplicaSet(object, old.(*apps.ReplicaSet))
	case *batch.Job:
		return updateJob(object, old.(*batch.Job))
	case *resource.ResourceClaim:
		prepareResourceClaim(object)
		return resourcevalidation.ValidateResourceClaimUpdate(object, old.(*resource.ResourceClaim))
	case *resource.ResourceClaimTemplate:
		prepareClaimTemplate(object)
		return resourcevalidation.ValidateResourceClaimTemplateUpdate(object, old.(*resource.ResourceClaimTemplate))
	case *apiextensions.CustomResourceDefinition:
		return updateDefinition(object, old.(*apiextensions.CustomResourceDefinition))
	}
	return nil
}

func updateVolume(volume, old *core.PersistentVolume) field.ErrorList {
	prepareVolume(volume)
	return corevalidation.ValidatePersistentVolumeUpdate(volume, old, corevalidation.ValidationOptionsForPersistentVolume(volume, old))
}

func updateClaim(claim, old *core.PersistentVolumeClaim) field.ErrorList {
	claim.Status = old.Status
	persistentvolumeclaim.DropDisabledFields(&claim.Spec, &old.Spec)
	persistentvolumeclaim.EnforceDataSourceBackwardsCompatibility(&claim.Spec, &old.Spec)
	persistentvolumeclaim.NormalizeDataSources(&claim.Spec)
	options := corevalidation.ValidationOptionsForPersistentVolumeClaim(claim, old)
	return corevalidation.ValidatePersistentVolumeClaimUpdate(claim, old, options)
}

func updatePod(pod, old *core.Pod) field.ErrorList {
	preparePod(pod)
	options := podutil.GetValidationOptionsFromPodSpecAndMeta(&pod.Spec, &old.Spec, &pod.ObjectMeta, &old.ObjectMeta)
	options.ResourceIsPod = true
	return corevalidation.ValidatePodUpdate(pod, old, options)
}

func updateReplicaSet(set, old *apps.ReplicaSet) field.ErrorList {
	prepareReplicaSet(set)
	options := podutil.GetValidationOptionsFromPodTemplate(&set.Spec.Template, &old.Spec.Template)
	return appsvalidation.ValidateReplicaSetUpdate(set, old, options)
}

func updateJob(job, old *batch.Job) field.ErrorList {
	job.Status = old.Status
	podutil.DropDisabledTemplateFields(&job.Spec.Template, &old.Spec.Template)
	isSuspended := ptr.Deref(old.Spec.Suspend, false)
	return batchvalidation.ValidateJobUpdate(job, old, batchvalidation.JobValidationOptions{
		PodValidationOptions:             podutil.GetValidationOptionsFromPodTemplate(&job.Spec.Template, &old.Spec.Template),
		AllowMutableSchedulingDirectives: isSuspended,
		AllowMutablePodResources:         isSuspended && feature.DefaultFeatureGate.Enabled(features.MutablePodResourcesForSuspendedJobs),
	})
}

func updateDefinition(crd, old *apiextensions.CustomResourceDefinition) field.ErrorList {
	crd.Status = *old.Status.DeepCopy()
	for _, version := range crd.Spec.Versions {
		if version.Storage && !slices.Contains(crd.Status.StoredVersions, version.Name) {
			crd.Status.StoredVersions = append(crd.Status.StoredVersions, version.Name)
		}
	}
	return crdvalidation.ValidateCustomResourceDefinitionUpdate(context.Background(), crd, old)
}

// updateService keeps what was allocated, and drops what only the old type needed, as the server does.
func updateService(service, old *core.Service) field.ErrorList {
	spec, was := &service.Spec, &old.Spec
	hasAddress := func(spec *core.ServiceSpec) bool { return spec.Type != core.ServiceTypeExternalName }
	if hasAddress(was) && was.ClusterIP == "" {
		was.ClusterIP = addressFor(slices.Concat(was.IPFamilies, spec.IPFamilies))
		was.ClusterIPs = []string{was.ClusterIP}
	}
	switch {
	case hasAddress(spec) && hasAddress(was) && spec.ClusterIP == "":
		spec.ClusterIP = was.ClusterIP
		spec.ClusterIPs = was.ClusterIPs
	case spec.ClusterIP != was.ClusterIP && slices.Equal(spec.ClusterIPs, was.ClusterIPs):
		spec.ClusterIPs = nil
	}
	if spec.Type != was.Type {
		dropTypeDependent(spec, was)
	}
	prepareService(service)
	if was.HealthCheckNodePort == 0 {
		was.HealthCheckNodePort = spec.HealthCheckNodePort // Which one was allocated is not known.
	}
	// Creation has judged the rest of the manifest, and the allocators would fill in more of it.
	return slices.DeleteFunc(corevalidation.ValidateServiceUpdate(service, old), func(err *field.Error) bool {
		return err.Field == "spec.healthCheckNodePort" && spec.HealthCheckNodePort == 0
	})
}

// addressFor stands for the address that a Service of some families was given.
func addressFor(families []core.IPFamily) string {
	if len(families) > 0 && families[0] == core.IPv6Protocol {
		return "2001:db8::1"
	}
	return "192.0.2.1"
}

func dropTypeDependent(spec, was *core.ServiceSpec) {
	if spec.Type != core.ServiceTypeLoadBalancer {
		spec.AllocateLoadBalancerNodePorts = nil
		spec.LoadBalancerClass = nil
	}
	isExposed := spec.Type == core.ServiceTypeLoadBalancer || spec.Type == core.ServiceTypeNodePort
	hasExternalIPs := len(spec.ExternalIPs) > 0 //nolint:staticcheck // Deprecated, but in use.
	if !isExposed && spec.ExternalTrafficPolicy == was.ExternalTrafficPolicy && !hasExternalIPs {
		spec.ExternalTrafficPolicy = ""
	}
	if spec.Type == core.ServiceTypeExternalName {
		spec.ClusterIP = ""
		spec.ClusterIPs = nil
		spec.IPFamilies = nil
		spec.IPFamilyPolicy = nil
	}
}
