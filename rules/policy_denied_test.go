package rules_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/report"
	"github.com/synclint/synclint/rules"
)

func lintPolicyFixture(t *testing.T, name string) *lint.Result {
	t.Helper()
	repository := fixture.Load(t, "../testdata/rules/policy-denied/"+name+".txtar")
	result, err := lint.Run(t.Context(), repository.Config(t), rules.All())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestADenialNamesItsPolicyAndPointsToIt(t *testing.T) {
	findings := lintPolicyFixture(t, "admission-policy").Findings
	finding := findings[slices.IndexFunc(findings, func(f lint.Finding) bool { return f.Resource.Kind == "Service" })]
	want := lint.Policy{Kind: "ValidatingAdmissionPolicy", Name: "no-node-ports", Rule: "validations[0]"}
	if finding.Policy == nil || *finding.Policy != want {
		t.Errorf("the policy is %+v", finding.Policy)
	}
	if len(finding.Related) != 2 || finding.Related[0].Path != "platform/policies.yaml" || finding.Related[0].Line != 8 {
		t.Errorf("the related places are %+v", finding.Related)
	}
}

func TestUnknownVerdictsAreNamedOnceAndCounted(t *testing.T) {
	result := lintPolicyFixture(t, "quiet-unknown")
	var got []string
	for _, policy := range result.Unevaluated {
		got = append(got, policy.Name+": "+policy.Needs)
	}
	want := []string{
		"admins: the identity of the user",
		"listed: the parameter ConfigMap ops/types",
		"prod: the labels of namespace unseen",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	var text bytes.Buffer
	if err := report.Write(&text, "text", result, report.Options{Notes: true}); err != nil {
		t.Fatal(err)
	}
	for _, part := range []string{"3 policy verdicts unknown", "ValidatingAdmissionPolicy/admins was not evaluated for 1 object of web"} {
		if strings.Count(text.String(), part) != 1 {
			t.Errorf("want %q once in:\n%s", part, &text)
		}
	}
}
