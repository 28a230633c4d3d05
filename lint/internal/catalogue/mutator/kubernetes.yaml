# What Kubernetes' own controllers and API server change.
mutators:
  - id: hpa-replicas
    kinds: ["*"]
    trigger:
      kinds: [autoscaling/HorizontalPodAutoscaler]
      targets: .spec.scaleTargetRef | {kind, name}
    change: |
      ($trigger.spec | [.minReplicas // 1, .maxReplicas]) as [$min, $max] | .spec.replicas as $n
      | select((.spec | has("replicas")) and $n != 0)
      | .spec.replicas = (if $n == null or $n < $min then $min elif $n == $max then $min else $max end)
    managers: [kube-controller-manager]
    cause: a HorizontalPodAutoscaler sets the replicas
    doubt: the load makes the autoscaler choose another number
    certain: .spec.replicas | . == null or . < ($trigger.spec.minReplicas // 1) or . > $trigger.spec.maxReplicas
    remedy: delete replicas, and leave the number to the autoscaler
    respect: true
    source: https://github.com/argoproj/argo-cd/issues/5105

  - id: hpa-metric-order
    kinds: [autoscaling/HorizontalPodAutoscaler]
    change: |
      def cpu: .resource | .name == "cpu" and (.target.averageUtilization // .targetAverageUtilization) != null;
      rewrite(.spec.metrics; map(select(cpu | not)) + map(select(cpu)))
    by: server
    product: kubernetes
    versions: <1.27.0
    gone: true
    cause: the API server moves the CPU metric to the end of the list
    remedy: list the CPU metric last
    ignore: .spec.metrics
    source: https://github.com/kubernetes/kubernetes/issues/74099

  - id: aggregated-cluster-role
    kinds: [rbac.authorization.k8s.io/ClusterRole]
    mentions: [aggregationRule]
    change: 'select(.aggregationRule != null) | .rules = [{apiGroups: ["<aggregated>"], resources: ["<aggregated>"], verbs: ["<aggregated>"]}]'
    managers: [clusterrole-aggregation-controller]
    cause: Kubernetes overwrites the rules of an aggregated ClusterRole
    remedy: delete rules
    ignore: .rules
    source: https://github.com/argoproj/argo-cd/issues/2382

  - id: service-cluster-ip
    kinds: [Service]
    mentions: [clusterIP]
    change: 'select(.spec.type != "ExternalName" and (.spec | has("clusterIP")) and (.spec.clusterIP // "") == "") | .spec.clusterIP = "<allocated>"'
    by: server
    cause: the API server fills an empty clusterIP
    remedy: delete clusterIP
    source: https://github.com/argoproj/argo-cd/issues/2150

  - id: service-node-port
    kinds: [Service]
    mentions: [nodePort]
    change: |
      select(.spec | .type == "NodePort" or .type == "LoadBalancer" and .allocateLoadBalancerNodePorts != false)
      | (.spec.ports[]? | select(has("nodePort") and (.nodePort // 0) == 0)).nodePort = 30000
    by: server
    cause: the API server fills an empty nodePort
    remedy: delete nodePort
    source: https://github.com/argoproj/argo-cd/issues/2150

  - id: service-account-token
    kinds: [Secret]
    change: |
      select(.type == "kubernetes.io/service-account-token")
      | if has("data") and (.data | length) == 0 then .data.token = injected else (.data | placeholder("token", "ca.crt")) = injected end
    managers: [kube-controller-manager]
    cause: Kubernetes fills the data of a ServiceAccount's token Secret
    remedy: delete data
    respect: true
    source: https://kubernetes.io/docs/concepts/configuration/secret/#serviceaccount-token-secrets

  - id: claim-template-type
    kinds: [apps/StatefulSet]
    mentions: [volumeClaimTemplates]
    change: .spec.volumeClaimTemplates[]? |= (fill(.apiVersion; "v1") | fill(.kind; "PersistentVolumeClaim"))
    by: server
    cause: the API server adds apiVersion and kind to each claim template
    source: https://github.com/argoproj/argo-cd/issues/11143

  - id: resource-field-divisor
    kinds: [Pod, apps/*, batch/*]
    mentions: [resourceFieldRef]
    change: (.. | objects | .resourceFieldRef | objects) |= fill(.divisor; "0")
    by: server
    cause: the API server adds a divisor to each resourceFieldRef
    source: https://github.com/crossplane/crossplane/issues/4509
