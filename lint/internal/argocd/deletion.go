package argocd

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Consent is what the sync option Prune or Delete says of removing an object.
type Consent int

// The answers.
const (
	Allowed Consent = iota
	Refused
	OnConfirmation
)

// consent reads an option from a live object or, from 3.4, from its Application.
func (a Application) consent(option string, live manifest.Object, version Version) Consent {
	options := Items(live, SyncOptionsAnnotation)
	if version.AtLeast(3, 4) {
		options = append(options, manifest.Strings(a.Object, "spec", "syncPolicy", "syncOptions")...)
	}
	for _, item := range options {
		switch value, isSet := strings.CutPrefix(item, option+"="); {
		case !isSet:
		case value == "false":
			return Refused
		case value == "confirm" && version.AtLeast(2, 14):
			return OnConfirmation
		default:
			return Allowed
		}
	}
	return Allowed
}

// MayPrune says whether a sync prunes an object that has left Git. Delete=false and Helm's keep policy do not count.
func (a Application) MayPrune(live manifest.Object, version Version) Consent {
	return a.consent("Prune", live, version)
}

// MayCascade says whether deleting the Application deletes an object. Prune=false does not count.
func (a Application) MayCascade(live manifest.Object, version Version) Consent {
	if live.GroupKind() == manifest.CRD || HasItem(live, "helm.sh/resource-policy", "keep") {
		return Refused
	}
	return a.consent("Delete", live, version)
}

// ResourcesFinalizer makes the deletion of an Application cascade, and that of an AppProject wait for its Applications.
const ResourcesFinalizer = "resources-finalizer.argocd.argoproj.io"

// HasFinalizer reports whether an object has ResourcesFinalizer, in the foreground or the background.
func HasFinalizer(object manifest.Object) bool {
	return slices.ContainsFunc(manifest.Strings(object, "metadata", "finalizers"), func(name string) bool {
		return slices.Contains([]string{ResourcesFinalizer, ResourcesFinalizer + "/foreground", ResourcesFinalizer + "/background"}, name)
	})
}

// PrunesItself reports whether an automated sync prunes.
func (a Application) PrunesItself() bool {
	return a.Automated() && manifest.Get(a.Object, "spec", "syncPolicy", "automated", "prune") == true
}

// AllowsEmpty reports whether an automated sync may prune everything.
func (a Application) AllowsEmpty() bool {
	return manifest.Get(a.Object, "spec", "syncPolicy", "automated", "allowEmpty") == true
}

// CreatesNamespace reports whether a sync makes a namespace of this name, if there is none.
func (a Application) CreatesNamespace(name string) bool {
	return name != "" && name == a.Destination().Namespace && a.HasSyncOption("CreateNamespace=true")
}

// SetPolicy is what the controller may do to the Applications of a set.
type SetPolicy string

// Updates reports whether it changes those that exist.
func (p SetPolicy) Updates() bool { return p != "create-only" && p != "create-delete" }

// Deletes reports whether it deletes those that are no longer generated.
func (p SetPolicy) Deletes() bool { return p != "create-only" && p != "create-update" }

// PolicyOf returns an ApplicationSet's policy. The controller's own wins, unless it allows an override.
func (s *Settings) PolicyOf(set manifest.Object) SetPolicy {
	controller := s.Value(ParamsConfigMap, "applicationsetcontroller.policy")
	override := s.Value(ParamsConfigMap, "applicationsetcontroller.enable.policy.override")
	own := manifest.String(set, "spec", "syncPolicy", "applicationsSync")
	if own != "" && (override == "true" || override == "" && controller == "") {
		return SetPolicy(own)
	}
	return SetPolicy(controller)
}

// HookPolicy is a moment at which Argo CD deletes a hook.
type HookPolicy string

// The policies.
const (
	BeforeHookCreation HookPolicy = "BeforeHookCreation"
	HookSucceeded      HookPolicy = "HookSucceeded"
	HookFailed         HookPolicy = "HookFailed"
)

var helmHookPolicies = map[HookPolicy]string{
	BeforeHookCreation: "before-hook-creation",
	HookSucceeded:      "hook-succeeded",
	HookFailed:         "hook-failed",
}

// DeletesHook reports whether a hook has a policy. One that names none has BeforeHookCreation.
func DeletesHook(hook manifest.Object, policy HookPolicy) bool {
	namesAny := false
	for own, inHelm := range helmHookPolicies {
		isNamed := HasItem(hook, "argocd.argoproj.io/hook-delete-policy", string(own)) || HasItem(hook, "helm.sh/hook-delete-policy", inHelm)
		if isNamed && own == policy {
			return true
		}
		namesAny = namesAny || isNamed
	}
	return !namesAny && policy == BeforeHookCreation
}
