# What changes webhook configurations and other holders of a caBundle.
mutators:
  - id: cert-manager-ca-injector
    kinds: [admissionregistration.k8s.io/*WebhookConfiguration, apiextensions.k8s.io/CustomResourceDefinition, apiregistration.k8s.io/APIService]
    change: |
      select(.metadata.annotations // {} | keys | any(startswith("cert-manager.io/inject-")))
      | (.webhooks[]?.clientConfig, .spec.conversion.webhook.clientConfig, (select(.kind == "APIService") | .spec) | objects).caBundle = "PGluamVjdGVkPg=="
    managers: [cainjector, cert-manager-cainjector]
    cause: cert-manager's CA injector overwrites the caBundle
    remedy: delete caBundle
    respect: true
    source: https://github.com/cert-manager/cert-manager/blob/2d0d7f7f7/pkg/controller/cainjector/injectables.go

  - id: istio-failure-policy
    kinds: [admissionregistration.k8s.io/ValidatingWebhookConfiguration]
    change: (.webhooks[]? | select((.name | endswith("validation.istio.io")) and .failurePolicy == "Ignore")).failurePolicy = "Fail"
    managers: [pilot-discovery]
    cause: istiod sets failurePolicy to Fail once it is ready
    source: https://github.com/istio/istio/blob/86c9f01fd73/pkg/webhooks/validation/controller/controller.go
