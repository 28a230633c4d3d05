package podsecurity

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/pod-security-admission/api"
	standards "k8s.io/pod-security-admission/policy"

	"github.com/synclint/synclint/lint/internal/policy"
	"github.com/synclint/synclint/lint/internal/policy/policytest"
)

const (
	baseline   = labelPrefix + "enforce: baseline"
	restricted = labelPrefix + "enforce: restricted"
	hardened   = "allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}"
	safePod    = "securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}, "
)

func TestOffendingField(t *testing.T) {
	for _, c := range []struct{ labels, spec, field string }{
		{baseline, "hostNetwork: false, hostPID: true", "/spec/hostPID"},
		{baseline, "volumes: [{name: a, emptyDir: {}}, {name: b, hostPath: {path: UNKNOWN}}]", "/spec/volumes/1/hostPath"},
		{baseline, "containers: [{name: a}, {name: b, ports: [{containerPort: 1}, {hostPort: 2}]}]", "/spec/containers/1/ports/1/hostPort"},
		{baseline, "initContainers: [{name: a, securityContext: {privileged: true}}]", "/spec/initContainers/0/securityContext/privileged"},
		{baseline, "containers: [{name: a, securityContext: {capabilities: {add: [CHOWN, NET_ADMIN]}}}]", "/spec/containers/0/securityContext/capabilities/add/1"},
		{baseline, "containers: [{name: a, livenessProbe: {httpGet: {host: h, port: 1}}}]", "/spec/containers/0/livenessProbe/httpGet/host"},
		{baseline, "securityContext: {sysctls: [{name: net.ipv4.tcp_syncookies}, {name: vm.swappiness}]}", "/spec/securityContext/sysctls/1"},
		{baseline, "securityContext: {seccompProfile: {type: Unconfined}}", "/spec/securityContext/seccompProfile/type"},
		{restricted, safePod + "containers: [{name: a, securityContext: {capabilities: {drop: [ALL]}}}]", "/spec/containers/0/securityContext/allowPrivilegeEscalation"},
		{restricted, safePod + "containers: [{name: a, securityContext: {" + hardened + ", runAsUser: 0}}]", "/spec/containers/0/securityContext/runAsUser"},
		{restricted, safePod + "containers: [{name: a, securityContext: {" + hardened + ", runAsNonRoot: false}}]", "/spec/containers/0/securityContext/runAsNonRoot"},
		{restricted, safePod + "containers: [{name: a, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL], add: [CHOWN]}}}]", "/spec/containers/0/securityContext/capabilities/add/0"},
		{restricted, safePod + "volumes: [{name: a, emptyDir: {}}, {name: b, nfs: {server: s}}]", "/spec/volumes/1"},
	} {
		request := policytest.Pod(t, c.spec)
		request.Namespace = policytest.Namespace(t, c.labels)
		t.Run(c.field, func(t *testing.T) { policytest.Expect(t, Cluster{}.Validate(request), "deny "+c.field+": violates…") })
	}
}

func TestLevels(t *testing.T) {
	const (
		hostPID = "hostPID: true"
		probe   = "containers: [{name: a, livenessProbe: {tcpSocket: {host: h, port: 1}}}]"
		message = `/spec/hostPID: violates PodSecurity "baseline:latest": host namespaces (hostPID=true)`
	)
	talos := Cluster{Defaults: Defaults{Enforce: "baseline"}, ExemptRuntimeClasses: []string{"kata"}}
	for name, c := range map[string]struct {
		cluster            Cluster
		labels, spec, want string
	}{
		"no label":                {Cluster{}, "", hostPID, ""},
		"enforced":                {Cluster{}, baseline, hostPID, "deny " + message},
		"met":                     {Cluster{}, restricted, safePod + "containers: [{name: a, securityContext: {" + hardened + "}}]", ""},
		"warned":                  {Cluster{}, labelPrefix + "warn: baseline", hostPID, "warn " + message},
		"audited":                 {Cluster{}, labelPrefix + "audit: baseline", hostPID, "audit " + message},
		"default":                 {talos, "", hostPID, "deny " + message},
		"label over default":      {talos, labelPrefix + "enforce: privileged", hostPID, ""},
		"exempt runtime":          {talos, "", hostPID + ", runtimeClassName: kata", ""},
		"exempt namespace":        {Cluster{ExemptNamespaces: []string{"team"}}, baseline, hostPID, ""},
		"pinned before the check": {Cluster{}, baseline + ", " + labelPrefix + "enforce-version: v1.33", probe, ""},
		"server before the check": {Cluster{Minor: 33}, baseline, probe, ""},
		"server with the check":   {Cluster{Minor: 34}, baseline, probe, "deny…"},
		"unknown value":           {Cluster{}, baseline, "hostPID: UNKNOWN", "unknown value"},
		"unknown, and a denial":   {Cluster{}, baseline, hostPID + ", containers: [{name: a, image: UNKNOWN}]", "deny " + message},
		"unknown level":           {Cluster{}, labelPrefix + "enforce: UNKNOWN", hostPID, "unknown value"},
	} {
		request := policytest.Pod(t, c.spec)
		request.Namespace = policytest.Namespace(t, c.labels)
		t.Run(name, func(t *testing.T) { policytest.Expect(t, c.cluster.Validate(request), c.want) })
	}
}

func TestUnseenNamespace(t *testing.T) {
	talos := Cluster{Defaults: Defaults{Enforce: "baseline"}}
	for spec, want := range map[string]string{"hostPID: true": "unknown namespace team", "hostPID: false": ""} {
		request := policytest.Pod(t, spec)
		request.Namespace = policy.UnseenNamespace("team")
		policytest.Expect(t, talos.Validate(request), want)
	}
}

func TestChecksAreThoseOfKubernetesEvaluator(t *testing.T) {
	evaluator, err := standards.NewEvaluator(standards.DefaultChecks(), nil)
	if err != nil {
		t.Fatal(err)
	}
	pod, err := policy.Decode[corev1.Pod](policytest.Pod(t, `hostPID: true, volumes: [{name: v, hostPath: {path: /}}],
		containers: [{name: a, securityContext: {runAsUser: 0, procMount: Unmasked, capabilities: {add: [NET_ADMIN]}}}]`).Object)
	if err != nil {
		t.Fatal(err)
	}
	for minor := range 45 {
		for _, level := range []api.Level{api.LevelPrivileged, api.LevelBaseline, api.LevelRestricted} {
			version := api.LevelVersion{Level: level, Version: api.MajorMinorVersion(1, minor)}
			var got []standards.CheckResult
			for _, check := range (Cluster{}).checks(version) {
				got = append(got, check.run(pod))
			}
			if want := evaluator.EvaluatePod(version, &pod.ObjectMeta, &pod.Spec); !slices.Equal(got, want) {
				t.Errorf("%s: got %v, want %v", version, got, want)
			}
		}
	}
}

func TestEveryCheckHasItsFields(t *testing.T) {
	for _, check := range standards.DefaultChecks() {
		if _, listed := readings[check.ID]; !listed {
			t.Errorf("%s is not listed", check.ID)
		}
	}
}

func TestAFieldThatThePlatformFillsInIsUnknownOnlyIfItIsNeeded(t *testing.T) {
	request := policytest.Pod(t, "securityContext: {seccompProfile: {type: RuntimeDefault}}, containers: [{name: a, securityContext: {"+hardened+"}}]")
	request.Namespace = policytest.Namespace(t, restricted)
	request.Object = request.WithAssigned("/spec/securityContext/runAsNonRoot", "/spec/securityContext/runAsUser")
	policytest.Expect(t, Cluster{}.Validate(request), "unknown assigned spec.securityContext.runAsNonRoot")
}
