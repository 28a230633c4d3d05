package apiserver

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/component-base/featuregate"
	"k8s.io/kube-aggregator/pkg/apis/apiregistration"
	apiservicevalidation "k8s.io/kube-aggregator/pkg/apis/apiregistration/validation"
	"k8s.io/kubernetes/pkg/api/persistentvolume"
	"k8s.io/kubernetes/pkg/api/persistentvolumeclaim"
	"k8s.io/kubernetes/pkg/api/resourceclaimspec"
	"k8s.io/kubernetes/pkg/apis/certificates"
	certificatevalidation "k8s.io/kubernetes/pkg/apis/certificates/validation"
	"k8s.io/kubernetes/pkg/apis/core"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/apis/resource"
	resourcevalidation "k8s.io/kubernetes/pkg/apis/resource/validation"
	"k8s.io/kubernetes/pkg/features"
	volumevalidation "k8s.io/kubernetes/pkg/volume/validation"
	podsecurity "k8s.io/pod-security-admission/api"
)

// This file has the parts of the stand-in strategies that are a few lines each.

// configWith tells declarative validation whether a feature is on.
func configWith(gate featuregate.Feature) rest.DeclarativeValidationConfig {
	return rest.DeclarativeValidationConfig{Options: map[string]bool{string(gate): feature.DefaultFeatureGate.Enabled(gate)}}
}

func nodeConfig() rest.DeclarativeValidationConfig {
	return configWith(features.InPlacePodVerticalScalingSchedulerPreemption)
}

func resourceConfig() rest.DeclarativeValidationConfig {
	return rest.DeclarativeValidationConfig{NormalizationRules: resourcevalidation.ResourceNormalizationRules}
}

func prepareNamespace(namespace *core.Namespace) { namespace.Status = core.NamespaceStatus{} }

// validateNamespace adds what the PodSecurity plugin refuses of a namespace's own labels.
func validateNamespace(namespace *core.Namespace) field.ErrorList {
	_, errs := podsecurity.PolicyToEvaluate(namespace.Labels, podsecurity.Policy{})
	levels := []podsecurity.Level{podsecurity.LevelPrivileged, podsecurity.LevelBaseline, podsecurity.LevelRestricted}
	for _, err := range errs {
		if !strings.HasSuffix(err.Field, "-version]") {
			err.Type = field.ErrorTypeNotSupported
			err.Detail = field.NotSupported(nil, nil, levels).Detail
		}
	}
	return append(errs, corevalidation.ValidateNamespace(namespace)...)
}

func prepareVolume(volume *core.PersistentVolume) {
	volume.Status = core.PersistentVolumeStatus{}
	persistentvolume.DropDisabledSpecFields(&volume.Spec, nil)
}

func validateVolume(volume *core.PersistentVolume) field.ErrorList {
	errs := corevalidation.ValidatePersistentVolume(volume, corevalidation.ValidationOptionsForPersistentVolume(volume, nil))
	return append(errs, volumevalidation.ValidatePersistentVolume(volume)...)
}

func prepareClaim(claim *core.PersistentVolumeClaim) {
	claim.Status = core.PersistentVolumeClaimStatus{}
	persistentvolumeclaim.DropDisabledFields(&claim.Spec, nil)
	persistentvolumeclaim.EnforceDataSourceBackwardsCompatibility(&claim.Spec, nil)
	persistentvolumeclaim.NormalizeDataSources(&claim.Spec)
}

func validateClaim(claim *core.PersistentVolumeClaim) field.ErrorList {
	options := corevalidation.ValidationOptionsForPersistentVolumeClaim(claim, nil)
	return corevalidation.ValidatePersistentVolumeClaim(claim, options)
}

func prepareSigningRequest(request *certificates.CertificateSigningRequest) {
	request.Status = certificates.CertificateSigningRequestStatus{}
}

func validateSigningRequest(request *certificates.CertificateSigningRequest) field.ErrorList {
	return certificatevalidation.ValidateCertificateSigningRequestCreate(request)
}

func prepareResourceClaim(claim *resource.ResourceClaim) {
	claim.Status = resource.ResourceClaimStatus{}
	resourceclaimspec.DropDisabledFields(&claim.Spec, nil)
}

func validateResourceClaim(claim *resource.ResourceClaim) field.ErrorList {
	return resourcevalidation.ValidateResourceClaim(claim)
}

func prepareClaimTemplate(template *resource.ResourceClaimTemplate) {
	resourceclaimspec.DropDisabledFields(&template.Spec.Spec, nil)
}

func validateClaimTemplate(template *resource.ResourceClaimTemplate) field.ErrorList {
	return resourcevalidation.ValidateResourceClaimTemplate(template)
}

func prepareAPIService(service *apiregistration.APIService) {
	service.Status = apiregistration.APIServiceStatus{}
}

func validateAPIService(service *apiregistration.APIService) field.ErrorList {
	return apiservicevalidation.ValidateAPIService(context.Background(), service)
}
