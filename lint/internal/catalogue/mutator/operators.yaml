# Operators and admission webhooks that change their own custom resources. Most write the object back through Go types,
# which drops zero values and respells quantities and durations.
mutators:
  - id: kyverno-autogen
    kinds: [kyverno.io/ClusterPolicy, kyverno.io/Policy]
    change: |
      def onlypods: [.match | (., .any[]?, .all[]?) | .resources | objects] | . != [] and all(.kinds == ["Pod"] and (.name // .names // .selector) == null);
      select(annotation("pod-policies.kyverno.io/autogen-controllers") != "none")
      | .spec.rules += [.spec.rules[] | select(onlypods and .generate == null) | .name |= "autogen-\(.)" | .match = {resources: {kinds: ["Deployment"]}}]
    managers: [kyverno]
    product: kyverno
    versions: <1.8.0
    gone: true
    cause: Kyverno appends autogen rules for Pod controllers
    ignore: .spec.rules[] | select(.name | test("^autogen-"))
    source: https://github.com/kyverno/kyverno/tree/v1.7.0/pkg/toggle

  - id: cert-manager-certificate
    kinds: [cert-manager.io/Certificate]
    change: rewrite(.spec.duration, .spec.renewBefore; duration) | dropzero(.spec.isCA)
    by: webhook
    product: cert-manager
    versions: <1.14.0
    gone: true
    cause: "cert-manager's webhook respells durations and drops isCA: false"
    remedy: "write durations in full, as 720h0m0s, and leave out isCA: false"
    source: https://github.com/cert-manager/cert-manager/blob/v1.13.0/deploy/charts/cert-manager/templates/webhook-mutating-webhook.yaml

  - id: cnpg-default-queries
    kinds: [postgresql.cnpg.io/Cluster]
    change: |
      select(.spec.monitoring.disableDefaultQueries != true)
      | rewrite(.spec.monitoring.customQueriesConfigMap | arrays | select(all(.name != "cnpg-default-monitoring")); [{name: "cnpg-default-monitoring", key: "queries"}] + .)
    by: webhook
    cause: CloudNativePG's webhook puts its default queries first in the list
    doubt: the operator has its default monitoring queries, as it does unless told otherwise
    remedy: "add {name: cnpg-default-monitoring, key: queries} to the list"
    ignore: .spec.monitoring.customQueriesConfigMap[]? | select(.name == "cnpg-default-monitoring")
    source: https://github.com/cloudnative-pg/cloudnative-pg/blob/a95a534db/api/v1/cluster_defaults.go

  - id: cnpg-quantities
    kinds: [postgresql.cnpg.io/Cluster]
    change: quantities(.spec.resources)
    by: webhook
    cause: CloudNativePG's webhook respells the quantity
    doubt: the operator's mutating webhook is on, as it is by default
    remedy: &canonical-quantity write the quantity as a string in its shortest whole form, such as "1" for 1000m and 1536Mi for 1.5Gi
    source: https://github.com/cloudnative-pg/cloudnative-pg/blob/a95a534db/api/v1/cluster_types.go

  - id: cnpg-zero-values
    kinds: [postgresql.cnpg.io/Cluster]
    change: |
      dropzero(.spec | .postgresql.enableAlterSystem,
        (.managed.roles[]? | .login, .superuser, .createdb, .createrole, .replication, .bypassrls))
    by: webhook
    product: cloudnative-pg
    versions: <=1.25.0
    gone: true
    cause: CloudNativePG's webhook drops the false value
    doubt: the operator's mutating webhook is on, as it is by default
    remedy: delete the field
    source: https://github.com/cloudnative-pg/cloudnative-pg/blob/a95a534db/api/v1/cluster_types.go

  - id: rabbitmq-zero-values
    kinds: [rabbitmq.com/RabbitmqCluster]
    change: |
      dropzero(.spec | .skipPostDeploySteps, .autoEnableAllFeatureFlags, .tls.disableNonTLSListeners, .tolerations, .imagePullSecrets,
        (.rabbitmq | .additionalConfig, .advancedConfig, .envConfig, .additionalPlugins))
    cause: the RabbitMQ operator drops the zero value when it adds its finalizer
    doubt: &no-second-sync no sync follows the operator's last write
    remedy: delete the field
    source: https://github.com/rabbitmq/cluster-operator/blob/06cda8e8/internal/controller/reconcile_finalizer.go

  - id: rabbitmq-quantities
    kinds: [rabbitmq.com/RabbitmqCluster]
    change: quantities(.spec.resources) | rewrite(.spec.persistence.storage; quantity)
    cause: the RabbitMQ operator respells the quantity when it adds its finalizer
    doubt: *no-second-sync
    remedy: *canonical-quantity
    source: https://github.com/rabbitmq/cluster-operator/blob/06cda8e8/internal/controller/reconcile_finalizer.go

  - id: rook-zero-values
    kinds: [ceph.rook.io/CephCluster]
    change: |
      dropzero(.spec | .skipUpgradeChecks, .continueUpgradeAfterChecksEvenIfNotHealthy, .upgradeOSDRequiresHealthyPGs,
        .removeOSDsIfOutAndSafeToRemove, .cephVersion.allowUnsupported, (.mon, .mgr).allowMultiplePerNode, .crashCollector.disable,
        (.healthCheck[]?[]? | objects | .disabled))
    cause: Rook drops the false value when it updates the CephCluster
    doubt: *no-second-sync
    remedy: delete the field
    source: https://github.com/rook/rook/blob/d0c3b9ce6/pkg/operator/ceph/controller/finalizer.go

  - id: rook-quantities
    kinds: [ceph.rook.io/CephCluster]
    change: quantities(.spec.resources[]?)
    cause: Rook respells the quantity when it updates the CephCluster
    doubt: *no-second-sync
    remedy: *canonical-quantity
    source: https://github.com/rook/rook/blob/d0c3b9ce6/pkg/operator/ceph/controller/finalizer.go

  - id: tekton-durations
    kinds: &tekton [tekton.dev/Pipeline, tekton.dev/Task]
    change: rewrite(.spec | (.tasks, .finally, .steps)[]?.timeout; duration)
    by: webhook
    cause: Tekton's webhook respells the duration
    remedy: &canonical-duration write the duration in full, such as 1h0m0s for 1h and 5m0s for 5m
    source: https://github.com/tektoncd/pipeline/blob/3ee1745ae/pkg/apis/pipeline/v1/pipeline_defaults.go

  - id: tekton-quantities
    kinds: *tekton
    change: quantities(.spec | (.steps[]?, .sidecars[]?, .stepTemplate) | .computeResources, .resources)
    by: webhook
    cause: Tekton's webhook respells the quantity
    remedy: *canonical-quantity
    source: https://github.com/tektoncd/pipeline/blob/3ee1745ae/pkg/apis/pipeline/v1/pipeline_defaults.go

  - id: tekton-defaults
    kinds: *tekton
    change: |
      rewrite(.spec | (.tasks, .finally)[]?.taskRef | select(.resolver == null); fill(.kind; "Task"))
      | rewrite(.spec.params[]?; fill(.type; if .properties then "object" else .default | type | select(IN("array", "object")) // "string" end))
    by: webhook
    cause: Tekton's webhook adds the kind of each taskRef and the type of each parameter
    source: https://github.com/tektoncd/pipeline/blob/3ee1745ae/pkg/apis/pipeline/v1/pipeline_defaults.go

  - id: tekton-config-quantities
    kinds: [operator.tekton.dev/TektonConfig]
    change: quantities(.spec | .. | objects | .options | objects | (.deployments, .statefulSets)[]? | podspec | (.containers, .initContainers)[]?.resources)
    by: webhook
    cause: the Tekton operator's webhook respells the quantity
    remedy: *canonical-quantity
    source: https://github.com/redhat-appstudio/infra-deployments/commit/c1b26207d76de96636327c86839dba60fa08eb5f

  - id: knative-defaults
    kinds: [serving.knative.dev/Service]
    change: |
      rewrite(podspec.containers[]?.ports[]?; fill(.protocol; "TCP"))
      | rewrite(.spec.traffic[]?; fill(.latestRevision; .revisionName == null) | fill(.percent; 0))
    by: webhook
    cause: Knative adds defaults to ports and traffic targets
    source: https://github.com/knative/serving/blob/98e5ef90aa/pkg/apis/serving/v1/route_defaults.go

  - id: knative-zero-values
    kinds: [serving.knative.dev/Service]
    change: dropzero(podspec | .volumes, .imagePullSecrets, (.containers[]? | .volumeMounts[]?.readOnly, .env[]?.value, .volumeMounts, .env, .envFrom, .args, .command))
    by: webhook
    cause: Knative's webhook drops the zero value
    remedy: delete the field
    source: https://github.com/lsst-sqre/phalanx/commit/429cba7d34b655759c01882b71e1fe0fa91a34b0

  - id: knative-quantities
    kinds: [serving.knative.dev/Service]
    change: quantities(podspec.containers[]?.resources)
    by: webhook
    cause: Knative's webhook respells the quantity
    remedy: *canonical-quantity
    source: https://github.com/knative/pkg/blob/521cb33b3/webhook/resourcesemantics/defaulting/defaulting.go

  - id: kargo-durations
    kinds: [kargo.akuity.io/Warehouse, kargo.akuity.io/Stage]
    change: rewrite(.spec | .interval, .requestedFreight[]?.sources.requiredSoakTime, .promotionTemplate.spec.steps[]?.retry.timeout; duration)
    by: webhook
    cause: Kargo's webhook respells the duration
    remedy: *canonical-duration
    source: https://github.com/akuity/kargo/blob/1c764767a/api/v1alpha1/warehouse_types.go

  - id: kargo-defaults
    kinds: [kargo.akuity.io/Warehouse]
    change: |
      rewrite(.spec.subscriptions[]? | .chart, .git, .image; fill(.discoveryLimit; 20))
      | rewrite(.spec.subscriptions[]?.git; fill(.commitSelectionStrategy; "NewestFromBranch") | fill(.strictSemvers; true))
      | rewrite(.spec.subscriptions[]?.image; fill(.imageSelectionStrategy; "SemVer") | fill(.strictSemvers; true))
    by: webhook
    cause: Kargo adds defaults to each subscription
    source: https://github.com/akuity/kargo/blob/1c764767a/pkg/webhook/kubernetes/warehouse/webhook.go

  # It comes first, and waits until the older components are all there, so that one short list is one finding.
  - id: quay-newer-components
    kinds: [quay.redhat.com/QuayRegistry]
    change: |
      ["quay", "clairpostgres"] as $newer
      | rewrite(.spec.components | select(map(.kind) - $newer | length >= 9); . + [($newer - map(.kind))[] | {kind: ., managed: true}])
    product: quay
    versions: ">=3.7.0"
    cause: the Quay operator appends the components quay and clairpostgres
    remedy: &every-component "list every component: quay, postgres, clair, clairpostgres, redis, horizontalpodautoscaler, objectstorage, route, mirror, monitoring and tls"
    ignore: .spec.components
    source: https://github.com/quay/quay-operator/blob/328d8864/apis/quay/v1/quayregistry_types.go

  - id: quay-components
    kinds: [quay.redhat.com/QuayRegistry]
    change: |
      ["postgres", "clair", "redis", "horizontalpodautoscaler", "objectstorage", "route", "mirror", "monitoring", "tls"] as $all
      | rewrite(.spec.components; . + [($all - map(.kind))[] | {kind: ., managed: true}])
    cause: the Quay operator appends every component that is not listed
    remedy: *every-component
    ignore: .spec.components
    source: https://github.com/quay/quay-operator/blob/328d8864/apis/quay/v1/quayregistry_types.go
