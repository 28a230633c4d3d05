package typo

import (
	"strings"
	"testing"
)

// wantPairs takes pairs of the form written=right.
func wantPairs(t *testing.T, isTypo func(written, right string) bool, want bool, pairs string) {
	t.Helper()
	for pair := range strings.FieldsSeq(pairs) {
		written, right, _ := strings.Cut(pair, "=")
		if isTypo(written, right) != want {
			t.Errorf("%q is a misspelling of %q: want %t", written, right, want)
		}
	}
}

func TestOfKind(t *testing.T) {
	wantPairs(t, OfKind, true, `Aplication=Application Applications=Application Applicaiton=Application
		Aplicaton=Application application=Application Applicationset=ApplicationSet Aplicationset=ApplicationSet
		Ingres=Ingress Rol=Role HttpRoute=HTTPRoute`)
	wantPairs(t, OfKind, false, `Role=Role =Role Route=Role TCPRoute=TLSRoute L3Advertisement=L2Advertisement
		AddressPool=IPAddressPool XListenerSet=ListenerSet IngressRouteUDP=IngressRouteTCP ApplicationSet=Application
		PodMonitoring=PodMonitor`)
}

func TestOfGroup(t *testing.T) {
	wantPairs(t, OfGroup, true, `argoproj.oi=argoproj.io argoproj.com=argoproj.io argoproj=argoproj.io
		argo-proj.io=argoproj.io agroproj.io=argoproj.io Argoproj.io=argoproj.io cert-manger.io=cert-manager.io
		networking.k8.io=networking.k8s.io network.k8s.io=networking.k8s.io apps.k8s.io=apps app=apps
		rbac.k8s.io=rbac.authorization.k8s.io rbac.authorisation.k8s.io=rbac.authorization.k8s.io`)
	wantPairs(t, OfGroup, false, `argoproj.io=argoproj.io =apps apps= app.k8s.io=argoproj.io app.k8s.io=apps
		azmonitoring.coreos.com=monitoring.coreos.com ecs.aws.upbound.io=eks.aws.upbound.io apps.kruise.io=apps
		gateway.networking.x-k8s.io=gateway.networking.k8s.io networking.gke.io=networking.k8s.io
		traefik.containo.us=traefik.io networking.istio.io=networking.k8s.io`)
}
