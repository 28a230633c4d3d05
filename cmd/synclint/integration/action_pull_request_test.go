//go:build unix

package integration

import (
	"encoding/base64"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// pullRequest is a history in which main moved on after the event was sent:
//
//	fork - eventBase - base - merge
//	    \________ head ______/
type pullRequest struct {
	origin                             string
	fork, eventBase, base, head, merge string
}

func (r *runner) openPullRequest() pullRequest {
	r.t.Helper()
	needPrograms(r.t, "sed")
	p := pullRequest{origin: filepath.Join(r.github.repositories, "gitops.git")}
	git(r.t, r.github.repositories, "init", "-q", "--bare", p.origin)
	git(r.t, p.origin, "config", "uploadpack.allowReachableSHA1InWant", "true")
	tree := git(r.t, p.origin, "mktree")
	commit := func(message string, parents ...string) string {
		arguments := []string{"commit-tree", tree, "-m", message}
		for _, parent := range parents {
			arguments = append(arguments, "-p", parent)
		}
		return git(r.t, p.origin, arguments...)
	}
	p.fork = commit("fork")
	p.eventBase = commit("event base", p.fork)
	p.base = commit("base", p.eventBase)
	p.head = commit("head", p.fork)
	p.merge = commit("merge\n\nparent "+p.fork, p.base, p.head)
	git(r.t, p.origin, "update-ref", "refs/pull/1/merge", p.merge)
	r.eventName = "pull_request"
	r.event = fmt.Sprintf(`{"pull_request": {"base": {"sha": %q}, "head": {"sha": %q}}}`, p.eventBase, p.head)
	return p
}

// checkout does what actions/checkout does. A depth of 0 is the whole history.
func (r *runner) checkout(p pullRequest, commit string, depth int) {
	r.t.Helper()
	git(r.t, r.workspace, "init", "-q")
	git(r.t, r.workspace, "remote", "add", "origin", "file://"+p.origin)
	fetch := []string{"fetch", "-q", "origin", commit}
	if depth > 0 {
		fetch = append(fetch, fmt.Sprint("--depth=", depth))
	}
	git(r.t, r.workspace, fetch...)
	git(r.t, r.workspace, "update-ref", "--no-deref", "HEAD", commit)
}

func (j *job) wantSince(t *testing.T, base string) {
	t.Helper()
	j.wantCalls(t,
		[]string{"fetch", "--since=" + base, "--untrusted", "--", "."},
		[]string{"check", "--untrusted", "--fail-on=error", "--since=" + base, "--", "."})
}

func TestAPullRequestIsComparedWithWhatItIsMergedInto(t *testing.T) {
	r := newRunner(t)
	p := r.openPullRequest()
	r.checkout(p, p.merge, 1)
	j := r.runExpecting("")
	j.wantSince(t, p.base)
	if got := strings.Fields(git(t, r.workspace, "rev-list", "HEAD")); len(got) != 3 || !slices.Contains(got, p.base) {
		t.Errorf("want the merge and its parents alone in the clone, got %q", got)
	}
	if j.summary != "markdown: new\n" || j.outputs["sarif-file"] != "" {
		t.Errorf("summary %q, outputs %q", j.summary, j.outputs)
	}
}

func TestACheckoutOfTheHeadIsDeepenedToTheMergeBase(t *testing.T) {
	for name, depth := range map[string]int{"shallow": 1, "whole": 0} {
		t.Run(name, func(t *testing.T) {
			r := newRunner(t)
			p := r.openPullRequest()
			r.checkout(p, p.head, depth)
			r.runExpecting("").wantSince(t, p.eventBase)
			if got := git(t, r.workspace, "merge-base", "HEAD", p.eventBase); got != p.fork {
				t.Errorf("the merge base is %s, want %s", got, p.fork)
			}
		})
	}
}

func TestAMergeQueueIsComparedWithItsBase(t *testing.T) {
	r := newRunner(t)
	p := r.openPullRequest()
	r.eventName, r.event = "merge_group", fmt.Sprintf(`{"merge_group": {"base_sha": %q}}`, p.base)
	r.checkout(p, p.merge, 1)
	r.runExpecting("").wantSince(t, p.base)
}

func TestAForkNeedsNoToken(t *testing.T) {
	r := newRunner(t)
	p := r.openPullRequest()
	r.checkout(p, p.merge, 1)
	r.inputs["token"], r.env["STANDIN_CHECK_EXIT"] = "", "1"
	j := r.runExpecting("finish")
	j.wantSince(t, p.base)
	j.wantAnnotation(t, "notice", "github: new")
	if j.summary != "markdown: new\n" || len(r.github.uploads) > 0 {
		t.Errorf("summary %q, uploads %q", j.summary, r.github.uploads)
	}
}

func TestCodeScanningGetsOldFindingsToo(t *testing.T) {
	r := newRunner(t)
	p := r.openPullRequest()
	r.checkout(p, p.merge, 0)
	r.inputs["upload-sarif"], r.env["STANDIN_CHECK_EXIT"] = "true", "1"
	j := r.runExpecting("finish")
	if len(r.github.uploads) != 1 || r.github.uploads[0].sarif != "sarif: all\n" || j.summary != "markdown: new\n" {
		t.Errorf("uploads %q, summary %q", r.github.uploads, j.summary)
	}
	if last := j.synclint[len(j.synclint)-1]; !slices.Contains(last, "--untrusted") {
		t.Errorf("the full run trusts the pull request: %q", last)
	}
}

func TestAPrivateCloneIsDeepenedWithTheToken(t *testing.T) {
	r := newRunner(t)
	p := r.openPullRequest()
	r.checkout(p, p.merge, 1)
	git(t, r.workspace, "remote", "set-url", "origin", r.github.url+"/git/gitops.git")

	r.inputs["token"] = "expired"
	r.runExpecting("prepare").wantAnnotation(t, "error", "fetch-depth: 0")

	delete(r.inputs, "token")
	j := r.runExpecting("")
	j.wantSince(t, p.base)
	login := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + jobToken))
	if !slices.Contains(j.commands(), "::add-mask::"+login) || strings.Contains(read(t, r.workspace, ".git/config"), login) {
		t.Errorf("the login is not masked, or is on the disk:\n%s", j.log)
	}
}

func TestAPullRequestWithoutACloneNamesTheCure(t *testing.T) {
	r := newRunner(t)
	r.openPullRequest()
	r.runExpecting("prepare").wantAnnotation(t, "error", "Run actions/checkout first")
}

func TestEverythingIsReportedWhereThereIsNoBase(t *testing.T) {
	for name, c := range map[string]struct {
		event  string
		inputs map[string]string
		want   []string
	}{
		"on request":            {"pull_request", map[string]string{"only-new": "false", "untrusted": "false"}, []string{"check", "--fail-on=error", "--", "."}},
		"the base's own commit": {"pull_request_target", map[string]string{}, []string{"check", "--untrusted", "--fail-on=error", "--", "."}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRunner(t)
			r.openPullRequest()
			r.eventName, r.inputs = c.event, c.inputs
			r.inputs["fetch"] = "false"
			r.runExpecting("").wantCalls(t, c.want)
		})
	}
}
