package kustomize

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/synclint/synclint/lint/internal/cause"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// override makes the edits that Argo CD makes with "kustomize edit".
func (k *kustomization) override(block manifest.Map, expand func(string) string) error {
	if len(block) == 0 {
		return nil
	}
	k.NamePrefix = cmp.Or(manifest.String(block, "namePrefix"), k.NamePrefix)
	k.NameSuffix = cmp.Or(manifest.String(block, "nameSuffix"), k.NameSuffix)
	k.Namespace = cmp.Or(manifest.String(block, "namespace"), k.Namespace)
	for i, image := range manifest.Strings(block, "images") {
		if image = expand(image); !strings.ContainsAny(image, "=:@") {
			return output.ProblemAt(manifest.Index("/kustomize/images", i), cause.ImageUnchanged, image)
		}
		k.setImage(image)
	}
	for i, replica := range manifest.Maps(block, "replicas") {
		name := manifest.String(replica, "name")
		count, err := strconv.ParseInt(manifest.Text(replica["count"]), 10, 64)
		if err != nil {
			return output.ProblemAt(manifest.Index("/kustomize/replicas", i), cause.ReplicasNotNumber, name)
		}
		k.Replicas = slices.DeleteFunc(k.Replicas, func(r types.Replica) bool { return r.Name == name })
		k.Replicas = append(k.Replicas, types.Replica{Name: name, Count: count})
	}
	if err := k.addMetadata(block, expand); err != nil {
		return err
	}
	var patches []types.Patch
	if err := yaml.Unmarshal(manifest.JSON(block["patches"]), &patches); err != nil {
		return output.ProblemAt("/kustomize/patches", cause.PatchesNotList)
	}
	if len(patches) > 0 && k.hasNullPatches() && !editsBeforePatches(block) {
		return output.NewProblem(k.place("/patches"), cause.PatchesNull.Of(k.build.describe(k.file)))
	}
	k.Patches = append(k.Patches, patches...)
	for i, component := range manifest.Strings(block, "components") {
		_, _, isRemote := ParseRemote(component)
		switch exists := k.build.Exists(path.Join(k.dir, component)); {
		case !exists && block["ignoreMissingComponents"] == true, slices.Contains(k.Components, component):
		case !exists && !isRemote:
			problem := output.ProblemAt(manifest.Index("/kustomize/components", i), cause.ComponentMissing, component)
			return k.build.lacking(problem, path.Join(k.dir, component))
		default:
			k.Components = append(k.Components, component)
		}
	}
	return nil
}

func (k *kustomization) hasNullPatches() bool {
	data, _ := k.build.content(k.file)
	text, _ := manifest.DecodeText(data)
	written, _ := manifest.ParseMap(text) // Kustomize has read it.
	patches, hasKey := written["patches"]
	return hasKey && patches == nil
}

// editsBeforePatches reports whether Argo CD runs "kustomize edit", which drops empty keys, before it adds the patches.
func editsBeforePatches(block manifest.Map) bool {
	edits := []string{"namePrefix", "nameSuffix", "images", "replicas", "commonLabels", "commonAnnotations", "namespace"}
	return slices.ContainsFunc(edits, func(key string) bool { return !manifest.IsZero(block[key]) })
}

// setImage reads [name=]newName[:tag][@digest], where * keeps what the kustomization has.
func (k *kustomization) setImage(argument string) {
	name, replacement, renamed := strings.Cut(argument, "=")
	if !renamed {
		replacement = argument
	}
	var image types.Image
	replacement, image.Digest, _ = strings.Cut(replacement, "@")
	if colon := strings.LastIndexByte(replacement, ':'); colon > strings.LastIndexByte(replacement, '/') {
		replacement, image.NewTag = replacement[:colon], replacement[colon+1:]
	}
	if image.Name = replacement; renamed {
		image.Name, image.NewName = name, replacement
	}
	var old types.Image
	if i := slices.IndexFunc(k.Images, func(known types.Image) bool { return known.Name == image.Name }); i >= 0 {
		old = k.Images[i]
		k.Images = slices.Delete(k.Images, i, i+1)
	}
	for field, kept := range map[*string]string{&image.NewName: old.NewName, &image.NewTag: old.NewTag, &image.Digest: old.Digest} {
		if *field == "*" {
			*field = kept
		}
	}
	k.Images = append(k.Images, image)
	slices.SortStableFunc(k.Images, func(a, b types.Image) int { return strings.Compare(a.Name, b.Name) })
}

//nolint:staticcheck // "kustomize edit add label" writes the deprecated commonLabels.
func (k *kustomization) addMetadata(block manifest.Map, expand func(string) string) (err error) {
	labels, annotations := manifest.StringMap(block, "commonLabels"), manifest.StringMap(block, "commonAnnotations")
	for key, value := range labels {
		labels[key] = expand(value)
	}
	for key, value := range annotations {
		if block["commonAnnotationsEnvsubst"] == true {
			annotations[key] = expand(value)
		}
	}
	switch inTemplates := block["labelIncludeTemplates"] == true; {
	case len(labels) == 0:
	case block["labelWithoutSelector"] == true:
		i := slices.IndexFunc(k.Labels, func(l types.Label) bool { return !l.IncludeSelectors && l.IncludeTemplates == inTemplates })
		if i < 0 {
			i, k.Labels = len(k.Labels), append(k.Labels, types.Label{IncludeTemplates: inTemplates})
		}
		k.Labels[i].Pairs, err = addPairs(k.Labels[i].Pairs, labels, block, "Labels")
	case inTemplates && k.build.ArgoCD.AtLeast(3, 0):
		err = output.ProblemAt("/kustomize/labelIncludeTemplates", cause.LabelsNeedNoSelector)
	default:
		k.CommonLabels, err = addPairs(k.CommonLabels, labels, block, "Labels")
	}
	if err != nil {
		return err
	}
	k.CommonAnnotations, err = addPairs(k.CommonAnnotations, annotations, block, "Annotations")
	return err
}

func addPairs(existing, added map[string]string, block manifest.Map, what string) (map[string]string, error) {
	clash := cause.LabelClash
	if what == "Annotations" {
		clash = cause.AnnotationClash
	}
	for _, key := range manifest.SortedKeys(existing) {
		if _, clashes := added[key]; clashes && block["forceCommon"+what] != true {
			return nil, output.ProblemAt(manifest.Pointer("kustomize", "common"+what, key), clash, key)
		}
	}
	merged := map[string]string{}
	maps.Copy(merged, existing)
	maps.Copy(merged, added)
	return merged, nil
}
