// Package policytest builds the requests of the engines' tests.
package policytest

import (
	"strconv"
	"strings"
	"testing"

	"github.com/synclint/synclint/lint/internal/manifest"
	"github.com/synclint/synclint/lint/internal/policy"
)

// Placeholder is the value that Object marks as unknown.
const Placeholder = "UNKNOWN"

// Object reads an object from YAML.
func Object(t testing.TB, text string) policy.Object {
	t.Helper()
	body, err := manifest.ParseMap([]byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	object := policy.Object{Body: body, Unknown: map[string]policy.Missing{}}
	markPlaceholders(body, "", object.Unknown)
	return object
}

func markPlaceholders(value any, at string, unknown map[string]policy.Missing) {
	switch value := value.(type) {
	case manifest.Map:
		for key, item := range value {
			markPlaceholders(item, at+manifest.Pointer(key), unknown)
		}
	case []any:
		for i, item := range value {
			markPlaceholders(item, at+"/"+strconv.Itoa(i), unknown)
		}
	case string:
		if value == Placeholder {
			unknown[at] = policy.Missing{Kind: policy.MissingValue}
		}
	}
}

// Namespace returns the namespace "team" with labels, which are written as the inside of a YAML flow map.
func Namespace(t testing.TB, labels string) *policy.Namespace {
	t.Helper()
	return policy.NewNamespace(Object(t, "{apiVersion: v1, kind: Namespace, metadata: {name: team, labels: {"+labels+"}}}"))
}

// Create returns the request that creates an object. One with a namespace is in "team", which has no labels.
func Create(t testing.TB, text string) policy.Request {
	t.Helper()
	request := policy.Request{Object: Object(t, text)}
	request.Resource = strings.ToLower(request.Body.Kind()) + "s"
	if request.Body.Namespace() != "" {
		request.Namespace = Namespace(t, "")
	}
	return request
}

// Pod returns the request that creates a pod, whose spec is written as the inside of a YAML flow map.
func Pod(t testing.TB, spec string) policy.Request {
	t.Helper()
	return Create(t, "{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: team}, spec: {"+spec+"}}")
}

var modes = map[policy.Mode]string{policy.Enforce: "deny", policy.Warn: "warn", policy.Audit: "audit"}

var missingKinds = map[policy.MissingKind]string{
	policy.MissingAuthorizer: "authorizer",
	policy.MissingUser:       "user",
	policy.MissingNamespace:  "namespace",
	policy.MissingParameter:  "parameter",
	policy.MissingValue:      "value",
	policy.MissingSecret:     "secret",
	policy.MissingAssigned:   "assigned",
	policy.MissingConversion: "conversion",
	policy.MissingSchema:     "schema",
	policy.MissingDefinition: "definition",
	policy.MissingCall:       "call",
	policy.MissingRegistry:   "registry",
	policy.MissingClock:      "clock",
	policy.MissingOrder:      "order",
	policy.MissingSetting:    "setting",
	policy.MissingFeature:    "feature",
	policy.MissingInventory:  "inventory",
	policy.MissingBudget:     "budget",
}

// Show writes a verdict as lines such as "deny /spec/replicas: too many" and "unknown namespace team". An allowed request
// gives "".
func Show(verdict policy.Verdict) string {
	var lines []string
	for _, denial := range verdict.Denials {
		head := append([]string{modes[denial.Mode]}, denial.Fields...)
		lines = append(lines, strings.Join(head, " ")+": "+denial.Message)
	}
	for _, unknown := range verdict.Unknowns {
		lines = append(lines, strings.TrimSpace("unknown "+missingKinds[unknown.Missing.Kind]+" "+unknown.Missing.Name))
	}
	return strings.Join(lines, "\n")
}

// Expect fails the test unless Show gives want. A want that ends in "…" is a prefix.
func Expect(t testing.TB, verdict policy.Verdict, want string) {
	t.Helper()
	got := Show(verdict)
	prefix, isPrefix := strings.CutSuffix(want, "…")
	if got == want || isPrefix && strings.HasPrefix(got, prefix) {
		return
	}
	t.Errorf("got:\n%s\nwant:\n%s", got, want)
}
