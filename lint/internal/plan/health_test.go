package plan

import (
	"testing"

	"github.com/synclint/synclint/lint/internal/argocd"
	"github.com/synclint/synclint/lint/internal/fleet"
	"github.com/synclint/synclint/lint/internal/manifest"
)

func TestAWaveWaitsForWhatItsArgoCDCanAssess(t *testing.T) {
	inWave := func(wave int, apiVersion, kind string) *fleet.Object {
		object := &fleet.Object{Timing: argocd.Timing{Phases: []argocd.Phase{argocd.Sync}, Wave: wave}}
		object.Body = manifest.Object{"apiVersion": apiVersion, "kind": kind}
		return object
	}
	objects := []*fleet.Object{inWave(0, "gateway.networking.k8s.io/v1", "HTTPRoute"), inWave(1, "v1", "ConfigMap")}
	for version, want := range map[argocd.Version]int{{Major: 3, Minor: 0}: 0, {Major: 3, Minor: 1}: 1} {
		app := &fleet.App{Objects: objects, Installation: &fleet.Installation{Settings: &argocd.Settings{Version: version}}}
		if got := len(Steps(app)[0].Waits); got != want {
			t.Errorf("Argo CD %s waits for %d objects, want %d", version, got, want)
		}
	}
}
