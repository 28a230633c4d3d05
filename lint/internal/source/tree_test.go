package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// eachStorage runs check on the same content as a folder, an archive and a commit.
func eachStorage(t *testing.T, content files, check func(*testing.T, *Tree)) {
	t.Run("folder", func(t *testing.T) {
		parent := files{"secret": "beside the tree"}.writeTo(t, t.TempDir())
		check(t, openWorkspace(t, Spec{Root: content.writeTo(t, filepath.Join(parent, "repo"))}).Local)
	})
	t.Run("archive", func(t *testing.T) {
		tree, err := UnpackRepository(content.archive(t))
		must(t, err)
		check(t, tree)
	})
	t.Run("commit", func(t *testing.T) {
		repo := newClone(t)
		check(t, openWorkspace(t, Spec{Root: repo.dir, Commit: repo.commit(content)}).Local)
	})
}

func TestPathsAndLinks(t *testing.T) {
	outside := filepath.Join(files{"secret": "x"}.writeTo(t, t.TempDir()), "secret")
	eachStorage(t, files{
		"a/b/file": "text", "a/sibling": "sibling", "empty": "",
		"to-dir": linkTo + "a/b", "a/to-file": linkTo + "b/file", "chain": linkTo + "a/to-file", "a/root": linkTo + "..",
		"up": linkTo + "../secret", "absolute": linkTo + outside, "round-trip": linkTo + "../repo/empty",
		"dangling": linkTo + "nothing", "self": linkTo + "self", "ping": linkTo + "pong/x", "pong": linkTo + "ping/x",
	}, func(t *testing.T, tree *Tree) {
		for name, want := range map[string]string{
			"./a//b/file": "a/b/file", "to-dir/file": "a/b/file", "chain": "a/b/file", "a/root/a/root/empty": "empty",
			"to-dir/../sibling": "a/sibling", "/empty": "empty",
		} {
			if resolved, kind := tree.Stat(name); resolved != want || kind != File {
				t.Errorf("%s is %s of kind %d, want the file %s", name, resolved, kind, want)
			}
		}
		expectFile(t, tree, "chain", "text")
		expectFile(t, tree, "empty", "")
		for want, names := range map[error][]string{
			ErrOutside:     {"..", "../secret", "a/../../secret", "up", "absolute", "round-trip", "a/root/../secret"},
			fs.ErrNotExist: {"dangling", "self", "ping", "A/b/file", "empty/below", "nothing/../empty", ".git/HEAD", `..\secret`, outside},
		} {
			for _, name := range names {
				if _, err := tree.Read(name); !errors.Is(err, want) || tree.List(name) != nil {
					t.Errorf("%s: error %v, want %v and no listing", name, err, want)
				}
			}
		}
		if _, err := tree.Read("a"); err == nil || !strings.Contains(err.Error(), "is a directory") {
			t.Errorf("reading a directory: %v", err)
		}
		if got := tree.List("to-dir/.."); !slices.Equal(got, []Entry{{"b", Dir}, {"root", Link}, {"sibling", File}, {"to-file", Link}}) {
			t.Errorf("listed %v", got)
		}
	})
}

func TestWalkIsOrderedAndFollowsNoLink(t *testing.T) {
	eachStorage(t, files{"b": "", "a/z": "", "a/loop": linkTo + "..", "a.yaml": "", "Z": ""}, func(t *testing.T, tree *Tree) {
		expectPaths(t, tree, "Z", "a/loop", "a/z", "a.yaml", "b")
		Walk(tree, ".", func(name string, _ Entry) bool {
			if strings.Contains(name, "/") {
				t.Errorf("entered a directory to visit %s", name)
			}
			return false
		})
	})
}

func TestFileSizeLimit(t *testing.T) {
	eachStorage(t, files{"huge": strings.Repeat("\x00", MaxFileSize+1), "small": "text"}, func(t *testing.T, tree *Tree) {
		if _, err := tree.Read("huge"); !errors.Is(err, ErrTooLarge) {
			t.Errorf("error %v, want ErrTooLarge", err)
		}
		expectFile(t, tree, "small", "text")
	})
	dir := files{"largest": ""}.writeTo(t, t.TempDir())
	must(t, os.Truncate(filepath.Join(dir, "largest"), MaxFileSize))
	if data, err := openWorkspace(t, Spec{Root: dir}).Local.Read("largest"); len(data) != MaxFileSize {
		t.Errorf("read %d bytes of a file at the limit: %v", len(data), err)
	}
}

func TestHoldsAndRelative(t *testing.T) {
	for _, test := range []struct{ dir, name, relative string }{{".", "a/b", "a/b"}, {"a", "a/b/c", "b/c"}, {"a", "a", ""}} {
		if got := Relative(test.dir, test.name); !Holds(test.dir, test.name) || got != test.relative {
			t.Errorf("%+v: got %q", test, got)
		}
	}
	if Holds("app", "apps/a") || Holds("a/b", "a") {
		t.Error("a directory holds its sibling or its parent")
	}
}
