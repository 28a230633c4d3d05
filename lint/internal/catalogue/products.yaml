# Which product serves which kinds, and what installs it. The fields are documented in product.go and chart.go; see
# docs/catalogue-schemas.md for how to add an entry. A chart that brings the CRDs of two products is listed under both,
# its own product first. Bitnami publishes charts of the same names with other versions and values, hence "except".

# Products with schemas in data/.

- name: argo-cd
  title: Argo CD
  kinds: [argoproj.io/Application, argoproj.io/ApplicationSet, argoproj.io/AppProject]
  images: [argoproj/argocd]
  repositories: [github.com/argoproj/argo-cd]
  packages: [openshift-gitops-operator, argocd-operator]
  charts:
    - name: argo-cd
      except: &bitnami [charts.bitnami.com, bitnamicharts]
      crds: templates
      switches: [crds.install]
      oversized: # From 9.4.12 the chart annotates its CRDs for server-side apply.
        - {name: applicationsets.argoproj.io, charts: ">=9.4.0 <9.4.12", bytes: 341000}
      versions: >-
        5.0.0=2.4.11 5.4.4=2.4.12 5.5.8=2.4.13 5.5.10=2.4.14 5.6.1=2.4.15 5.8.0=2.5.0 5.13.1=2.5.1 5.13.6=2.5.2
        5.14.3=2.5.3 5.16.2=2.5.4 5.16.7=2.5.5 5.17.1=2.5.6 5.17.2=2.5.7 5.19.7=2.5.8 5.19.11=2.5.9 5.19.14=2.5.10
        5.20.0=2.6.0 5.20.3=2.6.1 5.21.1=2.6.2 5.23.3=2.6.3 5.24.2=2.6.4 5.26.1=2.6.5 5.27.1=2.6.6 5.27.2=2.6.7
        5.30.0=2.7.0 5.31.1=2.7.1 5.33.2=2.7.2 5.34.5=2.7.3 5.35.1=2.7.4 5.36.2=2.7.5 5.36.5=2.7.6 5.37.1=2.7.7
        5.41.1=2.7.8 5.41.2=2.7.9 5.42.1=2.7.10 5.42.3=2.7.11 5.43.0=2.8.0 5.43.5=2.8.1 5.43.6=2.8.2 5.45.3=2.8.3
        5.46.3=2.8.4 5.48.0=2.8.5 5.50.0=2.8.6 5.51.0=2.9.0 5.51.2=2.9.1 5.51.4=2.9.2 5.51.6=2.9.3 5.53.1=2.9.4
        5.53.2=2.9.5 5.53.13=2.9.6 5.55.0=2.10.0 6.0.14=2.10.1 6.5.1=2.10.2 6.7.2=2.10.3 6.7.3=2.10.4 6.7.4=2.10.5
        6.7.10=2.10.6 6.7.12=2.10.7 6.7.16=2.10.8 6.7.18=2.10.9 6.8.0=2.11.0 6.10.0=2.11.1 6.11.1=2.11.2 7.1.2=2.11.3
        7.3.4=2.11.4 7.3.7=2.11.5 7.3.10=2.11.6 7.3.11=2.11.7 7.4.0=2.12.0 7.4.4=2.12.1 7.4.5=2.12.2 7.4.7=2.12.3
        7.6.5=2.12.4 7.6.11=2.12.5 7.6.12=2.12.6 7.7.0=2.13.0 7.7.4=2.13.1 7.7.10=2.13.2 7.7.13=2.13.3 7.7.22=2.13.4
        7.8.0=2.14.1 7.8.1=2.14.2 7.8.6=2.14.3 7.8.8=2.14.4 7.8.10=2.14.5 7.8.12=2.14.6 7.8.13=2.14.7 7.8.14=2.14.8
        7.8.22=2.14.9 7.8.25=2.14.10 7.8.28=2.14.11 8.0.0=3.0.0 8.0.2=3.0.1 8.0.5=3.0.2 8.0.7=3.0.3 8.0.11=3.0.4
        8.0.13=3.0.5 8.0.17=3.0.6 8.1.3=3.0.11 8.2.2=3.0.12 8.3.0=3.1.0 8.3.1=3.1.1 8.3.4=3.1.3 8.3.5=3.1.4 8.3.6=3.1.5
        8.5.2=3.1.6 8.5.5=3.1.7 8.5.8=3.1.8 9.0.1=3.1.9 9.1.0=3.2.0 9.1.5=3.2.1 9.1.9=3.2.2 9.2.1=3.2.3 9.3.1=3.2.4
        9.3.4=3.2.5 9.3.5=3.2.6 9.4.0=3.3.0 9.4.3=3.3.1 9.4.4=3.3.2 9.4.10=3.3.3 9.4.11=3.3.4 9.4.16=3.3.5 9.4.17=3.3.6
        9.5.2=3.3.7 9.5.3=3.3.8 9.5.11=3.3.9 9.5.12=3.4.1 9.5.14=3.4.2 9.5.16=3.4.3 9.5.22=3.4.4 10.1.3=3.4.5
        10.2.3=3.5.0 10.3.3=3.5.1 10.9.1=3.5.3

- name: argo-rollouts
  title: Argo Rollouts
  kinds:
    - argoproj.io/Rollout
    - argoproj.io/Experiment
    - argoproj.io/AnalysisRun
    - argoproj.io/AnalysisTemplate
    - argoproj.io/ClusterAnalysisTemplate
  images: [argoproj/argo-rollouts]
  repositories: [github.com/argoproj/argo-rollouts]
  charts:
    - name: argo-rollouts
      crds: templates
      switches: [installCRDs]
      versions: >-
        2.32.0=1.6.0 2.36.0=1.7.0 2.37.0=1.7.1 2.39.0=1.8.0 2.40.8=1.9.0 2.41.0=1.9.0

- name: cert-manager
  title: cert-manager
  kinds: [cert-manager.io, acme.cert-manager.io]
  images: [cert-manager-controller]
  repositories: [github.com/cert-manager/cert-manager, github.com/jetstack/cert-manager]
  packages: [cert-manager, openshift-cert-manager-operator]
  charts:
    - name: cert-manager
      except: *bitnami
      crds: templates
      switches: [crds.enabled, installCRDs]
      offByDefault: true
      webhook: true
      sameVersion: true

- name: cilium
  title: Cilium
  kinds: [cilium.io]
  images: [cilium/cilium, cilium/operator, cilium/operator-generic, cilium/operator-aws, cilium/operator-azure]
  charts:
    - {name: cilium, except: *bitnami, crds: runtime, sameVersion: true}

- name: cloudnative-pg
  title: CloudNativePG
  kinds: [postgresql.cnpg.io]
  images: [cloudnative-pg/cloudnative-pg]
  repositories: [github.com/cloudnative-pg/cloudnative-pg]
  packages: [cloudnative-pg]
  charts:
    - name: cloudnative-pg
      except: *bitnami
      crds: templates
      switches: [crds.create]
      webhook: true
      oversized:
        - {name: poolers.postgresql.cnpg.io, charts: ">=0.20.2", bytes: 339000}
        - {name: clusters.postgresql.cnpg.io, charts: ">=0.28.0", bytes: 272000}
      versions: >-
        0.19.0=1.21.0 0.20.0=1.22.0 0.20.1=1.22.1 0.20.2=1.22.2 0.21.0=1.23.0 0.21.5=1.23.2 0.21.6=1.23.3 0.22.0=1.24.0
        0.22.1=1.24.1 0.23.0=1.25.0 0.23.2=1.25.1 0.24.0=1.26.0 0.25.0=1.26.1 0.26.0=1.27.0 0.26.1=1.27.1 0.27.0=1.28.0
        0.27.1=1.28.1 0.28.0=1.29.0 0.28.1=1.29.1 0.29.0=1.30.0
    - {name: cluster, hints: [cloudnative-pg], needs: [postgresql.cnpg.io/Cluster]}

- name: crossplane
  title: Crossplane
  kinds: [apiextensions.crossplane.io, pkg.crossplane.io, ops.crossplane.io, protection.crossplane.io, secrets.crossplane.io]
  images: [crossplane/crossplane]
  charts:
    - {name: crossplane, crds: runtime, sameVersion: true}
    - {name: universal-crossplane, crds: runtime, sameVersion: true}

- name: envoy-gateway
  title: Envoy Gateway
  kinds: [gateway.envoyproxy.io]
  images: [envoyproxy/gateway]
  repositories: [github.com/envoyproxy/gateway]
  charts:
    - name: gateway-helm
      crds: crds
      switches: [crds.enabled]
      sameVersion: true
      oversized: &envoy-oversized
        - {name: envoyproxies.gateway.envoyproxy.io, charts: ">=1.1.0", bytes: 640000}
        - {name: securitypolicies.gateway.envoyproxy.io, charts: ">=1.9.0", bytes: 275000}
    - name: gateway-crds-helm
      crds: templates
      switches: [crds.envoyGateway.enabled]
      offByDefault: true
      sameVersion: true
      oversized: *envoy-oversized

- name: external-secrets
  title: External Secrets Operator
  kinds: [external-secrets.io, generators.external-secrets.io]
  images: [external-secrets/external-secrets]
  repositories: [github.com/external-secrets/external-secrets]
  packages: [external-secrets-operator, openshift-external-secrets-operator]
  charts:
    - name: external-secrets
      crds: templates
      switches: [installCRDs]
      webhook: true
      sameVersion: true
      oversized:
        - {name: secretstores.external-secrets.io, charts: ">=0.19.0", bytes: 349000}
        - {name: clustersecretstores.external-secrets.io, charts: ">=0.19.0", bytes: 349000}

# constraints.gatekeeper.sh is not listed: each of its kinds comes from a ConstraintTemplate, not from the chart.
- name: gatekeeper
  title: Gatekeeper
  kinds:
    - config.gatekeeper.sh
    - connection.gatekeeper.sh
    - expansion.gatekeeper.sh
    - externaldata.gatekeeper.sh
    - mutations.gatekeeper.sh
    - status.gatekeeper.sh
    - syncset.gatekeeper.sh
    - templates.gatekeeper.sh
  images: [openpolicyagent/gatekeeper, open-policy-agent/gatekeeper]
  repositories: [github.com/open-policy-agent/gatekeeper]
  packages: [gatekeeper-operator, gatekeeper-operator-product]
  charts:
    - {name: gatekeeper, crds: crds, sameVersion: true}

- name: istio
  title: Istio
  kinds: [networking.istio.io, security.istio.io, telemetry.istio.io, extensions.istio.io]
  images: [istio/pilot, istio-release/pilot]
  repositories: [github.com/istio/istio, github.com/istio/api]
  packages: [servicemeshoperator, servicemeshoperator3, sailoperator]
  charts:
    - {name: base, hints: [istio], crds: templates, sameVersion: true} # Up to 1.23 they were in crds/.
    - {name: istiod, sameVersion: true}

- name: karpenter
  title: Karpenter
  kinds: [karpenter.sh, karpenter.k8s.aws]
  images: [karpenter/controller]
  repositories: [github.com/aws/karpenter-provider-aws]
  charts:
    - {name: karpenter, crds: crds, sameVersion: true}
    - {name: karpenter-crd, crds: templates, sameVersion: true}

- name: keda
  title: KEDA
  kinds: [keda.sh, eventing.keda.sh]
  images: [kedacore/keda]
  repositories: [github.com/kedacore/keda]
  packages: [keda, openshift-custom-metrics-autoscaler-operator]
  charts:
    - name: keda
      crds: templates
      switches: [crds.install]
      sameVersion: true # To the minor version.
      oversized:
        - {name: scaledjobs.keda.sh, charts: ">=2.11.0", bytes: 324000}

- name: keycloak
  title: Keycloak Operator
  kinds: [k8s.keycloak.org]
  images: [keycloak/keycloak-operator]
  repositories: [github.com/keycloak/keycloak-k8s-resources]
  packages: [keycloak-operator, rhbk-operator]

- name: kyverno
  title: Kyverno
  kinds: [kyverno.io, policies.kyverno.io, reports.kyverno.io, wgpolicyk8s.io]
  images: [kyverno/kyverno]
  repositories: [github.com/kyverno/kyverno]
  charts:
    - name: kyverno # No webhook: Kyverno registers its own once it is running.
      crds: templates
      switches: [crds.install, installCRDs]
      oversized:
        - {name: clusterpolicies.kyverno.io, charts: ">=2.6.0", bytes: 652000}
        - {name: policies.kyverno.io, charts: ">=2.6.0", bytes: 652000}
        - {name: mutatingpolicies.policies.kyverno.io, charts: ">=3.9.0", bytes: 274000}
      versions: >-
        2.0.3=1.4.3 2.1.0=1.5.0 2.2.0=1.6.0 2.4.0=1.7.0 2.5.5=1.7.5 2.6.0=1.8.0 2.6.1=1.8.1 2.6.2=1.8.2 2.6.3=1.8.3
        2.6.5=1.8.5 2.7.0=1.9.0 2.7.1=1.9.1 3.0.0=1.10.0 3.0.2=1.10.1 3.1.0=1.11.0 3.1.2=1.11.2 3.1.5=1.11.5
        3.2.0=1.12.0 3.2.1=1.12.1 3.2.5=1.12.4 3.3.0=1.13.0 3.3.3=1.13.1 3.4.0=1.14.0 3.4.1=1.14.1 3.4.2=1.14.2
        3.5.0=1.15.0 3.6.0=1.16.0 3.7.0=1.17.0 3.8.0=1.18.0 3.9.0=1.19.0
    - {name: kyverno-policies, needs: [kyverno.io/ClusterPolicy]}

# Its versions are those of the edge releases (edge-25.4.1 is 25.4.1), after stable 2.14.
- name: linkerd
  title: Linkerd
  kinds: [linkerd.io, policy.linkerd.io, workload.linkerd.io]
  charts:
    - name: linkerd-crds
      crds: templates
      versions: >-
        2024.8.1=24.8.1 2024.9.1=24.9.1 2024.10.1=24.10.1 2024.10.4=24.10.4 2024.11.1=24.11.1 2024.11.2=24.11.2
        2024.11.3=24.11.3 2025.1.1=25.1.1 2025.2.1=25.2.1 2025.3.1=25.3.1 2025.4.1=25.4.1 2025.5.1=25.5.1
        2025.6.1=25.6.1 2025.7.1=25.7.1 2025.8.1=25.8.1 2025.9.1=25.9.1 2025.10.1=25.10.1 2025.11.1=25.11.1
        2025.11.2=25.11.2 2025.12.1=25.12.1 2026.1.1=26.1.1 2026.2.1=26.2.1 2026.3.1=26.3.1 2026.4.1=26.4.1
        2026.5.1=26.5.1 2026.6.1=26.6.1 2026.7.1=26.7.1 2026.8.1=26.8.1 2026.8.3=26.8.3
    - {name: linkerd-control-plane}

- name: longhorn
  title: Longhorn
  kinds: [longhorn.io]
  images: [longhornio/longhorn-manager]
  repositories: [github.com/longhorn/longhorn]
  charts:
    - name: longhorn
      crds: templates
      sameVersion: true
      stuckHooks:
        - name: longhorn-pre-upgrade
          needs: ServiceAccount/longhorn-service-account
          charts: ">=1.5.0"
          switches: [preUpgradeChecker.jobEnabled, helmPreUpgradeCheckerJob.enabled]

- name: metallb
  title: MetalLB
  kinds: [metallb.io]
  images: [metallb/controller]
  repositories: [github.com/metallb/metallb]
  packages: [metallb-operator]
  charts:
    - {name: metallb, except: *bitnami, crds: templates, switches: [crds.enabled], webhook: true, sameVersion: true}

- name: opentelemetry-operator
  title: OpenTelemetry Operator
  kinds: [opentelemetry.io]
  images: [opentelemetry-operator]
  repositories: [github.com/open-telemetry/opentelemetry-operator]
  packages: [opentelemetry-operator, opentelemetry-product]
  charts:
    - name: opentelemetry-operator
      crds: templates
      switches: [crds.create]
      webhook: true
      versions: >-
        0.67.0=0.106.0 0.68.0=0.107.0 0.69.0=0.108.0 0.70.0=0.109.0 0.71.0=0.110.0 0.72.0=0.111.0 0.73.0=0.112.0
        0.74.0=0.113.0 0.75.0=0.114.1 0.76.0=0.115.0 0.77.0=0.116.0 0.79.0=0.117.0 0.81.0=0.118.0 0.82.0=0.119.0
        0.83.0=0.120.0 0.85.0=0.121.0 0.86.0=0.122.0 0.87.0=0.123.0 0.88.0=0.124.0 0.89.0=0.125.0 0.90.0=0.126.0
        0.91.0=0.127.0 0.92.0=0.129.1 0.93.0=0.131.0 0.94.0=0.132.0 0.95.0=0.134.0 0.96.0=0.135.0 0.97.0=0.136.0
        0.98.0=0.137.0 0.99.0=0.138.0 0.100.0=0.139.0 0.101.0=0.140.0 0.102.0=0.141.0 0.103.0=0.142.0 0.104.0=0.143.0
        0.105.0=0.144.0 0.106.0=0.145.0 0.107.0=0.146.0 0.108.0=0.147.0 0.109.0=0.148.0 0.111.0=0.149.0 0.112.0=0.150.0
        0.113.0=0.151.0 0.114.0=0.152.0 0.115.0=0.153.0 0.119.0=0.154.0 0.120.0=0.156.0 0.121.0=0.157.0 0.122.0=0.158.0

- name: prometheus-operator
  title: Prometheus Operator
  kinds: [monitoring.coreos.com]
  images: [prometheus-operator/prometheus-operator]
  repositories: [github.com/prometheus-operator/prometheus-operator]
  packages: [prometheus]
  charts:
    - name: kube-prometheus-stack
      crds: crds
      switches: [crds.enabled]
      oversized:
        - {name: prometheuses.monitoring.coreos.com, charts: ">=20.0.0", bytes: 485000}
        - {name: prometheusagents.monitoring.coreos.com, charts: ">=46.0.0", bytes: 414000}
        - {name: alertmanagers.monitoring.coreos.com, charts: ">=57.0.0", bytes: 352000}
        - {name: thanosrulers.monitoring.coreos.com, charts: ">=58.0.0", bytes: 346000}
        - {name: scrapeconfigs.monitoring.coreos.com, charts: ">=62.0.0", bytes: 378000}
        - {name: alertmanagerconfigs.monitoring.coreos.com, charts: ">=62.0.0", bytes: 362000}
      versions: >-
        20.0.0=0.52.0 25.0.0=0.53.1 32.0.0=0.54.0 34.0.0=0.55.0 35.0.0=0.56.0 36.0.0=0.57.0 39.0.0=0.58.0 40.0.0=0.59.1
        41.0.0=0.60.1 43.0.0=0.61.1 44.0.0=0.62.0 45.0.0=0.63.0 45.26.0=0.65.1 47.0.0=0.66.0 49.0.0=0.67.1 51.0.0=0.68.0
        53.0.0=0.69.1 55.0.0=0.70.0 56.0.0=0.71.0 56.0.5=0.71.2 57.0.0=0.72.0 58.0.0=0.73.0 58.1.1=0.73.1 58.2.1=0.73.2
        59.0.0=0.74.0 61.0.0=0.75.0 61.3.1=0.75.1 61.4.0=0.75.2 62.0.0=0.76.0 62.5.0=0.76.1 65.0.0=0.77.1 65.5.0=0.77.2
        66.0.0=0.78.1 66.2.2=0.78.2 66.7.0=0.79.0 67.2.1=0.79.1 67.3.1=0.79.2 69.0.0=0.80.0 69.5.0=0.80.1 70.0.0=0.81.0
        71.0.0=0.82.0 72.4.0=0.82.2 74.0.0=0.83.0 76.0.0=0.84.1 77.0.0=0.85.0 78.0.0=0.86.0 78.3.2=0.86.1 79.3.0=0.86.2
        80.0.0=0.87.0 80.2.1=0.87.1 81.0.0=0.88.0 81.2.5=0.88.1 82.0.0=0.89.0 83.0.0=0.90.1 86.0.0=0.91.0 87.0.0=0.92.0
        87.4.0=0.92.1 88.0.0=0.93.0 88.5.3=0.93.1
    - name: prometheus-operator-crds
      crds: templates
      oversized:
        - {name: prometheuses.monitoring.coreos.com, charts: ">=0.1.0", bytes: 485000}
        - {name: prometheusagents.monitoring.coreos.com, charts: ">=3.0.0", bytes: 414000}
        - {name: alertmanagers.monitoring.coreos.com, charts: ">=10.0.0", bytes: 352000}
        - {name: thanosrulers.monitoring.coreos.com, charts: ">=11.0.0", bytes: 346000}
        - {name: scrapeconfigs.monitoring.coreos.com, charts: ">=14.0.0", bytes: 378000}
        - {name: alertmanagerconfigs.monitoring.coreos.com, charts: ">=14.0.0", bytes: 362000}
      versions: >-
        0.1.0=0.60.1 0.1.1=0.61.1 1.0.0=0.62.0 2.0.0=0.63.0 3.0.0=0.64.1 4.0.0=0.65.1 5.0.0=0.66.0 5.1.0=0.67.0
        6.0.0=0.68.0 7.0.0=0.69.1 8.0.0=0.70.0 9.0.0=0.71.0 9.0.1=0.71.2 10.0.0=0.72.0 11.0.0=0.73.0 12.0.0=0.74.0
        13.0.0=0.75.0 13.0.2=0.75.2 14.0.0=0.76.0 15.0.0=0.77.1 16.0.0=0.78.1 16.0.1=0.78.2 17.0.0=0.79.0 17.0.1=0.79.1
        17.0.2=0.79.2 18.0.0=0.80.0 18.0.1=0.80.1 19.0.0=0.81.0 20.0.0=0.82.0 21.0.0=0.83.0 22.0.0=0.84.0 22.0.2=0.84.1
        23.0.0=0.85.0 24.0.0=0.86.0 24.0.1=0.86.1 24.0.2=0.86.2 25.0.0=0.87.0 25.0.1=0.87.1 26.0.0=0.88.0 26.0.1=0.88.1
        27.0.0=0.89.0 28.0.0=0.90.0 28.0.1=0.90.1 29.0.0=0.91.0 30.0.0=0.92.0 30.0.1=0.92.1 31.0.0=0.93.0 31.0.1=0.93.1
    - {name: kube-prometheus, hints: *bitnami, crds: crds}

- name: rabbitmq
  title: RabbitMQ Cluster Operator
  kinds: [rabbitmq.com/RabbitmqCluster]
  images: [rabbitmqoperator/cluster-operator, rabbitmq/cluster-operator, rabbitmq-cluster-operator]
  repositories: [github.com/rabbitmq/cluster-operator]
  packages: [rabbitmq-cluster-operator]
  charts:
    - {name: rabbitmq-cluster-operator, crds: crds}

- name: sealed-secrets
  title: Sealed Secrets
  kinds: [bitnami.com/SealedSecret]
  images: [sealed-secrets-controller]
  repositories: [github.com/bitnami-labs/sealed-secrets, github.com/bitnami/sealed-secrets]
  packages: [sealed-secrets-operator-helm]
  charts:
    - name: sealed-secrets
      except: *bitnami
      crds: crds
      versions: >-
        2.13.0=0.24.0 2.14.2=0.25.0 2.15.0=0.26.0 2.15.4=0.26.3 2.16.0=0.27.0 2.17.1=0.28.0 2.17.2=0.29.0 2.17.3=0.30.0
        2.17.4=0.31.0 2.17.5=0.32.0 2.17.8=0.33.0 2.18.0=0.34.0 2.18.1=0.35.0 2.18.2=0.36.0 2.18.5=0.36.6
    - {name: sealed-secrets, hints: *bitnami, crds: crds}

- name: traefik
  title: Traefik
  kinds: [traefik.io, traefik.containo.us]
  images: [traefik]
  repositories: [github.com/traefik/traefik]
  charts:
    - name: traefik
      crds: crds
      versions: >-
        26.0.0=2.10.6 26.1.0=2.11.0 27.0.1=2.11.1 28.0.0=3.0.0 28.3.0=3.0.2 30.0.0=3.1.0 31.1.0=3.1.3 33.0.0=3.2.0
        34.0.0=3.3.1 34.3.0=3.3.3 35.3.0=3.4.0 36.0.0=3.4.1 36.3.0=3.4.3 37.0.0=3.5.0 37.1.1=3.5.2 37.1.2=3.5.3
        37.3.0=3.6.0 38.0.0=3.6.5 39.0.0=3.6.7 39.0.1=3.6.8 39.0.3=3.6.9 39.0.9=3.6.15 40.0.0=3.7.0 41.1.0=3.7.9
        41.3.0=3.7.11
    - {name: traefik-crds, crds: templates, switches: [traefik]}

- name: velero
  title: Velero
  kinds: [velero.io]
  images: [velero/velero]
  repositories: [github.com/velero-io/velero, github.com/vmware-tanzu/velero]
  packages: [redhat-oadp-operator, oadp-operator]
  charts:
    - name: velero
      crds: crds
      versions: >-
        5.0.0=1.11.1 5.1.0=1.12.0 5.3.0=1.13.0 7.0.0=1.14.0 8.0.0=1.15.0 9.0.0=1.16.0 11.0.0=1.17.0 12.0.0=1.18.0
        12.0.2=1.18.1 12.1.0=1.18.1

# It has no chart of its own. The traefik chart is left out, as only its versions 29.0 to 40.1 bundle these CRDs.
- name: gateway-api
  title: Gateway API
  kinds: [gateway.networking.k8s.io, gateway.networking.x-k8s.io]
  repositories: [github.com/kubernetes-sigs/gateway-api]
  charts:
    - name: gateway-helm
      crds: crds
      switches: [crds.enabled]
      oversized:
        - {name: httproutes.gateway.networking.k8s.io, charts: ">=1.6.0", bytes: 301000}
      versions: >-
        1.0.0=1.0.0 1.1.0=1.1.0 1.2.0=1.2.0 1.2.3=1.2.1 1.4.0=1.3.0 1.6.0=1.4.0 1.6.1=1.4.1 1.8.0=1.5.1 1.9.0=1.6.1
    - {name: gateway-crds-helm, crds: templates, switches: [crds.gatewayAPI.enabled], offByDefault: true}
    - {name: traefik-crds, crds: templates, switches: [gatewayAPI, gatewayAPIExperimental], offByDefault: true}
    - {name: linkerd-crds, crds: templates, switches: [installGatewayAPI], offByDefault: true}

# Products without schemas.

- name: argo-events
  title: Argo Events
  kinds: [argoproj.io/EventBus, argoproj.io/EventSource, argoproj.io/Sensor]
  images: [argoproj/argo-events]
  repositories: [github.com/argoproj/argo-events]
  charts:
    - {name: argo-events, crds: templates, switches: [crds.install]}

- name: argo-workflows
  title: Argo Workflows
  kinds:
    - argoproj.io/ClusterWorkflowTemplate
    - argoproj.io/CronWorkflow
    - argoproj.io/Workflow
    - argoproj.io/WorkflowArtifactGCTask
    - argoproj.io/WorkflowEventBinding
    - argoproj.io/WorkflowTaskResult
    - argoproj.io/WorkflowTaskSet
    - argoproj.io/WorkflowTemplate
  images: [argoproj/workflow-controller]
  repositories: [github.com/argoproj/argo-workflows]
  charts:
    # None is oversized by default: before 1.0 the CRDs are minimal, and since then a hook applies them server-side.
    - {name: argo-workflows, except: *bitnami, crds: templates, switches: [crds.install]}

- name: argocd-image-updater
  title: Argo CD Image Updater
  kinds: [argocd-image-updater.argoproj.io]
  images: [argoprojlabs/argocd-image-updater]
  repositories: [github.com/argoproj-labs/argocd-image-updater]
  charts:
    - {name: argocd-image-updater, crds: templates, switches: [crds.install]}

- name: aws-load-balancer-controller
  title: AWS Load Balancer Controller
  kinds: [elbv2.k8s.aws, gateway.k8s.aws, aga.k8s.aws]
  images: [aws-load-balancer-controller]
  repositories: [github.com/kubernetes-sigs/aws-load-balancer-controller]
  charts:
    - {name: aws-load-balancer-controller, crds: crds, webhook: true}

- name: barman-cloud
  title: Barman Cloud plugin for CloudNativePG
  kinds: [barmancloud.cnpg.io]
  repositories: [github.com/cloudnative-pg/plugin-barman-cloud]
  charts:
    - {name: plugin-barman-cloud, crds: templates, switches: [crds.create], needs: [cert-manager.io/Certificate]}

- name: external-dns
  title: ExternalDNS
  kinds: [externaldns.k8s.io]
  images: [external-dns/external-dns]
  charts:
    - {name: external-dns, except: *bitnami, crds: crds}

- name: external-snapshotter
  title: CSI snapshot controller
  kinds: [snapshot.storage.k8s.io, groupsnapshot.storage.k8s.io]
  images: [sig-storage/snapshot-controller]
  repositories: [github.com/kubernetes-csi/external-snapshotter]
  charts:
    - {name: snapshot-controller, hints: [piraeus], crds: templates, switches: [installCRDs]}

- name: grafana-operator
  title: Grafana Operator
  kinds: [grafana.integreatly.org]
  images: [grafana/grafana-operator]
  repositories: [github.com/grafana/grafana-operator]
  packages: [grafana-operator]
  charts:
    - {name: grafana-operator, crds: crds}

- name: ingress-nginx
  title: Ingress NGINX Controller
  images: [ingress-nginx/controller]
  charts:
    - {name: ingress-nginx, webhook: true, guards: [networking.k8s.io/Ingress]}

- name: keda-http
  title: KEDA HTTP add-on
  kinds: [http.keda.sh]
  charts:
    - {name: keda-add-ons-http, crds: templates, switches: [crds.install]}

- name: knative-serving
  title: Knative Serving
  kinds: [serving.knative.dev, autoscaling.internal.knative.dev, networking.internal.knative.dev, caching.internal.knative.dev]
  repositories: [github.com/knative/serving]
  packages: [serverless-operator]

- name: mariadb-operator
  title: MariaDB Operator
  kinds: [k8s.mariadb.com]
  packages: [mariadb-operator]
  charts:
    - {name: mariadb-operator, crds: templates, switches: [crds.enabled], offByDefault: true, webhook: true}
    - {name: mariadb-operator-crds, crds: templates}

- name: rabbitmq-topology
  title: RabbitMQ Messaging Topology Operator
  kinds:
    - rabbitmq.com/Binding
    - rabbitmq.com/Exchange
    - rabbitmq.com/Federation
    - rabbitmq.com/OperatorPolicy
    - rabbitmq.com/Permission
    - rabbitmq.com/Policy
    - rabbitmq.com/Queue
    - rabbitmq.com/SchemaReplication
    - rabbitmq.com/Shovel
    - rabbitmq.com/SuperStream
    - rabbitmq.com/TopicPermission
    - rabbitmq.com/User
    - rabbitmq.com/Vhost
  repositories: [github.com/rabbitmq/messaging-topology-operator]
  packages: [rabbitmq-messaging-topology-operator]
  charts:
    - {name: rabbitmq-cluster-operator, hints: *bitnami, crds: crds}

- name: rook
  title: Rook
  kinds: [ceph.rook.io, objectbucket.io]
  images: [rook/ceph]
  repositories: [github.com/rook/rook]
  packages: [rook-ceph-operator]
  charts:
    - {name: rook-ceph, crds: templates, switches: [crds.enabled], sameVersion: true}
    - {name: rook-ceph-cluster, needs: [ceph.rook.io/CephCluster]}

- name: strimzi
  title: Strimzi
  kinds: [kafka.strimzi.io, core.strimzi.io]
  images: [strimzi/operator]
  repositories: [github.com/strimzi/strimzi-kafka-operator]
  packages: [strimzi-kafka-operator, amq-streams]
  charts:
    - {name: strimzi-kafka-operator, crds: crds, sameVersion: true}

- name: tekton
  title: Tekton Pipelines
  kinds: [tekton.dev, resolution.tekton.dev]
  repositories: [github.com/tektoncd/pipeline]
  packages: [openshift-pipelines-operator-rh, tektoncd-operator]

- name: tekton-triggers
  title: Tekton Triggers
  kinds: [triggers.tekton.dev]
  repositories: [github.com/tektoncd/triggers]
  packages: [openshift-pipelines-operator-rh, tektoncd-operator]

- name: trust-manager
  title: trust-manager
  kinds: [trust.cert-manager.io]
  images: [jetstack/trust-manager]
  charts:
    - {name: trust-manager, crds: templates, switches: [crds.enabled], webhook: true, sameVersion: true}

- name: vault
  title: Vault
  images: [hashicorp/vault]
  charts:
    - {name: vault}

- name: vault-secrets-operator
  title: Vault Secrets Operator
  kinds: [secrets.hashicorp.com]
  images: [hashicorp/vault-secrets-operator]
  repositories: [github.com/hashicorp/vault-secrets-operator]
  packages: [vault-secrets-operator]
  charts:
    - {name: vault-secrets-operator, hints: [hashicorp], crds: crds, sameVersion: true}

- name: victoria-metrics
  title: VictoriaMetrics Operator
  kinds: [operator.victoriametrics.com]
  images: [victoriametrics/operator]
  repositories: [github.com/VictoriaMetrics/operator]
  packages: [victoriametrics-operator]
  charts:
    - {name: victoria-metrics-operator, crds: templates, switches: [crds.enabled], webhook: true}
    - {name: victoria-metrics-operator-crds, crds: templates}
    - name: victoria-metrics-k8s-stack
      crds: crds
      switches: [victoria-metrics-operator.enabled]

# Products known by their OLM packages only.

- {name: acm, title: Advanced Cluster Management, packages: [advanced-cluster-management], kinds: [operator.open-cluster-management.io/MultiClusterHub]}
- {name: acs, title: Advanced Cluster Security, packages: [rhacs-operator], kinds: [platform.stackrox.io]}
- {name: argocd-operator, title: Argo CD Operator, packages: [openshift-gitops-operator, argocd-operator], kinds: [argoproj.io/ArgoCD]}
- {name: cert-manager-operator, title: cert-manager Operator for Red Hat OpenShift, packages: [openshift-cert-manager-operator], kinds: [operator.openshift.io/CertManager, operator.openshift.io/IstioCSR]}
- {name: cluster-observability, title: Cluster Observability Operator, packages: [cluster-observability-operator], kinds: [monitoring.rhobs]}
- {name: compliance-operator, title: Compliance Operator, packages: [compliance-operator], kinds: [compliance.openshift.io]}
- {name: eclipse-che, title: Eclipse Che, packages: [eclipse-che, devspaces], kinds: [org.eclipse.che]}
- {name: kiali, title: Kiali, packages: [kiali, kiali-ossm], kinds: [kiali.io]}
- {name: knative-operator, title: Knative Operator, packages: [knative-operator, serverless-operator], kinds: [operator.knative.dev]}
- {name: kubevirt, title: KubeVirt, packages: [kubevirt-hyperconverged, community-kubevirt-hyperconverged], kinds: [hco.kubevirt.io]}
- {name: loki-operator, title: Loki Operator, packages: [loki-operator], kinds: [loki.grafana.com]}
- {name: lvms, title: LVM Storage, packages: [lvms-operator], kinds: [lvm.topolvm.io]}
- {name: netobserv, title: Network Observability, packages: [netobserv-operator], kinds: [flows.netobserv.io]}
- {name: nmstate, title: Kubernetes NMState, packages: [kubernetes-nmstate-operator], kinds: [nmstate.io]}
- {name: node-feature-discovery, title: Node Feature Discovery Operator, packages: [nfd], kinds: [nfd.openshift.io]}
- {name: oadp, title: OpenShift API for Data Protection, packages: [redhat-oadp-operator, oadp-operator], kinds: [oadp.openshift.io]}
- {name: odf, title: OpenShift Data Foundation, packages: [odf-operator], kinds: [odf.openshift.io, ocs.openshift.io]}
- {name: openshift-logging, title: OpenShift Logging, packages: [cluster-logging], kinds: [logging.openshift.io, observability.openshift.io/ClusterLogForwarder]}
- {name: quay, title: Quay, packages: [quay-operator, project-quay], kinds: [quay.redhat.com]}
- {name: rhsso, title: Red Hat Single Sign-On, packages: [rhsso-operator], kinds: [keycloak.org]}
- {name: tekton-operator, title: Tekton Operator, packages: [openshift-pipelines-operator-rh, tektoncd-operator], kinds: [operator.tekton.dev]}
- {name: tempo-operator, title: Tempo Operator, packages: [tempo-operator, tempo-product], kinds: [tempo.grafana.com]}
