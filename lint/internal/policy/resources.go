package policy

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/synclint/synclint/internal/quantity"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// Container is a container of a pod, and where it stands there.
type Container struct {
	*corev1.Container
	Field string
}

// Containers returns a pod's containers, then its init containers.
func Containers(pod *corev1.Pod) []Container {
	var all []Container
	for i := range pod.Spec.Containers {
		all = append(all, Container{&pod.Spec.Containers[i], manifest.Index("/spec/containers", i)})
	}
	for i := range pod.Spec.InitContainers {
		all = append(all, Container{&pod.Spec.InitContainers[i], manifest.Index("/spec/initContainers", i)})
	}
	return all
}

// Quantities reads a map of resource names to quantities. It leaves out what is no quantity, and reports whether all were.
func Quantities(entries manifest.Map) (list corev1.ResourceList, complete bool) {
	list = corev1.ResourceList{}
	for name, value := range entries {
		if parsed, ok := quantity.Parse(value); ok {
			list[corev1.ResourceName(name)] = parsed
		}
	}
	return list, len(list) == len(entries)
}
