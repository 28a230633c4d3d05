package apiserver

import (
	"cmp"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// templates holds, for each kind whose controller makes pods, the pointer of its pod template.
var templates = map[manifest.GroupKind]string{
	{Kind: "ReplicationController"}:      "/spec/template",
	{Group: "apps", Kind: "DaemonSet"}:   "/spec/template",
	{Group: "apps", Kind: "Deployment"}:  "/spec/template",
	{Group: "apps", Kind: "ReplicaSet"}:  "/spec/template",
	{Group: "apps", Kind: "StatefulSet"}: "/spec/template",
	{Group: "batch", Kind: "CronJob"}:    "/spec/jobTemplate/spec/template",
	{Group: "batch", Kind: "Job"}:        "/spec/template",
}

// PodOf returns the pod that a workload's controller asks for, before defaults, or nil if the object makes none.
// A pointer into the pod, put after template, is a pointer into the workload.
func PodOf(workload manifest.Object) (pod manifest.Object, template string) {
	template, makesPods := templates[workload.GroupKind()]
	if !makesPods {
		return nil, ""
	}
	written := manifest.MapAt(workload, manifest.Keys(template)...)
	if manifest.MapAt(written, "spec") == nil {
		return nil, ""
	}
	owner := cmp.Or(workload.Name(), strings.TrimSuffix(manifest.String(workload, "metadata", "generateName"), "-"))
	metadata := manifest.Map{"name": owner + "-0", "namespace": workload.Namespace()}
	for _, key := range []string{"labels", "annotations", "finalizers"} {
		if value := manifest.Get(written, "metadata", key); value != nil {
			metadata[key] = value
		}
	}
	pod = manifest.Object{"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": written["spec"]}
	return withClaims(pod, manifest.Maps(workload, "spec", "volumeClaimTemplates")), template
}

// withClaims gives a StatefulSet's pod a volume for each claim template. The controller puts them first. Here they come
// last, or in place of the volume that they override, so that the indices of the others hold.
func withClaims(pod manifest.Object, claims []manifest.Map) manifest.Object {
	for _, claim := range claims {
		name := manifest.String(claim, "metadata", "name")
		volume := manifest.Map{"name": name, "persistentVolumeClaim": manifest.Map{"claimName": name + "-" + pod.Name()}}
		volumes := []any{}
		overrides := false
		for _, written := range manifest.Maps(pod, "spec", "volumes") {
			if written["name"] == name {
				written = volume
				overrides = true
			}
			volumes = append(volumes, written)
		}
		if !overrides {
			volumes = append(volumes, volume)
		}
		pod = manifest.Set(pod, "/spec/volumes", volumes)
	}
	return pod
}
