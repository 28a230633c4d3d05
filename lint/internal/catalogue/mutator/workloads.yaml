# Controllers that change workloads, their traffic and their Secrets on behalf of another object or an annotation.
mutators:
  - id: keda-replicas
    kinds: ["*"]
    trigger:
      kinds: [keda.sh/ScaledObject]
      targets: |
        select(annotation("autoscaling.keda.sh/paused") != "true" or annotation("autoscaling.keda.sh/paused-replicas") != null)
        | .spec.scaleTargetRef | {kind: (.kind // "Deployment"), name}
    change: |
      ($trigger | annotation("autoscaling.keda.sh/paused-replicas") | tonumber? // null) as $paused
      | ($trigger.spec | [$paused // .idleReplicaCount // .minReplicaCount // 0, $paused // .maxReplicaCount // 100]) as [$min, $max]
      | select(.spec | has("replicas"))
      | .spec.replicas |= if . == null or . < $min or . == $max then $min else $max end
    managers: [kube-controller-manager, keda, keda-operator]
    cause: a KEDA ScaledObject sets the replicas
    doubt: the load makes KEDA choose another number
    certain: |
      ($trigger | annotation("autoscaling.keda.sh/paused-replicas")) != null
      or (.spec.replicas | . == null or . < ($trigger.spec | .idleReplicaCount // .minReplicaCount // 0) or . > ($trigger.spec.maxReplicaCount // 100))
    remedy: delete replicas, and leave the number to KEDA
    respect: true
    source: https://github.com/kedacore/keda/issues/5572

  - id: rollouts-istio-weights
    kinds: [networking.istio.io/VirtualService]
    trigger:
      kinds: [argoproj.io/Rollout]
      targets: |
        .spec.strategy.canary.trafficRouting.istio | (.virtualService, .virtualServices[]?) | .name | strings | split(".")
        | {kind: "VirtualService", name: .[0]} + if length > 1 then {namespace: .[1]} else {} end
    change: |
      .metadata.name as $name
      | [$trigger.spec.strategy.canary.trafficRouting.istio | (.virtualService, .virtualServices[]?) | select(.name // "" | split(".")[0] == $name) | .routes[]?] as $routes
      | rewrite(.spec.http[]? | select($routes == [] or (.name | IN($routes[]))) | .route[]?.weight; if . == 50 then 25 else 50 end)
    managers: [rollouts-controller]
    cause: Argo Rollouts sets the weights of the VirtualService
    doubt: a canary is under way
    ignore: .spec.http[]?.route[]?.weight
    respect: true
    source: https://github.com/argoproj/argo-rollouts/blob/9f8d111d8/docs/features/traffic-management/istio.md

  - id: rollouts-gateway-weights
    kinds: [gateway.networking.k8s.io/HTTPRoute]
    trigger:
      kinds: [argoproj.io/Rollout]
      targets: |
        .spec.strategy.canary.trafficRouting.plugins["argoproj-labs/gatewayAPI"] | objects
        | {kind: "HTTPRoute", name: (.httpRoute, .httpRoutes[]?.name | strings)} + ({namespace} | select(.namespace) // {})
    change: |
      ($trigger.spec.strategy.canary | [.stableService, .canaryService]) as $services
      | rewrite(.spec.rules[]?.backendRefs[]? | select(.name | IN($services[])) | .weight; if . == 50 then 25 else 50 end)
    cause: Argo Rollouts sets the weights of the HTTPRoute
    doubt: a canary is under way
    ignore: .spec.rules[]?.backendRefs[]?.weight
    respect: true
    source: https://github.com/argoproj/argo-rollouts/blob/9f8d111d8/docs/features/traffic-management/istio.md

  - id: rollouts-service-selector
    kinds: [Service]
    trigger:
      kinds: [argoproj.io/Rollout]
      targets: '.spec.strategy | (.canary | .stableService, .canaryService), (.blueGreen | .activeService, .previewService) | strings | {kind: "Service", name: .}'
    change: .spec.selector["rollouts-pod-template-hash"] = "<hash>"
    managers: [rollouts-controller]
    cause: Argo Rollouts adds a pod template hash to the selector
    ignore: .spec.selector["rollouts-pod-template-hash"]
    respect: true
    source: https://github.com/argoproj/argo-rollouts/blob/9f8d111d8/rollout/service.go

  - id: rollouts-workload-ref
    kinds: [apps/Deployment]
    trigger:
      kinds: [argoproj.io/Rollout]
      targets: .spec.workloadRef | select(.scaleDown | IN("onsuccess", "progressively")) | {kind, name}
    change: rewrite(.spec.replicas; 0)
    managers: [rollouts-controller]
    cause: Argo Rollouts scales the Deployment of a workloadRef to zero
    remedy: set replicas to 0
    respect: true
    source: https://github.com/argoproj/argo-rollouts/blob/9f8d111d8/docs/migrating.md

  - id: image-updater
    kinds: [argoproj.io/Application]
    change: |
      select(annotation("argocd-image-updater.argoproj.io/image-list") != null)
      | select(annotation("argocd-image-updater.argoproj.io/write-back-method") // "argocd" | startswith("git") | not)
      | rewrite((.spec.source, .spec.sources[]?).helm.parameters; . + [{name: "<image tag>", value: "<newer>", forceString: true}])
      | rewrite((.spec.source, .spec.sources[]?).kustomize.images; .[0] = "<newer image>")
    managers: [argocd-image-updater]
    cause: Argo CD Image Updater writes new images into the Application
    doubt: it finds a newer image
    remedy: "set the annotation argocd-image-updater.argoproj.io/write-back-method: git"
    ignore: (.spec.source, .spec.sources[]?) | .helm.parameters, .kustomize.images
    respect: true
    source: https://github.com/argoproj-labs/argocd-image-updater/blob/de2cfec6/docs/basics/update-methods.md

  # The env of a built-in workload is merged by name, so there only an empty list can drift.
  - id: reloader-env
    kinds: [apps/Deployment, apps/StatefulSet, apps/DaemonSet, argoproj.io/Rollout]
    mentions: [reloader.stakater.com/]
    program: &reloader
      images: [stakater/reloader]
      charts: [reloader]
      hints: [stakater]
      container: |
        (.namespace // $namespace) as $own
        | (.reloader // {})
        | (.namespaces // [] | if type == "array" then join(",") else . end) as $listed
        | {
          args: [
            (select(.isArgoRollouts == true) | "--is-Argo-Rollouts=true"),
            (select(.autoReloadAll == true) | "--auto-reload-all=true"),
            (given(.reloadStrategy) | select(. != "default") | "--reload-strategy=\(.)"),
            (given(.ignoreSecrets) | "--resources-to-ignore=secrets"),
            (given(.ignoreConfigMaps) | "--resources-to-ignore=configmaps"),
            (select($listed != "") | "--namespaces=\($listed),\($own)"),
            (given(.ignoreNamespaces) | "--namespaces-to-ignore=\(.)"),
            (select(given(.custom_annotations)) | given(.webhookUrl) | "--webhook-url=\(.)"),
            (.custom_annotations // {} | to_entries[] | select(given(.value))
              | "--\(.key | sub("^search$"; "auto-search") | sub("_"; "-"))-annotation=\(.value)")
          ],
          env: [select(.watchGlobally == false) | {name: "KUBERNETES_NAMESPACE", value: $own}]
        }
    change: |
      select(reloaded("env-vars") and annotation("reloader.stakater.com/rollout-strategy") != "restart")
      | (.kind == "Rollout") as $atomic
      | (podspec.containers[0] | select(has("env") and ($atomic or (.env | length) == 0))).env += [{name: "STAKATER_CONFIG_CONFIGMAP", value: "<hash>"}]
    managers: [Reloader]
    cause: Reloader adds a variable to env
    doubt: Reloader, with its default strategy, reloads the workload
    remedy: "delete an empty env; on a Rollout, set the annotation reloader.stakater.com/rollout-strategy: restart"
    source: https://github.com/stakater/Reloader/blob/655a2b38/README.md

  - id: reloader-annotation
    kinds: [apps/Deployment, apps/StatefulSet, apps/DaemonSet]
    mentions: [reloader.stakater.com/]
    program: *reloader
    change: |
      select(reloaded("annotations"))
      | (.spec.template.metadata | select(has("annotations") and .annotations == null)).annotations = {"reloader.stakater.com/last-reloaded-from": "<source>"}
    managers: [Reloader]
    cause: Reloader fills the Pod template's null annotations
    doubt: Reloader runs with the annotations strategy and reloads the workload
    remedy: delete the empty annotations
    source: https://github.com/stakater/Reloader/issues/1015

  - id: reflected-data
    kinds: [Secret, ConfigMap]
    change: |
      select(annotation("reflector.v1.k8s.emberstack.com/reflects") // annotation("replicator.v1.mittwald.de/replicate-from"))
      | if has("data") and (.data | length) == 0 then .data["<key>"] = injected else ((.data, .stringData) | objects | placeholder(keys[])) = injected end
    cause: Reflector or kubernetes-replicator fills the placeholder data
    remedy: delete data, or a sync wipes the copy
    ignore: .data
    respect: true
    source: https://github.com/emberstack/kubernetes-reflector/issues/378

  - id: external-secret-target
    kinds: [Secret]
    trigger:
      kinds: [external-secrets.io/ExternalSecret]
      targets: 'select(.spec.target.creationPolicy != "None") | {kind: "Secret", name: (.spec.target.name // .metadata.name)}'
    change: |
      $trigger.spec as $spec
      | [$spec.target.template.data // {} | keys[]] as $templated
      | (if $templated == [] then [$spec.data[]?.secretKey] else $templated end) as $written
      | ((.data, .stringData) | objects | .[keys[] | select($spec.target.creationPolicy != "Merge" or IN($written[]))]) = injected
    cause: an ExternalSecret writes the data of this Secret too
    doubt: the store's values differ from those in Git
    remedy: delete the Secret from Git, or the keys that the ExternalSecret writes
    ignore: .data
    respect: true
    source: https://github.com/redhat-appstudio/infra-deployments/commit/e617e52e25dc43ada2dfa0d9fbcc0442fd0039f7
