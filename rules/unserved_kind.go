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
	Run: func(pass *lint.Pass) error {
		type kind struct {
			application      *lint.Application
			apiVersion, kind string
		}
		served, excludedKinds := map[kind]bool{}, map[string][]*lint.Object{}
		for _, application := range pass.Applications() {
			for _, object := range application.Objects {
				apiVersion, _ := object.Body["apiVersion"].(string)
				key := kind{application, apiVersion, object.Kind}
				if object.IsExcluded() {
					excludedKinds[object.Kind] = append(excludedKinds[object.Kind], object)
				} else if object.IsApplied() && !served[key] {
					report, isUnserved := unserved(object, apiVersion)
					if served[key] = !isUnserved; isUnserved {
						pass.Report(report)
					}
				}
			}
			clear(served)
		}
		for _, objects := range excludedKinds {
			pass.Report(excluded(objects))
		}
		return nil
	},
}

// toolGroups holds the API groups of files that only a tool reads.
var toolGroups = map[string]string{
	"kustomize.config.k8s.io": "Kustomize", "viaduct.ai": "KSOPS", "kind.x-k8s.io": "kind", "kubeadm.k8s.io": "kubeadm", "kpt.dev": "kpt",
	"kubelet.config.k8s.io": "the kubelet", "apiserver.config.k8s.io": "the API server", "audit.k8s.io": "the API server", "backstage.io": "Backstage",
	"cli.kyverno.io": "Kyverno's command line", "chainsaw.kyverno.io": "Chainsaw", "eksctl.io": "eksctl", "k3d.io": "k3d", "skaffold": "Skaffold",
}

func unserved(object *lint.Object, apiVersion string) (lint.Report, bool) {
	report := lint.Report{Object: object, At: lint.Place{Field: "/apiVersion"}, Cause: apiVersion, Label: "not served"}
	if tool := toolGroups[object.Group]; tool != "" {
		report.Message = fmt.Sprintf("{apps} will fail to sync: this %s is read as a manifest, but only %s knows that kind", object.Kind, tool)
		report.Remedy = "exclude the file from the source"
		if tool == "Kustomize" {
			report.Remedy = "point the source at a kustomization and delete its directory block, or exclude the file:\ndirectory:\n  exclude: '*kustomization.yaml'"
		}
		report.Related = []lint.Place{{Object: object.Application.Manifest, Field: "/spec/source/directory", Message: "this source reads it"}}
		return report, !object.Application.IsUnreached()
	}
	why, instead, unless := object.Unserved()
	if why == "" {
		return report, false
	}
	report.Message = fmt.Sprintf("{apps} will fail to sync: %s is not served as %q: %s", object, apiVersion, why)
	if report.Remedy = "delete it, or correct its apiVersion and kind"; instead != "" {
		report.Remedy = "use apiVersion: " + instead + ", with the fields of that version"
	}
	doubt(&report, unless)
	return report, true
}

// excluded reports all objects of a kind together, as one setting is the cause.
func excluded(objects []*lint.Object) lint.Report {
	report := lint.Report{
		Object: objects[0], At: lint.Place{Field: "/kind"}, Severity: lint.Warning, Effect: lint.NoEffect, Cause: "excluded", Label: "excluded",
		Message: fmt.Sprintf("{apps} will never apply any %s: Argo CD's resource exclusions cover that kind", objects[0].Kind),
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
