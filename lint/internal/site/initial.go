package site

import (
	"github.com/synclint/synclint/lint/internal/catalogue"
	"github.com/synclint/synclint/lint/internal/fleet"
)

// HasNamespaceAtFirst reports whether an Application's cluster may be taken to have a namespace before any sync.
func HasNamespaceAtFirst(app *fleet.App, name string) bool {
	return name == "" || catalogue.IsSystemNamespace(name) || isControlPlane(app, name)
}

// HasAtFirst reports whether an Application's cluster has an object before any sync. A manifest for one only changes it.
func HasAtFirst(app *fleet.App, object fleet.Key) bool {
	return catalogue.ExistsAtFirst(object.GroupKind, object.Namespace, object.Name, isControlPlane(app, object.Namespace))
}

// isControlPlane reports whether Argo CD may run in a namespace. Any destination may be its own cluster.
func isControlPlane(app *fleet.App, namespace string) bool {
	return namespace == app.Namespace || namespace == app.Installation.Settings.Namespace
}
