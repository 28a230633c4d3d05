# What objects need and make. Kinds read group/Kind. The fields are documented in reference.go and maker.go.

# Where each kind of workload has its pod template, which holds metadata and spec. A Pod is its own.
podTemplates:
  Pod: ""
  apps/DaemonSet: /spec/template
  apps/Deployment: /spec/template
  apps/ReplicaSet: /spec/template
  apps/StatefulSet: /spec/template
  apps.openshift.io/DeploymentConfig: /spec/template
  argoproj.io/Rollout: /spec/template
  batch/CronJob: /spec/jobTemplate/spec/template
  batch/Job: /spec/template

# The workloads whose health check does not wait for a pod, so that what their pods lack holds up no sync.
healthyWithoutPods: [batch/CronJob]

# The references in a pod's spec.
pod:
  - {name: [serviceAccountName, serviceAccount], kind: ServiceAccount, except: default}
  - each: [initContainers]
    references: &container
      - each: [envFrom]
        references:
          - {in: [configMapRef], name: [name], kind: ConfigMap}
          - {in: [secretRef], name: [name], kind: Secret}
      - each: [env]
        references:
          - {in: [valueFrom, configMapKeyRef], name: [name], kind: ConfigMap}
          - {in: [valueFrom, secretKeyRef], name: [name], kind: Secret}
  - each: [containers]
    references: *container
  - each: [volumes]
    references:
      # The scheduler waits for every claim, but the kubelet only for volumes that are in use.
      - {in: [persistentVolumeClaim], name: [claimName], kind: PersistentVolumeClaim}
      - {in: [configMap], name: [name], kind: ConfigMap, ifMounted: true}
      - {in: [secret], name: [secretName], kind: Secret, ifMounted: true}
      - each: [projected, sources]
        ifMounted: true
        references:
          - {in: [configMap], name: [name], kind: ConfigMap}
          - {in: [secret], name: [name], kind: Secret}

# The references of other kinds.
kinds:
  cert-manager.io/Certificate:
    - {in: [spec, issuerRef], name: [name], group: cert-manager.io, kind: Issuer, groupKey: group, kindKey: kind}
  external-secrets.io/ExternalSecret:
    - {in: [spec, secretStoreRef], name: [name], group: external-secrets.io, kind: SecretStore, kindKey: kind}

# The kinds whose controller makes a Secret.
secretMakers:
  bitnami.com/SealedSecret: {name: [/metadata/name]}
  cert-manager.io/Certificate: {name: [/spec/secretName]}
  external-secrets.io/ExternalSecret:
    name: [/spec/target/name, /metadata/name]
    unless: {field: /spec/target/creationPolicy, in: [Merge, None]}
  onepassword.com/OnePasswordItem: {name: [/metadata/name]}
  postgresql.cnpg.io/Cluster:
    name: [/metadata/name]
    suffix: -app
    unless: {field: /spec/bootstrap/initdb/secret}
  secrets.hashicorp.com/VaultDynamicSecret: {name: [/spec/destination/name]}
  secrets.hashicorp.com/VaultStaticSecret: {name: [/spec/destination/name]}
  secrets.infisical.com/InfisicalSecret:
    name: [/spec/managedSecretReference/secretName, /spec/managedKubeSecretReferences/0/secretName]
