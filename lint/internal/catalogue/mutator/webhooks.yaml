# What changes webhook configurations and other holders of a caBundle.
mutators:
  - id: cert-manager-ca-injector
    kinds: [admissionregistration.k8s.io/*WebhookConfiguration, apiextensions.k8s.io/CustomResourceDefinition, apiregistration.k8s.io/APIService]
    change: select(certmanaged) | cabundles.caBundle = injected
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
    ignore: .webhooks[]?.failurePolicy
    source: https://github.com/istio/istio/blob/86c9f01fd73/pkg/webhooks/validation/controller/controller.go

  - id: istio-ca-bundle
    kinds: [admissionregistration.k8s.io/*WebhookConfiguration]
    change: |
      select(certmanaged | not)
      | (.webhooks[]? | select(.name | endswith("sidecar-injector.istio.io") or endswith("validation.istio.io")) | .clientConfig | placeholder("caBundle")) = injected
    managers: [pilot-discovery]
    cause: istiod fills the empty caBundle
    remedy: delete caBundle, as Istio's charts do from 1.14
    ignore: .webhooks[]?.clientConfig.caBundle
    respect: true
    source: https://github.com/istio/istio/blob/1.13.0/manifests/charts/istio-control/istio-discovery/templates/mutatingwebhook.yaml

  - id: vault-injector-ca-bundle
    kinds: [admissionregistration.k8s.io/MutatingWebhookConfiguration]
    change: select(certmanaged | not) | (.webhooks[]? | select(.name == "vault.hashicorp.com") | .clientConfig | placeholder("caBundle")) = injected
    managers: [vault-k8s]
    cause: Vault's agent injector fills the empty caBundle
    ignore: .webhooks[]?.clientConfig.caBundle
    respect: true
    source: https://github.com/hashicorp/vault-helm/blob/aa1c92e/templates/injector-mutating-webhook.yaml

  - id: gatekeeper-ca-bundle
    kinds: [admissionregistration.k8s.io/*WebhookConfiguration]
    change: select(certmanaged | not) | (.webhooks[]? | select(.name | endswith(".gatekeeper.sh")) | .clientConfig | placeholder("caBundle")) = injected
    cause: Gatekeeper replaces the placeholder caBundle
    remedy: delete caBundle, as Gatekeeper's manifests do from 3.5
    ignore: .webhooks[]?.clientConfig.caBundle
    respect: true
    source: https://github.com/open-policy-agent/gatekeeper/blob/v3.4.0/deploy/gatekeeper.yaml

  - id: metallb-ca-bundle
    kinds: [apiextensions.k8s.io/CustomResourceDefinition]
    change: |
      select((.metadata.name | IN("bgppeers.metallb.io", "addresspools.metallb.io")) and (certmanaged | not))
      | (cabundles | select(has("caBundle"))).caBundle = injected
    cause: MetalLB's controller replaces the dummy caBundle
    remedy: upgrade to MetalLB 0.15, which has no dummy caBundle
    ignore: .spec.conversion.webhook.clientConfig.caBundle
    respect: true
    source: https://github.com/metallb/metallb/blob/v0.14.9/charts/metallb/charts/crds/templates/crds.yaml

  - id: knative-webhook-rules
    kinds: [admissionregistration.k8s.io/*WebhookConfiguration]
    change: |
      (.webhooks[]? | select((.name | IN("webhook.serving.knative.dev", "validation.webhook.serving.knative.dev")) and has("rules"))).rules
      = [{apiGroups: ["<generated>"], apiVersions: ["<generated>"], operations: ["CREATE", "UPDATE"], resources: ["<generated>"], scope: "*"}]
    cause: Knative's webhook replaces the rules with a list that it generates
    ignore: .webhooks[]?.rules
    source: https://github.com/knative/pkg/blob/521cb33b3/webhook/resourcesemantics/defaulting/defaulting.go

  - id: certgen-failure-policy
    kinds: [admissionregistration.k8s.io/*WebhookConfiguration]
    trigger:
      kinds: [batch/Job]
      targets: |
        .spec.template.spec.containers[].args | arrays | . as $args
        | (.[] | strings | select(startswith("--webhook-name=")) | ltrimstr("--webhook-name=")) as $name
        | ("Mutating", "Validating") as $type
        | select($args | all(. != "--patch-\($type | ascii_downcase)=false"))
        | {kind: "\($type)WebhookConfiguration", name: $name, namespace: ""}
    change: |
      first($trigger.spec.template.spec.containers[].args[]? | strings | capture("^--patch-failure-policy=(?<to>Ignore|Fail)$").to) as $policy
      | rewrite(.webhooks[]?.failurePolicy; $policy)
    managers: [kube-webhook-certgen]
    cause: the kube-webhook-certgen Job sets another failurePolicy
    remedy: give the webhook the policy that the Job's --patch-failure-policy names
    ignore: .webhooks[]?.failurePolicy
    source: https://github.com/prometheus-community/helm-charts/issues/2516
