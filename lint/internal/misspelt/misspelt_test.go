package misspelt

import (
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
)

func kindOf(text string) manifest.GroupKind {
	group, kind, _ := strings.Cut(text, "/")
	return manifest.GroupKind{Group: group, Kind: kind}
}

func TestSlipsAreRecognised(t *testing.T) {
	for written, want := range map[string]Meaning{
		"argoproj.io/Aplication":           {kindOf("argoproj.io/Application"), true},
		"argoproj.io/ApplicationsSet":      {kindOf("argoproj.io/ApplicationSet"), true},
		"argoproj.io/Applicationset":       {kindOf("argoproj.io/ApplicationSet"), true},
		"argoproj.com/AppProject":          {kindOf("argoproj.io/AppProject"), true},
		"/Configmap":                       {kindOf("/ConfigMap"), true},
		"networking.k8s.io/Ingres":         {kindOf("networking.k8s.io/Ingress"), true},
		"networking.k8.io/Ingress":         {kindOf("networking.k8s.io/Ingress"), false},
		"cert-manager.io/Certifcate":       {kindOf("cert-manager.io/Certificate"), false},
		"monitoring.coreos.io/PodMonitor":  {kindOf("monitoring.coreos.com/PodMonitor"), false},
		"monitoring.coreos.com/Podmonitor": {kindOf("monitoring.coreos.com/PodMonitor"), true},
	} {
		if got, _ := Of(kindOf(written)); got != want {
			t.Errorf("%s is taken for %v, want %v", written, got, want)
		}
	}
}

func TestRealKindsThatAreNotKnownPass(t *testing.T) {
	for text := range strings.FieldsSeq(`argoproj.io/Workflow argoproj.io/ArgoCD app.k8s.io/Application /Route /Project
		azmonitoring.coreos.com/ServiceMonitor serving.knative.dev/Service apps.kruise.io/StatefulSet
		crd.projectcalico.org/NetworkPolicy certmanager.k8s.io/Certificate networking.x-k8s.io/Gateway`) {
		if got, isMisspelt := Of(kindOf(text)); isMisspelt {
			t.Errorf("%s is taken for %v", text, got)
		}
	}
}

// Each known kind stands for one that a later release of its product will add.
func TestNoKnownKindLooksLikeASlipOfAnother(t *testing.T) {
	for i, kind := range known() {
		if got, isMisspelt := meant(kind, slices.Delete(slices.Clone(known()), i, i+1)); isMisspelt {
			t.Errorf("%v is taken for %v", kind, got)
		}
	}
}
