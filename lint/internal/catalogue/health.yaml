# The kinds whose health Argo CD assesses in Go.
builtIn: [
  Pod, Service, PersistentVolumeClaim, apps/Deployment, apps/StatefulSet, apps/ReplicaSet, apps/DaemonSet, batch/Job,
  networking.k8s.io/Ingress, autoscaling/HorizontalPodAutoscaler, apiregistration.k8s.io/APIService,
  argoproj.io/Workflow,
]

# The commoner kinds for which Argo CD ships a script.
bundled: [
  argoproj.io/ApplicationSet, argoproj.io/Rollout, argoproj.io/AnalysisRun, argoproj.io/Experiment,
  argoproj.io/EventBus, apps.openshift.io/DeploymentConfig, route.openshift.io/Route,
  operators.coreos.com/Subscription, bitnami.com/SealedSecret, cert-manager.io/Certificate, cert-manager.io/Issuer,
  cert-manager.io/ClusterIssuer, external-secrets.io/ExternalSecret, external-secrets.io/ClusterExternalSecret,
  external-secrets.io/PushSecret, external-secrets.io/SecretStore, external-secrets.io/ClusterSecretStore,
  onepassword.com/OnePasswordItem, postgresql.cnpg.io/Cluster, rabbitmq.com/RabbitmqCluster,
  k8s.keycloak.org/Keycloak, k8s.mariadb.com/MariaDB, kafka.strimzi.io/Kafka, kafka.strimzi.io/KafkaTopic,
  kafka.strimzi.io/KafkaUser, keda.sh/ScaledObject, monitoring.coreos.com/Prometheus,
  opentelemetry.io/OpenTelemetryCollector, pkg.crossplane.io/Provider, serving.knative.dev/Service,
  snapshot.storage.k8s.io/VolumeSnapshot,
]
