package rego

import "testing"

func TestConftestPoliciesAreRefused(t *testing.T) {
	mine := header("mine", applicationInput)
	for code, want := range map[string]string{
		"package main\n\ndeny contains \"no\" if input.kind == \"Pod\"":     "p/a.rego:3: deny is in conftest's style",
		"package main\n\ndeny[msg] {\n\tmsg := \"no\"\n}":                   "p/a.rego:3: deny is in conftest's style",
		"package k8s\nwarn contains \"no\" if true":                         "warn is in",
		"package k8s\nviolation[{\"msg\": \"no\"}] { input.review.object }": "violation is in",
		"package k8s\ndeny_latest contains \"no\" if true":                  "deny_latest is in",
		"package main\nallow if true":                                       "p/a.rego:1: package main is in",
		mine + "deny contains \"no\" if input.kind":                         "p/a.rego:7: deny is in",
		mine + saying("o.name") + "deny contains \"no\" if true":            "deny is in",
	} {
		err := loadPolicies(t, map[string]string{"p/a.rego": code})
		wantError(t, err, want)
		wantError(t, err, "synclint init --rule NAME")
	}
}

func TestWhatARuleCallsIsNoConftestPolicy(t *testing.T) {
	const library = "package main\ndeny contains \"no\" if input.kind == \"Pod\"\n"
	for _, code := range []string{
		saying("data.main.deny"),
		"import data.main\n" + saying("main.deny"),
		"import data.main.deny as refusals\n" + saying("refusals"),
		"deny := data.main.deny\n" + saying("deny"),
		"warn(x) := x\ndenylist := [1]\n" + saying("data.main.deny"),
	} {
		if err := loadPolicies(t, map[string]string{"p/a.rego": header("mine", applicationInput) + code, "p/b.rego": library}); err != nil {
			t.Errorf("%s: %v", code, err)
		}
	}
	err := loadPolicies(t, map[string]string{
		"p/a.rego": header("mine", applicationInput) + saying("data.main.deny"),
		"p/b.rego": library + "warn contains \"no\" if true\n",
	})
	wantError(t, err, "p/b.rego:3: warn is in")
}
