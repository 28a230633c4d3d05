package source

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func viewOf(t *testing.T, recorder *Recorder, remote Remote) View {
	t.Helper()
	view, err := recorder.Open(remote)
	must(t, err)
	return view
}

func TestRecorderNotesInputs(t *testing.T) {
	own, fetched, absent := Repository("https://git.test/own", "HEAD"), Repository("https://git.test/fetched", "v1"), Repository("https://git.test/absent", "v1")
	spec := Spec{Root: files{"a/b": ""}.writeTo(t, t.TempDir()), URLs: []string{own.URL}, CacheDir: t.TempDir()}
	must(t, Store{spec.CacheDir}.Put(fetched, files{"x": ""}.fetched(t)))
	workspace := openWorkspace(t, spec)
	recorder := workspace.Record()
	local := viewOf(t, recorder, own)
	local.Is("missing", File)
	local.List("a")
	local.List("a")
	viewOf(t, recorder, fetched).List(".") // Its identity covers all of its files.
	Unrecorded(workspace.Local, Remote{}).List(".")
	fork := recorder.Fork()
	_, err := viewOf(t, fork, Remote{}).Read("a/b")
	must(t, err)
	if _, err := fork.Open(absent); err == nil || len(fork.Inputs()) != 2 {
		t.Errorf("error %v, inputs %v", err, fork.Inputs())
	}
	recorder.Join(fork)
	want := []Input{
		{Question: AskList, Path: "a"}, {Question: AskRead, Path: "a/b"}, {Question: AskStat, Path: "missing"},
		{Remote: absent, Question: AskTree, Path: ""}, {Remote: fetched, Question: AskTree, Path: ""}, {Remote: own, Question: AskTree, Path: ""},
	}
	if got := recorder.Inputs(); !slices.Equal(got, want) || recorder.Unrepeatable {
		t.Errorf("inputs %v, want %v; unrepeatable: %v", got, want, recorder.Unrepeatable)
	}
}

func TestAnswersChangeWithWhatTheyAskAbout(t *testing.T) {
	inputs := map[string]Input{
		"read": {Question: AskRead, Path: "app/a"}, "stat": {Question: AskStat, Path: "app/a"}, "list": {Question: AskList, Path: "app"},
		"read new": {Question: AskRead, Path: "app/new"}, "stat new": {Question: AskStat, Path: "app/new"}, "read link": {Question: AskRead, Path: "link"},
	}
	for name, test := range map[string]struct {
		remove  string
		write   files
		changes []string
	}{
		"edit":           {"", files{"app/a": "2"}, []string{"read", "read link"}},
		"add":            {"", files{"app/new": ""}, []string{"list", "read new", "stat new"}},
		"delete":         {"app/a", nil, []string{"list", "read", "read link", "stat"}},
		"file to folder": {"app/a", files{"app/a/b": "1"}, []string{"list", "read", "read link", "stat"}},
		"move link":      {"link", files{"link": linkTo + "app/b"}, []string{"read link"}},
		"elsewhere":      {"", files{"app/b": "2", "other": ""}, nil},
	} {
		spec := Spec{Root: files{"app/a": "1", "app/b": "", "link": linkTo + "app/a"}.writeTo(t, t.TempDir())}
		before, answers := openWorkspace(t, spec), map[string]Digest{}
		for label, input := range inputs {
			answers[label] = before.Answer(input)
		}
		if test.remove != "" {
			must(t, os.Remove(filepath.Join(spec.Root, test.remove)))
		}
		test.write.writeTo(t, spec.Root)
		after := openWorkspace(t, spec)
		for label, input := range inputs {
			if changed := after.Answer(input) != answers[label]; changed != slices.Contains(test.changes, label) {
				t.Errorf("%s: %q changed: %v", name, label, changed)
			}
		}
	}
}

func TestAnswerFollowsTheCache(t *testing.T) {
	spec, remote := Spec{Root: t.TempDir(), CacheDir: t.TempDir()}, Repository("https://git.test/repo", "main")
	answer := func() Digest { return openWorkspace(t, spec).Answer(Input{Remote: remote, Question: AskTree}) }
	answers := []Digest{answer()}
	for _, text := range []string{"1", "2", "2"} {
		must(t, Store{spec.CacheDir}.Put(remote, files{"a": text}.fetched(t)))
		answers = append(answers, answer())
	}
	if answers[0] == answers[1] || answers[1] == answers[2] || answers[2] != answers[3] {
		t.Errorf("want a new answer for each new content only, got %x", answers)
	}

	must(t, os.RemoveAll(filepath.Join(spec.CacheDir, "fetched", "content")))
	recorder := openWorkspace(t, spec).Record()
	parent := recorder.Fork()
	_, err := recorder.Open(remote)
	if parent.Join(recorder); err == nil || !parent.Unrepeatable {
		t.Errorf("with the content lost: error %v, unrepeatable %v", err, parent.Unrepeatable)
	}
}

func TestCommitSharesAnswersWithTheWorkingTree(t *testing.T) {
	repo := newClone(t)
	commit := repo.commit(files{"app/a": "1", "app/b": "1"})
	files{"app/b": "2"}.writeTo(t, repo.dir)
	base, working := openWorkspace(t, Spec{Root: repo.dir, Commit: commit}), openWorkspace(t, Spec{Root: repo.dir})
	for input, same := range map[Input]bool{
		{Question: AskList, Path: "."}: true, {Question: AskRead, Path: "app/a"}: true, {Question: AskRead, Path: "app/b"}: false,
	} {
		if (base.Answer(input) == working.Answer(input)) != same {
			t.Errorf("%v: want the same answer: %v", input, same)
		}
	}
}
