# What OpenShift, AKS and GKE Autopilot change. An entry for a kind that only its platform has needs no platform.
mutators:
  - id: openshift-route-host
    kinds: [route.openshift.io/Route]
    change: (.spec | select(has("host") and (.host // "") == "" and (.subdomain // "") == "")).host = "<generated>"
    by: server
    cause: OpenShift fills an empty host
    remedy: delete host
    source: https://github.com/redhat-appstudio/infra-deployments/pull/4163

  - id: openshift-pull-secrets
    kinds: [ServiceAccount]
    mentions: [imagePullSecrets]
    change: |
      "\(.metadata.name)-dockercfg-" as $prefix
      | select(has("imagePullSecrets") and all(.imagePullSecrets[]?.name | strings; startswith($prefix) | not))
      | .imagePullSecrets += [{name: "\($prefix)xxxxx"}]
    platform: openshift
    cause: OpenShift appends a dockercfg Secret to imagePullSecrets
    doubt: the cluster runs the internal image registry, as it does by default
    ignore: .imagePullSecrets[]? | select(.name | test("-dockercfg-"))
    source: https://github.com/redhat-appstudio/infra-deployments/pull/3402

  - id: openshift-image-change
    kinds: [apps.openshift.io/DeploymentConfig]
    change: |
      [.spec.triggers[]?.imageChangeParams | select(.automatic == true) | .containerNames[]?] as $names
      | rewrite(podspec | (.containers, .initContainers)[]? | select(.name | IN($names[])) | .image; "<image by digest>")
    managers: [openshift-controller-manager]
    cause: an ImageChange trigger replaces the image with a digest
    remedy: delete the container's image
    respect: true
    source: https://github.com/argoproj/argo-cd/issues/9530

  - id: openshift-image-trigger
    kinds: [apps/*, batch/CronJob]
    change: |
      [annotation("image.openshift.io/triggers") | strings | fromjson[] | select(.paused | IN(true, "true") | not) | .fieldPath | capture("name *== *\\\\?\"(?<name>[^\"\\\\]+)").name] as $names
      | rewrite(podspec | (.containers, .initContainers)[]? | select(.name | IN($names[])) | .image; "<image by digest>")
    managers: [openshift-controller-manager]
    platform: openshift
    cause: the annotation image.openshift.io/triggers replaces the image with a digest
    respect: true
    source: https://github.com/argoproj/argo-cd/issues/9530

  - id: openshift-tag-generation
    kinds: [image.openshift.io/ImageStream]
    change: rewrite(.spec.tags[]?.generation; . + 1)
    cause: OpenShift counts the generation of each tag
    doubt: the tag is imported again
    remedy: delete generation
    source: https://github.com/quarkusio/quarkus/issues/42747

  - id: openshift-service-ca
    kinds: [admissionregistration.k8s.io/*WebhookConfiguration, apiextensions.k8s.io/CustomResourceDefinition, apiregistration.k8s.io/APIService, ConfigMap]
    change: |
      select(annotation("service.beta.openshift.io/inject-cabundle") == "true")
      | if .kind == "ConfigMap" then select(has("data")) | .data["service-ca.crt"] = injected else cabundles.caBundle = injected end
    managers: [service-ca-operator]
    platform: openshift
    cause: OpenShift's service CA operator writes its bundle there
    remedy: delete the field
    respect: true
    source: https://github.com/openshift/service-ca-operator

  - id: openshift-logging-vector
    kinds: [logging.openshift.io/ClusterLogging]
    change: dropzero(.spec.collection.logs.vector)
    by: server
    cause: a ClusterLogging does not keep an empty vector block
    doubt: the installed CRD lacks that field
    remedy: delete vector
    source: https://github.com/redhat-appstudio/infra-deployments/pull/2552

  - id: aks-admissions-enforcer
    kinds: [admissionregistration.k8s.io/*WebhookConfiguration]
    change: |
      [{key: "control-plane", operator: "NotIn", values: ["true"]}, {key: "kubernetes.azure.com/managedby", operator: "NotIn", values: ["aks"]}] as $added
      | select(annotation("admissions.enforcer/disabled") // .metadata.labels["admissions.enforcer/disabled"] | . != "true")
      | rewrite(.webhooks[]?.namespaceSelector; .matchExpressions |= . + ($added - (. // [])))
    managers: [admissionsenforcer]
    platform: aks
    cause: the AKS admissions enforcer appends expressions to each namespaceSelector
    ignore: .webhooks[]?.namespaceSelector.matchExpressions[]? | select(.key == "control-plane" or .key == "kubernetes.azure.com/managedby")
    source: https://github.com/Azure/AKS/issues/1771

  # The minimums hold for the Pod as a whole, and the first container takes up what is missing.
  - id: autopilot-requests
    kinds: &autopilot [apps/Deployment, apps/StatefulSet, apps/ReplicaSet, batch/Job, batch/CronJob]
    change: |
      def mib: 1024 * 1024;
      def sum($resource): [podspec.containers[].resources.requests[$resource] | amount] | select(all(. != null)) | add;
      def raise($resource; $by; $unit; $suffix):
        if $by / $unit < 0.01 then . else podspec.containers[0].resources.requests[$resource] |= ("\((amount + $by) / $unit - 0.001 | ceil)\($suffix)" | quantity) end;
      sum("cpu") as $cpu | sum("memory") as $memory
      | ([$cpu, 0.05, $memory / (6.5 * 1024 * mib)] | max) as $leastcpu
      | raise("cpu"; $leastcpu - $cpu; 0.001; "m")
      | raise("memory"; ([$memory, 52 * mib, $leastcpu * 1024 * mib] | max) - $memory; mib; "Mi")
    by: webhook
    platform: gke-autopilot
    cause: GKE Autopilot raises requests to its minimums and its ratio of CPU to memory
    doubt: the Pod runs in the general-purpose compute class
    remedy: request at least 50m and 52Mi for the Pod, with 1Gi to 6.5Gi of memory for each CPU
    source: https://docs.cloud.google.com/kubernetes-engine/docs/concepts/autopilot-resource-requests

  - id: autopilot-tolerations
    kinds: *autopilot
    mentions: [tolerations]
    change: |
      rewrite(podspec.tolerations | select(length > 0 and all(.key != "kubernetes.io/arch"));
        . + [{key: "kubernetes.io/arch", operator: "Equal", value: "amd64", effect: "NoSchedule"}])
    by: webhook
    platform: gke-autopilot
    cause: GKE Autopilot appends a toleration for the architecture
    doubt: the Pod runs in the general-purpose compute class
    remedy: "add the toleration {key: kubernetes.io/arch, operator: Equal, value: amd64, effect: NoSchedule}"
    ignore: .spec | (.template, .jobTemplate.spec.template).spec.tolerations[]? | select(.key == "kubernetes.io/arch")
    source: https://github.com/Kong/kong-operator/issues/888
