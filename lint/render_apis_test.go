package lint_test

import (
	"strings"
	"testing"
)

func TestChartsSeeTheAPIsOfTheirCluster(t *testing.T) {
	const crds = `-- crds/widgets.yaml --
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.x.example}
spec: {group: x.example, names: {kind: Widget}, versions: [{name: v1, served: true}, {name: v2, served: false}]}
`
	installer := func(cluster, source string) string {
		return "---\n" + strings.NewReplacer("name: app", "name: installer", "in-cluster", cluster).Replace(renderedApplication(source))
	}
	has := func(apis ...string) string {
		return `list (.Capabilities.APIVersions.Has "` + strings.Join(apis, `") (.Capabilities.APIVersions.Has "`) + `")`
	}
	here := installer("in-cluster", "path: crds")
	operator := func(version string) string {
		const chart = "source: {repoURL: 'https://charts.external-secrets.io', chart: external-secrets, targetRevision: "
		return installer("in-cluster", chart+version+"}")
	}
	const helper = "-- c/templates/_h.tpl --\n" + `{{ define "has" }}{{ .top.Capabilities.APIVersions.Has .api }}{{ end }}`
	for name, c := range map[string]struct{ installer, expression, files, want string }{
		"versions":        {here, has("x.example/v1", "x.example/v2", "x.example/v3", "x.example"), "", "c [true,false,false,false]"},
		"kinds":           {here, has("x.example/v1/Widget", "x.example/v1/Gadget"), "", "c [true,false]"},
		"another cluster": {installer("far", "path: crds"), has("x.example/v1"), "", "c [false]"},
		"helper":          {here, `include "has" (dict "top" . "api" "x.example/v1")`, helper, "c true"},
		"failure":         {here, `and (.Capabilities.APIVersions.Has "x.example/v1") (fail "no")`, "", "c/templates/t.yaml:5: ...no"},
		"old operator":    {operator("0.10.0"), has("external-secrets.io/v1", "external-secrets.io/v1beta1/SecretStore"), "", "c [false,true]"},
		"new operator":    {operator("0.19.0"), has("external-secrets.io/v1", "external-secrets.io/v1beta1/SecretStore"), "", "c [true,false]"},
	} {
		t.Run(name, func(t *testing.T) {
			repository := renderFixture(t, withHelmBlock("")+c.installer, crds, chartPrinting("c", "c", c.expression), c.files)
			wantOutcome(t, outcomeOf(t, repository.Config(t), "app", "/v"), c.want)
		})
	}
}
