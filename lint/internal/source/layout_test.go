package source

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// version is a file that git stores as a delta of its other versions.
func version(number int) string {
	var text strings.Builder
	for i := range 200 {
		fmt.Fprintf(&text, "key%d: %d\n", i, min(i, number))
	}
	return text.String()
}

// layouts are the ways in which git may store one history. Each returns the clone to read.
var layouts = map[string]func(c clone) clone{
	"loose": func(c clone) clone { return c },
	"gc": func(c clone) clone {
		c.git("gc", "-q")
		return c
	},
	"deltas by name": func(c clone) clone {
		c.git("-c", "repack.useDeltaBaseOffset=false", "repack", "-qadf")
		return c
	},
	"large offsets": func(c clone) clone {
		c.git("repack", "-qad")
		packs, _ := filepath.Glob(filepath.Join(c.dir, ".git", "objects", "pack", "*.pack"))
		must(c.t, os.Remove(strings.TrimSuffix(packs[0], ".pack")+".idx"))
		c.git("index-pack", "--index-version=2,64", packs[0])
		return c
	},
	"maintenance": func(c clone) clone {
		for _, task := range []string{"loose-objects", "loose-objects", "incremental-repack", "commit-graph"} {
			c.git("maintenance", "run", "--quiet", "--task="+task)
		}
		return c
	},
	"chain of relative alternates": func(c clone) clone {
		for range 2 {
			borrower := clone{c.t, c.t.TempDir()}
			c.git("clone", "-q", "--shared", ".", borrower.dir)
			objects := filepath.Join(borrower.dir, ".git", "objects")
			relative, err := filepath.Rel(objects, filepath.Join(c.dir, ".git", "objects"))
			must(c.t, err)
			files{"info/alternates": "# a comment\n" + relative + "\n"}.writeTo(c.t, objects)
			c = borrower
		}
		return c
	},
	"linked worktree": func(c clone) clone {
		linked := clone{c.t, filepath.Join(c.t.TempDir(), "linked")}
		c.git("worktree", "add", "-qb", "side", linked.dir)
		c.git("checkout", "-q", "old")
		return linked
	},
}

func TestBaseIsReadInEveryLayout(t *testing.T) {
	for _, format := range []string{"--object-format=sha1", "--object-format=sha256", "--ref-format=reftable"} {
		for name, arrange := range layouts {
			t.Run(format+" "+name, func(t *testing.T) {
				t.Parallel()
				if exec.Command("git", "init", format, t.TempDir()).Run() != nil {
					t.Skip("this git cannot make such a clone")
				}
				repo := newClone(t, format)
				var commits []string
				for number := range 3 {
					commits = append(commits, repo.commit(files{"apps/a.yaml": version(number + 150), "empty": ""}))
				}
				repo.git("tag", "-am", "old", "old", commits[0])
				repo = arrange(repo)
				git := FindGit(repo.dir)
				for number, revision := range []string{"old", commits[1][:9], "HEAD"} {
					base, err := git.MergeBase(revision)
					must(t, err)
					must(t, git.CheckBase(base))
					tree := openWorkspace(t, Spec{Root: repo.dir, Commit: base}).Local
					expectFile(t, tree, "apps/a.yaml", version(number+150))
					expectFile(t, tree, "empty", "")
				}
				if branch := repo.git("branch", "--show-current"); !slices.Contains(git.Branches(), branch) {
					t.Errorf("branches %q, want %s among them", git.Branches(), branch)
				}
			})
		}
	}
}

func TestObjectsAreFoundAfterARepack(t *testing.T) {
	repo := newClone(t)
	repo.commit(files{"a": "1", "b": "2"})
	repo.git("repack", "-qad")
	base := openWorkspace(t, Spec{Root: repo.dir, Commit: "HEAD"}).Local
	expectFile(t, base, "a", "1")
	repo.commit(files{"c": "3"})
	repo.git("repack", "-qad")
	expectFile(t, base, "b", "2")
}

func (c clone) loseObject(revision string) {
	id := c.git("rev-parse", revision)
	must(c.t, os.Remove(filepath.Join(c.dir, ".git", "objects", id[:2], id[2:])))
}

func TestDamagedBaseIsNeverEmpty(t *testing.T) {
	for _, lost := range []string{"HEAD~2:apps/a", "HEAD~2:apps", "HEAD~2^{tree}", "HEAD~1", "HEAD"} {
		repo := newClone(t)
		first := repo.commit(files{"apps/a": "1"})
		repo.commit(files{"apps/a": "2"})
		repo.commit(files{"apps/a": "3"})
		repo.loseObject(lost)
		git := FindGit(repo.dir)
		base, err := git.MergeBase(first)
		if err == nil {
			err = git.CheckBase(base)
		}
		if err == nil || !strings.Contains(err.Error(), "cannot be read") {
			t.Errorf("without %s: %v", lost, err)
		}
	}
	repo := newClone(t)
	repo.commit(files{"apps/a": "1", "b": "2"})
	repo.loseObject("HEAD:apps")
	expectUnseen(t, openWorkspace(t, Spec{Root: repo.dir, Commit: "HEAD"}), "apps/a", NotInClone, "apps")
}

// expectUnseen reads a file as a render would.
func expectUnseen(t *testing.T, workspace *Workspace, name string, obstacle Obstacle, dir string) {
	t.Helper()
	recorder := workspace.Record()
	view, _ := recorder.Open(Remote{})
	_, err := view.Read(name)
	if noted := recorder.Unseen(); len(noted) != 1 || noted[0].Obstacle != obstacle || noted[0].Path != dir {
		t.Errorf("%s gives %v, and %v was noted; want obstacle %d at %s", name, err, noted, obstacle, dir)
	}
}
