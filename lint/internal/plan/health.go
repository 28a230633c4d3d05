package plan

import (
	"slices"
	"strings"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/doubt"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

func hasHealth(kind manifest.GroupKind, settings *argocd.Settings) bool {
	if kind == manifest.Application {
		return applicationHealth(settings).On
	}
	return shippedHealth(kind, settings) != catalogue.NoHealthCheck || settings.HasHealthCheck(kind)
}

func shippedHealth(kind manifest.GroupKind, settings *argocd.Settings) catalogue.HealthCheck {
	return catalogue.Health(kind, settings.Version.Major, settings.Version.Minor)
}

// ChildWait says whether a parent's later steps wait for the Applications of its earlier ones.
type ChildWait struct {
	On bool
	// Doubt says what, unseen, could turn the answer round.
	Doubt doubt.Doubt
	// needsSync is set if a child must be Synced to count as Healthy.
	needsSync bool
}

// applicationHealth says whether an Application has a health check.
func applicationHealth(settings *argocd.Settings) ChildWait {
	if settings.HasHealthCheck(manifest.Application) {
		script := settings.Value(argocd.MainConfigMap, argocd.ApplicationHealthKey)
		return ChildWait{
			// A script that never looks at the object is there to turn the wait off.
			On:        script == "" || strings.Contains(script, "obj"),
			needsSync: strings.Contains(script, "status.sync"),
		}
	}
	if file := settings.Unreadable[argocd.ApplicationHealthKey]; file != "" {
		return ChildWait{On: true, Doubt: doubt.HealthCheckInScript.Of(file)}
	}
	if file := settings.Unreadable["resource.customizations"]; file != "" {
		return ChildWait{Doubt: doubt.HealthCheckElsewhere.Of(file)}
	}
	if !settings.Seen[argocd.MainConfigMap] {
		return ChildWait{Doubt: doubt.HealthCheckUnseen.Doubt()}
	}
	return ChildWait{}
}

// staysUnhealthy reports whether an Application is not Healthy while some of its objects, or all, are missing.
func staysUnhealthy(app *fleet.App, missing []*fleet.Object, allMissing bool) bool {
	settings := app.Installation.Settings
	if settings.Version.AtLeast(3, 4) {
		return allMissing
	}
	return slices.ContainsFunc(missing, func(object *fleet.Object) bool {
		kind := object.GroupKind()
		// A missing object counts only if its check is built in or in argocd-cm. A bundled script is not enough.
		counts := shippedHealth(kind, settings) == catalogue.BuiltInHealthCheck || settings.HasHealthCheck(kind)
		return counts && object.IsCompared() && kind != manifest.Application
	})
}
