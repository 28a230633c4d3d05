package apiserver

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/core"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"
)

// The range of node ports that a server has unless --service-node-port-range says otherwise.
const (
	firstNodePort = 30000
	lastNodePort  = 32767
)

const originNodePorts = "synclint:node-ports"

// prepareService fills in what the server's allocators do before validation, as far as validation reads it.
func prepareService(service *core.Service) {
	service.Status = core.ServiceStatus{}
	spec := &service.Spec
	if spec.ClusterIP != "" && len(spec.ClusterIPs) == 0 {
		spec.ClusterIPs = []string{spec.ClusterIP}
	}
	if spec.IPFamilyPolicy == nil && spec.Type != core.ServiceTypeExternalName {
		spec.IPFamilyPolicy = new(core.IPFamilyPolicySingleStack)
		if spec.ClusterIP == core.ClusterIPNone && len(spec.Selector) == 0 {
			spec.IPFamilyPolicy = new(core.IPFamilyPolicyRequireDualStack)
		}
	}
}

// validateService adds to validation what the allocators refuse whatever else the cluster has.
func validateService(service *core.Service) field.ErrorList {
	spec := &service.Spec
	path := field.NewPath("spec")
	var errs field.ErrorList
	isSingleStack := spec.IPFamilyPolicy != nil && *spec.IPFamilyPolicy == core.IPFamilyPolicySingleStack
	if isSingleStack && max(len(spec.ClusterIPs), len(spec.IPFamilies)) == 2 {
		const detail = "must be RequireDualStack or PreferDualStack for two IP families"
		errs = append(errs, field.Invalid(path.Child("ipFamilyPolicy"), spec.IPFamilyPolicy, detail))
	}
	if spec.Type == core.ServiceTypeNodePort || spec.Type == core.ServiceTypeLoadBalancer {
		for i, port := range spec.Ports {
			errs = append(errs, validateNodePort(path.Child("ports").Index(i).Child("nodePort"), port.NodePort)...)
		}
	}
	if spec.Type == core.ServiceTypeLoadBalancer && spec.ExternalTrafficPolicy == core.ServiceExternalTrafficPolicyLocal {
		errs = append(errs, validateNodePort(path.Child("healthCheckNodePort"), spec.HealthCheckNodePort)...)
		if spec.HealthCheckNodePort == 0 {
			spec.HealthCheckNodePort = lastNodePort // It is allocated.
		}
	}
	return append(errs, corevalidation.ValidateServiceCreate(service)...)
}

// validateNodePort refuses a port that is outside the usual range. Validation itself refuses one that is no port.
func validateNodePort(path *field.Path, port int32) field.ErrorList {
	isPort := port > 0 && port <= 65535
	if !isPort || port >= firstNodePort && port <= lastNodePort {
		return nil
	}
	detail := fmt.Sprintf("must be between %d and %d", firstNodePort, lastNodePort)
	return field.ErrorList{field.Invalid(path, port, detail).WithOrigin(originNodePorts)}
}
