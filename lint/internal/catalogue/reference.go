package catalogue

import (
	"cmp"
	_ "embed" // For references.yaml.
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

//go:embed references.yaml
var referencesYAML []byte

var relations = lazyYAML[struct {
	PodTemplates       map[string]string           `yaml:"podTemplates"`
	HealthyWithoutPods []string                    `yaml:"healthyWithoutPods"`
	Pod                []referenceField            `yaml:"pod"`
	Kinds              map[string][]referenceField `yaml:"kinds"`
	SecretMakers       map[string]secretMaker      `yaml:"secretMakers"`
}](referencesYAML)

// referenceField says where a block of an object names another object, or which list holds further such blocks.
type referenceField struct {
	// Each is the path of a list, and References are those of each of its items.
	Each       []string         `yaml:"each"`
	References []referenceField `yaml:"references"`
	// In is the path of the block that holds the name. Of the keys in Name, the first that is set counts.
	In   []string `yaml:"in"`
	Name []string `yaml:"name"`
	// Except is a name that always exists.
	Except string `yaml:"except"`
	// Group and Kind hold unless the block sets the keys GroupKey and KindKey.
	Group    string `yaml:"group"`
	Kind     string `yaml:"kind"`
	GroupKey string `yaml:"groupKey"`
	KindKey  string `yaml:"kindKey"`
	// IfMounted, on a field of a volume, says that it is needed only if a container mounts the volume.
	IfMounted bool `yaml:"ifMounted"`
}

// PodTemplate returns the pointer at which a kind of workload has its pod's metadata and spec. For a Pod it is empty.
func PodTemplate(kind manifest.GroupKind) (pointer string, isWorkload bool) {
	pointer, isWorkload = relations().PodTemplates[kind.String()]
	return pointer, isWorkload
}

// PodSpec returns the spec of a workload's pod and its pointer. The spec is nil if the object has none.
func PodSpec(body manifest.Object) (spec manifest.Map, pointer string) {
	template, isWorkload := PodTemplate(body.GroupKind())
	if !isWorkload {
		return nil, ""
	}
	pointer = template + "/spec"
	return manifest.MapAt(body, manifest.Keys(pointer)...), pointer
}

func containers(pod manifest.Map) []manifest.Map {
	return slices.Concat(manifest.Maps(pod, "initContainers"), manifest.Maps(pod, "containers"))
}

// Reference is a field that names an object without which its own cannot become healthy.
type Reference struct {
	Kind manifest.GroupKind
	Name string
	// ClusterScoped is false for an object in the namespace of the one that names it.
	ClusterScoped bool
	// Field points at the name.
	Field string
	// Unmounted marks a volume that no container mounts. It is needed only if, say, an injected container does.
	Unmounted bool
}

// References returns an object's references, but for the optional ones.
func References(kind manifest.GroupKind, body manifest.Object) []Reference {
	var finder referenceFinder
	finder.search(relations().Kinds[kind.String()], body, "", false)
	if _, isWorkload := PodTemplate(kind); !isWorkload {
		return finder.found
	}
	pod, pointer := PodSpec(body)
	if pod != nil {
		finder.mounted = mountedVolumes(pod)
		finder.search(relations().Pod, pod, pointer, false)
	}
	return finder.found
}

func mountedVolumes(pod manifest.Map) map[string]bool {
	mounted := map[string]bool{}
	for _, container := range containers(pod) {
		for _, mount := range manifest.Maps(container, "volumeMounts") {
			mounted[manifest.String(mount, "name")] = true
		}
	}
	return mounted
}

type referenceFinder struct {
	mounted map[string]bool
	found   []Reference
}

func (f *referenceFinder) search(fields []referenceField, parent manifest.Map, pointer string, inUnmounted bool) {
	for _, field := range fields {
		unmounted := inUnmounted || field.IfMounted && !f.mounted[manifest.String(parent, "name")]
		if field.Each == nil {
			f.read(field, parent, pointer, unmounted)
			continue
		}
		for i, item := range manifest.Maps(parent, field.Each...) {
			f.search(field.References, item, manifest.Index(pointer+manifest.Pointer(field.Each...), i), unmounted)
		}
	}
}

func (f *referenceFinder) read(field referenceField, parent manifest.Map, pointer string, unmounted bool) {
	block := manifest.MapAt(parent, field.In...)
	set := slices.IndexFunc(field.Name, func(key string) bool { return manifest.String(block, key) != "" })
	if set < 0 || block["optional"] == true {
		return
	}
	key := field.Name[set]
	name := manifest.String(block, key)
	if name == field.Except {
		return
	}
	kind := manifest.GroupKind{
		Group: cmp.Or(manifest.String(block, field.GroupKey), field.Group),
		Kind:  cmp.Or(manifest.String(block, field.KindKey), field.Kind),
	}
	f.found = append(f.found, Reference{
		Kind:          kind,
		Name:          name,
		ClusterScoped: strings.HasPrefix(kind.Kind, "Cluster"),
		Field:         pointer + manifest.Pointer(field.In...) + manifest.Pointer(key),
		Unmounted:     unmounted,
	})
}
