package kustomize

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// loosen lets the kustomization build although resources that it refers to are missing.
//
//nolint:staticcheck // The deprecated fields are in use.
func (k *kustomization) loosen() {
	patches := k.Patches
	for _, legacy := range slices.Backward(k.PatchesStrategicMerge) {
		patch := types.Patch{Path: string(legacy)}
		if strings.Contains(patch.Path, "\n") {
			patch = types.Patch{Patch: string(legacy)}
		}
		patches = slices.Insert(patches, 0, patch)
	}
	k.Patches, k.PatchesStrategicMerge = nil, nil
	for _, patch := range patches {
		k.Patches = append(k.Patches, k.targeted(patch)...)
	}
	if k.build.tolerance < resourcesOnly {
		return
	}
	k.Replacements, k.Vars, k.Replicas, k.Transformers = nil, nil, nil, nil
	k.ConfigMapGenerator = slices.DeleteFunc(k.ConfigMapGenerator, func(g types.ConfigMapArgs) bool {
		return needsBase(g.Behavior)
	})
	k.SecretGenerator = slices.DeleteFunc(k.SecretGenerator, func(g types.SecretArgs) bool { return needsBase(g.Behavior) })
}

// needsBase reports whether a generator with this behavior changes an object that is already there.
func needsBase(behavior string) bool { return behavior == "merge" || behavior == "replace" }

// targeted gives each document of a patch an explicit target, which unlike an implied one may match nothing.
func (k *kustomization) targeted(patch types.Patch) []types.Patch {
	text := []byte(patch.Patch)
	if patch.Path != "" {
		text, _ = k.build.content(path.Join(k.dir, patch.Path)) // A missing patch has no documents.
	}
	if patch.Target != nil && len(text) > 0 {
		return []types.Patch{patch}
	}
	var patches []types.Patch
	for _, document := range manifest.Split(text) {
		value, _ := document.Parse()
		if body, ok := value.(manifest.Map); ok {
			object := manifest.Object(body)
			id := resid.ResId{Gvk: resid.Gvk{Kind: object.Kind()}, Name: regexp.QuoteMeta(object.Name())}
			patches = append(patches, types.Patch{Patch: string(document.Text), Target: &types.Selector{ResId: id}})
		}
	}
	return patches
}
