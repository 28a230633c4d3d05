package lint_test

import (
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
)

// growsIn offers to grow the Widget of some Applications.
func growsIn(names ...string) *lint.Rule {
	return &lint.Rule{ID: "small", Run: func(pass *lint.Pass) error {
		for _, application := range pass.Applications() {
			for _, object := range application.Objects {
				isWanted := strings.Contains(strings.Join(names, " "), application.Name)
				if isWanted && object.Kind == "Widget" && object.Text("/spec/size") == "1" {
					edits := []lint.Edit{set("/spec/size", 2)}
					pass.Report(lint.Report{Object: object, Fields: []string{"/spec/size"}, Remedy: "grow it", Edits: edits})
				}
			}
		}
		return nil
	}}
}

func TestNoFixIsPromisedThatReachesABystander(t *testing.T) {
	const overlays = "app one\napp two\n-- base/kustomization.yaml --\nresources: [w.yaml]\n-- base/w.yaml --\n" + widget +
		"-- one/kustomization.yaml --\nresources: [../base]\n-- two/kustomization.yaml --\nresources: [../base]\n"
	const ownSize = "patches: [{patch: '{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {size: 5}}'}]\n"
	const suppressed = "-- .synclint.yaml --\nversion: 1\nignore: [{rule: small, application: two}]\n"
	for name, c := range map[string]struct {
		text string
		rule *lint.Rule
		want lint.FixKind
	}{
		"one overlay has it":       {overlays, growsIn("one"), lint.NoFix},
		"both have it":             {overlays, growsIn("one", "two"), lint.SafeFix},
		"the other sets the field": {overlays + ownSize, growsIn("one"), lint.SafeFix},
		"the other suppresses it":  {overlays + suppressed, growsIn("one", "two"), lint.NoFix},
	} {
		t.Run(name, func(t *testing.T) {
			fixes := fixAll(t, fixture.Parse(t, c.text), lint.SafeFix, c.rule)
			finding := fixes.Before.Findings[0]
			isRefused := c.want == lint.NoFix
			if finding.Fix != c.want || strings.Contains(finding.Remedy, "Widget/w of two") != isRefused {
				t.Errorf("the fix is %s, want %s: %s", finding.Fix, c.want, finding.Remedy)
			}
			if (len(fixes.Files()) == 0) != isRefused {
				t.Errorf("the files that change are %q: %v", fixes.Files(), fixes.Declined)
			}
		})
	}
}

// Only a second run shows that another chart reads the value. The fix that two does have must not let the other pass.
func TestFixKeepsNoEditThatChangesAnotherApplication(t *testing.T) {
	withValues := func(name string) string {
		return strings.Replace(fixture.Application(name, name), "path: "+name, "helm: {valueFiles: [../shared.yaml]}, path: "+name, 1)
	}
	const values = "spec:\n  size: 1\n"
	repository := fixture.Write(t, map[string]string{
		"roots.yaml":           withValues("one") + "---\n" + withValues("two"),
		"shared.yaml":          values,
		"one/Chart.yaml":       chartYAML,
		"one/templates/w.yaml": strings.Replace(widget, "  size: 1\n", "  {{- toYaml .Values.spec | nindent 2 }}\n", 1),
		"two/Chart.yaml":       chartYAML,
		"two/templates/g.yaml": "{apiVersion: example.com/v1, kind: Gadget, metadata: {name: g}, size: {{ .Values.spec.size }} }\n",
		"two/templates/z.yaml": strings.Replace(widget, "Widget", "Zero", 1) + zeroBlock,
	})
	fixes := fixAll(t, repository, lint.SafeFix, growsIn("one"), dropsFalse)
	wantFile(t, repository, "shared.yaml", values)
	if len(fixes.Fixed) != 1 || len(fixes.After.Findings) != 1 {
		t.Fatalf("%d findings are fixed and %d left, want one of each", len(fixes.Fixed), len(fixes.After.Findings))
	}
	if why := fixes.Declined[fixes.After.Findings[0].Fingerprint]; !strings.Contains(why, "also change two") {
		t.Errorf("the fix is declined as %q", why)
	}
}

func TestNoFixIsPromisedThatUncoversAnotherValue(t *testing.T) {
	overlay := func(base string) fileSet {
		return fileSet{
			"a.yaml":                 fixture.Application("a", "app"),
			"app/kustomization.yaml": "resources: [w.yaml]\npatches: [{path: patch.yaml}]",
			"app/w.yaml":             widget + base,
			"app/patch.yaml":         widget + zeroBlock,
		}
	}
	chart := func(defaults, helm string) fileSet {
		return fileSet{
			"a.yaml":               fixture.Application("a", "app, helm: "+helm),
			"app/Chart.yaml":       chartYAML,
			"app/values.yaml":      "spec:\n  size: 1\n" + defaults,
			"app/prod.yaml":        "spec:\n  size: 1\n" + zeroBlock,
			"app/templates/w.yaml": strings.Replace(widget, "  size: 1\n", "  {{- toYaml .Values.spec | nindent 2 }}\n", 1),
		}
	}
	const set, inline = "  block: {flag: true}\n", "{valuesObject: {spec: {size: 2, block: {flag: false}}}}"
	for name, c := range map[string]struct {
		files fileSet
		want  lint.FixKind
	}{
		"a base has it":            {overlay(set), lint.NoFix},
		"no base has it":           {overlay(""), lint.SafeFix},
		"defaults under a file":    {chart(set, "{valueFiles: [prod.yaml]}"), lint.NoFix},
		"no defaults under a file": {chart("", "{valueFiles: [prod.yaml]}"), lint.SafeFix},
		"defaults under inline":    {chart(set, inline), lint.NoFix},
		"no defaults under inline": {chart("", inline), lint.SafeFix},
	} {
		t.Run(name, func(t *testing.T) {
			fixes := fixAll(t, fixture.Write(t, c.files), lint.SafeFix, dropsFalse)
			if got := fixes.Before.Findings[0].Fix; got != c.want || len(fixes.Declined) > 0 {
				t.Errorf("the fix is %s, want %s; declined are %v", got, c.want, fixes.Declined)
			}
		})
	}
}
