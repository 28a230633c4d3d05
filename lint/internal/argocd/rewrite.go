package argocd

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Rewrite is a declared field that Argo CD itself removes from, or changes in, one of its own objects.
type Rewrite struct {
	Field string
	// Value is what the field becomes. It is nil if the field is removed.
	Value any
	// OnSync is set when it happens as the Application starts a sync, and not at every reconciliation.
	OnSync bool
	// Added is set for a field that the manifest does not have.
	Added bool
}

// Rewrites returns what Argo CD does to an Application's spec.
func Rewrites(application manifest.Object, version Version) []Rewrite {
	var rewrites []Rewrite
	spec := manifest.MapAt(application, "spec")
	if spec["project"] == "" {
		rewrites = append(rewrites, Rewrite{Field: "/spec/project", Value: "default"})
	}
	if policy := manifest.MapAt(spec, "syncPolicy"); policy != nil && isEmptyPolicy(policy) {
		rewrites = append(rewrites, Rewrite{Field: "/spec/syncPolicy"})
	}
	if len(manifest.List(spec, "sources")) == 0 {
		for _, tool := range emptyToolBlocks(manifest.MapAt(spec, "source")) {
			rewrites = append(rewrites, Rewrite{Field: "/spec/source/" + tool})
		}
	}
	removed := len(rewrites)
	walker := omitter{version: version, found: func(rewrite Rewrite) {
		if !slices.ContainsFunc(rewrites[:removed], func(r Rewrite) bool { return manifest.Within(rewrite.Field, r.Field) }) {
			rewrites = append(rewrites, rewrite)
		}
	}}
	walker.walk(spec, "spec", "/spec")
	return rewrites
}

func isEmptyPolicy(policy manifest.Map) bool {
	return policy["automated"] == nil && policy["retry"] == nil && policy["managedNamespaceMetadata"] == nil &&
		manifest.IsZero(policy["syncOptions"])
}

// emptyToolBlocks returns the blocks of spec.source that every reconciliation deletes.
func emptyToolBlocks(source manifest.Map) []string {
	var empty []string
	for _, tool := range []string{"directory", "helm", "kustomize"} {
		if block := manifest.MapAt(source, tool); block != nil && isEmptyBlock(tool, block) {
			empty = append(empty, tool)
		}
	}
	return empty
}

// kustomizeModifiers mean nothing without the labels or annotations that they modify.
var kustomizeModifiers = []string{
	"forceCommonLabels", "forceCommonAnnotations", "commonAnnotationsEnvsubst", "labelWithoutSelector", "labelIncludeTemplates",
}

func isEmptyBlock(name string, block manifest.Map) bool {
	for key, value := range block {
		switch {
		case name == "directory" && key == "jsonnet":
			if !isEmptyBlock(key, manifest.MapAt(block, key)) {
				return false
			}
		case name == "helm" && key == "valuesObject":
			// Argo CD tests the values' YAML text, and "{}" is not empty.
			if value != nil {
				return false
			}
		case slices.Contains(omitted[name], key) && !slices.Contains(kustomizeModifiers, key) && !manifest.IsZero(value):
			return false
		}
	}
	return true
}

// omitted lists, by the key of the block that holds them, the fields that Argo CD's Go types do not write when zero.
var omitted = func() map[string][]string {
	const source, variable = "path targetRevision chart ref name tagPrefix", "code"
	table := map[string][]string{}
	for block, fields := range map[string]string{
		"spec":        "ignoreDifferences info sources",
		"destination": "server name namespace",
		"source":      source,
		"sources":     source,
		"directory":   "recurse include exclude",
		"jsonnet":     "extVars tlas libs",
		"extVars":     variable,
		"tlas":        variable,
		"helm": "valueFiles parameters fileParameters releaseName values version namespace kubeVersion apiVersions " +
			"passCredentials ignoreMissingValueFiles skipCrds skipTests skipSchemaValidation",
		"parameters":     "name value forceString",
		"fileParameters": "name path",
		"kustomize": "namePrefix nameSuffix images commonLabels version commonAnnotations namespace replicas patches " +
			"components ignoreMissingComponents kubeVersion apiVersions " + strings.Join(kustomizeModifiers, " "),
		"patches":                  "path patch options",
		"target":                   "group version kind name namespace labelSelector annotationSelector",
		"plugin":                   "name env parameters",
		"syncPolicy":               "syncOptions",
		"managedNamespaceMetadata": "labels annotations",
		"automated":                "prune selfHeal allowEmpty",
		"retry":                    "limit refresh",
		"backoff":                  "duration maxDuration",
		"ignoreDifferences":        "group name namespace jsonPointers jqPathExpressions managedFieldsManagers",
		"sourceHydrator":           "",
		"drySource":                "",
		"syncSource":               "repoURL",
	} {
		table[block] = strings.Fields(fields)
	}
	return table
}()

// omitter finds what a round trip through Argo CD's Go types changes.
type omitter struct {
	version Version
	found   func(Rewrite)
}

func (o omitter) walk(block manifest.Map, name, at string) {
	// From 3.4 the automated flags are pointers, which keep false, and an empty jsonnet block is left out.
	modern := o.version.AtLeast(3, 4)
	if name == "automated" && modern {
		return
	}
	if _, declared := block["jsonnet"]; name == "directory" && !declared && !modern {
		o.found(Rewrite{Field: at + "/jsonnet", Value: manifest.Map{}, OnSync: true, Added: true})
	}
	for _, key := range manifest.SortedKeys(block) {
		value := block[key]
		_, descend := omitted[key]
		switch {
		case value == nil:
		case manifest.IsZero(value) && slices.Contains(omitted[name], key),
			key == "jsonnet" && modern && isEmptyBlock(key, manifest.MapAt(block, key)):
			o.found(Rewrite{Field: at + "/" + key, OnSync: true})
		case descend && manifest.MapAt(block, key) != nil:
			o.walk(manifest.MapAt(block, key), key, at+"/"+key)
		case descend:
			for i, item := range manifest.Maps(block, key) {
				o.walk(item, key, manifest.Index(at+"/"+key, i))
			}
		}
	}
}
