package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/synclint/synclint/lint"
)

var immutableChange = &lint.Rule{
	ID:       "immutable-change",
	Summary:  "Against a base revision: an edit to a field that the API server does not let change.",
	Severity: lint.Error,
	Effect:   lint.SyncFails,
	Doc:      page("immutable-change"),
	Run:      checkImmutableFields,
}

func checkImmutableFields(pass *lint.Pass) error {
	if pass.Base() == nil {
		return nil
	}
	earlier, now := byDeployment(pass.Base()), byDeployment(pass.Repository)
	for _, application := range pass.Applications() {
		key := deploymentOf(application)
		before := predecessor(application, earlier[key], len(now[key]) > 1)
		if before == nil || application.IsUnreached() {
			continue
		}
		live := map[lint.Resource]*lint.Object{}
		for _, object := range before.Objects {
			if object.IsApplied() && object.Text("/metadata/name") != "" {
				live[object.Resource] = object
			}
		}
		for _, object := range application.Objects {
			if old := live[object.Resource]; old != nil && object.IsApplied() {
				reportImmutableChanges(pass, old, object)
			}
		}
	}
	return nil
}

// deployment identifies an Application, and where it deploys, across revisions.
type deployment struct {
	application lint.Resource
	cluster     string
}

func deploymentOf(application *lint.Application) deployment {
	return deployment{application.Manifest.Resource, application.Cluster().ID}
}

func byDeployment(repository *lint.Repository) map[deployment][]*lint.Application {
	applications := map[deployment][]*lint.Application{}
	for _, application := range repository.Applications() {
		applications[deploymentOf(application)] = append(applications[deploymentOf(application)], application)
	}
	return applications
}

// predecessor tells apart the Applications that have one name in separate installations, by the files of their roots.
func predecessor(application *lint.Application, candidates []*lint.Application, isAmbiguous bool) *lint.Application {
	if len(candidates) > 1 || isAmbiguous {
		hasOtherRoot := func(a *lint.Application) bool { return rootFile(a) != rootFile(application) }
		candidates = slices.DeleteFunc(slices.Clone(candidates), hasOtherRoot)
	}
	if len(candidates) != 1 {
		return nil
	}
	return candidates[0]
}

func rootFile(application *lint.Application) string {
	seen := map[*lint.Application]bool{}
	for application.Manifest.Application != nil && !seen[application] {
		seen[application] = true
		application = application.Manifest.Application
	}
	return application.Manifest.Location("").Path
}

func reportImmutableChanges(pass *lint.Pass, old, object *lint.Object) {
	for _, field := range immutableFields[[2]string{object.Group, object.Kind}] {
		changed := field.changes(old, object)
		if len(changed) == 0 || isRecreated(old, object) {
			continue
		}
		if object.Application.HasSyncOption(respectOption) && !object.Hook {
			changed = slices.DeleteFunc(changed, func(pointer string) bool {
				return object.IsIgnored(pointer) || old.IsIgnored(pointer)
			})
		}
		if len(changed) == 0 {
			continue
		}
		pass.Report(lint.Report{
			Object: object, Fields: changed, Cause: field.pointer, Label: "the base revision has another value",
			Message: fmt.Sprintf("{apps} will fail to sync: %s of %s %s",
				dotted(field.pointer), object.Resource, cmp.Or(field.verdict, "cannot be changed")),
			Doubts: []string{doubtAboutImmutable(field.pointer, old, object)},
			Remedy: remedyForImmutable(object),
		})
	}
}

// isRecreated reports whether the old object is gone by the time that the new one is created.
func isRecreated(old, object *lint.Object) bool {
	hasPolicy := func(hook *lint.Object, policy, inHelm string) bool {
		return slices.Contains(hook.Options("argocd.argoproj.io/hook-delete-policy"), policy) ||
			slices.Contains(hook.Options("helm.sh/hook-delete-policy"), inHelm)
	}
	hasOtherPolicy := hasPolicy(object, "HookSucceeded", "hook-succeeded") || hasPolicy(object, "HookFailed", "hook-failed")
	deletedBefore := object.Hook && (hasPolicy(object, "BeforeHookCreation", "before-hook-creation") || !hasOtherPolicy)
	deletedAfter := old.Hook && hasPolicy(old, "HookSucceeded", "hook-succeeded")
	// Argo CD reads these options from the live object too. kubectl forces an apply by deleting, but only client-side.
	options := slices.Concat(object.Options(syncOptionsKey), old.Options(syncOptionsKey))
	canForce := object.ApplyMode() != lint.ServerSideApply || slices.Contains(options, "Replace=true")
	isForced := canForce && slices.Contains(options, "Force=true")
	return deletedBefore || deletedAfter || isForced
}

func doubtAboutImmutable(pointer string, old, object *lint.Object) string {
	isPartOfSync := func(phase string) bool { return strings.HasSuffix(phase, "Sync") }
	switch {
	case old.Text("/spec/ttlSecondsAfterFinished") != "":
		return "unless its TTL has already deleted the Job"
	case old.Kind == "Job" && old.Text("/spec/suspend") == "true":
		return "unless the Job is still suspended, and Kubernetes allows this edit then"
	case old.Hook && !slices.ContainsFunc(old.Phases(), isPartOfSync):
		return "unless the hook has never run"
	case pointer == "/roleRef" && !object.Application.ArgoCD().AtLeast(3, 5):
		return "unless Argo CD is an early patch release, which recreates the binding"
	case slices.Contains(assignedFields, pointer) && stored(old, pointer) == nil && object.Text(pointer) != "None":
		return "unless the cluster has already given it this value"
	}
	return ""
}

func remedyForImmutable(object *lint.Object) string {
	switch object.Kind {
	case "PersistentVolumeClaim", "PersistentVolume":
		return "undo the edit, or make a new one under another name and copy the data"
	case "CustomResourceDefinition":
		return "undo the edit: deleting the definition would delete every resource of its kind"
	}
	options := slices.DeleteFunc(object.Options(syncOptionsKey), func(option string) bool { return option == "Replace=true" })
	options = append(options, "Replace=true", "Force=true")
	advice := "undo the edit, give it a new name, or have the sync delete and recreate it"
	if object.Kind == "StatefulSet" {
		advice = "undo the edit, delete it by hand with --cascade=orphan, or have the sync delete it and its pods"
	}
	return advice + ":" + annotationsYAML(syncOptionsKey+": "+strings.Join(options, ","))
}
