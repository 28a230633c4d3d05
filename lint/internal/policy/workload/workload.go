// Package workload makes the objects that Kubernetes' controllers create for a workload, which pass admission too.
package workload

import (
	"strings"

	"github.com/synclint/synclint/lint/internal/apiserver"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// Child is an object that a controller creates, before defaults.
type Child struct {
	policy.Object
	// Template, put before a pointer into the child, gives a pointer into its parent.
	Template string
	// Copies is the least number that must exist at once.
	Copies int
	// Transient is set for one that ends by itself.
	Transient bool
}

var (
	cronJob     = manifest.GroupKind{Group: "batch", Kind: "CronJob"}
	job         = manifest.GroupKind{Group: "batch", Kind: "Job"}
	daemonSet   = manifest.GroupKind{Group: "apps", Kind: "DaemonSet"}
	deployment  = manifest.GroupKind{Group: "apps", Kind: "Deployment"}
	statefulSet = manifest.GroupKind{Group: "apps", Kind: "StatefulSet"}
)

// ChildKinds lists the kinds that a Child can have.
var ChildKinds = []manifest.GroupKind{policy.Pod, policy.Claim, job}

// MakesPods reports whether a kind is a workload.
func MakesPods(object manifest.Object) bool {
	pod, _ := apiserver.PodOf(object)
	return pod != nil
}

// Children returns what is created for an object: a CronJob's Job, a StatefulSet's claims, and any workload's pod.
func Children(parent policy.Object) []Child {
	kind := parent.Body.GroupKind()
	pod, template := apiserver.PodOf(parent.Body)
	copies := copiesOf(parent.Body)
	if pod == nil || copies <= 0 {
		return nil
	}
	if kind == cronJob {
		return []Child{jobOf(parent)}
	}
	var children []Child
	for i, claim := range manifest.Maps(parent.Body, "spec", "volumeClaimTemplates") {
		children = append(children, claimOf(parent, claim, i, copies))
	}
	child := newChild(parent, pod, template, copies)
	child.Transient = kind == job
	child.own(parent.Body)
	child.addControllerFields(parent.Body)
	return append(children, child)
}

func copiesOf(workload manifest.Object) int {
	spec := manifest.MapAt(workload, "spec")
	if spec["suspend"] == true || spec["paused"] == true {
		return 0
	}
	replicas, stated := spec["replicas"].(int)
	switch {
	case spec["parallelism"] == 0, spec["completions"] == 0:
		return 0
	case stated:
		return replicas
	}
	// A Job gets through with one pod at a time, and the number of nodes is not known.
	return 1
}

// newChild passes on the unknown values in a template.
func newChild(parent policy.Object, body manifest.Object, template string, copies int) Child {
	unknown := map[string]policy.Missing{}
	for field, missing := range parent.Unknown {
		if manifest.Within(field, template) || field == "/metadata/namespace" {
			unknown[strings.TrimPrefix(field, template)] = missing
		}
	}
	object := policy.Object{Body: body, Unknown: unknown}
	return Child{Object: object.WithAssigned("/metadata/name"), Template: template, Copies: copies}
}

func fromTemplate(parent manifest.Object, apiVersion, kind string, template manifest.Map) manifest.Object {
	return manifest.Merge(template, manifest.Map{
		"apiVersion": apiVersion,
		"kind":       kind,
		"metadata":   manifest.Map{"name": parent.Name() + "-0", "namespace": parent.Namespace()},
	})
}

func jobOf(parent policy.Object) Child {
	body := fromTemplate(parent.Body, "batch/v1", job.Kind, manifest.MapAt(parent.Body, "spec", "jobTemplate"))
	child := newChild(parent, body, "/spec/jobTemplate", 1)
	child.Transient = true
	child.own(parent.Body)
	return child
}

func claimOf(parent policy.Object, template manifest.Map, index, copies int) Child {
	body := fromTemplate(parent.Body, "v1", policy.Claim.Kind, template)
	body = manifest.Set(body, "/metadata/name", manifest.String(template, "metadata", "name")+"-"+parent.Body.Name()+"-0")
	for key, value := range manifest.MapAt(parent.Body, "spec", "selector", "matchLabels") {
		body = manifest.Set(body, manifest.Pointer("metadata", "labels", key), value)
	}
	return newChild(parent, body, manifest.Index("/spec/volumeClaimTemplates", index), copies)
}

// assign sets a field whose presence is certain and whose value is not.
func (c *Child) assign(field string) {
	c.Body = manifest.Set(c.Body, field, "0")
	c.Object = c.WithAssigned(field)
}

func (c *Child) own(parent manifest.Object) {
	owner := manifest.Map{
		"apiVersion":         parent.APIVersion(),
		"kind":               parent.Kind(),
		"name":               parent.Name(),
		"controller":         true,
		"blockOwnerDeletion": true,
	}
	if parent.GroupKind() == deployment {
		owner["kind"] = "ReplicaSet"
	}
	c.Body = manifest.Set(c.Body, "/metadata/ownerReferences", []any{owner})
	c.assign("/metadata/ownerReferences/0/uid")
	if parent.GroupKind() == deployment || parent.Name() == "" {
		c.assign("/metadata/ownerReferences/0/name")
	}
}

// controllerLabels holds the labels that each controller gives its pods.
var controllerLabels = map[manifest.GroupKind][]string{
	deployment:  {"pod-template-hash"},
	daemonSet:   {"controller-revision-hash", "pod-template-generation"},
	statefulSet: {"controller-revision-hash", "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"},
	job:         {"job-name", "controller-uid", "batch.kubernetes.io/job-name", "batch.kubernetes.io/controller-uid"},
}

func (c *Child) addControllerFields(parent manifest.Object) {
	c.Body = manifest.Set(c.Body, "/metadata/generateName", parent.Name()+"-")
	c.Object = c.WithAssigned("/metadata/generateName")
	for _, label := range controllerLabels[parent.GroupKind()] {
		c.assign(manifest.Pointer("metadata", "labels", label))
	}
	switch parent.GroupKind() {
	case statefulSet:
		c.assign("/spec/hostname")
		if service := manifest.String(parent, "spec", "serviceName"); service != "" {
			c.Body = manifest.Set(c.Body, "/spec/subdomain", service)
		}
	case daemonSet:
		// The controller ties each pod to its node, and lets it stay on one that is in trouble.
		c.Object = c.WithAssigned("/spec/affinity", "/spec/tolerations")
	}
}
