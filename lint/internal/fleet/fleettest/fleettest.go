// Package fleettest builds fleets by hand, so that the stages which read one can be tested without a repository.
package fleettest

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/render/output"
)

// Object parses a manifest.
func Object(t testing.TB, text string) manifest.Object {
	t.Helper()
	body, err := manifest.ParseMap([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return body
}

// Settings returns the defaults of Argo CD 3.5.
func Settings() *argocd.Settings {
	return &argocd.Settings{Version: argocd.Version{Major: 3, Minor: 5}, Namespace: "argocd"}
}

// App returns a root that deploys manifests to a cluster. One that names no namespace is cluster-scoped.
func App(t testing.TB, name, cluster string, manifests ...string) *fleet.App {
	t.Helper()
	body := Object(t, fmt.Sprintf("{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s}}", name))
	rendered := &fleet.Render{Result: &output.Result{Digest: sha256.Sum256(fmt.Append(nil, manifests))}}
	app := &fleet.App{
		Application: argocd.Application{Object: body},
		Manifest:    &fleet.Object{},
		Cluster:     fleet.Cluster{Key: cluster, Name: cluster},
		Renders:     []*fleet.Render{rendered},
	}
	app.Manifest.Body = body
	for _, text := range manifests {
		object := &fleet.Object{Owner: app, Render: rendered, ScopeKnown: true}
		object.Body = Object(t, text)
		object.Timing = argocd.TimingOf(object.Body)
		object.Namespace = manifest.String(object.Body, "metadata", "namespace")
		object.Namespaced = object.Namespace != ""
		app.Objects = append(app.Objects, object)
	}
	return app
}

// New puts Applications under one Argo CD.
func New(apps ...*fleet.App) *fleet.Fleet {
	installation := &fleet.Installation{Name: "test", Settings: Settings(), Apps: apps}
	for _, app := range apps {
		app.Installation = installation
	}
	return fleet.New(fleet.Contents{Apps: apps, Installations: []*fleet.Installation{installation}})
}
