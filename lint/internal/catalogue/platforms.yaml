# What a cluster has before Argo CD syncs anything. A list of kinds holds whole API groups, or group/Kind.

# Any destination may be the cluster that Argo CD runs in, which has Argo CD's own kinds and a network.
preinstalled: [cilium.io, argoproj.io/Application, argoproj.io/ApplicationSet, argoproj.io/AppProject, argoproj.io/ArgoCD]

# What OpenShift serves without any operator being installed.
openshift: [
  apiserver.openshift.io, apps.openshift.io, authorization.openshift.io, autoscaling.openshift.io, build.openshift.io,
  cloud.network.openshift.io, cloudcredential.openshift.io, config.openshift.io, console.openshift.io,
  controlplane.operator.openshift.io, helm.openshift.io, image.openshift.io, imageregistry.operator.openshift.io,
  ingress.operator.openshift.io, insights.openshift.io, machine.openshift.io, machineconfiguration.openshift.io,
  monitoring.openshift.io, network.openshift.io, network.operator.openshift.io, oauth.openshift.io, operator.openshift.io,
  performance.openshift.io, project.openshift.io, quota.openshift.io, route.openshift.io, samples.operator.openshift.io,
  security.openshift.io, security.internal.openshift.io, template.openshift.io, tuned.openshift.io, user.openshift.io,
  operators.coreos.com, packages.operators.coreos.com, olm.operatorframework.io, monitoring.coreos.com, k8s.cni.cncf.io,
  whereabouts.cni.cncf.io, k8s.ovn.org, metal3.io, snapshot.storage.k8s.io, migration.k8s.io, policy.networking.k8s.io,
  gateway.networking.k8s.io, ipam.cluster.x-k8s.io,
]

namespaces: [default, kube-system, kube-public, kube-node-lease]
namespacePrefixes: [openshift]

# The namespaces of add-ons that tend to be installed outside Argo CD, by the ends of their names.
customaryNamespaces: [-system, cert-manager, external-secrets, grafana, ingress, ingress-nginx, logging, monitoring, observability, traefik]

# The names under which distributions and clouds ship a StorageClass that binds a claim on first use.
waitForFirstConsumer: [
  local-path, openebs-hostpath, microk8s-hostpath, gp2, gp3-csi, gp2-csi, standard-rwo, premium-rwo, managed-csi,
  managed-csi-premium, hcloud-volumes,
]

# Groups whose CRDs a controller writes at run time, always with cluster scope.
clusterScoped: [constraints.gatekeeper.sh]

# Objects that Kubernetes, a cloud or Argo CD's installer has made. The namespace may be * for
# any, or "control plane" for that of Argo CD.
existing:
  - {kind: ConfigMap, namespace: "*", names: [kube-root-ca.crt, openshift-service-ca.crt]}
  - {kind: ServiceAccount, namespace: "*", names: [default]}
  - {kind: ConfigMap, namespace: kube-system, names: [coredns, kube-proxy, aws-auth, kubeadm-config, extension-apiserver-authentication]}
  - {kind: ServiceAccount, namespace: kube-system, names: [coredns, kube-proxy, aws-node]}
  - kind: ConfigMap
    namespace: control plane
    names: [argocd-cm, argocd-cmd-params-cm, argocd-rbac-cm, argocd-tls-certs-cm, argocd-ssh-known-hosts-cm, argocd-gpg-keys-cm,
      argocd-notifications-cm]
  - {kind: Secret, namespace: control plane, names: [argocd-secret, argocd-redis, argocd-notifications-secret]}
  - kind: ServiceAccount
    namespace: control plane
    names: [argocd-server, argocd-repo-server, argocd-application-controller, argocd-applicationset-controller, argocd-dex-server,
      argocd-notifications-controller, argocd-redis]

# The fields that a platform fills in before any policy sees a pod. Their values depend on the cluster.
assignedToPods:
  # By the SecurityContextConstraints that the pod's account may use.
  openshift:
    pod: [
      /spec/securityContext/fsGroup, /spec/securityContext/seLinuxOptions, /spec/securityContext/seccompProfile,
      /spec/securityContext/runAsNonRoot,
    ]
    container: [
      /securityContext/allowPrivilegeEscalation, /securityContext/capabilities/drop, /securityContext/runAsNonRoot,
      /securityContext/runAsUser,
    ]
  gke-autopilot:
    pod: [/spec/securityContext/seccompProfile]
    container: [
      /resources/requests/cpu, /resources/requests/memory, /resources/requests/ephemeral-storage, /resources/limits/cpu,
      /resources/limits/memory, /resources/limits/ephemeral-storage, /securityContext/capabilities/drop,
    ]
