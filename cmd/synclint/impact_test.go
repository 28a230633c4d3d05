package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
)

const claim = `apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
`

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: main, image: "web:1"}]}
`

// enterRunningRepository commits some Applications that prune, and that all render one claim and one Deployment.
func enterRunningRepository(t *testing.T, applications int) *fixture.Repository {
	t.Helper()
	files := map[string]string{"web/claim.yaml": claim, "web/web.yaml": deployment}
	for i := range applications {
		name := fmt.Sprintf("shop%02d", i)
		files[name+".yaml"] = strings.Replace(fixture.Application(name, "web"), "selfHeal", "prune", 1)
	}
	repository := fixture.Write(t, files)
	repository.Commit(t)
	t.Chdir(repository.Dir)
	t.Setenv("SYNCLINT_CACHE_DIR", t.TempDir())
	return repository
}

// wantInOrder runs a command, and checks that it prints each text once, one after the other.
func wantInOrder(t *testing.T, commandLine string, texts ...string) string {
	t.Helper()
	code, output := execute(t, strings.Fields(commandLine)...)
	if code != exitClean {
		t.Fatalf("%s exits with %d:\n%s", commandLine, code, output)
	}
	rest := output
	for _, text := range texts {
		_, after, found := strings.Cut(rest, text)
		if !found || strings.Count(output, text) != 1 {
			t.Fatalf("%s does not print %q once, in its place:\n%s", commandLine, text, output)
		}
		rest = after
	}
	return output
}

func TestImpactShowsOneChangeOnceAndDeletionsFirst(t *testing.T) {
	repository := enterRunningRepository(t, 40)
	wantInOrder(t, "impact --since HEAD", "No changes")

	repository.Put(t, "web/web.yaml", strings.Replace(deployment, "web:1", "web:2", 1))
	repository.Put(t, "web/claim.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}\n")
	for _, format := range []string{"text", "markdown"} {
		wantInOrder(t, "impact --since HEAD --format "+format,
			"Destroys data", "PersistentVolumeClaim/data in shop00", "destroys its volume",
			"Updated", "restarts its pods", "-   web:1", "+   web:2",
			"Created", "ConfigMap/settings", "automatic: shop00")
	}
	wantInOrder(t, "impact --since HEAD", "40 to delete, 40 with loss of data, 40 to update, 40 to create")
}

func TestImpactFitsInAComment(t *testing.T) {
	repository := enterRunningRepository(t, 1)
	manyMaps := func(value string) (text string) {
		for i := range 400 {
			text += fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: m%d}, data: {k%[1]d: %q}}\n", i, value)
		}
		return text
	}
	repository.Put(t, "web/maps.yaml", manyMaps(strings.Repeat("a", 200)))
	repository.Commit(t)
	repository.Put(t, "web/maps.yaml", manyMaps("```\n# @everyone"))
	repository.Delete(t, "web/claim.yaml")
	output := wantInOrder(t, "impact --since HEAD --format markdown", "Destroys data", "changes. The text and JSON reports have everything")
	if len(output) > 65000 || strings.Contains(output, "\n# @everyone") || !strings.Contains(output, "\n````diff\n") {
		t.Errorf("%d bytes, starting\n%s", len(output), output[:1000])
	}
}

func TestImpactNeedsABase(t *testing.T) {
	enterRunningRepository(t, 1)
	if code, output := execute(t, "impact"); code != exitTrouble || !strings.Contains(output, "--since") {
		t.Errorf("it exits with %d:\n%s", code, output)
	}
}

func TestADeletionCanBeAccepted(t *testing.T) {
	repository := enterRunningRepository(t, 1)
	const trailer = "Rename the claim\n\nSynclint-Delete: PersistentVolumeClaim/data\n"
	base := repository.CommitAs(t, trailer) // A trailer that is merged already accepts nothing more.
	repository.Put(t, "web/claim.yaml", strings.Replace(claim, "name: data", "name: store", 1))
	since := "--since " + base
	wantCheck(t, since, exitFindings, "error[destructive-change]")
	wantCheck(t, since+" --allow-delete PersistentVolumeClaim/other", exitFindings, "error[destructive-change]")
	wantCheck(t, since+" --notes --allow-delete PersistentVolumeClaim/shop*/data", exitClean, "note[destructive-change]")

	t.Setenv(allowDeleteVariable, "Namespace/old, PersistentVolumeClaim/data")
	wantCheck(t, since, exitClean)
	t.Setenv(allowDeleteVariable, "")

	repository.CommitAs(t, trailer)
	repository.Commit(t)
	wantCheck(t, since+" --notes", exitClean, "note[destructive-change]")
	wantInOrder(t, "impact "+since, "accepted as intended")
}
