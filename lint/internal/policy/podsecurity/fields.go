package podsecurity

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	standards "k8s.io/pod-security-admission/policy"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// reading lists the fields that a check reads, of the pod and of each container. A * stands for each item or entry.
type reading struct {
	pod, container []string
	// presence is set if only the presence of the fields counts, and not their values.
	presence bool
}

var readings = map[standards.CheckID]reading{
	"allowPrivilegeEscalation": {container: []string{"/securityContext/allowPrivilegeEscalation"}},
	"appArmorProfile": {
		pod:       []string{"/spec/securityContext/appArmorProfile/type", annotations},
		container: []string{"/securityContext/appArmorProfile/type"},
	},
	"capabilities_baseline": {container: []string{"/securityContext/capabilities/add/*"}},
	"capabilities_restricted": {
		container: []string{"/securityContext/capabilities/drop", "/securityContext/capabilities/add/*"},
	},
	"hostNamespaces":  {pod: []string{"/spec/hostNetwork", "/spec/hostPID", "/spec/hostIPC"}},
	"hostPathVolumes": {pod: []string{"/spec/volumes/*/hostPath"}, presence: true},
	"hostPorts":       {container: []string{"/ports/*/hostPort"}},
	"hostProbesAndHostLifecycle": {
		container: []string{"/*/httpGet/host", "/*/tcpSocket/host", "/lifecycle/*/httpGet/host", "/lifecycle/*/tcpSocket/host"},
	},
	"privileged":           {container: []string{"/securityContext/privileged"}},
	"procMount":            {container: []string{"/securityContext/procMount"}},
	"procMount_restricted": {container: []string{"/securityContext/procMount"}},
	"restrictedVolumes":    {pod: []string{"/spec/volumes/*"}, presence: true},
	"runAsNonRoot": {
		pod:       []string{"/spec/securityContext/runAsNonRoot"},
		container: []string{"/securityContext/runAsNonRoot"},
	},
	"runAsUser": {
		pod:       []string{"/spec/securityContext/runAsUser"},
		container: []string{"/securityContext/runAsUser"},
	},
	"seLinuxOptions": {
		pod:       []string{"/spec/securityContext/seLinuxOptions/*"},
		container: []string{"/securityContext/seLinuxOptions/*"},
	},
	"seccompProfile_baseline": {
		pod:       []string{"/spec/securityContext/seccompProfile/type", annotations},
		container: []string{"/securityContext/seccompProfile/type"},
	},
	"seccompProfile_restricted": {
		pod:       []string{"/spec/securityContext/seccompProfile/type"},
		container: []string{"/securityContext/seccompProfile/type"},
	},
	"sysctls": {pod: []string{"/spec/securityContext/sysctls/*"}},
	"windowsHostProcess": {
		pod:       []string{"/spec/securityContext/windowsOptions/hostProcess"},
		container: []string{"/securityContext/windowsOptions/hostProcess"},
	},
}

// annotations stands for those annotations that set a security profile.
const annotations = "/metadata/annotations/*"

// expand returns the fields of a pod that fit the patterns, below a field.
func expand(pod manifest.Map, below string, patterns []string) []string {
	var fields []string
	for _, pattern := range patterns {
		head, tail, hasWildcard := strings.Cut(pattern, "/*")
		parent, exists := manifest.Lookup(pod, below+head)
		if exists && !hasWildcard {
			fields = append(fields, below+head)
			continue
		}
		switch parent := parent.(type) {
		case []any:
			for i := range parent {
				fields = append(fields, expand(pod, manifest.Index(below+head, i), []string{tail})...)
			}
		case manifest.Map:
			for _, key := range manifest.SortedKeys(parent) {
				if pattern != annotations || strings.Contains(key, ".security.") {
					fields = append(fields, expand(pod, below+head+manifest.Pointer(key), []string{tail})...)
				}
			}
		}
	}
	return fields
}

// unknowns returns what is missing among the values that the check reads.
func (c check) unknowns(object policy.Object) []policy.Missing {
	reads := readings[c.id]
	if reads.presence {
		return nil
	}
	var missing []policy.Missing
	read := func(below string, patterns []string) {
		fields := expand(object.Body, below, patterns)
		// A field that the cluster fills in is not there yet.
		for _, pattern := range patterns {
			fields = append(fields, below+pattern)
		}
		for _, field := range fields {
			missing = append(missing, object.UnknownAt(field)...)
		}
	}
	read("", reads.pod)
	for _, container := range expand(object.Body, "", []string{"/spec/containers/*", "/spec/initContainers/*"}) {
		read(container, reads.container)
	}
	return missing
}

// offendingField finds what a failed check objects to. It first tries the pod without containers, then with each one
// alone. Within the part that fails, the field is the first without which the check says something else.
func (c check) offendingField(object policy.Object, pod *corev1.Pod) string {
	reads := readings[c.id]
	alone := *pod
	alone.Spec.Containers = nil
	alone.Spec.InitContainers = nil
	if !c.run(&alone).Allowed {
		return c.decisive(object, pod, expand(object.Body, "", reads.pod), "/spec")
	}
	for _, container := range policy.Containers(pod) {
		alone.Spec.Containers = []corev1.Container{*container.Container}
		if c.run(&alone).Allowed {
			continue
		}
		// If nothing that is written decides, then the first field is lacking.
		lacking := container.Field
		if len(reads.container) > 0 {
			first, _, _ := strings.Cut(reads.container[0], "/*")
			lacking += first
		}
		return c.decisive(object, pod, expand(object.Body, container.Field, reads.container), lacking)
	}
	return "/spec"
}

func (c check) decisive(object policy.Object, pod *corev1.Pod, fields []string, otherwise string) string {
	result := c.run(pod)
	i := slices.IndexFunc(fields, func(field string) bool {
		without, err := policy.Decode[corev1.Pod](policy.Object{Body: manifest.Remove(object.Body, field), Unknown: object.Unknown})
		if err != nil {
			return false
		}
		// Taking away a value that is right makes the complaint longer.
		other := c.run(without)
		return other.Allowed || len(other.ForbiddenDetail) < len(result.ForbiddenDetail)
	})
	switch {
	case i >= 0:
		return fields[i]
	case len(fields) > 0:
		return fields[0]
	}
	return otherwise
}
