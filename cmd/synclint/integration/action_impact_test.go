//go:build unix

package integration

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

type comment struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	User struct {
		Type string `json:"type"`
	} `json:"user"`
}

// conversation stands in for the part of GitHub's API that holds the comments of pull request 7.
type conversation struct {
	sync.Mutex
	comments   []comment
	isReadOnly bool
}

func (c *conversation) add(author, body string) {
	added := comment{ID: len(c.comments) + 1, Body: body}
	added.User.Type = author
	c.comments = append(c.comments, added)
}

func (c *conversation) list(w http.ResponseWriter, r *http.Request) {
	size, _ := strconv.Atoi(r.FormValue("per_page"))
	page, _ := strconv.Atoi(r.FormValue("page"))
	shown := c.comments[min((page-1)*size, len(c.comments)):min(page*size, len(c.comments))]
	_ = json.NewEncoder(w).Encode(append([]comment{}, shown...))
}

func (c *conversation) write(w http.ResponseWriter, r *http.Request) {
	var sent comment
	id, _ := strconv.Atoi(r.PathValue("id"))
	switch {
	case c.isReadOnly:
		w.WriteHeader(http.StatusForbidden)
	case json.NewDecoder(r.Body).Decode(&sent) != nil:
		w.WriteHeader(http.StatusBadRequest)
	case id == 0:
		c.add("Bot", sent.Body)
	default:
		c.comments[id-1].Body = sent.Body
	}
}

// askForComments puts the runner on a pull request whose conversation it returns.
func (r *runner) askForComments() *conversation {
	r.t.Helper()
	needPrograms(r.t, "curl", "jq")
	c := &conversation{}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /repos/org/gitops/issues/7/comments", c.list)
	mux.HandleFunc("POST /repos/org/gitops/issues/7/comments", c.write)
	mux.HandleFunc("PATCH /repos/org/gitops/issues/comments/{id}", c.write)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		c.Lock()
		defer c.Unlock()
		if request.Header.Get("Authorization") != "Bearer "+jobToken {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		mux.ServeHTTP(w, request)
	}))
	r.t.Cleanup(server.Close)
	r.env["GITHUB_API_URL"] = server.URL
	r.env["GITHUB_REPOSITORY"] = "org/gitops"
	r.env["STANDIN_IMPACT"] = "first impact\n"
	r.eventName = "pull_request"
	r.event = `{"pull_request": {"number": 7}}`
	r.inputs = map[string]string{"since": "main", "comment": "true"}
	return c
}

func (c *conversation) bodies() (bodies []string) {
	c.Lock()
	defer c.Unlock()
	for _, each := range c.comments {
		bodies = append(bodies, each.Body)
	}
	return bodies
}

func TestTheImpactLeadsTheSummary(t *testing.T) {
	r := newRunner(t)
	c := r.askForComments()
	delete(r.inputs, "comment")
	j := r.runExpecting("")
	want := []string{"impact", "--format=markdown", "--since=main", "--untrusted", "--", "."}
	if !slices.Equal(j.synclint[1], want) || j.summary != "first impact\nmarkdown: new\n" {
		t.Errorf("calls %q, summary %q", j.synclint, j.summary)
	}
	if got := c.bodies(); len(got) > 0 {
		t.Errorf("it comments unasked: %q", got)
	}
}

func TestOneCommentIsKeptUpToDate(t *testing.T) {
	r := newRunner(t)
	c := r.askForComments()
	for i := range 150 {
		c.add("User", fmt.Sprint("remark ", i))
	}
	r.runExpecting("")
	first := c.bodies()[150]
	c.comments[0].Body = first // Someone quotes it, marker and all.

	r.env["STANDIN_IMPACT"] = "second \"impact\"\n"
	r.env["STANDIN_CHECK_EXIT"] = "1"
	r.runExpecting("finish")
	if got := c.bodies(); len(got) != 151 || got[0] != first || !strings.HasSuffix(got[150], "\nsecond \"impact\"\n") {
		t.Errorf("%d comments, of which the first is %q and the last %q", len(got), got[0], got[len(got)-1])
	}

	r.inputs["config"] = "other.yaml"
	r.runExpecting("finish")
	if got := c.bodies(); len(got) != 152 {
		t.Errorf("another configuration gets no comment of its own: %d comments", len(got))
	}
}

func TestAFailedPredictionReplacesTheComment(t *testing.T) {
	r := newRunner(t)
	c := r.askForComments()
	r.runExpecting("")
	r.env["STANDIN_IMPACT_EXIT"] = "2"
	r.runExpecting("").wantAnnotation(t, "warning", "could not work out the impact")
	if got := c.bodies(); len(got) != 1 || !strings.Contains(got[0], "could not be worked out") {
		t.Errorf("the comments are %q", got)
	}
}

func TestWithoutWritePermissionTheJobGoesOn(t *testing.T) {
	r := newRunner(t)
	r.askForComments().isReadOnly = true
	j := r.runExpecting("")
	j.wantAnnotation(t, "notice", "pull-requests: write")
	if !strings.HasPrefix(j.summary, "first impact") {
		t.Errorf("the summary is %q", j.summary)
	}
}

// A trailer that accepts a deletion may be in any of them.
func TestAShallowCloneGetsEveryCommitOfThePullRequest(t *testing.T) {
	r := newRunner(t)
	p := r.openPullRequest()
	tree := git(t, p.origin, "mktree")
	head := git(t, p.origin, "commit-tree", tree, "-m", "later", "-p", p.head)
	merge := git(t, p.origin, "commit-tree", tree, "-m", "merge", "-p", p.base, "-p", head)
	git(t, p.origin, "update-ref", "refs/pull/1/merge", merge)
	r.event = fmt.Sprintf(`{"pull_request": {"commits": 2, "base": {"sha": %q}, "head": {"sha": %q}}}`, p.base, head)
	r.checkout(p, merge, 1)
	r.runExpecting("").wantSince(t, p.base)
	if got := strings.Fields(git(t, r.workspace, "rev-list", p.base+"..HEAD")); !slices.Contains(got, p.head) || len(got) != 3 {
		t.Errorf("want the merge and both commits, got %q", got)
	}
}
