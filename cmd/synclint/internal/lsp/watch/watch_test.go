package watch

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestTheHeadOfALinkedWorktreeStandsForEverything(t *testing.T) {
	dir := t.TempDir()
	root := filepath.Join(dir, "tree", "team")
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("clone/.git/worktrees/tree/HEAD", "ref: refs/heads/main\n")
	write("tree/.git", "gitdir: ../clone/.git/worktrees/tree\n")
	write("tree/team/node_modules/a/index.js", "")
	changes := make(chan string, 100)
	watcher, err := Start(root, func(path string) { changes <- path }, func(err error) { t.Error(err) })
	if err != nil {
		t.Fatal(err)
	}
	defer watcher.Close()

	write("clone/.git/worktrees/tree/index", "git status writes this")
	write("tree/team/node_modules/a/index.js", "a")
	write("tree/elsewhere.yaml", "a")
	write("clone/.git/worktrees/tree/HEAD", "ref: refs/heads/other\n")
	select {
	case first := <-changes:
		if first != root {
			t.Errorf("the first change is %s", first)
		}
	case <-time.After(time.Minute):
		t.Error("there was no change")
	}
}
