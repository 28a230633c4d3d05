//go:build unix

package integration

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synclint/synclint/internal/fixture"
)

func jobWithTTL(name string) string {
	return fmt.Sprintf(`apiVersion: batch/v1
kind: Job
metadata: {name: %s}
spec:
  ttlSecondsAfterFinished: 60
  template: {spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}}
`, name)
}

// The other tests show what the steps ask of synclint. This one shows that synclint understands it.
func TestAPullRequestWithTheRealProgram(t *testing.T) {
	r := newRunner(t)
	needPrograms(t, "go", "sed")
	program := filepath.Join(t.TempDir(), "synclint")
	if out, err := exec.Command("go", "build", "-tags", "kustomize_disable_go_plugin_support", "-buildvcs=false", "-o", program, "..").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	write(t, filepath.Join(r.actionPath, "cmd/synclint/main.go"), fmt.Sprintf("#!/usr/bin/env bash\nexec %q \"$@\"\n", program))

	origin := t.TempDir()
	commit := func(files map[string]string) string {
		for name, text := range files {
			write(t, filepath.Join(origin, name), text)
		}
		git(t, origin, "add", ".")
		git(t, origin, "commit", "-qm", "change")
		return git(t, origin, "rev-parse", "HEAD")
	}
	git(t, origin, "init", "-q", "-b", "main")
	git(t, origin, "config", "uploadpack.allowFilter", "true")
	git(t, origin, "config", "uploadpack.allowAnySHA1InWant", "true")
	base := commit(map[string]string{
		".synclint.yaml": fmt.Sprintf("version: 1\nrepository: {urls: [%s]}\n", fixture.URL),
		"web.yaml":       fixture.Application("web", "web"),
		"web/jobs.yaml":  jobWithTTL("old"),
		// The server has no such chart.
		"chart.yaml": strings.NewReplacer(fixture.URL, r.github.url, "main, path:", "1.0.0, chart:").Replace(fixture.Application("vendor", "gone")),
	})
	git(t, origin, "checkout", "-qb", "change")
	head := commit(map[string]string{"web/jobs.yaml": jobWithTTL("new") + "---\n" + jobWithTTL("old")})
	git(t, origin, "checkout", "-q", "--detach", base)
	git(t, origin, "merge", "-q", "--no-ff", "-m", "merge", head)
	git(t, origin, "checkout", "-qb", "merge")
	git(t, r.workspace, "clone", "-q", "--depth=1", "--filter=blob:none", "file://"+origin, ".")

	r.eventName, r.event = "pull_request", fmt.Sprintf(`{"pull_request": {"base": {"sha": %q}, "head": {"sha": %q}}}`, base, head)
	r.inputs = map[string]string{"upload-sarif": "true", "argocd-version": "3.2"}
	j := r.runExpecting("finish")
	j.wantAnnotation(t, "error", "file=web/jobs.yaml,line=5,")
	j.wantAnnotation(t, "warning", "Not everything could be fetched")
	if strings.Contains(j.summary, "Job/old") || !strings.Contains(j.summary, "Job/new") || j.outputs["exit-code"] != "1" {
		t.Errorf("the outputs are %q, and the summary is\n%s", j.outputs, j.summary)
	}
	if !strings.HasPrefix(j.summary, "## Impact of this merge\n\n**1 to create") {
		t.Errorf("the summary starts with no impact:\n%s", j.summary)
	}
	if len(r.github.uploads) != 1 || !strings.Contains(r.github.uploads[0].sarif, "Job/old") {
		t.Errorf("uploaded %q", r.github.uploads)
	}
	if changed := git(t, r.workspace, "status", "--porcelain"); changed != "" {
		t.Errorf("the job changed the checkout:\n%s", changed)
	}

	r.inputs = map[string]string{"fail-on": "never", "fetch": "false"}
	r.runExpecting("")

	partial := t.TempDir()
	git(t, partial, "clone", "-q", "--filter=blob:none", "file://"+origin, ".")
	check := exec.Command(program, "--since", base, partial)
	check.Env = []string{"SYNCLINT_CACHE_DIR=" + t.TempDir()}
	if out, _ := check.CombinedOutput(); !strings.Contains(string(out), `the clone is partial, and lacks files of the merge base; run "git diff`) {
		t.Errorf("without the action, a partial clone gives\n%s", out)
	}
}
