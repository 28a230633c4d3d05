package lint_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/lint/internal/manifest"
)

// renderCase is one Application, or ApplicationSet, named app in root.yaml, and what comes of it.
type renderCase struct {
	name string
	// given holds the fields of its source in flow style or, for an ApplicationSet, of its spec. If it starts with
	// "source" it is the Application's whole source field. HERE stands for the repository's URL.
	given string
	// files is a txtar archive that adds to the table's files, or replaces them.
	files string
	// argoCD is the version. The default is the newest.
	argoCD string
	// show lists the pointers to print of each object. The default is the table's.
	show string
	// want is the outcome, its parts joined by "; ". Three dots stand for any text.
	want string
}

// renderBuildOptions is the configuration of every table that does not bring its own.
const renderBuildOptions = `
-- .synclint.yaml --
version: 1
onlyRoots: true
roots: [{path: root.yaml}]
argocd: {cm: {kustomize.buildOptions: --enable-helm}}
`

// renderedApplication has its source on line 6.
func renderedApplication(given string) string {
	if !strings.HasPrefix(given, "source") {
		given = "source: {repoURL: HERE, " + given + "}"
	}
	return `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: app, namespace: argocd}
spec:
  destination: {name: in-cluster, namespace: dest}
  ` + given + "\n"
}

// namedMap is a ConfigMap on one line.
func namedMap(name string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}\n"
}

func renderFixture(t *testing.T, root string, archives ...string) *fixture.Repository {
	t.Helper()
	text := renderBuildOptions + "-- root.yaml --\n" + root
	for _, archive := range archives {
		text += strings.TrimPrefix(archive, "\n")
		if !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
	}
	return fixture.Parse(t, strings.ReplaceAll(text, "HERE", fixture.URL))
}

func runRenderTable(t *testing.T, root func(given string) string, files, show string, cases []renderCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			config := renderFixture(t, root(c.given), files, c.files).Config(t)
			config.ArgoCDVersion = c.argoCD
			wantOutcome(t, outcomeOf(t, config, "app", cmp.Or(c.show, show)), c.want)
		})
	}
}

// outcomeOf lists an Application's objects as "name value...", then its gaps, then every failure with its line.
func outcomeOf(t *testing.T, config *lint.Config, name, show string) string {
	t.Helper()
	var parts []string
	probe := &lint.Rule{ID: "probe", Severity: lint.Error, Effect: lint.AppError, Run: func(pass *lint.Pass) error {
		for _, app := range slices.Concat(pass.Applications(), pass.ApplicationSets()) {
			if app.Name != name {
				continue
			}
			for _, object := range app.Objects {
				parts = append(parts, summaryOf(object, show))
			}
			for _, gap := range app.Gaps() {
				if gap.Kind != "error" {
					parts = append(parts, fmt.Sprintf("%s gap: %s", gap.Kind, gap.Reason))
				}
			}
		}
		for _, failure := range pass.Failures() {
			pass.Report(lint.Report{Object: failure.Object, Applications: failure.Applications, At: failure.At, Message: failure.Message, Cause: failure.Message})
		}
		return nil
	}}
	result, err := lint.Run(t.Context(), config, []*lint.Rule{probe})
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range result.Findings {
		parts = append(parts, fmt.Sprintf("%s:%d: %s", finding.Location.Path, finding.Location.Line, finding.Message))
	}
	return strings.Join(parts, "; ")
}

func summaryOf(object *lint.Object, show string) string {
	summary := object.Name
	for pointer := range strings.FieldsSeq(show) {
		if value, ok := object.Get(pointer); ok {
			summary += " " + strings.ReplaceAll(strings.ReplaceAll(string(manifest.JSON(value)), `\"`, ""), `"`, "")
		}
	}
	return strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(summary)
}

func wantOutcome(t *testing.T, got, want string) {
	t.Helper()
	if !regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(want), `\.\.\.`, "[^;]*") + "$").MatchString(got) {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}
