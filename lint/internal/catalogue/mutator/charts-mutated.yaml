# Charts that render a field which the cluster then changes. A mutator or the API server's model explains the change.
hazards:
  - id: istio-base
    charts: [base]
    hints: &istio [istio]
    versions: ">=1.28.6 <1.29.0 || >=1.29.2"
    objects: istiobase(given(.base.validationFailurePolicy) // "Ignore")
    remedy: &istio-fail set base.validationFailurePolicy to Fail in the values; Istio resources are then refused until istiod is up
    source: &istio-base https://github.com/istio/istio/blob/1.30.0/manifests/charts/base/templates/defaultrevision-validatingwebhookconfiguration.yaml

  - id: istio-base-older
    charts: [base]
    hints: *istio
    versions: ">=1.13.0 <1.28.6 || >=1.29.0 <1.29.2"
    objects: istiobase("Ignore")
    source: *istio-base

  - id: istiod
    charts: [istiod]
    versions: ">=1.28.6 <1.29.0 || >=1.29.2"
    objects: istiod(given(.base.validationFailurePolicy) // "Ignore")
    remedy: *istio-fail
    source: &istiod https://github.com/istio/istio/blob/1.30.0/manifests/charts/istio-control/istio-discovery/templates/validatingwebhookconfiguration.yaml

  # Before 1.22 the chart leaves its validator out by default.
  - id: istiod-older
    charts: [istiod]
    versions: ">=1.22.0 <1.28.6 || >=1.29.0 <1.29.2"
    objects: istiod("Ignore")
    source: *istiod

  - id: istiod-ca-bundle
    charts: [istiod]
    versions: <1.14.0
    objects: |
      select(unset(.global.operatorManageWebhooks))
      | webhooks("Mutating"; "istio-sidecar-injector\(istiorevision)\(if $namespace == "istio-system" then "" else "-" + $namespace end)";
          {name: "rev.namespace.sidecar-injector.istio.io", clientConfig: {caBundle: ""}})
    remedy: upgrade the chart to 1.14 or later
    source: https://github.com/istio/istio/blob/1.13.0/manifests/charts/istio-control/istio-discovery/templates/mutatingwebhook.yaml

  - id: vault-injector
    charts: [vault]
    hints: [hashicorp]
    versions: ">=0.7.0"
    objects: |
      select(if .injector.enabled | IN(null, "-") then .global.enabled else .injector.enabled end | tostring != "false")
      | select(unset(.injector.certs | .caBundle, .secretName))
      | webhooks("Mutating"; "\(fullname("vault"))-agent-injector-cfg"; {name: "vault.hashicorp.com", clientConfig: {caBundle: ""}})
    source: https://github.com/hashicorp/vault-helm/blob/aa1c92e/templates/injector-mutating-webhook.yaml

  - id: gatekeeper-webhook
    charts: [gatekeeper]
    hints: [open-policy-agent]
    versions: ">=3.1.0 <3.5.0"
    objects: |
      select(unset(.disableValidatingWebhook))
      | webhooks("Validating"; "gatekeeper-validating-webhook-configuration"; {name: ("validation.gatekeeper.sh", "check-ignore-label.gatekeeper.sh"), clientConfig: {caBundle: "Cg=="}})
    remedy: upgrade the chart to 3.5 or later
    source: https://github.com/open-policy-agent/gatekeeper/blob/v3.4.0/deploy/gatekeeper.yaml

  - id: metallb-crds
    charts: [metallb]
    hints: [metallb]
    versions: ">=0.13.0 <0.15.0"
    objects: 'select(enabled(.crds.enabled)) | crd("bgppeers.metallb.io") + {spec: {conversion: {strategy: "Webhook", webhook: {clientConfig: {caBundle: "ZHVtbXk="}}}}}'
    remedy: upgrade the chart to 0.15 or later
    source: https://github.com/metallb/metallb/blob/v0.14.9/charts/metallb/charts/crds/templates/crds.yaml

  - id: prometheus-stack-webhooks
    charts: [kube-prometheus-stack]
    versions: <44.0.0
    objects: |
      (fullname("kube-prometheus-stack"; 26) + "-admission") as $name | metadata("\($name)-patch") as $job
      | .prometheusOperator | select(enabled(.enabled)) | .admissionWebhooks
      | select(enabled(.enabled) and enabled(.patch.enabled) and unset(.certManager.enabled))
      | webhooks("Mutating", "Validating"; $name; {name: "prometheusrulemutate.monitoring.coreos.com", failurePolicy: "Ignore"}),
        {apiVersion: "batch/v1", kind: "Job", metadata: $job, spec: {template: {spec: {containers: [
          {name: "patch", args: ["--webhook-name=\($name)", "--patch-failure-policy=\(.failurePolicy // "Fail")"]}]}}}}
    remedy: upgrade the chart to 44 or later, or set prometheusOperator.admissionWebhooks.failurePolicy to Ignore in the values
    source: https://github.com/prometheus-community/helm-charts/issues/2516

  - id: argo-rollouts-crds
    charts: [argo-rollouts]
    versions: ">=2.21.0 <2.40.8"
    objects: |
      select(enabled(.installCRDs))
      | crd(("analysisruns", "analysistemplates", "clusteranalysistemplates", "experiments", "rollouts") + ".argoproj.io") + {spec: {preserveUnknownFields: false}}
    remedy: upgrade the chart to 2.40.8 or later
    source: https://github.com/argoproj/argo-helm/tree/argo-rollouts-2.40.7/charts/argo-rollouts/templates/crds

  - id: longhorn-crds
    charts: [longhorn]
    versions: ">=1.4.0 <1.9.1"
    objects: 'crd(("engineimages", "nodes", "volumes") + ".longhorn.io") + {spec: {preserveUnknownFields: false}}'
    remedy: upgrade the chart to 1.9.1 or later
    source: https://github.com/longhorn/longhorn/blob/v1.9.0/chart/templates/crds.yaml

  # 3.9 has another release of the subchart, for which the empty maps are not confirmed.
  - id: kyverno-crds
    charts: [kyverno]
    versions: ">=3.7.0 <3.9.0"
    objects: |
      select(enabled(.crds.install)) | .["kyverno-api"] as $api
      | crd(((("", "namespaced") + ("deleting", "generating", "imagevalidating", "mutating", "validating") + "policies"), "policyexceptions") + ".policies.kyverno.io")
      | .metadata += {labels: ($api.labels // {}), annotations: ($api.annotations // {})}
    remedy: set a label in kyverno-api.labels and an annotation in kyverno-api.annotations in the values
    source: https://github.com/kyverno/kyverno/issues/16764

  - id: keda-api-service
    charts: [keda]
    hints: [kedacore]
    versions: ">=2.12.0 <2.13.0"
    objects: 'apiservice("v1beta1.external.metrics.k8s.io") + {spec: {insecureSkipTLSVerify: false}}'
    remedy: upgrade the chart to 2.13 or later
    source: https://github.com/kedacore/charts/issues/550

  - id: metrics-server-api-service
    charts: [metrics-server]
    hints: [kubernetes-sigs]
    versions: 3.13.0
    objects: 'select(.apiService | enabled(.create) and .insecureSkipTLSVerify == false) | apiservice("v1beta1.metrics.k8s.io") + {spec: {insecureSkipTLSVerify: false}}'
    source: https://github.com/kubernetes-sigs/metrics-server/issues/1761

  - id: istiod-divisor
    charts: [istiod]
    versions: ">=1.18.0 <1.26.0"
    objects: select(unset(.istiodRemote.enabled) and .profile != "remote") | limitenv("Deployment"; "istiod\(istiorevision)"; "discovery"; "GOMEMLIMIT")
    remedy: upgrade the chart to 1.26 or later
    source: https://github.com/istio/istio/blob/1.25.0/manifests/charts/istio-control/istio-discovery/templates/deployment.yaml

  - id: istio-cni-divisor
    charts: [cni]
    hints: *istio
    versions: ">=1.19.0 <1.27.0"
    objects: limitenv("DaemonSet"; "istio-cni-node"; "install-cni"; "GOMEMLIMIT")
    remedy: upgrade the chart to 1.27 or later
    source: https://github.com/istio/istio/issues/56714

  - id: cilium-divisor
    charts: [cilium]
    versions: ">=1.15.0 <1.15.2"
    objects: select(enabled(.agent)) | limitenv("DaemonSet"; "cilium"; "cilium-agent"; "GOMEMLIMIT")
    remedy: upgrade the chart to 1.15.2 or later
    source: https://github.com/cilium/cilium/blob/v1.15.0/install/kubernetes/cilium/templates/cilium-agent/daemonset.yaml

  - id: crossplane-divisor
    charts: [crossplane]
    versions: ">=1.12.0 <1.15.0"
    objects: limitenv("Deployment"; given(.nameOverride) // "crossplane"; "crossplane"; "GOMAXPROCS")
    remedy: upgrade the chart to 1.16 or later
    source: https://github.com/crossplane/crossplane/issues/4509

  - id: sealed-secrets-divisor
    charts: [sealed-secrets]
    hints: [bitnami-labs]
    versions: ">=2.15.4 <2.17.1"
    objects: |
      select(enabled(.createController)) | .namespaceOverride = .namespace
      | limitenv("Deployment"; fullname("sealed-secrets"); "controller"; given(.resources.limits | (select(.cpu) | "GOMAXPROCS"), (select(.memory) | "GOMEMLIMIT")))
    remedy: upgrade the chart to 2.17.1 or later
    source: https://github.com/bitnami-labs/sealed-secrets/pull/1655
