package workload

import (
	"cmp"
	"slices"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

var (
	serviceAccount = manifest.GroupKind{Kind: "ServiceAccount"}
	priorityClass  = manifest.GroupKind{Group: "scheduling.k8s.io", Kind: "PriorityClass"}
)

// Complete does to a new object what the API server's built-in admission plugins and allocators do, which policies then
// see. It marks as unknown what they take from outside the repository.
func Complete(object policy.Object, cluster policy.Cluster) policy.Object {
	object = object.WithAssignedMetadata()
	switch object.Body.GroupKind() {
	case policy.Pod:
		object = withPriority(withTolerations(withAccount(object, cluster)), cluster)
		return object.WithAssigned("/status")
	case policy.Claim:
		object = withFinalizer(object, "kubernetes.io/pvc-protection")
		return assignAbsent(object, "/spec/storageClassName")
	case manifest.GroupKind{Kind: "PersistentVolume"}:
		return withFinalizer(object, "kubernetes.io/pv-protection")
	case manifest.Namespace:
		return object.WithAssigned("/spec/finalizers")
	case job:
		return assignAbsent(object, "/spec/selector")
	case manifest.GroupKind{Group: "networking.k8s.io", Kind: "Ingress"}:
		return assignAbsent(object, "/spec/ingressClassName")
	case manifest.GroupKind{Kind: "Service"}:
		return withAddresses(object)
	}
	return object
}

func assignAbsent(object policy.Object, fields ...string) policy.Object {
	absent := slices.DeleteFunc(fields, func(field string) bool { return manifest.Has(object.Body, field) })
	return object.WithAssigned(absent...)
}

func withFinalizer(object policy.Object, finalizer string) policy.Object {
	if !slices.Contains(manifest.Strings(object.Body, "metadata", "finalizers"), finalizer) {
		object.Body = appendTo(object.Body, "/metadata/finalizers", finalizer)
	}
	return object
}

func withAddresses(service policy.Object) policy.Object {
	serviceType := manifest.String(service.Body, "spec", "type")
	if serviceType == "ExternalName" {
		return service
	}
	fields := []string{"/spec/clusterIP", "/spec/clusterIPs", "/spec/ipFamilies", "/spec/ipFamilyPolicy"}
	if serviceType == "NodePort" || serviceType == "LoadBalancer" {
		for i := range manifest.List(service.Body, "spec", "ports") {
			fields = append(fields, manifest.Index("/spec/ports", i)+"/nodePort")
		}
	}
	return assignAbsent(service, fields...)
}

const (
	tokenPath   = "/var/run/secrets/kubernetes.io/serviceaccount"
	tokenVolume = "kube-api-access-00000"
)

// withAccount names the pod's ServiceAccount, and adds its pull secrets and its token.
func withAccount(pod policy.Object, cluster policy.Cluster) policy.Object {
	name := cmp.Or(manifest.String(pod.Body, "spec", "serviceAccountName"), "default")
	pod.Body = manifest.Merge(pod.Body, manifest.Map{"spec": manifest.Map{"serviceAccountName": name, "serviceAccount": name}})
	var account manifest.Object
	for _, candidate := range cluster.Objects(serviceAccount, pod.Body.Namespace()) {
		if candidate.Body.Name() == name {
			account = candidate.Body
		}
	}
	if secrets := manifest.List(account, "imagePullSecrets"); account == nil {
		pod = assignAbsent(pod, "/spec/imagePullSecrets")
	} else if len(secrets) > 0 && !manifest.Has(pod.Body, "/spec/imagePullSecrets") {
		pod.Body = manifest.Set(pod.Body, "/spec/imagePullSecrets", secrets)
	}
	mounts := manifest.Get(pod.Body, "spec", "automountServiceAccountToken")
	if mounts == nil {
		mounts = account["automountServiceAccountToken"]
	}
	if mounts == false {
		return pod
	}
	return withToken(pod)
}

func withToken(pod policy.Object) policy.Object {
	mounted := false
	for _, list := range []string{"containers", "initContainers"} {
		for i, container := range manifest.Maps(pod.Body, "spec", list) {
			mounts := manifest.Maps(container, "volumeMounts")
			if slices.ContainsFunc(mounts, func(mount manifest.Map) bool { return mount["mountPath"] == tokenPath }) {
				continue
			}
			mount := manifest.Map{"name": tokenVolume, "mountPath": tokenPath, "readOnly": true}
			pod.Body = appendTo(pod.Body, manifest.Index("/spec/"+list, i)+"/volumeMounts", mount)
			mounted = true
		}
	}
	if mounted {
		token := manifest.Map{"serviceAccountToken": manifest.Map{"path": "token", "expirationSeconds": 3607}}
		projected := manifest.Map{"defaultMode": 0o644, "sources": []any{token}}
		pod.Body = appendTo(pod.Body, "/spec/volumes", manifest.Map{"name": tokenVolume, "projected": projected})
	}
	return pod
}

func withTolerations(pod policy.Object) policy.Object {
	for _, taint := range []string{"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"} {
		tolerated := slices.ContainsFunc(manifest.Maps(pod.Body, "spec", "tolerations"), func(toleration manifest.Map) bool {
			key := cmp.Or(manifest.String(toleration, "key"), taint)
			effect := cmp.Or(manifest.String(toleration, "effect"), "NoExecute")
			return key == taint && effect == "NoExecute"
		})
		if !tolerated {
			toleration := manifest.Map{"key": taint, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}
			pod.Body = appendTo(pod.Body, "/spec/tolerations", toleration)
		}
	}
	return pod
}

func withPriority(pod policy.Object, cluster policy.Cluster) policy.Object {
	if manifest.String(pod.Body, "spec", "priorityClassName") == "" {
		for _, class := range cluster.Objects(priorityClass, "") {
			if class.Body["globalDefault"] == true {
				pod.Body = manifest.Set(pod.Body, "/spec/priorityClassName", class.Body.Name())
			}
		}
	}
	return assignAbsent(pod, "/spec/priority", "/spec/preemptionPolicy")
}

func appendTo(object manifest.Object, field string, item any) manifest.Object {
	found, _ := manifest.Lookup(object, field)
	items, _ := found.([]any)
	return manifest.Set(object, field, append(slices.Clip(items), item))
}
