package lsp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synclint/synclint/cmd/synclint/internal/lsp/lsptest"
	"github.com/synclint/synclint/cmd/synclint/internal/lsp/protocol"
	"github.com/synclint/synclint/internal/fixture"
	"github.com/synclint/synclint/lint"
	"github.com/synclint/synclint/rules"
)

func TestChangesOnDiskAreFollowedWithoutTheEditorsHelp(t *testing.T) {
	d := openDesk(t, shop(map[string]string{"apps/web.yaml": fixture.Application("web", "web, directory: {recurse: true}")}))
	d.Put(t, "web/map.yaml", misspelt)
	d.await("web/map.yaml " + misspeltFinding)

	d.Put(t, "web/map.yaml", strings.Replace(configMap, "settings", "other", 1))
	d.Put(t, "web/new/deep/map.yaml", misspelt)
	d.await("web/new/deep/map.yaml " + misspeltFinding)

	check(t, os.Rename(filepath.Join(d.Dir, "web/new"), filepath.Join(d.Dir, "web/moved")))
	d.await("web/moved/deep/map.yaml " + misspeltFinding)
	d.Put(t, "web/moved/deep/map.yaml", "\n"+misspelt)
	d.await("web/moved/deep/map.yaml 6:unknown-field")

	check(t, os.RemoveAll(filepath.Join(d.Dir, "web/moved")))
	d.await()
}

func TestABranchSwitchIsFollowed(t *testing.T) {
	onBranch := strings.Replace(child, "path: web\n", "path: web\n    targetRevision: feature\n", 1)
	d := openDesk(t, shop(map[string]string{"apps/web.yaml": onBranch, "web/map.yaml": misspelt}))
	d.want()
	// No file of the working tree changes.
	d.Put(t, ".git/HEAD", "ref: refs/heads/feature\n")
	d.await("web/map.yaml " + misspeltFinding)
	d.Put(t, ".git/HEAD", "ref: refs/heads/main\n")
	d.await()
}

func TestTheDiskWinsOverABufferOnlyIfThatHasNoEdits(t *testing.T) {
	d := openDesk(t, shop(map[string]string{"apps/web.yaml": faultyChild, "other/map.yaml": misspelt}))
	web := d.open("apps/web.yaml")
	d.want("apps/web.yaml " + recurseFinding)

	// Until the editor loads the file, its diagnostics stay those of the text that is shown.
	moved := strings.Replace(child, "path: web", "path: other", 1)
	d.Put(t, "apps/web.yaml", moved)
	d.await("apps/web.yaml "+recurseFinding, "other/map.yaml "+misspeltFinding)
	d.Type(web, moved)
	d.want("other/map.yaml " + misspeltFinding)

	d.Delete(t, "apps/web.yaml")
	d.await()

	d.Type(web, faultyChild)
	d.want("apps/web.yaml " + recurseFinding)
	d.Put(t, "apps/web.yaml", moved)
	d.Notify("workspace/didChangeWatchedFiles", protocol.DidChangeWatchedFilesParams{Changes: []protocol.Resource{{URI: web}}})
	d.want("apps/web.yaml " + recurseFinding)
}

func TestTheConfigurationIsFollowed(t *testing.T) {
	d := openDesk(t, shop(map[string]string{"web/map.yaml": misspelt}))
	d.Put(t, ".synclint.yaml", "version: 1\nrules: {unknown-field: off}\n")
	wantEqual(t, "messages", d.await().Messages, nil)
	d.Type(d.open(".synclint.yaml"), "version: 1\nrules: {unknown-field: note}\n")
	heard := d.want("web/map.yaml " + misspeltFinding)
	wantEqual(t, "severity", heard.Diagnostics[d.uri("web/map.yaml")][0].Severity, protocol.SeverityHint)
}

func TestTheBaselineIsFollowed(t *testing.T) {
	d := openDesk(t, shop(map[string]string{"web/map.yaml": misspelt}))
	baseline := filepath.Join(d.Dir, "baseline.json")
	_, err := lint.WriteBaseline(t.Context(), d.Config(t), rules.All(), baseline)
	check(t, err)
	d.Put(t, ".synclint.yaml", "version: 1\nbaseline: baseline.json\n")
	wantEqual(t, "messages", d.await().Messages, nil)

	clean := fixture.Write(t, shop(nil))
	check(t, os.Remove(baseline))
	_, err = lint.WriteBaseline(t.Context(), clean.Config(t), rules.All(), baseline)
	check(t, err)
	d.await("web/map.yaml " + misspeltFinding)
}

const houseRule = `# METADATA
# title: This kind is not wanted here.
# custom:
#   id: unwanted-kind
package policies.unwanted

report contains result if {
	some found in input.application.objects
	found.kind == "ConfigMap"
	result := {"object": found.id, "field": ["kind"], "message": "not here"}
}
`

func TestRegoRulesAreFollowed(t *testing.T) {
	d := openDesk(t, shop(map[string]string{"policies/unwanted.rego": houseRule}))
	d.want()
	d.Put(t, ".synclint.yaml", "version: 1\npolicies: [policies]\n")
	d.await("web/map.yaml 2:unwanted-kind")

	rule := d.open("policies/unwanted.rego")
	d.Type(rule, strings.Replace(houseRule, "ConfigMap", "Service", 1))
	d.want("chart/templates/service.yaml 2:unwanted-kind")

	d.Type(rule, houseRule+"report contains")
	heard := d.want("chart/templates/service.yaml 2:unwanted-kind", "policies/unwanted.rego 1:")
	wantParts(t, heard.Diagnostics[rule][0].Message, "policies/unwanted.rego:12")

	d.Close(rule)
	d.want("web/map.yaml 2:unwanted-kind")
	d.Put(t, "policies/unwanted.rego", strings.Replace(houseRule, "unwanted-kind", "renamed", 1))
	d.await("web/map.yaml 2:renamed")
}

func TestTheDataOfRegoRulesIsFollowed(t *testing.T) {
	d := openDesk(t, shop(map[string]string{
		".synclint.yaml":         "version: 1\npolicies: [policies]\ndata: [house.yaml]\n",
		"house.yaml":             "unwanted: Service\n",
		"policies/unwanted.rego": strings.Replace(houseRule, `"ConfigMap"`, "data.unwanted", 1),
	}))
	data := d.open("house.yaml")
	d.Type(data, "unwanted: ConfigMap\n")
	d.want("web/map.yaml 2:unwanted-kind")
	d.Type(data, "unwan")
	wantEqual(t, "messages", d.want("house.yaml 1:", "web/map.yaml 2:unwanted-kind").Messages, nil)
}

func TestABrokenConfigurationIsAMessage(t *testing.T) {
	const broken = "version: 1\nrulez: {}\n"
	d := openDesk(t, shop(map[string]string{"web/map.yaml": misspelt, ".synclint.yaml": broken}))
	web := d.open("apps/web.yaml")
	d.Type(web, child+"\n")
	heard := d.want("apps/web.yaml 1:")
	wantEqual(t, "messages", len(heard.Messages), 1)
	wantParts(t, heard.Messages[0], ".synclint.yaml:2", "rulez")
	wantParts(t, heard.Diagnostics[web][0].Message, "nothing is checked", "rulez")

	d.Put(t, ".synclint.yaml", "version: 1\n")
	d.await("web/map.yaml " + misspeltFinding)
	d.Put(t, ".synclint.yaml", broken)
	wantEqual(t, "messages", len(d.await("apps/web.yaml 1:").Messages), 2)

	// Typing the correction brings no further message, and needs no saving.
	config := d.open(".synclint.yaml")
	d.Type(config, "version: 1\nrule: {}\n")
	d.want(".synclint.yaml 1:", "apps/web.yaml 1:")
	d.Type(config, "version: 1\nrules: {}\n")
	wantEqual(t, "messages", len(d.want("web/map.yaml "+misspeltFinding).Messages), 2)
}

func TestARuleThatFailsHidesNoOther(t *testing.T) {
	failing := &lint.Rule{ID: "failing", Run: func(*lint.Pass) error { panic("out of order") }}
	d := openDesk(t, shop(map[string]string{"web/map.yaml": misspelt}), failing)
	d.Await("a message", func(h lsptest.Heard) bool { return len(h.Messages) > 0 })
	wantParts(t, d.want("web/map.yaml " + misspeltFinding).Messages[0], "failing", "out of order")
}
