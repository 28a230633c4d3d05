package plan

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

func kindSet(kinds string) map[string]bool {
	set := map[string]bool{}
	for kind := range strings.FieldsSeq(kinds) {
		set[kind] = true
	}
	return set
}

var builtInHealth = kindSet(`Pod Service PersistentVolumeClaim apps/Deployment apps/StatefulSet apps/ReplicaSet apps/DaemonSet
	batch/Job networking.k8s.io/Ingress autoscaling/HorizontalPodAutoscaler apiregistration.k8s.io/APIService
	argoproj.io/Workflow`)

// bundledHealth holds the commoner kinds for which Argo CD ships a script.
var bundledHealth = kindSet(`argoproj.io/ApplicationSet argoproj.io/Rollout argoproj.io/AnalysisRun argoproj.io/Experiment
	argoproj.io/EventBus apps.openshift.io/DeploymentConfig route.openshift.io/Route operators.coreos.com/Subscription
	bitnami.com/SealedSecret cert-manager.io/Certificate cert-manager.io/Issuer cert-manager.io/ClusterIssuer
	external-secrets.io/ExternalSecret external-secrets.io/ClusterExternalSecret external-secrets.io/PushSecret
	external-secrets.io/SecretStore external-secrets.io/ClusterSecretStore onepassword.com/OnePasswordItem
	postgresql.cnpg.io/Cluster rabbitmq.com/RabbitmqCluster k8s.keycloak.org/Keycloak k8s.mariadb.com/MariaDB
	kafka.strimzi.io/Kafka kafka.strimzi.io/KafkaTopic kafka.strimzi.io/KafkaUser keda.sh/ScaledObject
	monitoring.coreos.com/Prometheus opentelemetry.io/OpenTelemetryCollector pkg.crossplane.io/Provider
	serving.knative.dev/Service snapshot.storage.k8s.io/VolumeSnapshot`)

func hasHealth(kind manifest.GroupKind, settings *argocd.Settings) bool {
	if kind == manifest.Application {
		return applicationHealth(settings).On
	}
	return builtInHealth[kind.String()] || bundledHealth[kind.String()] || settings.HasHealthCheck(kind)
}

// Gate says whether a parent's later steps wait for the Applications of its earlier ones.
type Gate struct {
	On bool
	// Doubt says what, unseen, could turn the answer round.
	Doubt string
	// needsSync is set if a child must be Synced to count as Healthy.
	needsSync bool
}

// applicationHealth says whether an Application has a health check.
func applicationHealth(settings *argocd.Settings) Gate {
	if settings.HasHealthCheck(manifest.Application) {
		script := settings.Value(argocd.MainConfigMap, argocd.ApplicationHealthKey)
		// A script that never looks at the object is there to turn the wait off.
		return Gate{On: script == "" || strings.Contains(script, "obj"), needsSync: strings.Contains(script, "status.sync")}
	}
	if file := settings.Unreadable[argocd.ApplicationHealthKey]; file != "" {
		return Gate{On: true, Doubt: "if " + file + " gives Applications a health check"}
	}
	if file := settings.Unreadable["resource.customizations"]; file != "" {
		return Gate{Doubt: "unless " + file + " sets that health check"}
	}
	if !settings.Seen[argocd.MainConfigMap] {
		return Gate{Doubt: "unless argocd-cm, which is not in the repository, has that health check"}
	}
	return Gate{}
}

// staysUnhealthy reports whether an Application is not Healthy while some of its objects, or all, are missing.
func staysUnhealthy(app *fleet.App, missing []*fleet.Object, isAll bool) bool {
	settings := app.Installation.Settings
	if settings.Version.AtLeast(3, 4) {
		return isAll
	}
	return slices.ContainsFunc(missing, func(object *fleet.Object) bool {
		kind := object.Body.GroupKind()
		return object.IsCompared() && kind != manifest.Application && (builtInHealth[kind.String()] || settings.HasHealthCheck(kind))
	})
}
