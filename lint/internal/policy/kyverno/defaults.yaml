# The settings that Kyverno's chart renders by default, less the filters for the chart's own objects. NAMESPACE stands
# for the namespace of the release.
defaultRegistry: docker.io
enableDefaultRegistryMutation: "true"
resourceFilters: >-
  [*/*,NAMESPACE,*] [*/*,kube-system,*] [*/*,kube-public,*] [*/*,kube-node-lease,*] [Event,*,*] [Node,*,*]
  [APIService,*,*] [Binding,*,*] [ReplicaSet,*,*] [EphemeralReport,*,*] [ClusterEphemeralReport,*,*]
