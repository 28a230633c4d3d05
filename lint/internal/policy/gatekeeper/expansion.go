package gatekeeper

import (
	"path"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// expansion is an ExpansionTemplate, by which Gatekeeper judges a workload by what it will create.
type expansion struct{ policy.Object }

func (e expansion) covers(kind manifest.GroupKind) bool { return len(e.versions(kind)) > 0 }

func (e expansion) versions(kind manifest.GroupKind) []string {
	var versions []string
	for _, target := range manifest.Maps(e.Body, "spec", "applyTo") {
		if slices.Contains(manifest.Strings(target, "groups"), kind.Group) && slices.Contains(manifest.Strings(target, "kinds"), kind.Kind) {
			versions = append(versions, manifest.Strings(target, "versions")...)
		}
	}
	return versions
}

// source returns where the generated object stands in its parent.
func (e expansion) source() string {
	return manifest.Pointer(strings.Split(manifest.String(e.Body, "spec", "templateSource"), ".")...)
}

// expand returns the object that is generated from another, if there is one.
func (e expansion) expand(parent policy.Object) (policy.Object, bool) {
	source := e.source()
	written := mapAt(parent.Body, source)
	if written == nil || !slices.Contains(e.versions(parent.Body.GroupKind()), parent.Body.Version()) {
		return policy.Object{}, false
	}
	generated := manifest.MapAt(e.Body, "spec", "generatedGVK")
	kind := manifest.String(generated, "kind")
	owner := manifest.Map{"apiVersion": parent.Body.APIVersion(), "kind": parent.Body.Kind(), "name": parent.Body.Name()}
	child := policy.Object{Unknown: map[string]policy.Missing{}}
	child.Body = manifest.Merge(written, manifest.Map{
		"apiVersion": path.Join(manifest.String(generated, "group"), manifest.String(generated, "version")),
		"kind":       kind,
		"metadata": manifest.Map{
			"name":            strings.ToLower(parent.Body.Name() + "-" + kind),
			"namespace":       parent.Body.Namespace(),
			"ownerReferences": []any{owner},
		},
	})
	for field, missing := range parent.Unknown {
		isInherited := field == "/metadata/name" || field == "/metadata/namespace"
		if isInherited || manifest.Within(field, source) {
			child.Unknown[strings.TrimPrefix(field, source)] = missing
		}
	}
	// Only newer releases give it an owner.
	return child.WithAssigned("/metadata/ownerReferences"), true
}
