//go:build unix

package integration

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestACleanPushPasses(t *testing.T) {
	r := newRunner(t)
	j := r.runExpecting("")
	j.wantCalls(t, []string{"fetch", "--", "."}, []string{"check", "--fail-on=error", "--", "."})
	if got := j.commands(); !slices.Equal(got, []string{"::notice::github: all"}) {
		t.Errorf("the annotations are %q", got)
	}
	if j.summary != "markdown: all\n" || j.outputs["exit-code"] != "0" || len(r.github.uploads) > 0 {
		t.Errorf("summary %q, outputs %q, uploads %q", j.summary, j.outputs, r.github.uploads)
	}
	if got := read(t, j.outputs["json-file"]) + read(t, j.outputs["sarif-file"]); got != "json: all\nsarif: all\n" {
		t.Errorf("the outputs name files that hold %q", got)
	}
	if left, err := os.ReadDir(r.workspace); err != nil || len(left) > 0 {
		t.Errorf("the workspace holds %v, %v", left, err)
	}
}

// The run for code scanning must not fail on gaps, or nothing would be uploaded.
func TestFailOnGapsReachesOnlyTheRunThatDecides(t *testing.T) {
	r := newRunner(t)
	git(t, r.workspace, "init", "-q")
	r.inputs = map[string]string{"fail-on-gaps": "true", "fetch": "false", "since": "main", "upload-sarif": "true"}
	r.runExpecting("").wantCalls(t,
		[]string{"check", "--fail-on=error", "--fail-on-gaps", "--since=main", "--", "."},
		[]string{"check", "--fail-on=never", "--", "."})
}

func TestFindingsAreUploadedBeforeTheyFailTheJob(t *testing.T) {
	r := newRunner(t)
	git(t, r.workspace, "init", "-q")
	write(t, filepath.Join(r.workspace, "apps/web.yaml"), "")
	r.inputs = map[string]string{"path": "apps/web.yaml", "upload-sarif": "true", "sarif-category": "production"}
	r.env["STANDIN_CHECK_EXIT"] = "1"
	j := r.runExpecting("finish")
	if want := []upload{{"sarif: all\n", "production", r.workspace, jobToken}}; !slices.Equal(r.github.uploads, want) {
		t.Errorf("uploaded %q, want %q", r.github.uploads, want)
	}
	if j.outputs["exit-code"] != "1" || j.summary == "" {
		t.Errorf("outputs %q, summary %q", j.outputs, j.summary)
	}
}

// An upload closes every alert that it lacks.
func TestAFailedRunIsNeverUploaded(t *testing.T) {
	for name, env := range map[string]map[string]string{
		"could not run":      {"STANDIN_CHECK_EXIT": "2"},
		"killed":             {"STANDIN_CHECK_EXIT": "137"},
		"wrote no report":    {"STANDIN_CHECK_EXIT": "1", "STANDIN_NO_REPORTS": "1"},
		"the full run fails": {"STANDIN_NEVER_EXIT": "2"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRunner(t)
			r.inputs = map[string]string{"upload-sarif": "true", "since": "main"}
			maps.Copy(r.env, env)
			j := r.runExpecting("finish")
			j.wantAnnotation(t, "error", "could not do its job")
			if len(r.github.uploads) > 0 || j.outputs["exit-code"] != "2" || j.outputs["sarif-file"] != "" {
				t.Errorf("uploads %q, outputs %q", r.github.uploads, j.outputs)
			}
		})
	}
}

func TestInputsStayData(t *testing.T) {
	const hostile = "-x $(touch ran) `touch ran`; \"' * ${{ github.token }}\nuntrusted=false\r::error::forged\n##[error]forged"
	r := newRunner(t)
	must(t, os.Mkdir(filepath.Join(r.workspace, hostile), 0o755))
	r.inputs["untrusted"] = "true"
	for _, name := range []string{"path", "config", "argocd-version", "fail-on", "since", "baseline"} {
		r.inputs[name] = hostile
	}
	j := r.runExpecting("")
	j.wantCalls(t,
		[]string{"fetch", "--config=" + hostile, "--argocd-version=" + hostile, "--since=" + hostile, "--untrusted", "--", hostile},
		[]string{
			"check", "--config=" + hostile, "--argocd-version=" + hostile, "--baseline=" + hostile, "--untrusted",
			"--fail-on=" + hostile, "--since=" + hostile, "--", hostile,
		})
	if got := j.commands(); len(got) != 1 {
		t.Errorf("the runner would obey %q", got)
	}
	if _, err := os.Stat(filepath.Join(r.workspace, "ran")); err == nil {
		t.Error("an input ran as a command")
	}
}

func TestAWrongInputIsNamedInOneAnnotation(t *testing.T) {
	for name, step := range map[string]string{
		"only-new": "prepare", "fetch": "prepare", "cache": "prepare", "upload-sarif": "prepare", "untrusted": "prepare",
		"fail-on-gaps": "prepare", "comment": "prepare", "path": "prepare", "version": "install",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRunner(t)
			r.inputs[name] = "100%\r\n::warning::forged"
			j := r.runExpecting(step)
			j.wantAnnotation(t, "error", " "+name+" ")
			if got := j.commands(); len(got) != 1 || !strings.Contains(got[0], "100%25%0D%0A::warning::forged") {
				t.Errorf("the runner would obey %q", got)
			}
		})
	}
}

func TestWhatSynclintPrintsIsNotObeyed(t *testing.T) {
	r := newRunner(t)
	r.env["STANDIN_SAYS"] = "::error::forged\na ##[error]forged, with no end of line"
	j := r.runExpecting("")
	if got := j.commands(); !slices.Equal(got, []string{"::notice::github: all"}) || strings.Count(j.log, r.env["STANDIN_SAYS"]) != 2 {
		t.Errorf("the runner would obey %q in\n%s", got, j.log)
	}
}
