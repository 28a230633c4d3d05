package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

var (
	claim          = manifest.GroupKind{Kind: "PersistentVolumeClaim"}
	serviceAccount = manifest.GroupKind{Kind: "ServiceAccount"}
	storageClass   = manifest.GroupKind{Group: "storage.k8s.io", Kind: "StorageClass"}
)

// podSpecs says where each kind of workload has its pod.
var podSpecs = map[string]string{
	"Pod": "/spec", "apps/Deployment": "/spec/template/spec", "apps/StatefulSet": "/spec/template/spec",
	"apps/DaemonSet": "/spec/template/spec", "apps/ReplicaSet": "/spec/template/spec", "batch/Job": "/spec/template/spec",
	"argoproj.io/Rollout": "/spec/template/spec", "apps.openshift.io/DeploymentConfig": "/spec/template/spec",
	"batch/CronJob": "/spec/jobTemplate/spec/template/spec",
}

func podOf(object *fleet.Object) (pod manifest.Map, pointer string) {
	pointer, isWorkload := podSpecs[object.Body.GroupKind().String()]
	if !isWorkload {
		return nil, ""
	}
	return manifest.MapAt(object.Body, manifest.Keys(pointer)...), pointer
}

// reference is a field that names an object without which its own cannot become healthy.
type reference struct {
	to    fleet.Key
	field string
	doubt string
}

func references(object *fleet.Object) []reference {
	var found []reference
	// add takes the name from a block's key, unless the block is optional.
	add := func(kind manifest.GroupKind, block manifest.Map, pointer, key, doubt string) {
		if name := manifest.String(block, key); name != "" && block["optional"] != true {
			to := fleet.Key{GroupKind: kind, Namespace: object.Namespace, Name: name}
			if strings.HasPrefix(kind.Kind, "Cluster") {
				to.Namespace = ""
			}
			found = append(found, reference{to, pointer + "/" + key, doubt})
		}
	}
	switch kind := object.Body.GroupKind(); kind.String() {
	case "cert-manager.io/Certificate":
		issuer := manifest.MapAt(object.Body, "spec", "issuerRef")
		add(manifest.GroupKind{Group: cmp.Or(manifest.String(issuer, "group"), kind.Group), Kind: cmp.Or(manifest.String(issuer, "kind"), "Issuer")}, issuer, "/spec/issuerRef", "name", "")
	case "external-secrets.io/ExternalSecret":
		store := manifest.MapAt(object.Body, "spec", "secretStoreRef")
		add(manifest.GroupKind{Group: kind.Group, Kind: cmp.Or(manifest.String(store, "kind"), "SecretStore")}, store, "/spec/secretStoreRef", "name", "")
	}
	pod, at := podOf(object)
	if pod == nil {
		return found
	}
	account := "serviceAccountName"
	if manifest.String(pod, account) == "" {
		account = "serviceAccount"
	}
	if pod[account] != "default" {
		add(serviceAccount, pod, at, account, "")
	}
	mounted := map[string]bool{}
	for _, list := range []string{"initContainers", "containers"} {
		for i, container := range manifest.Maps(pod, list) {
			here := manifest.Index(at+"/"+list, i)
			for j, from := range manifest.Maps(container, "envFrom") {
				add(manifest.ConfigMap, manifest.MapAt(from, "configMapRef"), manifest.Index(here+"/envFrom", j)+"/configMapRef", "name", "")
				add(manifest.Secret, manifest.MapAt(from, "secretRef"), manifest.Index(here+"/envFrom", j)+"/secretRef", "name", "")
			}
			for j, variable := range manifest.Maps(container, "env") {
				if from := manifest.MapAt(variable, "valueFrom"); from != nil {
					add(manifest.ConfigMap, manifest.MapAt(from, "configMapKeyRef"), manifest.Index(here+"/env", j)+"/valueFrom/configMapKeyRef", "name", "")
					add(manifest.Secret, manifest.MapAt(from, "secretKeyRef"), manifest.Index(here+"/env", j)+"/valueFrom/secretKeyRef", "name", "")
				}
			}
			for _, mount := range manifest.Maps(container, "volumeMounts") {
				mounted[manifest.String(mount, "name")] = true
			}
		}
	}
	for i, volume := range manifest.Maps(pod, "volumes") {
		here, doubt := manifest.Index(at+"/volumes", i), ""
		// The scheduler waits for every claim, but the kubelet only for volumes that are in use.
		if !mounted[manifest.String(volume, "name")] {
			doubt = "if a container mounts that volume"
		}
		add(claim, manifest.MapAt(volume, "persistentVolumeClaim"), here+"/persistentVolumeClaim", "claimName", "")
		add(manifest.ConfigMap, manifest.MapAt(volume, "configMap"), here+"/configMap", "name", doubt)
		add(manifest.Secret, manifest.MapAt(volume, "secret"), here+"/secret", "secretName", doubt)
		for j, projected := range manifest.Maps(volume, "projected", "sources") {
			add(manifest.ConfigMap, manifest.MapAt(projected, "configMap"), manifest.Index(here+"/projected/sources", j)+"/configMap", "name", doubt)
			add(manifest.Secret, manifest.MapAt(projected, "secret"), manifest.Index(here+"/projected/sources", j)+"/secret", "name", doubt)
		}
	}
	return found
}

// secretNames says where each kind that makes a Secret has its name. The first field that is set counts.
var secretNames = map[string][]string{
	"external-secrets.io/ExternalSecret":       {"/spec/target/name", "/metadata/name"},
	"bitnami.com/SealedSecret":                 {"/metadata/name"},
	"cert-manager.io/Certificate":              {"/spec/secretName"},
	"onepassword.com/OnePasswordItem":          {"/metadata/name"},
	"secrets.hashicorp.com/VaultStaticSecret":  {"/spec/destination/name"},
	"secrets.hashicorp.com/VaultDynamicSecret": {"/spec/destination/name"},
	"secrets.infisical.com/InfisicalSecret":    {"/spec/managedSecretReference/secretName", "/spec/managedKubeSecretReferences/0/secretName"},
}

var scriptedCreation = regexp.MustCompile(`\bcreate\s+(secret\s+(?:generic|tls|docker-registry)|configmap|cm)\s+["']?([a-z0-9][a-z0-9.-]*)`)

// made returns what exists once an object has been applied and acted on: itself first.
func made(object *fleet.Object) []fleet.Key {
	keys := []fleet.Key{object.Key()}
	add := func(kind manifest.GroupKind, name string) {
		keys = append(keys, fleet.Key{GroupKind: kind, Namespace: object.Namespace, Name: name})
	}
	policy := manifest.String(object.Body, "spec", "target", "creationPolicy")
	switch kind := keys[0].String(); {
	case secretNames[kind] != nil && policy != "Merge" && policy != "None":
		if i := slices.IndexFunc(secretNames[kind], func(field string) bool { return textAt(object, field) != "" }); i >= 0 {
			add(manifest.Secret, textAt(object, secretNames[kind][i]))
		}
	case kind == "postgresql.cnpg.io/Cluster" && manifest.Get(object.Body, "spec", "bootstrap", "initdb", "secret") == nil:
		add(manifest.Secret, object.Body.Name()+"-app")
	case kind == "batch/Job":
		pod, _ := podOf(object)
		for _, container := range slices.Concat(manifest.Maps(pod, "initContainers"), manifest.Maps(pod, "containers")) {
			script := strings.Join(slices.Concat(manifest.Strings(container, "command"), manifest.Strings(container, "args")), " ")
			for _, match := range scriptedCreation.FindAllStringSubmatch(script, -1) {
				if strings.HasPrefix(match[1], "secret") {
					add(manifest.Secret, match[2])
				} else {
					add(manifest.ConfigMap, match[2])
				}
			}
		}
	}
	return keys
}

func textAt(object *fleet.Object, pointer string) string {
	value, _ := manifest.Lookup(object.Body, pointer)
	return manifest.Text(value)
}
