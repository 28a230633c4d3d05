package rules

import (
	"fmt"

	"github.com/synclint/synclint/lint"
)

var unservedKind = &lint.Rule{
	ID:       "unserved-kind",
	Summary:  "An object that no cluster serves, or that Argo CD never applies.",
	Severity: lint.Error,
	Effect:   lint.SyncFails,
	Doc:      page("unserved-kind"),
	Run:      checkKinds,
}

func checkKinds(pass *lint.Pass) error {
	type kind struct{ apiVersion, kind string }
	excludedKinds := map[string][]*lint.Object{}
	for _, application := range pass.Applications() {
		served := map[kind]bool{}
		for _, object := range application.Objects {
			if object.IsExcluded() {
				excludedKinds[object.Kind] = append(excludedKinds[object.Kind], object)
				continue
			}
			apiVersion, _ := object.Body["apiVersion"].(string)
			key := kind{apiVersion, object.Kind}
			if !object.IsApplied() || served[key] {
				continue
			}
			if report, isUnserved := unserved(object, apiVersion); isUnserved {
				pass.Report(report)
			} else {
				served[key] = true
			}
		}
	}
	for _, objects := range excludedKinds {
		pass.Report(excluded(objects))
	}
	return nil
}

// toolGroups holds the API groups of files that only a tool reads.
var toolGroups = map[string]string{
	"kustomize.config.k8s.io": "Kustomize", "viaduct.ai": "KSOPS", "kpt.dev": "kpt", "skaffold": "Skaffold",
	"kind.x-k8s.io": "kind", "kubeadm.k8s.io": "kubeadm", "eksctl.io": "eksctl", "k3d.io": "k3d",
	"kubelet.config.k8s.io": "the kubelet", "apiserver.config.k8s.io": "the API server", "audit.k8s.io": "the API server",
	"cli.kyverno.io": "Kyverno's command line", "chainsaw.kyverno.io": "Chainsaw", "backstage.io": "Backstage",
}

func unserved(object *lint.Object, apiVersion string) (lint.Report, bool) {
	report := lint.Report{Object: object, At: lint.Place{Field: "/apiVersion"}, Cause: apiVersion, Label: "not served"}
	report.Symptom = failsToSync
	if tool := toolGroups[object.Group]; tool != "" {
		report.Message = fmt.Sprintf("this %s is read as a manifest, but only %s knows that kind",
			object.Kind, tool)
		report.Remedy = "exclude the file from the source"
		if tool == "Kustomize" {
			report.Remedy = "point the source at a kustomization and delete its directory block, or exclude the file:" +
				"\ndirectory:\n  exclude: '*kustomization.yaml'"
		}
		report.Related = []lint.Place{
			{Object: object.Application.Manifest, Field: "/spec/source/directory", Message: "this source reads it"},
		}
		return report, !object.Application.IsUnreached()
	}
	why, instead, unless := object.Unserved()
	if why == "" {
		return report, false
	}
	report.Message = fmt.Sprintf("%s is not served as %q: %s", object, apiVersion, why)
	report.Remedy = "delete it, or correct its apiVersion and kind"
	if instead != "" {
		report.Remedy = "use apiVersion: " + instead + ", with the fields of that version"
	}
	report.Doubts = []string{unless}
	if kind := object.MeantKind(); kind != "" {
		describeMisspelling(&report, kind, instead)
	}
	return report, true
}

// describeMisspelling points at the kind or the apiVersion, whichever has the slip.
func describeMisspelling(report *lint.Report, kind, apiVersion string) {
	key, value := "apiVersion", apiVersion
	if kind != report.Object.Kind {
		key, value = "kind", kind
	}
	report.At.Field = "/" + key
	report.Message += fmt.Sprintf("; did you mean %q?", value)
	report.Remedy = "write " + key + ": " + value
}

// excluded reports all objects of a kind together, as one setting is the cause.
func excluded(objects []*lint.Object) lint.Report {
	report := lint.Report{
		Severity: lint.Warning, Effect: lint.NoEffect,
		Object: objects[0], At: lint.Place{Field: "/kind"}, Cause: "excluded", Label: "excluded",
		Symptom: "{apps} will never apply any " + objects[0].Kind, Topic: objects[0].Kind,
		Message: "Argo CD's resource exclusions cover that kind",
		Remedy:  "set resource.exclusions in argocd-cm to a list without that kind, or delete them",
	}
	for i, object := range objects {
		if i == 0 || object.Application != objects[i-1].Application {
			report.Applications = append(report.Applications, object.Application)
			report.Related = append(report.Related, lint.Place{Object: object, Field: "/kind", Message: object.String()})
		}
	}
	return report
}
