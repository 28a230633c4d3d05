package argocd

import (
	"slices"
	"strconv"
	"strings"

	"github.com/synclint/synclint/lint/internal/manifest"
)

// Annotations that steer a sync or a diff.
const (
	WaveAnnotation           = "argocd.argoproj.io/sync-wave"
	HookAnnotation           = "argocd.argoproj.io/hook"
	SyncOptionsAnnotation    = "argocd.argoproj.io/sync-options"
	CompareOptionsAnnotation = "argocd.argoproj.io/compare-options"
	TrackingAnnotation       = "argocd.argoproj.io/tracking-id"
	InstallationAnnotation   = "argocd.argoproj.io/installation-id"
	LastAppliedAnnotation    = "kubectl.kubernetes.io/last-applied-configuration"
	HelmHookAnnotation       = "helm.sh/hook"
	helmWeightAnnotation     = "helm.sh/hook-weight"
)

// FieldManager is the name under which a sync writes.
const FieldManager = "argocd-controller"

// Phase is a part of a sync.
type Phase string

// The phases, in the order in which they run. The last three are no part of a successful sync.
const (
	PreSync    Phase = "PreSync"
	Sync       Phase = "Sync"
	PostSync   Phase = "PostSync"
	SyncFail   Phase = "SyncFail"
	PreDelete  Phase = "PreDelete"
	PostDelete Phase = "PostDelete"
)

// Phases lists every phase in order.
var Phases = []Phase{PreSync, Sync, PostSync, SyncFail, PreDelete, PostDelete}

var helmPhases = map[string]Phase{
	"pre-install": PreSync, "pre-upgrade": PreSync, "post-install": PostSync, "post-upgrade": PostSync,
	"pre-delete": PreDelete, "post-delete": PostDelete,
}

// Items splits a comma-separated annotation.
func Items(object manifest.Object, annotation string) []string {
	var items []string
	for item := range strings.SplitSeq(object.Annotation(annotation), ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// HasItem reports whether a comma-separated annotation lists item.
func HasItem(object manifest.Object, annotation, item string) bool {
	return slices.Contains(Items(object, annotation), item)
}

// Timing is when a sync applies an object.
type Timing struct {
	// Hook is set for an object that is neither compared nor tracked.
	Hook bool
	// Phases is empty for an object that is never applied.
	Phases []Phase
	Wave   int
}

var ordinary = []Phase{Sync}

// TimingOf reads an object's hook and wave annotations.
func TimingOf(object manifest.Object) Timing {
	annotations := manifest.MapAt(object, "metadata", "annotations")
	timing := Timing{Phases: ordinary}
	if len(annotations) == 0 {
		return timing
	}
	for _, key := range []string{helmWeightAnnotation, WaveAnnotation} {
		if wave, err := strconv.Atoi(manifest.String(annotations, key)); err == nil {
			timing.Wave = wave
		}
	}
	_, isArgoHook := annotations[HookAnnotation]
	helmHook, isHelmHook := annotations[HelmHookAnnotation]
	if !isArgoHook && (!isHelmHook || helmHook == "crd-install") {
		return timing
	}
	timing.Hook, timing.Phases = true, nil
	for _, phase := range Phases {
		if HasItem(object, HookAnnotation, string(phase)) {
			timing.Phases = append(timing.Phases, phase)
		}
	}
	if len(timing.Phases) > 0 || HasItem(object, HookAnnotation, "Skip") {
		return timing
	}
	for _, phase := range Phases {
		if slices.ContainsFunc(Items(object, HelmHookAnnotation), func(hook string) bool { return helmPhases[hook] == phase }) {
			timing.Phases = append(timing.Phases, phase)
		}
	}
	return timing
}

// AppliesServerSide reports whether the Application applies object with server-side apply.
func (a Application) AppliesServerSide(object manifest.Object) bool {
	if a.Replaces(object) || HasItem(object, SyncOptionsAnnotation, "ServerSideApply=false") {
		return false
	}
	return a.HasOptionFor(object, "ServerSideApply=true")
}

// Replaces reports whether the Application creates or replaces object rather than applying it.
func (a Application) Replaces(object manifest.Object) bool {
	return a.HasOptionFor(object, "Replace=true")
}

// HasOptionFor reports whether a sync option is on the Application or on the object.
func (a Application) HasOptionFor(object manifest.Object, option string) bool {
	return a.HasSyncOption(option) || HasItem(object, SyncOptionsAnnotation, option)
}

// SkipsDryRun reports whether a sync goes ahead although the cluster does not serve object's kind yet.
func (a Application) SkipsDryRun(object manifest.Object, version Version) bool {
	const option = "SkipDryRunOnMissingResource=true"
	return HasItem(object, SyncOptionsAnnotation, option) || version.AtLeast(3, 1) && a.HasSyncOption(option)
}
